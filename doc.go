// Package kaopu is a runtime for assistants that act on real data. The model
// explains and chooses; code produces the facts.
//
// An [App] registers the parts of an assistant. An [Agent] converses, and calls
// [Tool]s, which only read, and [Action]s, which only make a [Draft]. A person's
// [App.Confirm] commits the draft once, and gives a [Receipt]. A [Workflow] is Go
// code with journaled steps, and a [Skill] is one that an agent can call.
//
// Every call acts for the [Caller] of its context. Each turn or workflow is a
// [Run]: a numbered list of [Event]s in a durable journal, from which streams,
// history and recovery are all read.
package kaopu
