package journal

import (
	"slices"
	"strings"
	"testing"

	"github.com/kaopu-go/kaopu/core"
	"github.com/kaopu-go/kaopu/internal/codec"
	"github.com/kaopu-go/kaopu/internal/store"
)

func TestAnOutputWithinLaterOnesIsStoredOnceAndReadBackWhole(t *testing.T) {
	menu := strings.Repeat("soup ", 50)
	members := `"menu":"` + menu + `","for":2`
	plan := `{` + members + `}`
	draft := `{"id":"d","content":` + plan + `}`
	for name, c := range map[string]struct {
		outputs []string
		copies  int
	}{
		"nested and spread":      {[]string{plan, draft, draft, `{` + members + `,"draft":` + draft + `}`, `[1]`, `null`}, 1},
		"a longer last number":   {[]string{plan, `{` + members + `0}`}, 2},
		"within a string":        {[]string{plan, `{"text":` + string(codec.MustEncode(plan)) + `}`}, 2},
		"a reference of its own": {[]string{plan, `{"$sameAs":"1-1","content":` + plan + `}`}, 2},
	} {
		t.Run(name, func(t *testing.T) {
			var shared []sharedOutput
			var chunks []store.Chunk
			copies := 0
			for i, output := range c.outputs {
				step := &core.StepState{Output: core.JSON(output)}
				records := []Record{{Event: core.Event{Type: core.EventStep, Step: step, Epoch: 1, Seq: i + 1}}}
				shared = share(shared, records)
				chunk, err := Encode(store.RunID{}, records)
				if err != nil || string(step.Output) != output {
					t.Fatalf("the output in memory is %s, and the error %v", step.Output, err)
				}
				chunks, copies = append(chunks, chunk), copies+strings.Count(chunk.Payload, menu)
			}
			records, err := Decode(chunks)
			if err != nil || copies != c.copies || !slices.EqualFunc(records, c.outputs, func(r Record, want string) bool { return string(r.Step.Output) == want }) {
				t.Errorf("%d copies, error %v, in %v", copies, err, chunks)
			}
			if _, err := Decode(chunks[1:]); c.copies == 1 && (err == nil || !MayReferBack(chunks[1:])) {
				t.Error("the later chunks pass for whole without the first")
			}
		})
	}
}
