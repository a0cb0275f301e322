package openai

import (
	"cmp"
	"strings"

	"github.com/go-json-experiment/json"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/server/internal/frontend"
)

// An input is the part of a request for a chat completion that is read.
type input struct {
	Model         string    `json:"model"`
	Messages      []message `json:"messages"`
	Stream        bool      `json:"stream"`
	StreamOptions struct {
		IncludeUsage bool `json:"include_usage"`
	} `json:"stream_options"`
	N                   int        `json:"n"`
	Temperature         *float64   `json:"temperature"`
	TopP                *float64   `json:"top_p"`
	MaxTokens           int        `json:"max_tokens"`
	MaxCompletionTokens int        `json:"max_completion_tokens"`
	Stop                kaopu.JSON `json:"stop"`
	ResponseFormat      struct {
		Type       string `json:"type"`
		JSONSchema struct {
			Schema kaopu.JSON `json:"schema"`
		} `json:"json_schema"`
	} `json:"response_format"`
}

type message struct {
	Role    string  `json:"role"`
	Content content `json:"content"`
}

// content is a list of parts, which a client may write as one string.
type content []part

type part struct {
	Type     string `json:"type"`
	Text     string `json:"text"`
	ImageURL struct {
		URL string `json:"url"`
	} `json:"image_url"`
	File struct {
		Name string `json:"filename"`
		Data string `json:"file_data"`
	} `json:"file"`
}

func (c *content) UnmarshalJSON(data []byte) error {
	if kaopu.JSON(data).Kind() != '"' {
		return json.Unmarshal(data, (*[]part)(c), frontend.Lenient)
	}
	*c = content{{Type: "text"}}
	return json.Unmarshal(data, &(*c)[0].Text, frontend.Lenient)
}

func (c content) text() string {
	var texts []string
	for _, p := range c {
		if p.Type == "text" {
			texts = append(texts, p.Text)
		}
	}
	return strings.Join(texts, "\n")
}

// ask returns the turn that a message asks for, on no thread yet.
func (in input) ask(m message) (kaopu.Ask, error) {
	ask := kaopu.Ask{Agent: in.Model, Text: m.Content.text(), Files: []kaopu.File{},
		Settings: kaopu.Settings{Temperature: in.Temperature, TopP: in.TopP, MaxTokens: cmp.Or(in.MaxCompletionTokens, in.MaxTokens)}}
	if in.N > 1 {
		return ask, kaopu.Errorf(kaopu.Invalid, "an agent gives one answer, so n must be 1")
	}
	if stop := in.Stop; len(stop) > 0 {
		if stop.Kind() == '"' {
			stop = kaopu.JSON("[" + string(stop) + "]")
		}
		if json.Unmarshal(stop, &ask.Settings.Stop) != nil {
			return ask, kaopu.Errorf(kaopu.Invalid, "stop is a string or a list of strings")
		}
	}
	switch in.ResponseFormat.Type {
	case "json_schema":
		ask.Schema = in.ResponseFormat.JSONSchema.Schema
	case "json_object":
		ask.Schema = kaopu.JSON(`{"type":"object"}`)
	}
	for _, p := range m.Content {
		if p.Type == "text" {
			continue
		}
		file, err := frontend.File(cmp.Or(p.File.Name, "image"), cmp.Or(p.File.Data, p.ImageURL.URL))
		if err != nil {
			return ask, err
		}
		ask.Files = append(ask.Files, file)
	}
	if strings.TrimSpace(ask.Text) == "" && len(ask.Files) == 0 { // On an edit, it would mean the old message again.
		return ask, kaopu.Errorf(kaopu.Invalid, "the last message is empty")
	}
	return ask, nil
}
