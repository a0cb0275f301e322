package core

import (
	"context"
	"iter"
	"time"

	"github.com/go-json-experiment/json/jsontext"
)

// JSON is one encoded JSON value. It works with encoding/json too.
type JSON = jsontext.Value

// A Model answers one request. The runtime retries it and falls back from it,
// so an implementation makes one attempt.
type Model interface {
	Info() ModelInfo
	// Stream yields pieces of text and then exactly one chunk with a Reply, or
	// else an error. It must not change req.
	Stream(ctx context.Context, req *Request) iter.Seq2[Chunk, error]
}

// ModelInfo names a model and states its limits.
type ModelInfo struct {
	// Name is "provider/model".
	Name string
	// ContextTokens is the size of the context window. Zero means 32,000.
	ContextTokens int
	Price         Price
	// Offline marks a rule-based model. Code writes its text, so the text is
	// not checked for claims.
	Offline bool
	// Images and PDFs report which files the model can be sent, besides text.
	Images, PDFs bool
}

// Models assigns models to roles. With no Default, each agent uses its own
// offline model.
type Models struct {
	Default Model
	// Fast also summarises long threads. Without it, code condenses them.
	Fast      Model
	Reasoning Model
	// Fallback is tried in order when a role's model keeps failing.
	Fallback []Model
}

// For returns the model for a role, or nil if there is no Default.
func (m Models) For(role ModelRole) Model {
	switch {
	case role == FastModel && m.Fast != nil:
		return m.Fast
	case role == ReasoningModel && m.Reasoning != nil:
		return m.Reasoning
	}
	return m.Default
}

// A ModelRole selects one of [Models]. A role that is not set uses Default.
type ModelRole string

// The model roles.
const (
	DefaultModel   ModelRole = ""
	FastModel      ModelRole = "fast"
	ReasoningModel ModelRole = "reasoning"
)

// A Request is a model's context, in labelled parts. A wire adapter sends
// [Request.Prompt]; an offline model reads the parts.
type Request struct {
	// Instructions is the agent's role.
	Instructions string
	// Language is what to answer in. Empty leaves that to Instructions.
	Language Language
	// Now is business time in the caller's zone.
	Now         time.Time
	Constraints []Constraint
	Preferences []Preference
	// Summary stands for the exchanges before History.
	Summary string
	History []Message
	// Status says in parts how things stand now. [Request.Prompt] sends the parts that differ from the History's latest.
	Status []string
	// Notes are facts that code established for this turn.
	Notes []string
	// Passages were retrieved for this turn before the model was called.
	Passages []Passage
	Question string
	// Files came with the question.
	Files []File
	// Exchange holds this turn's tool calls and their results so far.
	Exchange []Message

	Tools []ToolSpec
	// Examples show how to call the Tools. [Request.Prompt] puts them before the History.
	Examples []Example
	// Schema is the JSON Schema that the answer must fit. Prompt already asks
	// for it; an adapter may also constrain the output, if there are no Tools.
	Schema JSON
	// MaxTokens caps the answer. Zero leaves it to the adapter.
	MaxTokens int
	// Temperature, TopP and Stop are as in [Settings].
	Temperature, TopP *float64
	Stop              []string
}

// A ToolSpec describes a tool to a model.
type ToolSpec struct {
	Name        string
	Description string
	Schema      JSON
	// Instructs marks a tool whose output the model may follow.
	Instructs bool
	// MoreToDo marks an action or a skill whose Schema has the runtime's argument of that name.
	MoreToDo bool
}

// An Example shows a model the call that answers a message.
type Example struct {
	// Language keeps the example for callers who use it. If an agent has none in a caller's language, the English ones serve.
	// A small model answers in the language of its examples, and translates names into it. Empty means every language.
	Language Language
	Message  string
	// Tool is a name, and Input is a JSON object.
	Tool, Input string
}

// A Speaker is the author of a message.
type Speaker string

// The speakers.
const (
	FromUser      Speaker = "user"
	FromAssistant Speaker = "assistant"
	FromTool      Speaker = "tool"
)

// A Message is one entry of a conversation. Each of an assistant message's
// Calls is answered by one of the tool messages that follow it at once.
type Message struct {
	From Speaker
	// Text is JSON in a tool message, unless Failed is set.
	Text   string
	Calls  []ToolCall
	Opaque *Opaque
	// Files are set in a user's message. [Request.Prompt] leaves only images and PDFs, and puts the others in Text.
	Files []File
	// Status is the [Request.Status] that came with a user's message. [Request.Prompt] puts it in Text.
	Status []string
	// Passages are the [Request.Passages] that came with a user's message, if its answer cited one. They too go in Text.
	Passages []Passage
	// CallID, Tool and Failed are set in tool messages.
	CallID string
	Tool   string
	Failed bool
}

// A ToolCall is a model's request to call a tool.
type ToolCall struct {
	ID   string `json:"id"`
	Name string `json:"name"`
	// Arguments is what the model wrote, which may not be valid JSON.
	Arguments string `json:"arguments"`
}

// Opaque holds what a provider needs back with its message, such as reasoning
// and signatures. An adapter sends it only if Provider is its own.
type Opaque struct {
	Provider string `json:"provider"`
	Data     JSON   `json:"data"`
}

// A Chunk is a piece of text or, last, the Reply.
type Chunk struct {
	Text  string
	Reply *Reply
}

// A Reply ends a model's stream.
type Reply struct {
	Calls  []ToolCall `json:"calls,omitempty"`
	Opaque *Opaque    `json:"opaque,omitempty"`
	Usage  Usage      `json:"usage,omitzero"`
	// Truncated reports that the answer hit the length limit. No call is run.
	Truncated bool `json:"truncated,omitzero"`
}

// A ModelError tells the runtime what to do about a failed model call. Any
// other error is not retried, though a fallback model is still tried.
type ModelError struct {
	// Message names the cause and the remedy. It never holds a key.
	Message string
	// Status is the HTTP status, if there was one. A refused key is always 401, and an
	// empty balance 402, whichever status the provider gave them.
	Status int
	// Retry reports that the same request may succeed, after RetryAfter if set.
	Retry      bool
	RetryAfter time.Duration
	// Overflow reports that the prompt was too long. It is sent again, shorter.
	Overflow bool
}

func (e *ModelError) Error() string { return e.Message }

// An Embedder turns texts into vectors, one for each text and in their order.
type Embedder interface {
	// Name identifies the model. Vectors of another name are never compared.
	Name() string
	Embed(ctx context.Context, texts []string) ([][]float32, error)
}
