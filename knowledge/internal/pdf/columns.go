package pdf

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/kaopu-go/kaopu/text"
)

// A band is a stretch across the page that holds text. Bands are separated by gaps that no line crosses.
type band struct{ left, right float64 }

// A block is consecutive lines whose spans fall into the same bands.
type block struct {
	lines []line
	bands []band
}

// arrange returns a page's text in reading order. Most files draw their text in
// that order, so it is changed only where a file draws across columns of prose.
func arrange(lines []line) string {
	var texts []string
	for len(lines) > 0 {
		b := firstBlock(lines)
		lines = lines[len(b.lines):]
		switch columns := b.columns(); {
		case b.isInterleaved() && isProse(columns):
			for _, s := range slices.Concat(columns...) {
				texts = append(texts, s.text)
			}
		case b.isTable():
			texts = append(texts, b.table()...)
		default:
			for _, l := range b.lines {
				texts = append(texts, l.String())
			}
		}
	}
	return strings.Trim(joinLines(texts), "\n")
}

// joinLines puts together a word that a hyphen splits across lines, and keeps the hyphen anywhere else, as in "5-10".
func joinLines(lines []string) string {
	var out strings.Builder
	for i, l := range lines {
		start, split := strings.CutSuffix(l, string(rune(lineEndHyphen)))
		out.WriteString(strings.ReplaceAll(start, string(rune(lineEndHyphen)), "-"))
		switch {
		case split && (i+1 == len(lines) || !startsWith(lines[i+1], unicode.IsLower) || !isPlainWord(start[strings.LastIndexByte(start, ' ')+1:])):
			out.WriteByte('-')
		case !split && i+1 < len(lines):
			out.WriteByte('\n')
		}
	}
	return out.String()
}

func isPlainWord(word string) bool {
	return !strings.ContainsFunc(word, func(r rune) bool { return unicode.IsDigit(r) || r == '-' || r == '/' })
}

func startsWith(s string, test func(rune) bool) bool {
	first, _ := utf8.DecodeRuneInString(s)
	return test(first)
}

// firstBlock takes lines until one would close every gap between the bands.
func firstBlock(lines []line) block {
	const mostBands = 40
	var bands []band
	n, mostSpans := 0, 0
	for ; n < len(lines); n++ {
		l := lines[n]
		wider := widen(bands, l.spans)
		closes := len(wider) == 1 && (len(bands) > 1 || len(l.spans) > 1)
		// After plain lines, a line in several parts begins a table or columns.
		opens := n > 0 && len(lines[n-1].spans) == 1 && len(l.spans) > max(mostSpans, min(len(bands), 2))
		if n > 0 && (closes || opens || l.angle != lines[0].angle || len(wider) > mostBands || len(bands) > mostBands) {
			break
		}
		bands, mostSpans = wider, max(mostSpans, len(l.spans))
	}
	return block{lines[:n], bands}
}

// widen returns the bands that cover both bands and spans, from left to right.
func widen(bands []band, spans []span) (merged []band) {
	all := slices.Clone(bands)
	for _, s := range spans {
		all = append(all, band{s.left, s.right})
	}
	slices.SortFunc(all, func(a, b band) int { return cmp.Compare(a.left, b.left) })
	for _, b := range all {
		if last := len(merged) - 1; last >= 0 && b.left <= merged[last].right {
			merged[last].right = max(merged[last].right, b.right)
		} else {
			merged = append(merged, b)
		}
	}
	return merged
}

func (b block) bandOf(s span) int {
	i, _ := slices.BinarySearchFunc(b.bands, s.left, func(b band, left float64) int { return cmp.Compare(b.right, left) })
	return min(i, len(b.bands)-1)
}

// cells returns what a line has in each band.
func (b block) cells(l line) []span {
	cells, texts := make([]span, len(b.bands)), make([][]string, len(b.bands))
	for _, s := range l.spans {
		i := b.bandOf(s)
		if texts[i] == nil {
			cells[i].left = s.left
		}
		cells[i].right, texts[i] = s.right, append(texts[i], s.text)
	}
	for i := range cells {
		cells[i].text = strings.Join(texts[i], " ")
	}
	return cells
}

// columns returns the text of each band, line by line.
func (b block) columns() [][]span {
	columns := make([][]span, len(b.bands))
	for _, l := range b.lines {
		for i, cell := range b.cells(l) {
			if cell.text != "" {
				columns[i] = append(columns[i], cell)
			}
		}
	}
	return columns
}

// isInterleaved reports whether the page returns to an earlier band to go on with the line below.
func (b block) isInterleaved() bool {
	returns, last := 0, 0
	for _, l := range b.lines {
		for _, s := range l.spans {
			i := b.bandOf(s)
			if i < last {
				returns++
			}
			last = i
		}
	}
	return returns > 1 || returns == 1 && len(b.lines) <= 4
}

// isProse tells columns of running text from the columns of a table. A band with
// a single line, such as a page number between two columns, counts as neither.
func isProse(columns [][]span) bool {
	prose := 0
	for _, c := range columns {
		if len(c) > 1 {
			if prose++; !runsOn(c) {
				return false
			}
		}
	}
	return prose > 1
}

// runsOn reports whether a column has sentences, and many of its lines are full and go on in the next.
func runsOn(column []span) bool {
	const full, fewestWords, fewestHan = 0.6, 4, 8
	width := 0.0
	for _, s := range column {
		width = max(width, s.right-s.left)
	}
	continued, sentences := 0, false
	for i, s := range column {
		sentences = sentences || strings.ContainsAny(s.text, "。，") || strings.Contains(s.text+" ", ". ") || strings.Contains(s.text, ", ")
		if i == 0 {
			continue
		}
		before := column[i-1]
		last, _ := utf8.DecodeLastRuneInString(before.text)
		if before.right-before.left < full*width || strings.ContainsRune(".!?。！？", last) {
			continue
		}
		english := startsWith(s.text, unicode.IsLower) && len(strings.Fields(before.text)) >= fewestWords
		chinese := text.HasHan(s.text) && utf8.RuneCountInString(before.text) >= fewestHan && before.right-before.left > 0.85*width
		if english || chinese {
			continued++
		}
	}
	return sentences && continued > 0 && 3*continued >= len(column)-1
}

// isTable reports whether the block has three or more columns, and a first line that heads nearly all of them.
func (b block) isTable() bool {
	// The spaces of justified text can line up by chance, but are seldom this many times the font size.
	const cellGap = 2
	rows, spacious := 0, false
	for _, l := range b.lines {
		rows += min(len(l.spans)-1, 1)
		for i, s := range l.spans[1:] {
			spacious = spacious || s.left-l.spans[i].right > cellGap*l.size
		}
	}
	return spacious && len(b.bands) >= 3 && len(b.lines[0].spans) >= len(b.bands)-1 && rows >= 2 && 3*rows >= len(b.lines)
}

// table writes the block in Markdown, so that an empty cell does not move the values after it.
func (b block) table() []string {
	texts := []string{""}
	for i, l := range b.lines {
		var row strings.Builder
		for _, cell := range b.cells(l) {
			row.WriteString("| " + strings.ReplaceAll(cell.text, "|", `\|`) + " ")
		}
		if texts = append(texts, row.String()+"|"); i == 0 {
			texts = append(texts, strings.Repeat("| --- ", len(b.bands))+"|")
		}
	}
	return append(texts, "")
}
