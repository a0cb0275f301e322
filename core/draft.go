package core

import (
	"cmp"
	"context"
	"time"
)

// A Draft is a write that waits for a decision: by default its requester's, for 24 hours.
type Draft struct {
	ID string `json:"id"`
	// Hash covers the action, its version, the content and the price.
	Hash    string     `json:"hash"`
	Action  string     `json:"action"`
	Content JSON       `json:"content"`
	State   DraftState `json:"state"`
	Summary string     `json:"summary,omitempty"`
	Price   Money      `json:"price,omitzero"`
	// Requester is the user who asked for it.
	Requester string `json:"requester,omitempty"`
	// Approver is the role that decides it, if its requester does not. An approver is shown
	// neither Run nor Thread.
	Approver Role `json:"approver,omitempty"`
	// RejectedBy is the approver who rejected it, if one did.
	RejectedBy string `json:"rejectedBy,omitempty"`
	// Reason explains the states Rejected, Failed and Unknown, and what holds up a draft
	// that is Pending or Committing.
	Reason string `json:"reason,omitempty"`
	// Unsent marks an outside write that waits for another try, and is known not to have
	// happened. Rejecting the draft then withdraws it.
	Unsent  bool      `json:"unsent,omitzero"`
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
	// By is the user who decided, and is empty if a Rule did.
	By   string `json:"by,omitempty"`
	Rule string `json:"rule,omitempty"`
}

// AwaitsRequester reports whether the draft is pending, and its requester's to confirm.
func (d Draft) AwaitsRequester() bool { return d.State == Pending && d.Approver == "" }

// An Approval says who decides on a draft. The zero Approval leaves it to the requester.
type Approval struct {
	// Role has it decided by anyone in the tenant who has exactly that role, except the
	// requester, who can only withdraw it.
	Role Role
	// Rule approves it at once, with no person. It is the rule's name for the receipt, such as "under $20".
	Rule string
	// Within is how long the draft can be confirmed. Zero means 24 hours.
	Within time.Duration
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
	// State is any state but Expired. It defaults to Pending.
	State DraftState
	// Inbox selects other people's drafts that are the caller's to decide, and not their own.
	Inbox bool
	// After continues a listing after the draft with this id.
	After string
	// Limit defaults to 50.
	Limit int
}
