// Package effects decides when the chat page and the command line say what a turn changed.
package effects

import (
	"slices"

	"github.com/kaopu-go/kaopu/core"
)

// Line returns the sentence to show under a model's answer, or "" if there is nothing
// that the reader could be misled about: the turn has not ended, offline rules wrote
// it, or its agent only reads.
func Line(catalog core.Catalog, result core.Result) string {
	if result.Kind != core.KindAgent || result.Ended.IsZero() {
		return ""
	}
	for _, agent := range catalog.Agents {
		if agent.Name != result.Name || agent.Offline {
			continue
		}
		canWrite := slices.ContainsFunc(catalog.Tools, func(tool core.ToolInfo) bool {
			return tool.Kind != core.KindTool && slices.Contains(agent.Tools, tool.Name)
		})
		if e := result.Effects; canWrite || len(result.Drafts)+len(result.Receipts)+len(e.Earlier)+len(e.Started)+len(e.Running) > 0 {
			return result.Effects.Text
		}
	}
	return ""
}
