// Package wire maps a run's events to the data of server-sent events. The server
// and its Go client both use it, so they cannot disagree.
package wire

import (
	"github.com/go-json-experiment/json/jsontext"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/core"
)

// Data returns a pointer to the part of e that an event of its type carries. The
// server encodes from it, and the client decodes into it.
func Data(e *kaopu.Event) any {
	switch e.Type {
	case kaopu.EventText:
		return &struct {
			Text *string `json:"text"`
		}{&e.Text}
	case kaopu.EventStart:
		return &e.Start
	case kaopu.EventDraft, core.EventWait:
		return &e.Draft
	case kaopu.EventReceipt:
		return &e.Receipt
	case kaopu.EventStep:
		return &e.Step
	case core.EventToolCall, core.EventToolResult:
		return &e.Call
	case core.EventModel:
		return &e.Model
	case core.EventWithheld:
		return &e.Withheld
	case kaopu.EventFinish:
		return &e.Finish
	}
	return &struct{}{}
}

// AppendText appends the JSON of a text event's [Data] to buf. Nearly every event is
// text, and this allocates nothing.
func AppendText(buf []byte, text string) []byte {
	buf, _ = jsontext.AppendQuote(append(buf, `{"text":`...), text) // Invalid UTF-8 is replaced.
	return append(buf, '}')
}
