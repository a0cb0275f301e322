package openai

import (
	"bytes"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/kaopu-go/kaopu/model/internal/wire"
)

// A text is a string in a chunk, with the place of its JSON literal. It may
// also be given as a list of parts, and then has no place.
type text struct {
	value      string
	start, end int
}

func (t *text) UnmarshalJSONFrom(decoder *jsontext.Decoder) error {
	*t = text{}
	raw, err := decoder.ReadValue()
	if err != nil {
		return err
	}
	switch raw.Kind() {
	case '"':
		t.end = int(decoder.InputOffset())
		t.start = t.end - len(raw)
		// The only error left is invalid UTF-8, which is replaced.
		value, _ := jsontext.AppendUnquote(make([]byte, 0, 64), raw)
		t.value = string(value)
	case '[':
		var parts []struct {
			Type string `json:"type"`
			Text string `json:"text"`
		}
		err = wire.Unmarshal(raw, &parts)
		for _, part := range parts {
			if part.Type == "text" {
				t.value += part.Text
			}
		}
	}
	return err
}

// A chunkPattern spares most chunks their parsing. Providers repeat the same bytes
// around each piece of text, and a chunk that differs from a parsed one only in
// that string, and in the string that pads it, means the same but for the text.
type chunkPattern struct {
	// between is what parts the text from the padding. It is empty if there is none.
	before, between, after []byte
	piece                  []byte
}

func (m *chunkPattern) clear() { m.before = m.before[:0] }

// learn remembers what surrounds t and padding in chunk.
func (m *chunkPattern) learn(chunk []byte, t, padding text) {
	if padding.start <= t.end {
		padding = text{start: t.end, end: t.end}
	}
	m.before = append(m.before[:0], chunk[:t.start]...)
	m.between = append(m.between[:0], chunk[t.end:padding.start]...)
	m.after = append(m.after[:0], chunk[padding.end:]...)
}

// fit returns the text that fills the pattern, valid until the next call.
func (m *chunkPattern) fit(chunk []byte) (piece []byte, ok bool) {
	if chunk, ok = bytes.CutPrefix(chunk, m.before); !ok || len(m.before) == 0 {
		return nil, false
	}
	if chunk, ok = bytes.CutSuffix(chunk, m.after); !ok {
		return nil, false
	}
	var err error
	if len(m.between) > 0 {
		var padding []byte
		chunk, padding, _ = bytes.Cut(chunk, m.between)
		if m.piece, err = jsontext.AppendUnquote(m.piece[:0], padding); err != nil {
			return nil, false
		}
	}
	m.piece, err = jsontext.AppendUnquote(m.piece[:0], chunk)
	return m.piece, err == nil
}
