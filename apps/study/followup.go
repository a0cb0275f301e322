package study

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/apps/study/internal/intent"
	"github.com/kaopu-go/kaopu/knowledge"
)

// followUp goes further into the last answer's passages, or finds an example there.
func (s *Study) followUp(ctx context.Context, kind intent.Kind) (string, error) {
	turn, t := kaopu.TurnOf(ctx), threadTopic.Get(ctx)
	if t.Query == "" {
		return ask(ctx, say(ctx, "followUp.what")), nil
	}
	near, err := s.neighbours(ctx, t.Passages)
	if err != nil {
		return "", err
	}
	w := want{Kind: kind}
	for _, p := range near {
		text := strings.TrimSpace(p.Text)
		if kind == intent.Example {
			text = exampleIn(text)
		}
		if key := string(kind) + p.ID; text != "" && !slices.Contains(t.Shown, key) && len(w.Quotes) == 0 {
			t.Shown = append(t.Shown, key)
			w.Quotes = []quote{quoteOf(ctx, turn.Retrieved(p)[0], text)}
		} else if !turn.Offline() && slices.Contains(t.Passages, p.ID) {
			turn.Retrieved(p)
		}
	}
	if len(w.Quotes) == 0 {
		turn.SetGap(kaopu.GapNotCovered)
		return say(ctx, "followUp.no."+string(kind)), nil
	}
	turn.Note("This follows up the question: " + t.Query)
	wanted.Set(ctx, w)
	threadTopic.Set(ctx, t)
	return "", nil
}

// neighbours returns the passages that are still in the course, and then those
// that follow the first of them in its lesson.
func (s *Study) neighbours(ctx context.Context, ids []string) (near []kaopu.Passage, err error) {
	var first knowledge.Passage
	for _, id := range ids {
		p, err := s.library.Passage(ctx, id)
		if kaopu.CodeOf(err) == kaopu.NotFound {
			continue
		}
		if err != nil {
			return nil, err
		}
		first, near = cmp.Or(first, p), append(near, p.Passage)
	}
	if len(near) == 0 {
		return nil, nil
	}
	_, at, err := s.locate(ctx, first.ID)
	if kaopu.CodeOf(err) == kaopu.NotFound {
		return near, nil
	}
	if err != nil {
		return nil, err
	}
	for _, p := range at.Doc.Passages[at.To:min(at.To+4, at.Doc.Count)] {
		if !slices.Contains(ids, p.ID) {
			near = append(near, p.Passage)
		}
	}
	return near, nil
}

// exampleIn returns the first code block of text with the paragraph that leads
// into it, or else a paragraph that gives an example in words.
func exampleIn(text string) string {
	const fence = "```"
	if lead, rest, ok := strings.Cut(text, fence); ok {
		if code, _, ok := strings.Cut(rest, fence); ok {
			from := strings.LastIndex(strings.TrimRight(lead, "\n "), "\n\n") + 1
			return strings.TrimSpace(text[from : len(lead)+len(code)+2*len(fence)])
		}
	}
	for paragraph := range strings.SplitSeq(text, "\n\n") {
		if intent.ShowsExample(paragraph) {
			return strings.TrimSpace(paragraph)
		}
	}
	return ""
}
