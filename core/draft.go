package core

import (
	"cmp"
	"context"
	"time"
)

// A Draft is a write that waits for its owner's decision, for 24 hours.
type Draft struct {
	ID string `json:"id"`
	// Hash covers the action, its version, the content and the price.
	Hash    string     `json:"hash"`
	Action  string     `json:"action"`
	Content JSON       `json:"content"`
	State   DraftState `json:"state"`
	Summary string     `json:"summary,omitempty"`
	Price   Money      `json:"price,omitzero"`
	// Reason explains the states Rejected, Failed and Unknown.
	Reason  string    `json:"reason,omitempty"`
	Run     string    `json:"run"`
	Thread  string    `json:"thread"`
	Expires time.Time `json:"expires"`
	// Receipt is set once the draft is committed.
	Receipt *Receipt `json:"receipt,omitempty"`
}

// A DraftState is where a draft stands.
type DraftState string

// The states of a draft.
const (
	Pending    DraftState = "pending"
	Committing DraftState = "committing"
	Committed  DraftState = "committed"
	Rejected   DraftState = "rejected"
	Superseded DraftState = "superseded"
	Expired    DraftState = "expired"
	Failed     DraftState = "failed"
	Unknown    DraftState = "unknown"
)

// A Receipt proves that a draft was committed.
type Receipt struct {
	ID    string `json:"id"`
	Draft string `json:"draft"`
	// Run is the run that recorded the decision.
	Run    string    `json:"run"`
	Action string    `json:"action"`
	At     time.Time `json:"at"`
	Result JSON      `json:"result"`
}

// Wording returns all that a person must read before they decide, in Markdown: the
// summary or else the content, and any price.
func (d Draft) Wording(ctx context.Context) string {
	text := cmp.Or(d.Summary, d.Action+" "+string(d.Content))
	if d.Price > 0 {
		text += "\n\n" + Text{ZH: "费用：", EN: "Price: "}.For(ctx) + d.Price.String()
	}
	return text
}

// A DraftFilter selects drafts, newest first.
type DraftFilter struct {
	// State is any state but Expired.
	State DraftState
	// After continues a listing after the draft with this id.
	After string
	// Limit defaults to 50.
	Limit int
}
