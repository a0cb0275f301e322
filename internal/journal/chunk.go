package journal

import (
	"errors"
	"fmt"
	"iter"
	"slices"
	"strings"

	"github.com/kaopu-go/kaopu/core"
	"github.com/kaopu-go/kaopu/internal/codec"
	"github.com/kaopu-go/kaopu/internal/seal"
	"github.com/kaopu-go/kaopu/internal/store"
)

// Encode returns consecutive records of one epoch as a row for storage. It changes
// the records into their stored form, so they must be a copy if they are still needed.
func Encode(id store.RunID, records []Record) (store.Chunk, error) {
	for i := range records {
		r := &records[i]
		r.Text, r.Cuts = r.Joined(), nil
		if len(r.Pieces) > 1 {
			r.Cuts = make([]int, len(r.Pieces))
			for i, piece := range r.Pieces {
				r.Cuts[i] = len(piece)
			}
		}
		if r.Start != nil { // Its place says which run it starts.
			start := *r.Start
			start.Run, start.Thread = "", ""
			r.Start = &start
		}
	}
	payload, err := codec.EncodeString(records)
	end := records[len(records)-1].End()
	return store.Chunk{RunID: id, Epoch: end.Epoch, Upto: end.Seq, Payload: payload}, err
}

// Decode returns the records in consecutive chunks of one run.
func Decode(chunks []store.Chunk) ([]Record, error) { return decode(chunks, wholeRecords) }

func wholeRecords(payload string) ([]Record, error) {
	records, err := codec.Decode[[]Record](payload)
	if err == nil && (len(records) == 0 || slices.ContainsFunc(records, incomplete)) {
		return nil, errors.New("a record is incomplete")
	}
	return records, err
}

func decode(chunks []store.Chunk, read func(payload string) ([]Record, error)) ([]Record, error) {
	var all []Record
	for _, chunk := range chunks {
		records, err := read(chunk.Payload)
		if err != nil {
			return nil, fmt.Errorf("the journal of run %s cannot be read: %w", chunk.RunID, err)
		}
		next := chunk.Upto + 1
		for i := len(records) - 1; i >= 0; i-- {
			r := &records[i]
			if r.Type == core.EventText {
				r.Pieces, r.Text, r.Cuts = cut(r.Text, r.Cuts), "", nil
			}
			if r.Start != nil {
				r.Start.Run, r.Start.Thread = chunk.RunID.String(), chunk.Thread
			}
			if r.Call != nil && (r.Type == core.EventToolCall || r.Call.Code != "") {
				r.Call.Output = nil // It was stored as null.
			}
			next -= r.Count()
			r.Epoch, r.Seq = chunk.Epoch, next
		}
		// A commit can succeed and its answer be lost. The next one then repeats it.
		for n := len(all); n > 0 && all[n-1].Epoch == chunk.Epoch && all[n-1].Seq >= next; n-- {
			all = all[:n-1]
		}
		if len(all) == 0 {
			all = records
		} else {
			all = append(all, records...)
		}
	}
	if err := unshare(all); err != nil {
		return nil, fmt.Errorf("the journal of run %s cannot be read: %w", chunks[0].RunID, err)
	}
	return all, nil
}

// incomplete reports whether r lacks the field that its type promises.
func incomplete(r Record) bool {
	switch r.Type {
	case core.EventStart:
		return r.Start == nil || r.Origin == nil
	case core.EventToolCall, core.EventToolResult:
		return r.Call == nil
	case core.EventModel:
		return r.Model == nil
	case core.EventStep:
		return r.Step == nil
	case core.EventFinish:
		return r.Finish == nil
	}
	return false
}

// DecodeRun is Decode for all of a run's chunks, which open with its start record.
func DecodeRun(chunks []store.Chunk) ([]Record, error) {
	records, err := Decode(chunks)
	if err == nil && (len(records) == 0 || records[0].Type != core.EventStart) {
		return nil, errors.New("the journal of a run has no start")
	}
	return records, err
}

// cut splits text into pieces of the given lengths. If the text has been rewritten
// since, the last piece holds all of it, and the events keep their numbers.
func cut(text string, lengths []int) []string {
	total := 0
	for _, n := range lengths {
		total += n
	}
	pieces := make([]string, max(len(lengths), 1))
	if total != len(text) || slices.ContainsFunc(lengths, func(n int) bool { return n < 0 }) || strings.Contains(text, seal.Deleted) {
		pieces[len(pieces)-1] = text
		return pieces
	}
	for i, n := range lengths {
		pieces[i], text = text[:n], text[n:]
	}
	return pieces
}

// ByRun yields the chunks of each run in turn, from chunks that are in order.
func ByRun(chunks []store.Chunk) iter.Seq[[]store.Chunk] {
	return func(yield func([]store.Chunk) bool) {
		for len(chunks) > 0 {
			n := 1
			for n < len(chunks) && chunks[n].RunID == chunks[0].RunID {
				n++
			}
			if !yield(chunks[:n]) {
				return
			}
			chunks = chunks[n:]
		}
	}
}
