// Package wire maps a run's events to the data of server-sent events. The server
// and its Go client both use it, so they cannot disagree.
package wire

import (
	"github.com/go-json-experiment/json"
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
	case kaopu.EventDraft:
		return &e.Draft
	case core.EventWait:
		return &wait{e}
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

// A wait is the data of a wait event: the draft that is awaited or, if there is none, the run's status.
type wait struct{ e *kaopu.Event }

func (w *wait) MarshalJSONTo(out *jsontext.Encoder) error {
	if w.e.Draft == nil {
		return json.MarshalEncode(out, core.Finish{Status: core.StatusWaiting})
	}
	return json.MarshalEncode(out, w.e.Draft)
}

func (w *wait) UnmarshalJSONFrom(in *jsontext.Decoder) error {
	var draft kaopu.Draft
	err := json.UnmarshalDecode(in, &draft)
	if draft.ID != "" {
		w.e.Draft = &draft
	}
	return err
}

// AppendText appends the JSON of a text event's [Data] to buf. Nearly every event is
// text, and this allocates nothing.
func AppendText(buf []byte, text string) []byte {
	buf, _ = jsontext.AppendQuote(append(buf, `{"text":`...), text) // Invalid UTF-8 is replaced.
	return append(buf, '}')
}
