package pdf

import (
	"math"
	"strings"

	"github.com/kaopu-go/kaopu/knowledge/internal/notation"
)

// lineEndHyphen is what PDFium gives for a hyphen that ends a line.
const lineEndHyphen = 2

// Distances are in multiples of the font size.
const (
	// A gap of wordGap separates two words, and one of columnGap may separate two columns.
	wordGap, columnGap = 0.2, 0.8
	// Text that is further than sameLine from the baseline is on another line.
	sameLine = 0.65
	// Text at most smaller times the size is an exponent if raised by raisedBy, and an index if lowered by loweredBy.
	smaller, raisedBy, loweredBy = 0.87, 0.15, 0.07
	// Text of full size is an exponent or an index only if it is shifted by this much.
	fullSizeShift = 0.25
)

// A run is adjacent characters of one size on one baseline. Its glyph is the first of them, widened to cover all.
type run struct {
	glyph
	text string
}

// A span is a part of a line with no wide gap in it.
type span struct {
	left, right float64
	text        string
}

// A line is the spans that follow one another on a baseline.
type line struct {
	spans        []span
	angle        int
	height, size float64
}

func (l line) String() string {
	texts := make([]string, len(l.spans))
	for i, s := range l.spans {
		texts[i] = s.text
	}
	return strings.Join(texts, " ")
}

func gap(a, b glyph) float64 { return max(b.left-a.right, a.left-b.right) }

func runsOf(glyphs []glyph) (runs []run) {
	for len(glyphs) > 0 {
		r, n := run{glyph: glyphs[0]}, 1
		text := []rune{r.r}
		for ; n < len(glyphs); n++ {
			g := glyphs[n]
			if g.spaced || g.angle != r.angle || math.Abs(g.size-r.size) > 0.05*r.size ||
				math.Abs(g.baseline-r.baseline) > 0.05*r.size || gap(glyphs[n-1], g) > columnGap*r.size {
				break
			}
			text, r.left, r.right = append(text, g.r), min(r.left, g.left), max(r.right, g.right)
		}
		r.text, glyphs = string(text), glyphs[n:]
		runs = append(runs, r)
	}
	return runs
}

// linesOf groups characters into lines, in the order in which the page draws them.
func linesOf(glyphs []glyph) (lines []line) {
	for runs := runsOf(glyphs); len(runs) > 0; {
		main, n := runs[0], 1
		for ; n < len(runs); n++ {
			r := runs[n]
			if r.angle != main.angle || math.Abs(r.baseline-main.baseline) > sameLine*min(max(r.size, main.size), 2*min(r.size, main.size)) {
				break
			}
			if r.size > smaller*main.size && shiftOf(r, main) == 0 || r.size*smaller > main.size {
				main = r
			}
		}
		lines, runs = append(lines, line{spansOf(runs[:n]), main.angle, main.height, main.size}), runs[n:]
	}
	return lines
}

// shiftOf returns 1 if r is raised beside base as an exponent is, -1 if it is lowered as an index is, and else 0.
func shiftOf(r, base run) int {
	rise := (r.baseline - base.baseline) / base.size
	up, down := raisedBy, loweredBy
	switch {
	case r.size > 1.05*base.size || r.size < 0.4*base.size:
		return 0
	case r.size > smaller*base.size:
		if r.spaced || gap(base.glyph, r.glyph) > wordGap*base.size {
			return 0
		}
		up, down = fullSizeShift, fullSizeShift
	}
	switch {
	case rise >= up:
		return 1
	case rise <= -down:
		return -1
	}
	return 0
}

// spansOf writes one line's runs as text, and cuts it at wide gaps.
func spansOf(runs []run) (spans []span) {
	for len(runs) > 0 {
		s, n := span{left: runs[0].left, right: runs[0].right}, 1
		for ; n < len(runs) && gap(runs[n-1].glyph, runs[n].glyph) <= columnGap*max(runs[n-1].size, runs[n].size); n++ {
			s.left, s.right = min(s.left, runs[n].left), max(s.right, runs[n].right)
		}
		s.text, runs = textOf(runs[:n]), runs[n:]
		spans = append(spans, s)
	}
	return spans
}

// textOf writes runs with their exponents and indices.
func textOf(runs []run) string {
	var out strings.Builder
	// A line may open with a footnote mark or an isotope's mass, which is measured against what follows it.
	base := runs[0]
	for _, r := range runs[:min(len(runs), 3)] {
		if r.size*smaller > base.size {
			base = r
		}
	}
	for i := 0; i < len(runs); {
		r, shift := runs[i], shiftOf(runs[i], base)
		if i > 0 && (r.spaced && shift == 0 || gap(runs[i-1].glyph, r.glyph) > wordGap*base.size && (shift != 0 || r.baseline != runs[i-1].baseline)) {
			out.WriteByte(' ')
		}
		if shift == 0 {
			out.WriteString(r.text)
			base, i = r, i+1
			continue
		}
		script, n := gatherScript(runs[i:], base, shift)
		i += n
		if shift > 0 {
			out.WriteString(notation.Superscript(script))
		} else {
			out.WriteString(notation.Subscript(script))
		}
	}
	return out.String()
}

// gatherScript joins the first n runs, which are all shifted the same way from base.
func gatherScript(runs []run, base run, shift int) (script string, n int) {
	var text strings.Builder
	for ; n < len(runs) && shiftOf(runs[n], base) == shift; n++ {
		if runs[n].spaced {
			text.WriteByte(' ')
		}
		text.WriteString(runs[n].text)
	}
	return text.String(), n
}
