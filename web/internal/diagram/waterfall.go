package diagram

import (
	"cmp"
	"slices"
	"time"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/core"
)

// A SpanKind says what a [Span] stands for.
type SpanKind string

// The kinds of span. Drafts, receipts and withheld claims take no time.
const (
	// SetupSpan lasts from the start of a turn to its first model call.
	SetupSpan    SpanKind = "setup"
	ModelSpan    SpanKind = "model"
	CallSpan     SpanKind = "call"
	StepSpan     SpanKind = "step"
	DraftSpan    SpanKind = "draft"
	ReceiptSpan  SpanKind = "receipt"
	WithheldSpan SpanKind = "withheld"
)

// A Span is one row of a waterfall.
type Span struct {
	Kind     SpanKind
	Name     string
	Workflow string
	Status   core.Status
	Began    time.Time
	Took     time.Duration
	// Left and Width are percentages of the run's time.
	Left, Width float64
	// Depth counts the calls and steps that it is within.
	Depth int
	// Event is the latest one about it.
	Event kaopu.Event
}

// Spans returns what happened in a run, in the order that it began. What is still
// under way is drawn up to now.
func Spans(events []kaopu.Event, now time.Time) (spans []Span) {
	if len(events) == 0 {
		return nil
	}
	open := map[string]int{}
	for _, e := range events {
		span, key := spanOf(e)
		if at, known := open[key]; known && key != "" {
			span.Began, span.Depth = spans[at].Began, spans[at].Depth
			spans[at] = span
		} else if span.Kind != "" {
			if span.Depth = depth(key, open); e.Model != nil && e.Model.Within != "" {
				span.Depth = depth(e.Model.Within+"/", open)
			}
			open[key], spans = len(spans), append(spans, span)
		}
	}
	first, last := events[0], events[len(events)-1]
	if at := slices.IndexFunc(spans, func(s Span) bool { return s.Kind == ModelSpan && !s.Event.Model.ByCode }); at >= 0 {
		spans = slices.Insert(spans, 0, Span{Kind: SetupSpan, Status: core.StatusFinished, Began: first.At, Event: kaopu.Event{At: spans[at].Began}})
	}
	if last.Finish != nil || last.Type == core.EventWait {
		now = last.At
	} else if first.Start != nil && first.Start.Kind == core.KindAgent {
		spans = withAwaitedModel(spans, first.At)
	}
	whole := float64(max(now.Sub(first.At), 1))
	for i := range spans {
		span := &spans[i]
		end := span.Event.At
		if span.Status == core.StatusRunning {
			end = now
			if last.Finish != nil {
				span.Status = core.StatusStopped
			}
		}
		span.Took = max(end.Sub(span.Began), 0)
		span.Width = min(max(100*float64(span.Took)/whole, 1), 100)
		span.Left = min(max(100*float64(span.Began.Sub(first.At))/whole, 0), 100-span.Width)
	}
	slices.SortStableFunc(spans, func(a, b Span) int { return a.Began.Compare(b.Began) })
	return spans
}

// withAwaitedModel adds the model call that a turn waits for when nothing else is under way.
// The journal has a call only once it has ended.
func withAwaitedModel(spans []Span, began time.Time) []Span {
	for _, s := range spans {
		if s.Status == core.StatusRunning {
			return spans
		}
		if s.Event.At.After(began) {
			began = s.Event.At
		}
	}
	return append(spans, Span{Kind: ModelSpan, Status: core.StatusRunning, Began: began})
}

// depth counts the known keys that start this one. A key is its scope's, a slash
// and a name.
func depth(key string, known map[string]int) (n int) {
	for i, c := range key {
		if _, ok := known[key[:i]]; ok && c == '/' {
			n++
		}
	}
	return n
}

// spanOf returns the span that e is about, with no Kind if there is none, and
// the key that the span's events share, if it has several.
func spanOf(e kaopu.Event) (span Span, key string) {
	span = Span{Began: e.At, Event: e, Status: core.StatusFinished}
	failure := ""
	switch {
	case e.Model != nil:
		span.Kind, span.Name, span.Began, failure = ModelSpan, e.Model.Name, e.Model.Began, e.Model.Error
		if e.Model.Agent != "" {
			span.Name = e.Model.Agent + " · " + span.Name
		}
	case e.Call != nil:
		span.Kind, span.Name, key, failure = CallSpan, e.Call.Name, e.Call.ID, cmp.Or(e.Call.Error, string(e.Call.Code))
		if e.Type == core.EventToolCall {
			span.Status = core.StatusRunning
		}
	case e.Step != nil:
		span.Kind, span.Name, span.Workflow, span.Status, key = StepSpan, e.Step.Name, e.Step.Workflow, e.Step.Status, e.Step.Key
	case e.Type == kaopu.EventDraft:
		span.Kind, span.Name = DraftSpan, e.Draft.Action
	case e.Receipt != nil:
		span.Kind, span.Name = ReceiptSpan, e.Receipt.Action
	case e.Withheld != nil:
		span.Kind, span.Name = WithheldSpan, e.Withheld.Claim
	}
	if failure != "" {
		span.Status = core.StatusFailed
	}
	return span, key
}
