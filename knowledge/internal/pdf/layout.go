package pdf

import (
	"cmp"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/kaopu-go/kaopu/knowledge/numbering"
)

var (
	digits     = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\d{1,4}`) })
	pageNumber = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)^(?:page \d+(?: ?(?:of|/) ?\d+)?|[-–—] ?\d+ ?[-–—]|第 ?\d+ ?页.{0,12})$`)
	})
)

// bodySize returns the size, to half a point, that most of the text has.
func bodySize(pages []page) (body float64) {
	amounts := map[float64]int{}
	for _, p := range pages {
		for _, l := range p.lines {
			for _, s := range l.spans {
				amounts[rounded(l.size)] += len(s.text)
			}
		}
	}
	for size, amount := range amounts {
		if cmp.Or(amount-amounts[body], cmp.Compare(body, size)) > 0 {
			body = size
		}
	}
	return body
}

func rounded(size float64) float64 { return math.Round(2*size) / 2 }

// larger is how many times the body's size a heading has at least.
const larger = 1.12

// dropRunningLines removes page numbers, and the headers and footers that nearby pages repeat.
func dropRunningLines(pages []page, body float64) {
	const nearby = 2
	edges, seen := make([][]int, len(pages)), make([]map[string]bool, len(pages))
	for i, p := range pages {
		edges[i], seen[i] = p.edgeLines(body), map[string]bool{}
		for _, n := range edges[i] {
			for _, form := range forms(p.lines[n].String(), i) {
				seen[i][form] = true
			}
		}
	}
	for i := range pages {
		repeated := func(form string) bool {
			for other := max(0, i-nearby); other <= min(len(pages)-1, i+nearby); other++ {
				if other != i && seen[other][form] {
					return true
				}
			}
			return false
		}
		for _, n := range slices.Backward(edges[i]) {
			if text := pages[i].lines[n].String(); pageNumber().MatchString(text) || slices.ContainsFunc(forms(text, i), repeated) {
				pages[i].lines = slices.Delete(pages[i].lines, n, n+1)
			}
		}
	}
}

// forms returns a line as it is, and with each of its first numbers counted from the page's index, so that page numbers look alike.
func forms(text string, page int) []string {
	const mostNumbers = 6
	all := []string{text}
	for _, at := range digits().FindAllStringIndex(text, mostNumbers) {
		n, _ := strconv.Atoi(text[at[0]:at[1]])
		all = append(all, text[:at[0]]+"\x00"+strconv.Itoa(n-page)+text[at[1]:])
	}
	return all
}

// edgeLines returns the lines in the top and bottom margins that a gap sets apart from the rest, in order.
func (p page) edgeLines(body float64) (edges []int) {
	const margin, apart, most = 0.12, 1.7, 3
	for _, side := range []float64{1, -1} {
		order := make([]int, len(p.lines))
		for i := range order {
			order[i] = i
		}
		slices.SortFunc(order, func(a, b int) int { return cmp.Compare(side*p.lines[b].height, side*p.lines[a].height) })
		from := 0
		for i, n := range order[:max(0, min(len(order)-1, most))] {
			l := p.lines[n]
			if side*(l.height-p.height/2) < (0.5-margin)*p.height || l.size > larger*body {
				break
			}
			if side*(l.height-p.lines[order[i+1]].height) > apart*body {
				edges, from = append(edges, order[from:i+1]...), i+1
			}
		}
	}
	slices.Sort(edges)
	return edges
}

// findHeadings takes short lines in larger type for headings, and the larger for the
// higher. It returns them as readChapters does, and the title if the first page has one.
func findHeadings(pages []page, body float64) (title string, chapters map[int][][]string) {
	const mostOnAPage, deepest = 20, 4
	type heading struct {
		page int
		size float64
		text string
	}
	var all []heading
	for i := range pages {
		pages[i].lines = joinHeadingLines(pages[i].lines, body)
		before := len(all)
		for _, l := range pages[i].lines {
			if text := l.String(); l.isLarge(body) && isHeading(text) {
				all = append(all, heading{i, rounded(l.size), text})
			}
		}
		if len(all)-before > mostOnAPage {
			all = all[:before]
		}
	}
	if len(all) > 0 && all[0].page == 0 && !slices.ContainsFunc(all[1:], func(h heading) bool { return h.size >= all[0].size }) {
		title, all = all[0].text, all[1:]
	}
	chapters = map[int][][]string{}
	var open []heading
	for _, h := range all {
		open = slices.DeleteFunc(open, func(above heading) bool { return above.size <= h.size })
		open = append(open[:min(len(open), deepest-1)], h)
		trail := make([]string, len(open))
		for i, above := range open {
			trail[i] = above.text
		}
		chapters[h.page] = append(chapters[h.page], trail)
	}
	return title, chapters
}

func (l line) isLarge(body float64) bool {
	return l.angle == 0 && l.size >= larger*body && len(l.spans) <= 2
}

// joinHeadingLines makes one line of a heading that wraps, or that stands under its number.
func joinHeadingLines(lines []line, body float64) (joined []line) {
	const leading, longest = 1.6, 300
	for _, l := range lines {
		if n := len(joined) - 1; n >= 0 && l.isLarge(body) && joined[n].isLarge(body) && len(joined[n].String()) < longest {
			above := joined[n]
			wraps := rounded(above.size) == rounded(l.size) && above.height > l.height && above.height-l.height < leading*l.size
			if wraps || isLabel(above.String()) {
				l.spans = []span{{above.spans[0].left, l.spans[len(l.spans)-1].right, above.String() + " " + l.String()}}
				joined[n] = l
				continue
			}
		}
		joined = append(joined, l)
	}
	return joined
}

// isHeading tells a heading from a large sentence, a formula or a drop capital.
func isHeading(text string) bool {
	const longest = 150
	letters := utf8.RuneCountInString(strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) {
			return r
		}
		return -1
	}, text))
	last, _ := utf8.DecodeLastRuneInString(text)
	return len(text) <= longest && letters > 1 && 3*letters > utf8.RuneCountInString(text) && !strings.ContainsRune(".,;。，；", last) && !strings.Contains(text, "=")
}

// isLabel reports whether a line is only something like "Chapter 3".
func isLabel(text string) bool {
	labels := numbering.Find(text)
	return len(labels) == 1 && labels[0].Start == 0 && labels[0].End == len(text)
}
