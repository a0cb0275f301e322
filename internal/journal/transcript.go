package journal

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/kaopu-go/kaopu/core"
)

// A Transcript is an agent's run, read as a conversation.
type Transcript struct {
	// Within is the key of the call that a child agent answers, or "" for the run's own agent.
	// It selects the rounds and the text. Everything else covers the whole run.
	Within string
	// Only, if it is set, narrows that to what happened within the call with this key.
	Only string
	// Rounds holds the model's replies, in order.
	Rounds []Round
	// Results holds the records of the finished calls, the model's and the code's.
	Results []*Record
	// Settled is the text of the rounds, and Partial is the text since.
	Settled, Partial string
	// Prepared holds the Scope of each Agent.Prepare that has returned.
	Prepared []string
	// ModelCalls holds every attempt, of any agent or of code.
	ModelCalls []*core.ModelCall

	// slots names the calls that made drafts.
	slots []string
	// began counts the rounds whose calls have begun.
	began int
	taken int
}

// A Round is one reply of the model.
type Round struct {
	Text string
	// Agent is empty for the run's own agent.
	Agent string
	core.Reply
}

// CallKey identifies a model's call by its place, since models reuse ids.
func (t *Transcript) CallKey(round, index int) string {
	key := strconv.Itoa(round+1) + "." + strconv.Itoa(index+1)
	if t.Within != "" {
		return t.Within + "/" + key
	}
	return key
}

// TranscriptOf reads a run's records.
func TranscriptOf(records []Record) Transcript { return TranscriptWithin(records, "") }

// TranscriptWithin reads the part of the child agent that answers the call with that key.
func TranscriptWithin(records []Record, key string) Transcript {
	t := Transcript{Within: key}
	for i := range records {
		t.take(&records[i])
	}
	return t
}

func (t *Transcript) take(r *Record) {
	t.taken++
	switch {
	case t.Only != "" && !IsWithin(r.key(), t.Only):
	case r.Type == core.EventText && !r.Again && t.Within == "":
		t.Partial += r.Joined()
	case r.Type == core.EventReset:
		t.Partial = ""
	case r.Type == Prepared:
		t.Prepared = append(t.Prepared, r.Scope)
	case r.Slot != "":
		t.slots = append(t.slots, r.Slot)
	case r.Type == core.EventToolCall:
		if n := len(t.Rounds); n > t.began && strings.HasPrefix(r.Call.ID, strings.TrimSuffix(t.CallKey(n-1, 0), "1")) {
			t.began = n
		}
	case r.Type == core.EventToolResult:
		t.Results = Upsert(t.Results, r, func(r *Record) string { return r.Call.ID })
	case r.Type == core.EventModel:
		t.ModelCalls = append(t.ModelCalls, r.Model)
		if r.Model.Error == "" && !r.Model.ByCode && r.Model.Within == t.Within {
			t.Rounds = append(t.Rounds, Round{strings.TrimSpace(t.Partial + r.Said), r.Model.Agent, r.Model.Reply})
			t.Settled, t.Partial = t.Settled+t.Partial, ""
		}
	}
}

// IsWithin reports whether key is outer, or that of something inside it.
func IsWithin(key, outer string) bool {
	rest, ok := strings.CutPrefix(key, outer)
	return ok && (rest == "" || rest[0] == '/')
}

// key returns the place in its run that r belongs to, or "" for the run itself.
func (r *Record) key() string {
	switch {
	case r.Call != nil:
		return r.Call.ID
	case r.Model != nil:
		return r.Model.Within
	}
	return cmp.Or(r.Slot, r.Scope)
}

// Began reports whether any call of that round has begun.
func (t *Transcript) Began(round int) bool { return t.began > round }

// Result returns the record of the finished call with that key, or nil.
func (t *Transcript) Result(key string) *Record {
	for _, r := range t.Results {
		if r.Call.ID == key {
			return r
		}
	}
	return nil
}

// Drafted reports whether the call with that key made a draft, itself or through a step.
func (t *Transcript) Drafted(key string) bool {
	return slices.ContainsFunc(t.slots, func(slot string) bool { return strings.HasPrefix(slot, key+"/") })
}

// Messages returns what followed the question. Every call has a result, even if
// the run was stopped first. An offline model gets whole outputs, not briefs.
func (t *Transcript) Messages(offline bool) []core.Message {
	var messages []core.Message
	for i, r := range t.Rounds {
		if r.Text == "" && len(r.Calls) == 0 {
			continue
		}
		messages = append(messages, core.Message{From: core.FromAssistant, Text: r.Text, Calls: r.Calls, Opaque: r.Opaque})
		for n, call := range r.Calls {
			m := core.Message{From: core.FromTool, CallID: call.ID, Tool: call.Name, Failed: true}
			switch result := t.Result(t.CallKey(i, n)); {
			case result == nil && t.Drafted(t.CallKey(i, n)):
				m.Text = "The turn ended before this call finished, but its write may have been made."
			case result == nil:
				m.Text = "The turn ended before this call finished."
			case result.Call.Code != "":
				m.Text = result.Call.Error
			case offline || result.Brief == "":
				m.Text, m.Failed = string(result.Call.Output), false
			default:
				m.Text, m.Failed = result.Brief, false
			}
			messages = append(messages, m)
		}
	}
	if rest := strings.TrimSpace(t.Partial); rest != "" {
		if n := len(messages) - 1; n >= 0 && messages[n].From == core.FromAssistant {
			messages[n].Text += "\n\n" + rest
		} else {
			messages = append(messages, core.Message{From: core.FromAssistant, Text: rest})
		}
	}
	return messages
}
