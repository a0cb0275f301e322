package core

import (
	"cmp"
	"slices"
)

// Settings tune a model. What is left unset is up to the provider.
type Settings struct {
	// Temperature is from 0 to 2.
	Temperature *float64 `json:"temperature,omitzero"`
	// TopP is from 0 to 1.
	TopP *float64 `json:"topP,omitzero"`
	// MaxTokens caps each reply.
	MaxTokens int `json:"maxTokens,omitzero"`
	// Stop holds up to four texts, any of which ends a reply.
	Stop []string `json:"stop,omitempty"`
}

// Check returns an [Invalid] error for a setting that is out of range.
func (s Settings) Check() error {
	outside := func(value *float64, limit float64) bool { return value != nil && !(*value >= 0 && *value <= limit) }
	switch {
	case outside(s.Temperature, 2):
		return Errorf(Invalid, "the temperature is %v, and must be from 0 to 2", *s.Temperature)
	case outside(s.TopP, 1):
		return Errorf(Invalid, "topP is %v, and must be from 0 to 1", *s.TopP)
	case s.MaxTokens < 0:
		return Errorf(Invalid, "maxTokens is %d, and cannot be negative", s.MaxTokens)
	case len(s.Stop) > 4 || slices.ContainsFunc(s.Stop, func(stop string) bool { return stop == "" || len(stop) > 200 }):
		return Errorf(Invalid, "stop takes up to 4 texts, of 1 to 200 bytes each")
	}
	return nil
}

// Tune sets req to an agent's settings s, under those of one message. A message can lower
// the agent's MaxTokens, but cannot raise it.
func (s Settings) Tune(req *Request, message Settings) {
	req.Temperature, req.TopP = cmp.Or(message.Temperature, s.Temperature), cmp.Or(message.TopP, s.TopP)
	req.MaxTokens = min(cmp.Or(message.MaxTokens, s.MaxTokens), cmp.Or(s.MaxTokens, message.MaxTokens))
	if req.Stop = message.Stop; len(req.Stop) == 0 {
		req.Stop = s.Stop
	}
}
