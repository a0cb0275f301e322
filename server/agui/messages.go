package agui

import (
	"cmp"
	"context"
	"strings"

	"github.com/go-json-experiment/json"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/server/internal/frontend"
)

// A posted message is one that the client sends.
type posted struct {
	ID      string     `json:"id"`
	Role    string     `json:"role"`
	Content kaopu.JSON `json:"content"`
}

// A part is text or a file. A "binary" part has its own data, and the newer kinds have a source.
type part struct {
	Type     string `json:"type"`
	Text     string `json:"text"`
	Data     []byte `json:"data"`
	Filename string `json:"filename"`
	Source   struct {
		Type  string     `json:"type"`
		Value kaopu.JSON `json:"value"`
	} `json:"source"`
}

// question returns the last message, if it is the user's.
func (in input) question() (ask kaopu.Ask, asked bool, _ error) {
	var last posted
	if len(in.Messages) == 0 || json.Unmarshal(in.Messages[len(in.Messages)-1], &last) != nil || last.Role != "user" {
		return ask, false, nil
	}
	// The message is whole, so an edit keeps none of the files that it had.
	if ask.MessageID, ask.Files = last.ID, []kaopu.File{}; json.Unmarshal(last.Content, &ask.Text) == nil {
		return ask, true, nil
	}
	var parts []part
	if json.Unmarshal(last.Content, &parts) != nil {
		return ask, true, kaopu.Errorf(kaopu.Invalid, "a message's content is a string or a list of parts, with any data in base64")
	}
	var texts []string
	for _, p := range parts {
		switch {
		case p.Type == "text":
			texts = append(texts, p.Text)
		case p.Data != nil, p.Source.Type == "data" && json.Unmarshal(p.Source.Value, &p.Data) == nil:
			ask.Files = append(ask.Files, kaopu.File{Name: cmp.Or(p.Filename, p.Type), Data: p.Data})
		default:
			return ask, true, kaopu.Errorf(kaopu.Invalid, "a part of type %.20q must hold its data in base64: no URL is fetched", p.Type)
		}
	}
	ask.Text = strings.Join(texts, "\n")
	return ask, true, nil
}

// replaced returns the run that ask edits or regenerates, or "".
func (s *stream) replaced(ctx context.Context, ask kaopu.Ask) (string, error) {
	var kept []string
	for _, data := range s.input.Messages[:len(s.input.Messages)-1] {
		var m posted
		if json.Unmarshal(data, &m) == nil && m.Role == "user" {
			kept = append(kept, m.ID)
		}
	}
	return frontend.Replaced(ctx, s.app, ask, kept)
}
