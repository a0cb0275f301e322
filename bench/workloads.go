package main

import (
	"strings"
	"time"

	"github.com/kaopu-go/kaopu/bench/internal/job"
)

// A workload is a job's shape. To add one, give it a job.Kind,
// a row here, and an operation in each system that lists the kind.
type workload struct {
	name, about string
	kind        job.Kind
	concurrency int
	// count is how many operations to do; zero means as many as time allows.
	count int
	// gap is the mock's pause before each piece.
	gap time.Duration
	// plain has the mock send each answer at once, in chunks that differ only in their text.
	plain bool
	// onRequest keeps a slow workload out of "all".
	onRequest bool
}

// turns returns how many turns with the model each operation takes.
func (w workload) turns() int {
	switch w.kind {
	case job.Turn, job.Thread, job.HTTP:
		return 1
	case job.Delegate:
		return 2
	default:
		return 0
	}
}

var workloads = []workload{
	{name: "turn", about: "a new thread, one tool call, 100 pieces", kind: job.Turn, concurrency: 1},
	{name: "turn", about: "a new thread, one tool call, 100 pieces", kind: job.Turn, concurrency: 64},
	{name: "plain-turn", about: "a turn whose answer comes in one write", kind: job.Turn, concurrency: 64, plain: true},
	{name: "sub-agent", about: "a turn whose tool is another agent's turn", kind: job.Delegate, concurrency: 64},
	{name: "steps", about: "a stored workflow of three steps", kind: job.Steps, concurrency: 1},
	{name: "steps", about: "a stored workflow of three steps", kind: job.Steps, concurrency: 64},
	{name: "signal", about: "a workflow that waits for a signal between two steps", kind: job.Signal, concurrency: 64},
	{name: "sleep", about: "5,000 workflows at once that sleep a second between two steps", kind: job.Sleep, concurrency: 5000, count: 5000},
	{name: "long-thread", about: "200 turns on one thread", kind: job.Thread, concurrency: 1, count: 200},
	{name: "held-streams", about: "1,000 turns at once, ideally 10 s", kind: job.Turn, concurrency: 1000, count: 1000, gap: 100 * time.Millisecond},
	{name: "crowd", about: "10,000 turns at once, ideally 30 s", kind: job.Turn, concurrency: 10000, count: 10000, gap: 300 * time.Millisecond, onRequest: true},
	{name: "start", about: "a server's first answer on an empty data folder, then three idle seconds", kind: job.Start, concurrency: 1, count: 1},
	{name: "http", about: "a turn, streamed to another process", kind: job.HTTP, concurrency: 64},
	{name: "served-streams", about: "1,000 such turns at once, ideally 10 s", kind: job.HTTP, concurrency: 1000, count: 1000, gap: 100 * time.Millisecond},
}

var script = job.Script{
	Instructions: "Answer from the course. Look the topic up first.",
	Question:     "What is a workflow?",
	Description:  "Looks a topic up in the course.",
	Query:        "workflow",
	Result:       strings.Repeat("Steps run in order, and resume. ", 32),
	Answer:       strings.Repeat("A workflow runs its steps in order, and each result is kept. If one step fails, you can see which it was and try again. ", 4),
}
