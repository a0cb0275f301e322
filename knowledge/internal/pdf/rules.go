package pdf

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"unicode"

	"github.com/klippa-app/go-pdfium/enums"
	"github.com/klippa-app/go-pdfium/requests"

	"github.com/kaopu-go/kaopu/knowledge/internal/notation"
)

// A rule is a thin horizontal line. It may be the bar of a fraction or a root, or strike text out.
type rule struct{ left, right, height float64 }

// rules returns a page's rules, shortest first, so that an inner fraction is found before the one around it.
func (r *pageReader) rules() (rules []rule) {
	const mostObjects, mostRules, thickest = 5000, 300, 2.5
	for i := 0; i < min(r.objects, mostObjects) && len(rules) < mostRules; i++ {
		object := ask(r, r.engine.FPDFPage_GetObject, requests.FPDFPage_GetObject{Page: r.page, Index: i}).PageObject
		if ask(r, r.engine.FPDFPageObj_GetType, requests.FPDFPageObj_GetType{PageObject: object}).Type != enums.FPDF_PAGEOBJ_PATH {
			continue
		}
		box := ask(r, r.engine.FPDFPageObj_GetBounds, requests.FPDFPageObj_GetBounds{PageObject: object})
		if box.Top-box.Bottom <= thickest && box.Right-box.Left > thickest {
			rules = append(rules, rule{float64(box.Left), float64(box.Right), float64(box.Top+box.Bottom) / 2})
		}
	}
	slices.SortFunc(rules, func(a, b rule) int { return cmp.Compare(a.right-a.left, b.right-b.left) })
	return rules
}

// over returns how many of the first glyphs are within the rule's width, with
// baselines from low to high above it. Those are multiples of each glyph's size.
func (r rule) over(glyphs []glyph, low, high float64) int {
	for n, g := range glyphs {
		middle, rise := (g.left+g.right)/2, (g.baseline-r.height)/g.size
		if g.angle != 0 || middle < r.left || middle > r.right || rise < low || rise > high {
			return n
		}
	}
	return len(glyphs)
}

// slack returns how far the rule reaches beyond glyphs on each side, in multiples of their size.
func (r rule) slack(glyphs []glyph) (left, right float64) {
	left, right = math.Inf(1), math.Inf(1)
	for _, g := range glyphs {
		left, right = min(left, (g.left-r.left)/glyphs[0].size), min(right, (r.right-g.right)/glyphs[0].size)
	}
	return left, right
}

// apply rewrites the text that the rule strikes out as "~~text~~", the fraction
// that it divides as "(a/b)", or the root that it covers as "√(a)".
func (r rule) apply(glyphs []glyph) []glyph {
	const longestHalf = 60
	for i := 0; i < len(glyphs); i++ {
		if g := glyphs[i]; g.r == '√' && math.Abs(g.right-r.left) < 0.3*g.size {
			if n := r.over(glyphs[i+1:], -2, 0); n > 0 {
				return enclose(glyphs, i+1, i+1+n)
			}
		} else if n := r.over(glyphs[i:], -0.45, -0.15); n > 0 {
			if left, right := r.slack(glyphs[i : i+n]); max(left, right) < 0.5 {
				return strikeOut(glyphs, i, i+n)
			}
			i += n - 1
		} else if n := r.over(glyphs[i:], 0.1, 1.8); n > 0 {
			m := r.over(glyphs[i+n:], -1.6, -0.2)
			if m > 0 && max(n, m) <= longestHalf && r.divides(glyphs[i:i+n], glyphs[i+n:i+n+m]) {
				return r.fraction(glyphs, i, i+n, i+n+m)
			}
			i += n - 1
		}
	}
	return glyphs
}

// divides reports whether the halves are centred on the rule and close to it, and one of them fills it.
// An underline is closer to the text above it, and further from the text below.
func (r rule) divides(above, below []glyph) bool {
	const offCentre, loose, underline, nextLine = 0.5, 0.5, 0.17, 1.15
	leftAbove, rightAbove := r.slack(above)
	leftBelow, rightBelow := r.slack(below)
	top, bottom := (above[0].baseline-r.height)/above[0].size, (r.height-below[0].baseline)/below[0].size
	return math.Abs(leftAbove-rightAbove) < offCentre && math.Abs(leftBelow-rightBelow) < offCentre && min(leftAbove, leftBelow) < loose &&
		(top > underline && bottom < 1.4 || bottom < nextLine-underline)
}

// enclose puts brackets around what a root sign covers, and moves the sign onto its line.
func enclose(glyphs []glyph, from, to int) []glyph {
	place := glyphs[from]
	place.left, place.right, place.spaced = glyphs[from-1].left, glyphs[to-1].right, glyphs[from-1].spaced
	text, sign, end := "√("+textOf(runsOf(glyphs[from:to]))+")", glyphs[from-1], to
	// A browser draws the root's index last, above the sign.
	for ; end < len(glyphs); end++ {
		g := glyphs[end]
		if rise := (g.baseline - place.baseline) / place.size; g.size > smaller*place.size || g.right > sign.right || g.left < sign.left-place.size || rise < raisedBy || rise > 1 {
			break
		}
	}
	if end > to {
		text = "(" + notation.Superscript(textOf(runsOf(glyphs[to:end]))) + text + ")"
	}
	return slices.Replace(glyphs, from-1, end, spell(text, place)...)
}

func strikeOut(glyphs []glyph, from, to int) []glyph {
	open, closing := glyphs[from], glyphs[to-1]
	open.spaced, closing.spaced, glyphs[from].spaced = true, false, false
	if to < len(glyphs) {
		glyphs[to].spaced = true
	}
	return slices.Insert(slices.Insert(glyphs, to, spell("~~", closing)...), from, spell("~~", open)...)
}

// fraction replaces a numerator at glyphs[from:bar] and a denominator at glyphs[bar:to] with text on the line beside them.
func (r rule) fraction(glyphs []glyph, from, bar, to int) []glyph {
	const axis = 0.25 // A fraction's bar is this far above the baseline.
	place := glyphs[from]
	place.baseline = r.height - axis*place.size
	for _, i := range []int{to, from - 1} {
		if i >= 0 && i < len(glyphs) && math.Abs(r.height-axis*glyphs[i].size-glyphs[i].baseline) < axis*glyphs[i].size {
			place = glyphs[i]
		}
	}
	place.left, place.right, place.spaced = r.left, r.right, true
	if to < len(glyphs) && gap(place, glyphs[to]) > wordGap*place.size {
		glyphs[to].spaced = true
	}
	text := bracketed(textOf(runsOf(glyphs[from:bar]))) + "/" + bracketed(textOf(runsOf(glyphs[bar:to])))
	// In brackets, the fraction of a mixed number would read as a factor.
	mixed := from > 0 && unicode.IsDigit(glyphs[from-1].r) && gap(glyphs[from-1], place) < columnGap*place.size &&
		math.Abs(glyphs[from-1].baseline-place.baseline) < raisedBy*place.size && strings.Trim(text, "0123456789") == "/"
	if !mixed {
		text = "(" + text + ")"
	}
	return slices.Replace(glyphs, from, to, spell(text, place)...)
}

// spell returns glyphs for text, all at one place.
func spell(text string, place glyph) (glyphs []glyph) {
	for _, place.r = range text {
		glyphs, place.spaced = append(glyphs, place), false
	}
	return glyphs
}

func bracketed(text string) string {
	if len([]rune(text)) == 1 || strings.Trim(text, "0123456789") == "" {
		return text
	}
	return "(" + text + ")"
}
