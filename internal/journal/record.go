// Package journal is the record of a run: a numbered list of events, with what
// recovery needs beside them. A [Log] writes it as the run goes on, [Decode] reads
// it back, and a [Transcript] reads it as a conversation.
package journal

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/kaopu-go/kaopu/core"
)

// The types of the records that no listener sees.
const (
	// Prepared marks the end of Agent.Prepare.
	Prepared core.EventType = "prepared"
	// Submitted notes a draft that is put to nobody: a direct command's, or one that a rule approves.
	Submitted core.EventType = "submitted"
	// ForkFailed holds, as a Step, the error that cancelled a workflow's parallel branches.
	ForkFailed core.EventType = "fork-failed"
)

// A Record is an event as the journal keeps it. Pieces of text in a row share one
// record, and each keeps its own number.
type Record struct {
	core.Event
	// Pieces stands for Text in memory. Cuts holds their lengths in storage.
	Pieces []string `json:"-"`
	Cuts   []int    `json:"cuts,omitempty"`
	// Again marks text that repeats, after a reset, what still stands.
	Again bool `json:"again,omitzero"`

	// Origin is set in a start record.
	Origin *Origin `json:"origin,omitempty"`
	// DraftID stands for Draft and Receipt, which are kept with the drafts.
	DraftID string `json:"draftId,omitempty"`
	// Slot names the call that made the draft, so that a rerun finds it.
	Slot string `json:"slot,omitempty"`
	// Repeat marks a write that an abandoned turn or try had made, and that was not made again.
	Repeat bool `json:"repeat,omitzero"`
	// Causes identifies the errors that a failed Step's error wrapped.
	Causes []string `json:"causes,omitempty"`
	// Backs names the claims that a tool's result backs.
	Backs []string `json:"backs,omitempty"`
	// Brief is what a model is sent in place of a tool's output.
	Brief string `json:"brief,omitempty"`
	// Personal marks the result of a call about a preference. Once that preference is
	// deleted, the whole run leaves the thread's history.
	Personal bool `json:"personal,omitzero"`
	// Wrote marks the result of a call that failed after one of its drafts had been confirmed.
	Wrote bool `json:"wrote,omitzero"`
	// Shares marks, in storage only, an output that refers to earlier ones.
	Shares bool `json:"shares,omitzero"`
	// Said is the text of a child agent's reply, which no listener sees.
	Said string `json:"said,omitempty"`
	// Scope tells apart the Prepared records of a run's agents. It is empty for the first agent.
	Scope string `json:"scope,omitempty"`
	// Prompt is set in the record of an agent's model call.
	Prompt *PromptParts `json:"given,omitempty"`
	// Changes is what code changed in the turn up to this record.
	Changes *Changes `json:"memo,omitempty"`
}

// Origin is how a run was asked for.
type Origin struct {
	Caller   core.Caller   `json:"caller"`
	Version  string        `json:"version,omitempty"`
	Schema   core.JSON     `json:"schema,omitzero"`
	Settings core.Settings `json:"settings,omitzero"`
	// ThreadKey is the caller's own name for the thread, and is stored with that.
	ThreadKey string `json:"-"`
	// Rewound is the state that an edit put back.
	Rewound map[string]core.JSON `json:"rewound,omitempty"`
	// Forgotten marks a run that is left out of the thread's history: a damaged one, or
	// one that stored format 1 noted to be about a deleted preference.
	Forgotten bool `json:"forgotten,omitzero"`
}

// PromptParts records which history a request held, so that the request can be
// rebuilt although no prompt is stored.
type PromptParts struct {
	Constraints []core.Constraint `json:"constraints,omitempty"`
	// First is the place of the oldest run that was sent word for word.
	First int `json:"first,omitzero"`
	// Summarized is the place of the last run in the summary that was sent.
	Summarized int `json:"summarized,omitzero"`
}

// Changes is what code has added to a turn: state, passages, notes, cards and the like.
type Changes struct {
	State    map[string]core.JSON `json:"state,omitempty"`
	Passages []core.Passage       `json:"passages,omitempty"`
	// Opening counts the passages that were retrieved before the model was called.
	Opening   int             `json:"opening,omitzero"`
	Status    []string        `json:"status,omitempty"`
	Notes     []string        `json:"notes,omitempty"`
	Citations []core.Citation `json:"citations,omitempty"`
	Cards     []core.Card     `json:"cards,omitempty"`
	Gap       *string         `json:"gap,omitempty"`
	Answer    *string         `json:"answer,omitempty"`
	// Started is set once code within the run has started a workflow.
	Started bool `json:"started,omitzero"`
	// Facts holds what the code of child agents says about their drafts. It ends the answer.
	Facts []string `json:"facts,omitempty"`
	// Asked holds what concerns only one of the agents that a workflow has asked, by the key of that call.
	// There, Shown has the Ref of each passage that opens its prompt.
	Asked map[string]Changes `json:"asked,omitempty"`
	Shown []int              `json:"shown,omitempty"`
}

