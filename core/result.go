package core

import "time"

// A Result is a view of a run's events so far.
type Result struct {
	Run    string    `json:"run"`
	Thread string    `json:"thread"`
	Kind   Kind      `json:"kind"`
	Name   string    `json:"name"`
	At     time.Time `json:"at"`
	// Ended is when the run finished, stopped or failed.
	Ended    time.Time `json:"ended,omitzero"`
	Question string    `json:"question,omitempty"`
	// Files came with the question.
	Files []File `json:"files,omitempty"`
	// MessageID is the front end's own id for the question.
	MessageID string `json:"messageId,omitempty"`
	// Replaced marks a turn that an edit has taken out of the conversation.
	Replaced bool `json:"replaced,omitzero"`
	// Remains is what a replaced turn has left that the edit could not take back.
	Remains Remains `json:"remains,omitzero"`
	Status  Status  `json:"status"`
	Text    string  `json:"text"`
	// Calls is empty unless the caller has Debug.
	Calls     []Call     `json:"calls"`
	Citations []Citation `json:"citations"`
	Gap       Gap        `json:"gap"`
	// Drafts are those that the run left open, for a person or for another system, in their current state.
	// They include a write that failed when it was made at once, and what is unsettled or pending of the turns that an edit replaces.
	Drafts []Draft `json:"drafts"`
	// Receipts are those of the writes that were made at once, by a direct command or under a rule.
	Receipts []Receipt `json:"receipts,omitempty"`
	// Questions are those that wait for the user's answer.
	Questions []Question `json:"questions,omitempty"`
	// Until is when a waiting run goes on at the latest. It is zero if that has no deadline.
	Until time.Time `json:"until,omitzero"`
	// Stranded says why an unfinished run cannot go on, if no process has its code.
	Stranded string  `json:"stranded,omitempty"`
	Effects  Effects `json:"effects"`
	Cards    []Card  `json:"cards,omitempty"`
	Output   JSON    `json:"output,omitzero"`
	Error    *Error  `json:"error,omitempty"`
	// HandedTo names the agent that answered, if the thread was handed to another than Name.
	HandedTo string `json:"handedTo,omitempty"`
	// Model names the last model that answered.
	Model string `json:"model,omitempty"`
	Usage Usage  `json:"usage,omitzero"`
	// LastEvent is the id of the last event that this result takes in.
	LastEvent string `json:"lastEvent,omitempty"`
}

// Effects says what a run changed and what awaits a decision. It is read from the
// journal, so it holds whatever a model said, in any language.
type Effects struct {
	// Changed lists the run's drafts that have been committed. No other run lists them here.
	Changed []Effect `json:"changed"`
	// Earlier lists the committed writes that an earlier run counts as changed: in an edit, those
	// of the turns that it replaces and of their workflows, and in a decision, the one decided.
	Earlier []Effect `json:"earlier,omitempty"`
	// Started lists the workflows that the run has started. Each has effects of its own.
	Started []StartedRun `json:"started,omitempty"`
	// Running lists, in an edit, the workflows of the replaced turns that have not ended.
	Running []StartedRun `json:"running,omitempty"`
	// Awaiting lists the drafts that wait for a decision.
	Awaiting []Effect `json:"awaiting"`
	// Unsettled lists the outside writes that are under way, wait for another try, or are of unknown outcome.
	Unsettled []Effect `json:"unsettled,omitempty"`
	// Failed lists the writes that were approved and then refused or given up.
	Failed []Effect `json:"failed,omitempty"`
	// Text says the same in a sentence.
	Text string `json:"text"`
}

// An Effect names one draft and its action.
type Effect struct {
	Draft  string `json:"draft"`
	Action string `json:"action"`
}

// A StartedRun names a run that another has started.
type StartedRun struct {
	Run  string `json:"run"`
	Name string `json:"name"`
}

// Remains is what a replaced turn and the workflows that it started have left, as it stands now.
type Remains struct {
	// Drafts are the writes that are made or under way, and the workflows' pending drafts.
	Drafts []Draft `json:"drafts,omitempty"`
	// Running are the workflows that have not ended.
	Running []StartedRun `json:"running,omitempty"`
}

// A Thread is a sequence of runs that belongs to one user in one tenant.
type Thread struct {
	ID string `json:"id"`
	// Agent is empty unless the thread is a conversation.
	Agent   string    `json:"agent"`
	Title   string    `json:"title"`
	Updated time.Time `json:"updated"`
	// Key is the caller's own name for it, if they gave one.
	Key string `json:"key,omitempty"`
	// Runs counts its runs, which App.Runs returns.
	Runs int `json:"runs"`
}

// A Page bounds a listing that runs from newest to oldest.
type Page struct {
	// Before leaves out what is as new as this or newer. Zero leaves out nothing.
	Before time.Time
	// Limit defaults to 50.
	Limit int
}

// A ThreadFilter selects conversations. An empty field matches all.
type ThreadFilter struct {
	Agent string
	// Query keeps those whose title and messages hold each of its words, also within a longer
	// word. Case, accents and traditional characters make no difference.
	Query string
	// Key asks for the one thread that was started with that ThreadKey, whatever the other
	// fields say. If there is none, the error is NotFound.
	Key string
	Page
}

// A RunFilter selects runs. An empty field matches all.
type RunFilter struct {
	Thread string
	Kind   Kind
	Name   string
	Status Status
	Since  time.Time
	// After continues a listing after the run with this id.
	After string
	Page
}
