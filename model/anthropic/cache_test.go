package anthropic_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/core"
	"github.com/kaopu-go/kaopu/model/internal/wiretest"
)

// cachedPrefixes returns what a request holds up to each of its cache breakpoints.
func cachedPrefixes(t *testing.T, sent []byte) (prefixes []string) {
	var body struct {
		Tools    []kaopu.JSON `json:"tools"`
		System   []kaopu.JSON `json:"system"`
		Messages []struct {
			Content []kaopu.JSON `json:"content"`
		} `json:"messages"`
	}
	wiretest.Equal(t, json.Unmarshal(sent, &body), nil)
	all := slices.Concat(body.Tools, body.System)
	for _, m := range body.Messages {
		all = append(all, m.Content...)
	}
	var prefix strings.Builder
	for _, block := range all {
		before, after, marked := strings.Cut(string(block), `,"cache_control":{"type":"ephemeral"}`)
		if prefix.WriteString(before + after); marked {
			prefixes = append(prefixes, prefix.String())
		}
	}
	wiretest.Equal(t, strings.Count(string(sent), "cache_control"), len(prefixes))
	return prefixes
}

func TestEachTurnReadsTheLongestPrefixThatTheLastOneCached(t *testing.T) {
	m, p := claude(stop("end_turn"))
	var history []core.Message
	var written string
	for turn := range 5 {
		id := fmt.Sprint("id", turn)
		req := &kaopu.Request{Instructions: "Help.", Tools: wiretest.Lookup, History: history, Question: "q" + id, Notes: []string{"note of " + id}}
		wiretest.Ask(t, m, req)
		prefixes := cachedPrefixes(t, p.Sent)
		wiretest.Equal(t, len(prefixes), 2+min(turn, 2))
		if turn > 0 && !slices.Contains(prefixes, written) {
			t.Errorf("turn %d has no breakpoint after %s", turn, written)
		}
		written = prefixes[len(prefixes)-1]
		wiretest.Equal(t, strings.Count(written, `"answer"`), turn)

		req.Exchange = []core.Message{{From: core.FromAssistant, Calls: []kaopu.ToolCall{{ID: id, Name: "lookup", Arguments: "{}"}}}, wiretest.Result(id, "1")}
		wiretest.Ask(t, m, req)
		wiretest.Equal(t, cachedPrefixes(t, p.Sent), prefixes)
		history = slices.Concat(history, []core.Message{{From: core.FromUser, Text: req.Question}}, req.Exchange, []core.Message{{From: core.FromAssistant, Text: "answer"}})
	}
}
