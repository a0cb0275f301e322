package journal

import (
	"bytes"
	"cmp"
	"errors"
	"regexp"
	"slices"
	"strings"

	"github.com/kaopu-go/kaopu/core"
	"github.com/kaopu-go/kaopu/internal/store"
)

// An output often holds an earlier one: a draft holds what a step worked out, and a skill returns both. This file stores
// such a part once. In the later output, one member that names the earlier record stands for all of that output's members.

const (
	sameAs = `"$sameAs":`
	// leastShared is the size in bytes of the smallest output that is worth referring to.
	leastShared = 200
	// mostShared is how many of a run's latest such outputs are searched for.
	mostShared = 8
)

var reference = regexp.MustCompile(regexp.QuoteMeta(sameAs) + `"\d+-\d+"`)

// A sharedOutput is the members of a stored record's output, and the member that stands for them.
type sharedOutput struct{ members, reference []byte }

// output returns where r keeps its output, or nil.
func (r *Record) output() *core.JSON {
	switch r.Type {
	case core.EventToolResult:
		return &r.Call.Output
	case core.EventStep:
		return &r.Step.Output
	case core.EventFinish:
		return &r.Finish.Output
	}
	return nil
}

// members returns what is between the braces of r's output, or nil if that is no object.
func (r *Record) members() []byte {
	output := r.output()
	if output == nil || output.Kind() != '{' {
		return nil
	}
	object := bytes.TrimSpace(*output)
	return object[1:max(len(object)-1, 1)]
}

// share replaces the earlier outputs within those of records, which must be a copy. It returns earlier with
// their outputs added, for use once the records are stored.
func share(earlier []sharedOutput, records []Record) []sharedOutput {
	for i := range records {
		r := &records[i]
		members := r.members()
		if len(members) < leastShared || bytes.Contains(members, []byte(sameAs)) {
			continue
		}
		short := *r.output()
		for _, e := range slices.Backward(earlier) { // A later one may hold an earlier one.
			if bytes.Contains(short, e.members) {
				if shorter := core.JSON(bytes.ReplaceAll(short, e.members, e.reference)); shorter.IsValid() {
					short = shorter
				}
			}
		}
		if len(short) < len(*r.output()) {
			r.Call, r.Step, r.Finish = copyOf(r.Call), copyOf(r.Step), copyOf(r.Finish)
			*r.output(), r.Shares = short, true
		}
		earlier = append(slices.Clip(earlier[max(len(earlier)+1-mostShared, 0):]), sharedOutput{members, []byte(sameAs + `"` + r.ID() + `"`)})
	}
	return earlier
}

func copyOf[T any](p *T) *T {
	if p == nil {
		return nil
	}
	return new(*p)
}

// unshare undoes share in the records of one run.
func unshare(records []Record) (err error) {
	for i := range records {
		r := &records[i]
		if !r.Shares || r.output() == nil {
			continue
		}
		r.Shares = false
		*r.output() = reference.ReplaceAllFunc(*r.output(), func(found []byte) []byte {
			place, _ := ParseCursor(strings.Trim(string(found[len(sameAs):]), `"`)) // A bad one is found nowhere.
			at, ok := slices.BinarySearchFunc(records[:i], place, func(r Record, c Cursor) int {
				return cmp.Or(cmp.Compare(r.Epoch, c.Epoch), cmp.Compare(r.Seq, c.Seq))
			})
			if !ok || records[at].members() == nil {
				err = errors.New("an output refers to one that is missing")
				return nil
			}
			return records[at].members()
		})
	}
	return err
}

// MayReferBack reports whether chunks may need the run's earlier ones to be decoded.
func MayReferBack(chunks []store.Chunk) bool {
	return slices.ContainsFunc(chunks, func(c store.Chunk) bool { return strings.Contains(c.Payload, sameAs) })
}
