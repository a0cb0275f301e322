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
	results map[string]*Call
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
		put(&t.results, r.Call.ID, r.Call)
	case r.Type == EventModel:
		t.usage.add(r.Model.Reply.Usage)
		if r.Model.Error == "" && !r.Model.ByCode {
			t.rounds = append(t.rounds, round{strings.TrimSpace(t.partial), r.Model.Reply})
			t.settled, t.partial = t.settled+t.partial, ""
		}
	}
}

// messages returns what followed the question. Every call has a result, even if
// the run was stopped first. A real model is shown less of a draft than an
// offline one.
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
			case result == nil:
				m.Text = "The turn ended before this call finished."
			case result.Code != "":
				m.Text = result.Error
			case offline:
				m.Text, m.Failed = string(result.Output), false
			default:
				m.Text, m.Failed = forModel(result.Output), false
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

// forModel returns a tool's output for a prompt. Of a draft it keeps what the
// model needs to describe it, and says plainly that nothing has happened yet.
func forModel(output JSON) string {
	text := string(output)
	if !strings.HasPrefix(text, `{"id":`) || !strings.Contains(text, `"hash":`) {
		return text
	}
	d, err := decode[Draft](output)
	if err != nil || d.State != Pending || d.Action == "" {
		return text
	}
	if d.Summary != "" {
		d.Content = nil
	}
	return string(mustEncode(struct {
		Status  string `json:"status"`
		Summary string `json:"summary,omitempty"`
		Content JSON   `json:"content,omitzero"`
		Price   Money  `json:"price,omitzero"`
	}{"Draft awaiting confirmation. Nothing is saved or done until the user confirms it with the app's own control.", d.Summary, d.Content, d.Price}))
}
