package convert

import (
	"slices"
	"strings"

	"golang.org/x/net/html"

	"github.com/kaopu-go/kaopu/text/markup"
)

// MaxColumns is the most columns that a table may have.
const MaxColumns = 256

// A row is a table row's cells, and the group (thead, tbody or tfoot) that its spans end with.
type row struct {
	group *html.Node
	cells []*html.Node
}

// A cell is in a grid once for each place that it covers.
type cell struct {
	text string
	// lastRow is the last row that it covers.
	lastRow int
	group   *html.Node
}

// table repeats a merged cell in every row and column that it covers, so that each value stays under its heading.
func (w *writer) table(n *html.Node) {
	rows := rowsOf(n)
	w.lineBreak(2)
	defer w.lineBreak(2)
	if isLayout(n, rows) {
		w.children(n)
		return
	}
	for _, child := range elements(n) {
		if child.Data == "caption" {
			w.element(child)
		}
	}
	grid := w.grid(rows)
	if w.err != nil {
		return
	}
	if w.oneLine {
		w.write(nestedTable(grid))
		return
	}
	width := 0
	for _, cells := range grid {
		width = max(width, len(cells))
	}
	// A row that is one cell across the top is a title, and the headings are below it.
	for len(grid) > 1 && width > 1 && len(grid[0]) == width && grid[0][0] == grid[0][width-1] {
		w.write(grid[0][0].text)
		w.lineBreak(2)
		grid, rows = grid[1:], rows[1:]
	}
	headings := headingRows(rows)
	w.tableRow(joinHeadings(grid[:headings], width))
	w.tableRow(slices.Repeat([]string{"---"}, width))
	for _, cells := range grid[headings:] {
		texts := textsOf(cells)
		if len(cells) == width && cells[0] == cells[width-1] {
			texts = texts[:1]
		}
		w.tableRow(texts)
	}
}

func (w *writer) tableRow(texts []string) {
	for i, text := range texts {
		texts[i] = strings.ReplaceAll(text, "|", `\|`)
	}
	w.write("| " + strings.Join(texts, " | ") + " |")
	w.lineBreak(1)
}

func rowsOf(table *html.Node) (rows []row) {
	for _, group := range elements(table) {
		for _, tr := range elements(group) {
			if tr.Data == "tr" {
				rows = append(rows, row{group, slices.DeleteFunc(elements(tr), func(n *html.Node) bool { return n.Data != "td" && n.Data != "th" })})
			}
		}
	}
	return rows
}

// isLayout reports whether a table only arranges the page, so that its cells are read as ordinary text.
func isLayout(table *html.Node, rows []row) bool {
	const blocksOfASection = 4
	widest := 0
	for _, r := range rows {
		widest = max(widest, len(r.cells))
		for _, c := range r.cells {
			inside := elements(c)
			if len(inside) >= blocksOfASection && slices.ContainsFunc(inside, isHeading) {
				return true
			}
		}
	}
	return widest <= 1 || markup.Attribute(table, "role") == "presentation"
}

func isHeading(n *html.Node) bool { return len(n.Data) == 2 && n.Data[0] == 'h' && n.Data != "hr" }

// grid places the cells. A place that no cell covers is nil.
func (w *writer) grid(rows []row) [][]*cell {
	// Each place takes a pointer here, and a bar and two spaces in the text.
	const placeSize = 4
	grid := make([][]*cell, len(rows))
	var above []*cell
	for y, r := range rows {
		var places []*cell
		for x, c := range above {
			if c != nil && c.lastRow >= y && c.group == r.group {
				places = append(append(places, make([]*cell, x-len(places))...), c)
			}
		}
		x := 0
		for _, n := range r.cells {
			for x < len(places) && places[x] != nil {
				x++
			}
			c := &cell{text: w.line(n), lastRow: y + number(n, "rowspan", 1) - 1, group: r.group}
			if c.lastRow == y-1 { // A span of zero reaches the end of the group.
				c.lastRow = len(rows)
			}
			span := max(number(n, "colspan", 1), 1)
			if len(r.cells) == 1 && x == 0 && span > len(above) && y > 0 { // Pages write colspan="1000" for "all".
				span = max(len(above), 1)
			}
			if x+span > MaxColumns {
				w.err = ErrWideTable
				return nil
			}
			places = append(places, make([]*cell, max(x+span-len(places), 0))...)
			for end := x + span; x < end; x++ {
				places[x] = c
			}
		}
		size := placeSize * len(places)
		for _, text := range textsOf(places) {
			size += len(text)
		}
		if !w.spend(size) {
			return nil
		}
		grid[y], above = places, places
	}
	return grid
}

func textsOf(cells []*cell) []string {
	texts := make([]string, len(cells))
	for i, c := range cells {
		if c != nil {
			texts[i] = c.text
		}
	}
	return texts
}

// headingRows counts the rows that head the columns: those marked so, or those
// that a first row with merged headings reaches down into. There is at least one.
func headingRows(rows []row) int {
	const most = 4
	marked := slices.IndexFunc(rows, func(r row) bool {
		return r.group.Data != "thead" && slices.ContainsFunc(r.cells, func(n *html.Node) bool { return n.Data == "td" })
	})
	down, across := 1, 1
	for _, n := range rows[0].cells {
		down, across = max(down, number(n, "rowspan", 1)), max(across, number(n, "colspan", 1))
	}
	if across == 1 {
		down = 1
	}
	if count := max(marked, down); count <= most && count < len(rows) {
		return count
	}
	return 1
}

// joinHeadings gives each column one heading, such as "Dose / Child".
func joinHeadings(rows [][]*cell, width int) []string {
	headings := make([]string, width)
	for x := range headings {
		var parts []string
		for _, cells := range rows {
			if x < len(cells) && cells[x] != nil && cells[x].text != "" {
				parts = append(parts, cells[x].text)
			}
		}
		headings[x] = strings.Join(slices.Compact(parts), " / ")
	}
	return headings
}

// nestedTable writes a table within a cell as "(a | b; c | d)".
func nestedTable(grid [][]*cell) string {
	rows := make([]string, len(grid))
	for i, cells := range grid {
		rows[i] = strings.Join(textsOf(cells), " | ")
	}
	return "(" + strings.Join(rows, "; ") + ")"
}
