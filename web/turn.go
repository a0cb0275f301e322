package web

import (
	"cmp"
	"context"
	"fmt"
	"html/template"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/tmaxmax/go-sse"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/core"
	"github.com/kaopu-go/kaopu/inspect"
	"github.com/kaopu-go/kaopu/internal/effects"
	"github.com/kaopu-go/kaopu/internal/say"
	"github.com/kaopu-go/kaopu/web/internal/markdown"
)

// A turn is one run of a conversation, as it stands.
type turn struct {
	kaopu.Result
	Root   string
	Answer template.HTML
	Drawn  []template.HTML
	Live   bool
	// Changes says what a model's turn changed, and what awaits a decision.
	Changes string
	// Offers are the pages of Studio that act on this run.
	Offers []navLink
}

func underWay(status core.Status) bool {
	return status == core.StatusQueued || status == core.StatusRunning
}

// drawTurn draws nothing for a decision whose draft's card already tells of it.
func (s *site) drawTurn(ctx context.Context, result kaopu.Result) (template.HTML, error) {
	if result.Kind == core.KindDecision && len(result.Drafts) == 0 {
		return "", nil
	}
	if result.Replaced {
		// A draft that took the place of a stale one is drawn with that decision.
		result.Remains.Drafts = slices.DeleteFunc(slices.Clone(result.Remains.Drafts), func(d kaopu.Draft) bool {
			return d.Run == result.Run && !slices.ContainsFunc(result.Drafts, func(own kaopu.Draft) bool { return own.ID == d.ID }) &&
				!slices.ContainsFunc(result.Receipts, func(r kaopu.Receipt) bool { return r.Draft == d.ID })
		})
		return s.own.draw(ctx, "replaced", result)
	}
	t := turn{Result: result, Root: root(ctx), Live: underWay(result.Status), Offers: s.offers(ctx, result)}
	if result.Kind == core.KindAgent { // What an edit has taken over is drawn where the replaced turn was.
		t.Drafts = slices.DeleteFunc(slices.Clone(t.Drafts), func(d kaopu.Draft) bool { return d.Run != result.Run })
	}
	t.Changes = effects.Line(s.app.Catalog(ctx), result)
	sec := s.section(result.Name)
	if sec.Trim != nil && result.Status == core.StatusFinished {
		trimmed := result
		trimmed.Cards = slices.Clone(result.Cards)
		sec.Trim(ctx, &trimmed)
		result.Text, result.Cards = trimmed.Text, trimmed.Cards
	}
	for _, draft := range result.Drafts { // Its card says the same.
		if summary := strings.TrimSpace(draft.Summary); strings.Contains(summary, "\n") {
			result.Text = strings.Replace(result.Text, summary, "", 1)
		}
	}
	result.Text = withoutStaleReminder(result)
	passages := map[int]string{}
	for _, citation := range result.Citations {
		passages[citation.Ref] = t.Passage(citation.Ref)
	}
	t.Answer = markdown.HTML(result.Text, passages)
	for _, card := range result.Cards {
		t.Drawn = append(t.Drawn, s.card(ctx, sec, card))
	}
	return s.own.draw(ctx, "turn", t)
}

// withoutStaleReminder returns an answer's text without the runtime's sentence that its
// drafts await confirmation, once none of them does.
func withoutStaleReminder(result kaopu.Result) string {
	text := result.Text
	if len(result.Drafts) == 0 || len(result.Effects.Awaiting) > 0 {
		return text
	}
	for _, lang := range []kaopu.Language{kaopu.Chinese, kaopu.English} {
		reader := kaopu.WithCaller(context.Background(), kaopu.Caller{Language: lang})
		for _, key := range []string{"draft.pending", "draftsPending"} {
			text = strings.Replace(text, say.Text(reader, key), "", 1)
		}
		for _, draft := range result.Drafts {
			text = strings.Replace(text, say.Text(reader, "awaitsApprover", draft.Approver), "", 1)
		}
	}
	return text
}

// RulesFellShort reports that offline rules had to ask back or found nothing, where a model may have understood.
func (t turn) RulesFellShort() bool {
	return (t.Gap == core.GapNeedsAnswer || t.Gap == core.GapNotCovered) && strings.HasPrefix(t.Model, "offline/")
}

// Passage returns the path that opens a cited passage.
func (t turn) Passage(ref int) string { return fmt.Sprintf("/ui/runs/%s/passages/%d", t.Run, ref) }

// Label names a source by its innermost heading.
func (turn) Label(c core.Citation) string {
	headings := strings.Split(cmp.Or(c.Title, c.Source), " › ")
	return headings[len(headings)-1]
}

