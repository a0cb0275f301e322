package kaopu

import (
	"fmt"
	"strings"

	"github.com/kaopu-go/kaopu/internal/store"
)

// Records that no listener sees.
const (
	// eventPrepared marks the end of Agent.Prepare.
	eventPrepared EventType = "prepared"
	// eventSubmitted notes the draft of a direct command.
	eventSubmitted EventType = "submitted"
)

// A record is an event as the journal keeps it, with what recovery needs. Pieces
// of text in a row share one record, and each keeps its own number.
type record struct {
	Event
	// pieces stands for Text in memory. Cuts holds their lengths in storage.
	pieces []string
	Cuts   []int `json:"cuts,omitempty"`
	// Again marks text that repeats, after a reset, what still stands.
	Again bool `json:"again,omitzero"`

	// Origin is set in a start record.
	Origin *origin `json:"origin,omitempty"`
	// DraftID stands for Draft and Receipt, which are kept with the drafts.
	DraftID string `json:"draftId,omitempty"`
	// Slot names the call that made the draft, so that a rerun finds it.
	Slot string `json:"slot,omitempty"`
	// Backs names the claims that a tool's result backs.
	Backs []string `json:"backs,omitempty"`
	// Brief is what a model is sent in place of a tool's output.
	Brief string `json:"brief,omitempty"`
	// Given is set in the record of an agent's model call.
	Given *given `json:"given,omitempty"`
	// Memo is what changed in the Turn up to this record.
	Memo *memo `json:"memo,omitempty"`
}

// origin is how a run was asked for.
type origin struct {
	Caller  Caller `json:"caller"`
	Version string `json:"version,omitempty"`
	Schema  JSON   `json:"schema,omitzero"`
	// Forgotten marks a run about a preference that was since deleted. It is
	// left out of the thread's history.
	Forgotten bool `json:"forgotten,omitzero"`
}

func textRecord(text string) record {
	return record{Event: Event{Type: EventText}, pieces: []string{text}}
}

// count is how many event numbers r takes up.
func (r *record) count() int { return max(len(r.pieces), 1) }

func (r *record) text() string { return strings.Join(r.pieces, "") }

// chunkOf encodes consecutive records of one epoch.
func chunkOf(id store.RunID, records []record) (store.Chunk, error) {
	stored := make([]record, len(records))
	for i, r := range records {
		r.Text, r.Cuts = r.text(), nil
		if len(r.pieces) > 1 {
			r.Cuts = make([]int, len(r.pieces))
			for i, piece := range r.pieces {
				r.Cuts[i] = len(piece)
			}
		}
		if r.Start != nil { // Its place says which run it starts.
			start := *r.Start
			start.Run, start.Thread = "", ""
			r.Start = &start
		}
		stored[i] = r
	}
	payload, err := encode(stored)
	last := &records[len(records)-1]
	return store.Chunk{RunID: id, Epoch: last.epoch, Upto: last.seq + last.count() - 1, Payload: string(payload)}, err
}

func recordsOf(chunks []store.Chunk) ([]record, error) {
	var all []record
	for _, chunk := range chunks {
		records, err := decode[[]record](chunk.Payload)
		if err != nil {
			return nil, fmt.Errorf("the journal of run %s cannot be read: %w", chunk.RunID, err)
		}
		next := chunk.Upto + 1
		for i := len(records) - 1; i >= 0; i-- {
			r := &records[i]
			if r.Type == EventText {
				r.pieces, r.Text, r.Cuts = cut(r.Text, r.Cuts), "", nil
			}
			if r.Start != nil {
				r.Start.Run, r.Start.Thread = chunk.RunID.String(), chunk.Thread
			}
			if r.Type == EventToolCall || r.Call != nil && r.Call.Code != "" {
				r.Call.Output = nil // It was stored as null.
			}
			next -= r.count()
			r.epoch, r.seq = chunk.Epoch, next
		}
		// A commit can succeed and its answer be lost. The next one then repeats it.
		for n := len(all); n > 0 && all[n-1].epoch == chunk.Epoch && all[n-1].seq >= next; n-- {
			all = all[:n-1]
		}
		all = append(all, records...)
	}
	return all, nil
}

// cut splits text into pieces of the given lengths. If part of the text has been
// erased, the last piece holds all of it.
func cut(text string, lengths []int) []string {
	total := 0
	for _, n := range lengths {
		total += n
	}
	pieces := make([]string, max(len(lengths), 1))
	if total != len(text) || strings.Contains(text, erasedMark) {
		pieces[len(pieces)-1] = text
		return pieces
	}
	for i, n := range lengths {
		pieces[i], text = text[:n], text[n:]
	}
	return pieces
}

// byRun splits chunks, which are in order, into each run's records.
func byRun(chunks []store.Chunk) ([][]record, error) {
	var runs [][]record
	for len(chunks) > 0 {
		n := 1
		for n < len(chunks) && chunks[n].RunID == chunks[0].RunID {
			n++
		}
		records, err := recordsOf(chunks[:n])
		if err != nil {
			return nil, err
		}
		runs, chunks = append(runs, records), chunks[n:]
	}
	return runs, nil
}

// A cursor is an event's place in its run. Numbers start over in each epoch, and
// an epoch opens with a reset if the one before may have lost text.
type cursor struct{ epoch, seq int }

func parseCursor(id string) (c cursor, err error) {
	if id == "" {
		return c, nil
	}
	if _, err := fmt.Sscanf(id, "%d-%d", &c.epoch, &c.seq); err != nil || c.epoch < 1 || c.seq < 1 {
		return c, Errorf(Invalid, "%q is not an event id", id)
	}
	return c, nil
}

// passed returns how many of r's events are at or before c.
func (c cursor) passed(r *record) int {
	switch {
	case r.epoch > c.epoch:
		return 0
	case r.epoch < c.epoch:
		return r.count()
	}
	return min(max(c.seq-r.seq+1, 0), r.count())
}
