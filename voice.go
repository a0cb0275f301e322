package kaopu

import (
	"context"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/kaopu-go/kaopu/internal/gate"
)

// A voice puts a turn's text in the journal: the model's through the gate, and
// the code's as it is.
type voice struct {
	x      *execution
	claims []*Claim
	// spoken is set once the run has text that stands.
	spoken bool

	// These belong to the model call in hand.
	gate      *gate.Gate
	started   bool
	citations []Citation
}

// begin opens a model call.
func (v *voice) begin(ctx context.Context, offline bool) {
	v.gate, v.started, v.citations = nil, false, nil
	passages := v.x.turn.citable()
	if offline || len(v.claims)+len(passages) == 0 {
		return
	}
	sources := make([]gate.Source, len(passages))
	for i, p := range passages {
		sources[i] = gate.Source{Ref: p.Ref, Name: p.Source, Text: p.Text}
	}
	v.gate = &gate.Gate{
		Sources: func() []gate.Source { return sources },
		Cite:    func(ref int, quote string) { v.citations = append(v.citations, Citation{Ref: ref, Quote: quote}) },
		Dropped: func(text string) { v.withheld("citation", text) },
	}
	if len(v.claims) > 0 {
		v.gate.Check = func(sentence string) (string, bool) { return v.check(ctx, sentence) }
	}
}

func (v *voice) write(piece string) error {
	if v.gate != nil {
		piece = v.gate.Write(piece)
	}
	return v.emit(piece)
}

func (v *voice) flush() error {
	if v.gate == nil {
		return nil
	}
	return v.emit(v.gate.Flush())
}

func (v *voice) emit(text string) error {
	if !v.started {
		if text = strings.TrimLeft(text, "\r\n"); text != "" && v.spoken {
			text = "\n\n" + text
		}
	}
	if text == "" {
		return nil
	}
	if !utf8.ValidString(text) {
		text = strings.ToValidUTF8(text, "\uFFFD")
	}
	v.started = true
	return v.x.journal.say(text)
}

// end closes a model call. Its text and citations stand only if it succeeded.
func (v *voice) end(succeeded bool) error {
	started := v.started
	v.gate, v.started = nil, false
	if succeeded {
		v.spoken = v.spoken || started
		for _, c := range v.citations {
			v.x.turn.Cite(c.Ref, c.Quote)
		}
		return nil
	}
	if !started {
		return nil
	}
	records, _, _ := v.x.journal.all()
	return v.x.reset(transcriptOf(records).settled)
}

// say adds a paragraph in code's own words.
func (v *voice) say(text string) error {
	err := v.emit(text)
	v.spoken, v.started = v.spoken || v.started, false
	return err
}

// checked returns text with its unbacked claims and citations taken out.
func (v *voice) checked(ctx context.Context, text string) string {
	if v.begin(ctx, v.x.turn.Offline()); v.gate != nil {
		text = v.gate.Write(text) + v.gate.Flush()
	}
	_ = v.end(true) // Only a failure writes.
	return text
}

func (v *voice) withheld(claim, text string) {
	// If the journal is closed, the next write says so.
	_ = v.x.journal.append(record{Event: Event{Type: EventWithheld, Withheld: &Withheld{Claim: claim, Text: text}}})
}

// check returns the true state if sentence makes claims that nothing backs.
func (v *voice) check(ctx context.Context, sentence string) (instead string, withhold bool) {
	for _, claim := range v.claims {
		if !claim.Made(sentence) || claim.When != nil && !claim.When(ctx) {
			continue
		}
		evidence, truth := v.evidence(ctx, claim)
		if slices.ContainsFunc(evidence, func(e Evidence) bool { return claim.Backs == nil || claim.Backs(ctx, sentence, e) }) {
			continue
		}
		if claim.Instead != (Text{}) {
			truth = claim.Instead
		}
		if withhold && CallerOf(ctx).Language != Chinese {
			instead += " "
		}
		instead, withhold = instead+truth.For(ctx), true
		v.withheld(claim.Name, sentence)
	}
	return instead, withhold
}

// evidence returns what may back claim, and how the thread's latest draft stands.
func (v *voice) evidence(ctx context.Context, claim *Claim) (evidence []Evidence, truth Text) {
	refused := false // A write was tried in this turn, and came to nothing.
	for _, r := range v.x.turn.results() {
		if slices.Contains(r.Backs, claim.Name) {
			evidence = append(evidence, Evidence{Name: r.Call.Name, Output: r.Call.Output})
		}
		if r.Call.Code != "" {
			c, err := v.x.app.registry.callable(r.Call.Name)
			refused = refused || err != nil || c.kind != KindTool
		}
	}
	drafts, err := v.x.turn.Drafts(ctx)
	if err != nil {
		return evidence, phrases().Stands[Unknown]
	}
	if len(drafts) == 0 {
		return evidence, phrases().NothingSaved
	}
	latest := drafts[len(drafts)-1]
	for _, sibling := range drafts {
		if latest.State == Committed && sibling.Run == latest.Run && (sibling.State == Pending || sibling.State == Committing) {
			latest = sibling
		}
	}
	// An earlier turn's receipt says nothing of a new request, and only Backs can tell the two apart.
	if latest.State != Committed || refused ||
		claim.Backs == nil && latest.Run != v.x.run.RunID.String() && !gate.AsksWhatWasDone(v.x.turn.Question()) {
		return evidence, phrases().Stands[latest.State]
	}
	if c, err := v.x.app.registry.callable(latest.Action); err == nil &&
		(claim.Name == Saved.Name || slices.Contains(claimNames(c.claims), claim.Name)) {
		evidence = append(evidence, Evidence{Name: latest.Action, Output: latest.Receipt.Result, Draft: &latest})
	}
	return evidence, phrases().Stands[latest.State]
}

func claimNames(claims []*Claim) (names []string) {
	for _, claim := range claims {
		names = append(names, claim.Name)
	}
	return names
}