// Failure words a failed run's error. Only Studio shows its cause.
func (t turn) Failure() string {
	switch {
	case t.Root != "":
		return t.Error.Error()
	case t.Error.Code == kaopu.Internal:
		return ""
	}
	return t.Error.Message
}

// took is zero until the run has ended.
func took(result kaopu.Result) time.Duration { return max(result.Ended.Sub(result.At), 0) }

func (s *site) resultOf(r *http.Request) (*kaopu.Run, kaopu.Result, error) {
	run, err := s.app.Run(r.Context(), r.PathValue("run"))
	if err != nil {
		return nil, kaopu.Result{}, err
	}
	result, err := run.Result(r.Context())
	return run, result, err
}

func (s *site) serveTurn(w http.ResponseWriter, r *http.Request) error {
	_, result, err := s.resultOf(r)
	if err != nil {
		return err
	}
	html, err := s.drawTurn(r.Context(), result)
	if err == nil {
		writeHTML(w, r, html)
	}
	return err
}

// streamTurn sends the whole turn each time that it changes, until it ends. Since
// each message replaces the last, a stream can drop and start again anywhere.
func (s *site) streamTurn(w http.ResponseWriter, r *http.Request) error {
	ctx, cancel := context.WithCancel(r.Context())
	defer cancel()
	run, err := s.app.Run(ctx, r.PathValue("run"))
	if err != nil {
		return err
	}
	stream, err := sse.Upgrade(w, r)
	if err != nil {
		return err
	}
	changed := changes(ctx, run)
	for more := true; ; {
		result, err := run.Result(ctx)
		if err != nil {
			return nil // The browser connects again, and is then told why.
		}
		html, err := s.drawTurn(ctx, result)
		message := &sse.Message{}
		message.AppendData(string(html))
		if err != nil || stream.Send(message) != nil || stream.Flush() != nil || !underWay(result.Status) || !more {
			return nil
		}
		// A longer turn is sent less often, which bounds a stream's bytes per second.
		rest := time.After(40*time.Millisecond + time.Duration(len(html))*5*time.Microsecond)
		select {
		case _, more = <-changed:
		case <-time.After(15 * time.Second):
		}
		<-rest
	}
}

// changes signals that a run has new events, and closes once it has no more or ctx ends.
func changes(ctx context.Context, run *kaopu.Run) <-chan struct{} {
	changed := make(chan struct{}, 1)
	go func() {
		defer close(changed)
		for range run.Events(ctx, "") {
			select {
			case changed <- struct{}{}:
			default:
			}
		}
	}()
	return changed
}

type passagePage struct {
	core.Citation
	// Text is the whole passage with the quote marked, or else the quote alone.
	Text template.HTML
	// Document is the path of a page that shows the passage in its document.
	Document string
}

func (s *site) passagePage(r *http.Request) (any, error) {
	ctx := r.Context()
	run, result, err := s.resultOf(r)
	if err != nil {
		return nil, err
	}
	at := slices.IndexFunc(result.Citations, func(c core.Citation) bool { return strconv.Itoa(c.Ref) == r.PathValue("ref") })
	if at < 0 {
		return nil, words.Errorf(ctx, kaopu.NotFound, "error.missing")
	}
	page := passagePage{Citation: result.Citations[at]}
	passage, err := s.cited(ctx, run, page.Citation)
	page.Text = markdown.Marked(passage.Text, page.Quote)
	if source := s.section(result.Name).Source; source != nil {
		page.Document = source(ctx, passage)
	}
	return page, err
}

// citedReach is how many earlier runs are searched for a cited passage.
const citedReach = 100

// cited returns the passage as it was retrieved, by this run or an earlier one. If
// that was too long ago, its text is only the quote.
func (s *site) cited(ctx context.Context, run *kaopu.Run, c core.Citation) (kaopu.Passage, error) {
	for range citedReach {
		trace, err := inspect.Run(ctx, s.app, run.ID)
		if at := slices.IndexFunc(trace.Passages, func(p kaopu.Passage) bool { return p.ID == c.Passage }); at >= 0 {
			return trace.Passages[at], nil
		} else if err != nil {
			return kaopu.Passage{}, err
		}
		earlier, err := s.app.Runs(ctx, core.RunFilter{Thread: run.Thread, After: run.ID, Page: core.Page{Limit: 1}})
		if err == nil && len(earlier) == 0 {
			break
		}
		if err == nil {
			run, err = s.app.Run(ctx, earlier[0].Run)
		}
		if err != nil {
			return kaopu.Passage{}, err
		}
	}
	return kaopu.Passage{ID: c.Passage, Title: c.Title, Source: c.Source, Page: c.Page, Text: c.Quote}, nil
}
