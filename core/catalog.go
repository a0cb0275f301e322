package core

import (
	"context"
	"time"
)

// A Catalog describes what is registered, as one caller may use it.
type Catalog struct {
	Agents []AgentInfo `json:"agents"`
	// Tools lists tools, actions, skills and workflows.
	Tools     []ToolInfo     `json:"tools"`
	Importers []ImporterInfo `json:"importers"`
	Scorers   []*Scorer      `json:"scorers"`
}

// AgentInfo describes an agent.
type AgentInfo struct {
	Name         string   `json:"name"`
	Title        Text     `json:"title"`
	Description  string   `json:"description"`
	Starters     []Text   `json:"starters"`
	Instructions string   `json:"-"`
	Tools        []string `json:"tools"`
	// Model names the model that answers this caller.
	Model   string `json:"model"`
	Offline bool   `json:"offline"`
}

// ToolInfo describes a tool, an action, a skill or a workflow.
type ToolInfo struct {
	Name        string `json:"name"`
	Kind        Kind   `json:"kind"`
	Description string `json:"description"`
	// Input and Output are JSON Schemas. Output is nil for a recursive type.
	Input    JSON      `json:"input"`
	Output   JSON      `json:"output,omitzero"`
	Steps    []Step    `json:"steps,omitempty"`
	Failures []Failure `json:"failures,omitempty"`
}

// ImporterInfo describes an importer.
type ImporterInfo struct {
	Name        string `json:"name"`
	Description string `json:"description"`
}

// A Step declares one step of a workflow.
type Step struct {
	Name string `json:"name"`
	// After names the steps that lead to this one, for drawing the workflow.
	// Nil means the step listed before it.
	After []string `json:"after,omitempty"`
	// Retries is how often a failed step is tried again. An [Error] is final,
	// unless it is [Unavailable].
	Retries int `json:"retries,omitzero"`
	// Backoff is the pause before the first retry, and doubles with each. Zero
	// means 100 milliseconds.
	Backoff time.Duration `json:"-"`
}

// A Failure is a named way for a skill to fail.
type Failure struct {
	Code Code   `json:"code"`
	Next string `json:"next"`
}

// A Scorer judges a run in an eval. Register it as a kaopu.Extension.
type Scorer struct {
	Name        string `json:"name"`
	Description string `json:"description"`
	// Score is given the result, as a caller with Debug sees it, and what the
	// case expects under the scorer's name. It returns what is wrong, or nil.
	Score func(ctx context.Context, result Result, expected JSON) error `json:"-"`
}
