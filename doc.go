// Package kaopu is a runtime for assistants that act on real data. The model
// understands and explains; code produces the facts.
//
// It has nine concepts:
//
//   - An [App] is the one registry of an assistant's parts, with their storage.
//   - A [Caller] is the person that a call acts for. It travels in the context.
//   - A [Model] streams an answer. With none, [Rules] answer by code.
//   - A [Tool] is a typed function that only reads.
//   - An [Action] is a typed write. It makes a [Draft], which [App.Confirm] commits
//     once, and which then has a [Receipt].
//   - A [Workflow] is Go code whose steps are journaled, so that it can wait and be recovered.
//   - A [Skill] is a workflow that an agent calls as one tool.
//   - An [Agent] has instructions, tools and limits, and converses.
//   - A [Run] is one turn or one workflow: a numbered list of [Event]s in a durable
//     journal, from which streams, history and recovery are all read.
//
// The values that these pass around are defined in package core, and have aliases here.
package kaopu
