// Package diagram lays out a workflow as a graph, and a run as a waterfall.
package diagram

import (
	"fmt"
	"slices"
	"time"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/core"
)

// Sizes in pixels.
const (
	nodeWidth, nodeHeight = 200, 54
	gapX, gapY            = 20, 34
	margin                = 44
)

// A Graph is a workflow's steps in rows, each below those that lead to it.
type Graph struct {
	Width, Height int
	Nodes         []Node
	Edges         []Edge
}

// A Node is a step, as it stands in one run.
type Node struct {
	Name                string
	X, Y, Width, Height int
	// Status is empty for a step that has not run. Of a step that ran several
	// times, it is the most pressing.
	Status core.Status
	Times  int
	// Took is the total time of the runs that have ended.
	Took time.Duration
}

// An Edge leads to a step.
type Edge struct {
	// Path is SVG path data.
	Path string
	// Taken reports that the steps at both ends ran.
	Taken bool
}

var urgency = []core.Status{"", core.StatusFinished, core.StatusStopped, core.StatusWaiting, core.StatusRunning, core.StatusFailed}

// GraphOf lays out a workflow, in the state that spans give it. They may be nil.
func GraphOf(workflow core.ToolInfo, spans []Span) (g Graph) {
	steps := workflow.Steps
	rowOf, widths := rows(steps)
	widest := slices.Max(append(widths, 1))
	g.Width, g.Height = widest*(nodeWidth+gapX)-gapX+2*margin, len(widths)*(nodeHeight+gapY)-gapY+4
	placed := make([]int, len(widths))
	for i, step := range steps {
		row := rowOf[i]
		node := Node{Name: step.Name, Width: nodeWidth, Height: nodeHeight, Y: 2 + row*(nodeHeight+gapY),
			X: margin + (widest-widths[row]+2*placed[row])*(nodeWidth+gapX)/2}
		placed[row]++
		for _, span := range spans {
			if span.Kind == StepSpan && span.Workflow == workflow.Name && span.Name == step.Name {
				node.Times, node.Took = node.Times+1, node.Took+span.Took
				node.Status = urgency[max(slices.Index(urgency, node.Status), slices.Index(urgency, span.Status))]
			}
		}
		g.Nodes = append(g.Nodes, node)
	}
	for to := range steps {
		for _, from := range before(steps, to) {
			a, b := g.Nodes[from], g.Nodes[to]
			g.Edges = append(g.Edges, Edge{Path: route(a, b, rowOf[to]-rowOf[from] == 1, g.Width), Taken: a.Times > 0 && b.Times > 0})
		}
	}
	return g
}

// before returns the steps that lead to step i.
func before(steps []kaopu.Step, i int) (found []int) {
	if steps[i].After == nil && i > 0 {
		return []int{i - 1}
	}
	for j, step := range steps {
		if j != i && slices.Contains(steps[i].After, step.Name) {
			found = append(found, j)
		}
	}
	return found
}

// rows returns each step's row, and each row's number of steps. An edge from a
// step that is listed later is a loop, and moves nothing.
func rows(steps []kaopu.Step) (rowOf, widths []int) {
	rowOf = make([]int, len(steps))
	for i := range steps {
		for _, j := range before(steps, i) {
			if j < i {
				rowOf[i] = max(rowOf[i], rowOf[j]+1)
			}
		}
		if rowOf[i] == len(widths) {
			widths = append(widths, 0)
		}
		widths[rowOf[i]]++
	}
	return rowOf, widths
}

// route joins neighbouring rows directly, and any others round the side.
func route(a, b Node, neighbours bool, width int) string {
	if neighbours {
		x1, y1, x2, y2 := a.X+nodeWidth/2, a.Y+nodeHeight, b.X+nodeWidth/2, b.Y-2
		return fmt.Sprintf("M%d %dC%d %d %d %d %d %dV%d", x1, y1, x1, y1+gapY/2, x2, y2-gapY/2-6, x2, y2-6, y2)
	}
	y1, y2 := a.Y+nodeHeight/2, b.Y+nodeHeight/2
	return fmt.Sprintf("M%d %dC%d %d %d %d %d %d", a.X+nodeWidth, y1, width+8, y1, width+8, y2, b.X+nodeWidth+2, y2)
}
