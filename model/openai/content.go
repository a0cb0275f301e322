package openai

import (
	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/core"
	"github.com/kaopu-go/kaopu/model/internal/wire"
)

// A content is a message's text, or a list of parts if it has files.
type content struct {
	text  string
	parts []part
}

func (c *content) MarshalJSONTo(enc *jsontext.Encoder) error {
	if c.parts == nil {
		return enc.WriteToken(jsontext.String(c.text))
	}
	return json.MarshalEncode(enc, c.parts)
}

// A part has the fields of both APIs. They differ in the type of image_url.
type part struct {
	Type  string     `json:"type"`
	Text  string     `json:"text,omitzero"`
	Image kaopu.JSON `json:"image_url,omitzero"`
	File  document   `json:"file,omitzero"`
	document
}

type document struct {
	Name string `json:"filename,omitzero"`
	Data string `json:"file_data,omitzero"`
}

func chatContent(m core.Message) content {
	c := content{text: wire.Result(m)}
	for _, f := range m.Files {
		if url := wire.DataURL(f); f.IsImage() {
			c.parts = append(c.parts, part{Type: "image_url", Image: kaopu.JSON(`{"url":"` + url + `"}`)})
		} else {
			c.parts = append(c.parts, part{Type: "file", File: document{f.Name, url}})
		}
	}
	if c.parts != nil {
		c.parts = append(c.parts, part{Type: "text", Text: m.Text})
	}
	return c
}

func responsesContent(m core.Message) *content {
	c := &content{text: m.Text}
	for _, f := range m.Files {
		if url := wire.DataURL(f); f.IsImage() {
			c.parts = append(c.parts, part{Type: "input_image", Image: kaopu.JSON(`"` + url + `"`)})
		} else {
			c.parts = append(c.parts, part{Type: "input_file", document: document{f.Name, url}})
		}
	}
	if c.parts != nil {
		c.parts = append(c.parts, part{Type: "input_text", Text: m.Text})
	}
	return c
}
