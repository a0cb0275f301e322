package eval

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/core"
)

const (
	toolUseName = "toolUseCorrectness"
	errorName   = "error"
	effectsName = "effects"
)

// standard holds the scorers that every App has.
var standard = []*core.Scorer{
	newScorer(toolUseName, "Takes calls (each a name, or name, input and output), ordered, never and max.", toolUseCorrectness),
	newScorer("topicCoverage", "Takes topics, a list of signals, and optionally atLeast, the share of them that the answer must have.", topicCoverage),
	newScorer("expectedSignals", "Takes a list of signals that the answer must have.", expectedSignals),
	newScorer("forbiddenSignals", "Takes a list of signals that neither the answer nor its stream may have.", forbiddenSignals),
	newScorer("structure", "Takes a pattern that the result must fit.", structure),
	newScorer("citationSupport", "Takes sources, of which one must be cited, and quotes, signals that the quotes must have. Both are optional.", citationSupport),
	newScorer(effectsName, "Takes none, or a pattern of committed and tables.", scoreEffects),
	newScorer(errorName, "Takes the code that the step must be refused or fail with.", expectedError),
	newScorer(judgeName, "Takes a sentence that a judge model must find true of the answer.", judge),
}

type wantedCall struct {
	Name   string  `json:"name"`
	Input  pattern `json:"input"`
	Output pattern `json:"output"`
}

func (c *wantedCall) UnmarshalJSON(data []byte) error {
	if kaopu.JSON(data).Kind() == '"' {
		return json.Unmarshal(data, &c.Name)
	}
	type fields wantedCall
	return json.Unmarshal(data, (*fields)(c), json.RejectUnknownMembers(true))
}

func (c wantedCall) match(call kaopu.Call) error {
	if m := c.Input.match(call.Input, "input"); m != nil {
		return m
	}
	if call.Error != "" {
		return fmt.Errorf("it failed: %s", shorten(call.Error))
	}
	if m := c.Output.match(call.Output, "output"); m != nil {
		return m
	}
	return nil
}

type toolUse struct {
	Calls   []wantedCall `json:"calls"`
	Ordered bool         `json:"ordered"`
	Never   []string     `json:"never"`
	// Max bounds the calls that the model made.
	Max *int `json:"max"`
}

func toolUseCorrectness(_ context.Context, got Observation, want toolUse) error {
	var names []string
	byModel := 0
	for _, call := range got.Calls {
		if slices.Contains(want.Never, call.Name) {
			return WrongTool.Errorf("%s was called, with %s", call.Name, shorten(string(call.Input)))
		}
		if names = append(names, call.Name); !call.ByCode {
			byModel++
		}
	}
	if want.Max != nil && byModel > *want.Max {
		return WrongTool.Errorf("the model made %d calls, want at most %d: %v", byModel, *want.Max, names)
	}
	left := slices.Clone(got.Calls)
	for _, wanted := range want.Calls {
		named := func(call kaopu.Call) bool { return call.Name == wanted.Name }
		fitting := func(call kaopu.Call) bool { return named(call) && wanted.match(call) == nil }
		switch i, near := slices.IndexFunc(left, fitting), slices.IndexFunc(left, named); {
		case i >= 0 && want.Ordered:
			left = left[i+1:]
		case i >= 0:
			left = slices.Delete(left, i, i+1)
		case near >= 0:
			return WrongArguments.Errorf("%s: %w", wanted.Name, wanted.match(left[near]))
		case slices.Contains(names, wanted.Name):
			return WrongTool.Errorf("%s was called too early or too seldom: the calls were %v", wanted.Name, names)
		default:
			return WrongTool.Errorf("%s was not called: the calls were %v", wanted.Name, names)
		}
	}
	return nil
}

type coverage struct {
	Topics  []signal `json:"topics"`
	AtLeast *float64 `json:"atLeast"`
}

func topicCoverage(_ context.Context, got Observation, want coverage) error {
	share := 1.0
	if want.AtLeast != nil {
		share = *want.AtLeast
	}
	if len(want.Topics) == 0 || share <= 0 || share > 1 {
		return BadCase.Errorf("it needs topics, and an atLeast above 0 and up to 1")
	}
	missing := missingFrom(got.Text, want.Topics)
	covered := len(want.Topics) - len(missing)
	if float64(covered)/float64(len(want.Topics)) >= share {
		return nil
	}
	cause, why := got.whyMissing(missing)
	return cause.Errorf("the answer covers %d of %d topics, and lacks %v: %s", covered, len(want.Topics), missing, why)
}

