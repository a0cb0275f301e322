package loop

import (
	"context"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/kaopu-go/kaopu/core"
	"github.com/kaopu-go/kaopu/internal/gate"
	"github.com/kaopu-go/kaopu/internal/journal"
	"github.com/kaopu-go/kaopu/internal/memory"
)

// A speaker puts a turn's text in the journal: the model's through the gate, and
// the code's as it is.
type speaker struct {
	turn *turn
	// spoken is set once the run has text that stands.
	spoken bool

	// These belong to the model call in hand.
	gate      *gate.Gate
	started   bool
	citations []core.Citation
	// held collects the text if it may repeat a preference, which must be sealed before it is stored.
	held *strings.Builder
	// said collects a child agent's text, which goes to its parent and not to listeners.
	said []byte
}

// begin opens a model call.
func (s *speaker) begin(ctx context.Context) {
	t := s.turn
	s.gate, s.started, s.citations, s.said = nil, false, nil, nil
	if s.held = nil; !t.offline && slices.ContainsFunc(t.transcript.Results, func(r *journal.Record) bool { return r.Personal }) {
		s.held = &strings.Builder{}
	}
	passages := t.state.Citable()
	cites := t.agent.Cites || len(passages) > 0
	if t.offline || len(t.agent.claims) == 0 && !cites {
		return
	}
	s.gate = &gate.Gate{}
	if len(t.agent.claims) > 0 {
		s.gate.Check = func(sentence string) (string, bool) { return t.check(ctx, sentence) }
	}
	if !cites { // Its brackets are only brackets.
		return
	}
	sources := make([]gate.Source, len(passages))
	for i, p := range passages {
		sources[i] = gate.Source{Ref: p.Ref, Name: p.Source, Text: p.Text}
	}
	s.gate.Sources = func() []gate.Source { return sources }
	s.gate.Cite = func(ref int, quote string) { s.citations = append(s.citations, core.Citation{Ref: ref, Quote: quote}) }
	s.gate.Dropped = func(text string) { s.withheld("citation", text) }
	s.gate.Returned = t.returnedByTool
}

func (s *speaker) write(piece string) error {
	if s.gate != nil {
		piece = s.gate.Write(piece)
	}
	if s.held != nil {
		s.held.WriteString(piece)
		return nil
	}
	return s.emit(piece)
}

func (s *speaker) flush(ctx context.Context) error {
	var rest string
	if s.gate != nil {
		rest = s.gate.Flush()
	}
	if s.held != nil {
		preferences, err := s.turn.x.Conn.Preferences(ctx, "") // A child agent may have read them.
		if err != nil {
			return err
		}
		rest = memory.SealQuoted(s.held.String()+rest, preferences)
	}
	return s.emit(rest)
}

func (s *speaker) emit(text string) error {
	if !s.started {
		if text = strings.TrimLeft(text, "\r\n"); text != "" && s.spoken {
			text = "\n\n" + text
		}
	}
	if text == "" {
		return nil
	}
	if !utf8.ValidString(text) {
		text = strings.ToValidUTF8(text, "\uFFFD")
	}
	if s.started = true; s.turn.isChild() {
		s.said = append(s.said, text...)
		return nil
	}
	return s.turn.x.Log.Say(text)
}

// end closes a model call. Unless its text stands, listeners are told to drop it.
func (s *speaker) end(stands bool) error {
	started := s.started
	s.gate, s.started = nil, false
	if stands {
		s.spoken = s.spoken || started
		for _, c := range s.citations {
			s.turn.state.Cite(c.Ref, c.Quote)
		}
		return nil
	}
	if s.said = nil; !started || s.turn.isChild() {
		return nil
	}
	return s.turn.x.Log.Reset(s.turn.transcript.Settled)
}

// say adds paragraphs in code's own words.
func (s *speaker) say(paragraphs ...string) error {
	for _, text := range paragraphs {
		err := s.emit(text)
		if s.spoken, s.started = s.spoken || s.started, false; err != nil {
			return err
		}
	}
	return nil
}

// checked returns text with its unbacked claims and citations taken out.
func (s *speaker) checked(ctx context.Context, text string) string {
	if s.begin(ctx); s.gate != nil {
		text = s.gate.Write(text) + s.gate.Flush()
	}
	_ = s.end(true) // Text that stands needs no write.
	return text
}

func (s *speaker) withheld(claim, text string) {
	// If the journal is closed, the next write says so.
	_ = s.turn.x.Log.Append(journal.Record{Event: core.Event{Type: core.EventWithheld, Withheld: &core.Withheld{Claim: claim, Text: text}}})
}
