package core

import (
	"context"
	"strconv"
	"time"
)

// An EventType says which of an [Event]'s fields is set.
type EventType string

// Every caller gets these events.
const (
	EventStart EventType = "start" // Start
	EventText  EventType = "text"  // Text
	// EventReset tells a listener to drop all of the run's text so far. What
	// still stands follows at once, as text.
	EventReset   EventType = "reset"
	EventDraft   EventType = "draft"   // Draft, as it stands when the event is read
	EventReceipt EventType = "receipt" // Receipt
	EventStep    EventType = "step"    // Step
	// EventWait means that a workflow has gone to rest. Draft is set if it waits for a decision.
	EventWait   EventType = "wait"
	EventFinish EventType = "finish" // Finish. Nothing follows it.
)

// Only a caller with Debug gets these.
const (
	EventToolCall   EventType = "tool-call"   // Call
	EventToolResult EventType = "tool-result" // Call, with Output or Error
	EventModel      EventType = "model"       // Model
	EventWithheld   EventType = "withheld"    // Withheld
)

// An Event is one entry in a run's journal.
type Event struct {
	Type EventType `json:"type"`
	// At is when it happened. Pieces of text in a row share the first one's.
	At       time.Time  `json:"at,omitzero"`
	Text     string     `json:"text,omitempty"`
	Start    *Start     `json:"start,omitempty"`
	Draft    *Draft     `json:"draft,omitempty"`
	Receipt  *Receipt   `json:"receipt,omitempty"`
	Step     *StepState `json:"step,omitempty"`
	Call     *Call      `json:"call,omitempty"`
	Model    *ModelCall `json:"model,omitempty"`
	Withheld *Withheld  `json:"withheld,omitempty"`
	Finish   *Finish    `json:"finish,omitempty"`

	// Epoch and Seq are the event's place in its run. Use ID instead.
	Epoch int `json:"-"`
	Seq   int `json:"-"`
}

// ID returns the opaque id that Run.Events resumes after.
func (e Event) ID() string { return strconv.Itoa(e.Epoch) + "-" + strconv.Itoa(e.Seq) }

// A Kind is what a run executes, or what a registered part is.
type Kind string

// The kinds. Only runs are decisions.
const (
	KindAgent    Kind = "agent"
	KindTool     Kind = "tool"
	KindAction   Kind = "action"
	KindSkill    Kind = "skill"
	KindWorkflow Kind = "workflow"
	KindDecision Kind = "decision"
)

// Start opens a run.
type Start struct {
	Run    string `json:"run"`
	Thread string `json:"thread"`
	Kind   Kind   `json:"kind"`
	Name   string `json:"name"`
	// Question is the user's message to an agent. Input is anything else's input, or names the
	// decision that an agent goes on after.
	Question  string `json:"question,omitempty"`
	Input     JSON   `json:"input,omitzero"`
	Files     []File `json:"files,omitempty"`
	MessageID string `json:"messageId,omitempty"`
	// Replaces names the run that this one is an edit or a regeneration of.
	Replaces string `json:"replaces,omitempty"`
}

// A Call is one call of a tool, action or skill.
type Call struct {
	// ID is unique in the run.
	ID string `json:"id"`
	// ByCode marks a call that Go code made, not the model.
	ByCode bool   `json:"byCode,omitzero"`
	Name   string `json:"name"`
	Input  JSON   `json:"input"`
	Output JSON   `json:"output"`
	Error  string `json:"error,omitempty"`
	Code   Code   `json:"code,omitempty"`
}

// A StepState reports a change in one workflow step.
type StepState struct {
	Workflow string `json:"workflow"`
	Name     string `json:"name"`
	// Key tells apart the times that one step runs in a run.
	Key string `json:"key"`
	// Status is running, waiting, finished, stopped or failed.
	Status  Status `json:"status"`
	Attempt int    `json:"attempt,omitzero"`
	// Output is shown only to a caller with Debug.
	Output JSON   `json:"output,omitzero"`
	Error  *Error `json:"error,omitempty"`
	// Until is when a waiting step ends at the latest, and Question is what it asks, if anything.
	Until    time.Time `json:"until,omitzero"`
	Question *Question `json:"question,omitempty"`
}

// A Question is something that a workflow asks its user. App.Answer takes the answer.
type Question struct {
	ID   string `json:"id"`
	Run  string `json:"run"`
	Text string `json:"text"`
	// Schema is the JSON Schema of the answer.
	Schema JSON `json:"schema"`
	// Refused says why an earlier answer, though it fitted the schema, could not be used.
	Refused string `json:"refused,omitempty"`
	// Expires is zero if the workflow waits for good.
	Expires time.Time `json:"expires,omitzero"`
}

// A ModelCall reports one attempt to call a model, when it ends.
type ModelCall struct {
	Name  string    `json:"name"`
	Began time.Time `json:"began"`
	// Agent names the agent that asked, unless it is the run's own.
	Agent string `json:"agent,omitempty"`
	// Within is set for a child agent. It is the ID of the call that the child answers,
	// and the IDs of the child's own calls start with it and a slash.
	Within string `json:"within,omitempty"`
	// ByCode marks a call through App.Generate, or for a summary.
	ByCode bool `json:"byCode,omitzero"`
	// Tokens estimates the size of each labelled part of the context.
	Tokens ContextTokens `json:"tokens,omitzero"`
	Reply  Reply         `json:"reply,omitzero"`
	Error  string        `json:"error,omitempty"`
}

// ContextTokens estimates the size of each part of a [Request].
type ContextTokens struct {
	Role        int `json:"role,omitzero"`
	Tools       int `json:"tools,omitzero"`
	Constraints int `json:"constraints,omitzero"`
	Preferences int `json:"preferences,omitzero"`
	History     int `json:"history,omitzero"`
	Passages    int `json:"passages,omitzero"`
	Results     int `json:"results,omitzero"`
	Question    int `json:"question,omitzero"`
}

// Withheld is something that the model said and the user did not see.
type Withheld struct {
	// Claim is the claim's name, or "citation".
	Claim string `json:"claim"`
	Text  string `json:"text"`
}

// Finish ends a run.
type Finish struct {
	// Status is finished, stopped or failed.
	Status    Status     `json:"status"`
	Error     *Error     `json:"error,omitempty"`
	Gap       Gap        `json:"gap,omitzero"`
	Citations []Citation `json:"citations,omitempty"`
	Cards     []Card     `json:"cards,omitempty"`
	// Output is the result of a workflow or tool, or a structured answer.
	Output JSON `json:"output,omitzero"`
}

// A Card is data that code attached to an answer, for pages to draw.
type Card struct {
	Kind string `json:"kind"`
	Data JSON   `json:"data"`
}

// A Status is where a run or a step stands.
type Status string

// The statuses.
const (
	StatusQueued   Status = "queued"
	StatusRunning  Status = "running"
	StatusWaiting  Status = "waiting"
	StatusFinished Status = "finished"
	StatusStopped  Status = "stopped"
	StatusFailed   Status = "failed"
)

// An Observer is given each run that ends in this process, with all of its
// events, as a caller with Debug sees them. Traces and logs are built this way.
// The context keeps the values of the one that started the run. Register it as a
// kaopu.Extension.
type Observer func(ctx context.Context, events []Event)
