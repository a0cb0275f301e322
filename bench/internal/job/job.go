// Package job is the contract between the benchmark and the systems it times.
// A system is a program that takes a Job as JSON in its only argument, and
// prints an Outcome as JSON on its last line.
package job

// A Kind is the operation that a job repeats.
type Kind string

// The kinds.
const (
	// Turn starts a thread and asks Question. The model calls the tool, and then
	// streams the answer.
	Turn Kind = "turn"
	// Thread is Turn, always on one thread.
	Thread Kind = "thread"
	// Delegate is Turn, for an agent whose one tool is the agent of Turn, named expert.
	Delegate Kind = "delegate"
	// Steps runs a stored workflow of three steps that each add one.
	Steps Kind = "steps"
	// Signal runs a stored workflow that adds one, waits for a signal, and adds what that carries, which is two.
	Signal Kind = "signal"
	// Sleep runs a stored workflow that adds one, sleeps for a second, and adds two.
	Sleep Kind = "sleep"
	// HTTP is Turn, streamed from the system's server to the benchmark's process.
	HTTP Kind = "http"
	// Start starts the system's server, and leaves it idle.
	Start Kind = "start"
)

// A Job is one timed run.
type Job struct {
	Kind        Kind `json:"kind"`
	Concurrency int  `json:"concurrency"`
	// The operation is repeated Count times or, if that is zero, for Seconds
	// after Warmup seconds that are not timed.
	Count   int     `json:"count"`
	Seconds float64 `json:"seconds"`
	Warmup  float64 `json:"warmup"`
	// URL is the mock model's, and Dir an empty folder for the system's data.
	URL string `json:"url"`
	Dir string `json:"dir"`
	// Addr is set for HTTP and Start. The system prints no Outcome: it serves there
	// until SIGTERM, with a GET /healthz, and may first write a token to Dir/token.
	Addr string `json:"addr"`
	// Profile, if set, is the start of the paths for a Go system's profiles.
	Profile string `json:"profile"`
	Script  Script `json:"script"`
}

// A Script is what every system's agent is given, and must answer.
type Script struct {
	Instructions string `json:"instructions"`
	Question     string `json:"question"`
	// Description and Result belong to the tool lookup(query), which must be
	// called with Query.
	Description string `json:"description"`
	Query       string `json:"query"`
	Result      string `json:"result"`
	Answer      string `json:"answer"`
}

// An Outcome is what a system measured. Every operation's result was right.
type Outcome struct {
	// Warmed counts the operations before the timed ones.
	Warmed     int     `json:"warmed"`
	Seconds    float64 `json:"seconds"`
	CPUSeconds float64 `json:"cpu_seconds"`
	// Pieces counts the pieces of text that callers received.
	Pieces int `json:"pieces"`
	// Millis holds each timed operation's duration, in the order they ended.
	Millis []float64 `json:"millis"`
}
