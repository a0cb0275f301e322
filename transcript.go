package kaopu

import (
	"fmt"
	"strings"
)

// A transcript is an agent's run, read as a conversation.
type transcript struct {
	// rounds holds the model's replies, in order.
	rounds []round
	// results holds the results of the model's calls, by their keys.
	results map[string]record
	// settled is the text of the rounds, and partial is the text since.
	settled, partial string
	prepared         bool
	usage            Usage
}

// A round is one reply of the model.
type round struct {
	text string
	Reply
}

// callKey identifies a model's call by its place, since models reuse ids.
func callKey(round, index int) string { return fmt.Sprintf("%d.%d", round+1, index+1) }

func transcriptOf(records []record) (t transcript) {
	for i := range records {
		t.take(&records[i])
	}
	return t
}

func (t *transcript) take(r *record) {
	switch {
	case r.Type == EventText && !r.Again:
		t.partial += r.text()
	case r.Type == EventReset:
		t.partial = ""
	case r.Type == eventPrepared:
		t.prepared = true
	case r.Type == EventToolResult && !r.Call.ByCode:
		put(&t.results, r.Call.ID, *r)
	case r.Type == EventModel:
		t.usage.add(r.Model.Reply.Usage)
		if r.Model.Error == "" && !r.Model.ByCode {
			t.rounds = append(t.rounds, round{strings.TrimSpace(t.partial), r.Model.Reply})
			t.settled, t.partial = t.settled+t.partial, ""
		}
	}
}

// messages returns what followed the question. Every call has a result, even if
// the run was stopped first. An offline model gets whole outputs, not briefs.
func (t *transcript) messages(offline bool) []Message {
	var messages []Message
	for i, r := range t.rounds {
		if r.text == "" && len(r.Calls) == 0 {
			continue
		}
		messages = append(messages, Message{From: FromAssistant, Text: r.text, Calls: r.Calls, Opaque: r.Opaque})
		for n, call := range r.Calls {
			m := Message{From: FromTool, CallID: call.ID, Tool: call.Name, Failed: true}
			switch result := t.results[callKey(i, n)]; {
			case result.Call == nil:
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
	if rest := strings.TrimSpace(t.partial); rest != "" {
		if n := len(messages) - 1; n >= 0 && messages[n].From == FromAssistant {
			messages[n].Text += "\n\n" + rest
		} else {
			messages = append(messages, Message{From: FromAssistant, Text: rest})
		}
	}
	return messages
}
