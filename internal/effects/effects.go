// Package effects decides when the chat page and the command line say what a turn changed.
package effects

import (
	"context"
	"slices"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/core"
)

// Line returns the sentence to show under a model's answer, or "" if there is nothing
// that the reader could be misled about: the turn has not ended, offline rules wrote
// it, or its agent only reads.
func Line(ctx context.Context, app *kaopu.App, result kaopu.Result) string {
	if result.Kind != kaopu.KindAgent || result.Ended.IsZero() {
		return ""
	}
	catalog := app.Catalog(ctx)
	for _, agent := range catalog.Agents {
		if agent.Name != result.Name || agent.Offline {
			continue
		}
		canWrite := slices.ContainsFunc(catalog.Tools, func(tool core.ToolInfo) bool {
			return tool.Kind != kaopu.KindTool && slices.Contains(agent.Tools, tool.Name)
		})
		if canWrite || len(result.Drafts)+len(result.Receipts) > 0 {
			return result.Effects.Text
		}
	}
	return ""
}
