// Package starter holds the built-in course on building agents. The lessons
// are model-written, in Chinese and in English.
package starter

import "embed"

// FS holds the lessons in course order, as zh/01-agent.md, en/01-agent.md and
// so on. Each starts with front matter: id, title, topic and language. A lesson
// and its translation share a file name and a topic, and their ids differ only
// in the suffix "-zh" or "-en".
//
//go:embed zh/*.md en/*.md
var FS embed.FS