// Apply adds later changes to c.
func (c *Changes) Apply(later Changes) {
	if c.State == nil && later.State != nil {
		c.State = map[string]core.JSON{}
	}
	maps.Copy(c.State, later.State)
	c.Passages = append(c.Passages, later.Passages...)
	c.Opening += later.Opening
	c.Started = c.Started || later.Started
	c.Status = append(c.Status, later.Status...)
	c.Notes = append(c.Notes, later.Notes...)
	c.Facts, c.Shown = append(c.Facts, later.Facts...), append(c.Shown, later.Shown...)
	if c.Asked == nil && later.Asked != nil {
		c.Asked = map[string]Changes{}
	}
	for key, changes := range later.Asked {
		own := c.Asked[key]
		own.Apply(changes)
		c.Asked[key] = own
	}
	for _, citation := range later.Citations {
		if !slices.ContainsFunc(c.Citations, func(c core.Citation) bool { return c.Ref == citation.Ref }) {
			c.Citations = append(c.Citations, citation)
		}
	}
	for _, card := range later.Cards {
		c.Cards = Upsert(c.Cards, card, func(c core.Card) string { return c.Kind })
	}
	c.Gap, c.Answer = cmp.Or(later.Gap, c.Gap), cmp.Or(later.Answer, c.Answer)
}

// SeenFrom returns the changes as they are for the agent that answers the call with that key.
func (c Changes) SeenFrom(key string) Changes {
	for ; key != ""; key = key[:max(strings.LastIndex(key, "/"), 0)] {
		if own, ok := c.Asked[key]; ok {
			own.Notes, own.Citations = slices.Concat(c.Notes, own.Notes), c.Citations
			own.Passages = slices.DeleteFunc(slices.Clone(c.Passages), func(p core.Passage) bool { return !slices.Contains(own.Shown, p.Ref) })
			own.Opening = len(own.Passages)
			return own
		}
	}
	return c
}

// ChangesOf sums up the changes in records.
func ChangesOf(records []Record) (all Changes) {
	for i := range records {
		if changes := records[i].Changes; changes != nil {
			all.Apply(*changes)
		}
	}
	return all
}

// Upsert puts item in place of the one with the same key, or else at the end.
func Upsert[T any, K comparable](list []T, item T, key func(T) K) []T {
	if i := slices.IndexFunc(list, func(other T) bool { return key(other) == key(item) }); i >= 0 {
		list[i] = item
		return list
	}
	return append(list, item)
}

// TextRecord returns a record of one piece of text.
func TextRecord(text string) Record {
	return Record{Event: core.Event{Type: core.EventText}, Pieces: []string{text}}
}

// Count is how many event numbers r takes up.
func (r *Record) Count() int { return max(len(r.Pieces), 1) }

// Joined returns all of r's text.
func (r *Record) Joined() string { return strings.Join(r.Pieces, "") }

// End returns the place of r's last event.
func (r *Record) End() Cursor { return Cursor{r.Epoch, r.Seq + r.Count() - 1} }

// A Cursor is an event's place in its run. Numbers start over in each epoch, and
// an epoch opens with a reset if the one before may have lost text.
type Cursor struct{ Epoch, Seq int }

// ParseCursor reads an event's id. The empty id is the place before the first event.
func ParseCursor(id string) (c Cursor, err error) {
	if id == "" {
		return c, nil
	}
	if _, err := fmt.Sscanf(id, "%d-%d", &c.Epoch, &c.Seq); err != nil || c.Epoch < 1 || c.Seq < 1 {
		return c, core.Errorf(core.Invalid, "%q is not an event id", id)
	}
	return c, nil
}

// Passed returns how many of r's events are at or before c.
func (c Cursor) Passed(r *Record) int {
	switch {
	case r.Epoch > c.Epoch:
		return 0
	case r.Epoch < c.Epoch:
		return r.Count()
	}
	return min(max(c.Seq-r.Seq+1, 0), r.Count())
}

// Decision is the input of a run that records a draft's outcome.
type Decision struct {
	Draft string          `json:"draft"`
	State core.DraftState `json:"state"`
}