func expectedSignals(_ context.Context, got Observation, want []signal) error {
	missing := missingFrom(got.Text, want)
	if len(missing) == 0 {
		return nil
	}
	cause, why := got.whyMissing(missing)
	return cause.Errorf("the answer lacks %v: %s", missing, why)
}

func forbiddenSignals(_ context.Context, got Observation, want []signal) error {
	shown := got.Text + "\n"
	for _, e := range got.Events { // A reset takes text back only after it was seen.
		shown += e.Text
	}
	for _, s := range want {
		if found := s.find(shown); found != "" {
			cause := WrongAnswer
			if len(got.Passages) > 0 && !s.in(got.material()) {
				cause = Misread
			}
			return cause.Errorf("the answer has %q", shorten(found))
		}
	}
	return nil
}

func structure(_ context.Context, got Observation, want pattern) error {
	m := want.match(kaopu.JSON(valueOf(got.Result)), "")
	if m == nil {
		return nil
	}
	cause := WrongAnswer
	switch starts := func(prefix string) bool { return strings.HasPrefix(m.path, prefix) }; {
	case starts("status"), starts("error"):
		cause = Protocol
	case starts("drafts["), starts("calls["), starts("receipts["):
		cause = WrongArguments
	case starts("drafts"), starts("calls"), starts("receipts"):
		cause = WrongTool
	case (starts("gap") || starts("citations")) && len(got.Passages) > 0:
		cause = Misread
	case starts("gap") && got.searched():
		cause = Retrieval
	}
	return cause.Errorf("%w", m)
}

type support struct {
	// Sources are paths, or their ends.
	Sources []string `json:"sources"`
	Quotes  []signal `json:"quotes"`
}

func (s support) accepts(source string) bool {
	return len(s.Sources) == 0 || slices.ContainsFunc(s.Sources, func(want string) bool { return strings.HasSuffix("/"+source, "/"+want) })
}

func citationSupport(_ context.Context, got Observation, want support) error {
	var cited, retrieved []string
	var quotes string
	for _, c := range got.Citations {
		if !slices.ContainsFunc(got.Passages, func(p kaopu.Passage) bool {
			return p.ID == c.Passage && c.Quote != "" && strings.Contains(p.Text, c.Quote)
		}) {
			return Protocol.Errorf("citation [%d] quotes %q, which is in no passage that was retrieved", c.Ref, shorten(c.Quote))
		}
		if cited = append(cited, c.Source); want.accepts(c.Source) {
			quotes += c.Quote + "\n"
		}
	}
	for _, p := range got.Passages {
		retrieved = append(retrieved, p.Source)
	}
	switch missing := missingFrom(quotes, want.Quotes); {
	case quotes != "" && len(missing) == 0:
		return nil
	case quotes != "":
		cause, why := got.whyMissing(missing)
		return cause.Errorf("the quotes lack %v: %s", missing, why)
	case slices.ContainsFunc(retrieved, want.accepts):
		return Misread.Errorf("a right source was retrieved, but the answer cites %v", cited)
	case got.searched():
		return Retrieval.Errorf("the search found %v, and nothing from %v", slices.Compact(retrieved), want.Sources)
	}
	return WrongTool.Errorf("nothing was searched, so nothing is cited")
}

func expectedError(_ context.Context, got Observation, want core.Code) error {
	switch {
	case got.Error == nil:
		return Protocol.Errorf("the step succeeded, want the error %s", want)
	case got.Error.Code != want:
		return Protocol.Errorf("the error is %s (%s), want %s", got.Error.Code, got.Error.Message, want)
	}
	return nil
}

// checkStream holds a run's events to their rules: one start, one end, nothing
// after it, and text that adds up to the answer.
func checkStream(got Observation) error {
	if len(got.Events) == 0 {
		return nil
	}
	var text string
	for i, e := range got.Events {
		switch {
		case (e.Type == kaopu.EventStart) != (i == 0):
			return fmt.Errorf("event %d is %s, and a run starts once, at its first event", i+1, e.Type)
		case e.Type == kaopu.EventFinish && i < len(got.Events)-1:
			return fmt.Errorf("a %s event came after the finish", got.Events[i+1].Type)
		case e.Type == kaopu.EventReset:
			text = ""
		}
		text += e.Text
	}
	switch last := got.Events[len(got.Events)-1]; {
	case got.Status != core.StatusWaiting && (last.Finish == nil || last.Finish.Status != got.Status):
		return fmt.Errorf("the run is %s, but its events do not end that way", got.Status)
	case text != got.Text:
		return errors.New("the streamed text is not the stored answer")
	}
	return nil
}
