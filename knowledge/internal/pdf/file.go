package pdf

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/kaopu-go/kaopu/knowledge/internal/document"
	"github.com/kaopu-go/kaopu/knowledge/internal/say"
)

// A fault is why a page was not read whole. It is the key of the message that says so.
type fault string

const (
	scanned       fault = "pdfScanned"
	mostlyPicture fault = "pdfPicture"
	unmapped      fault = "pdfUnmapped"
)

// A page is the text of one page.
type page struct {
	lines  []line
	height float64
	fault  fault
	// overPicture is set if a picture covers the page and it has little text. body then has the lines that may be its content.
	overPicture bool
	body        []string
}

// assemble makes passages under the bookmarks or, if there are none, under the headings that the pages show.
func assemble(source string, pages []page, chapters map[int][][]string) document.Document {
	d, body := document.Document{Head: document.Head{Source: source}}, bodySize(pages)
	dropRunningLines(pages, body)
	if len(chapters) == 0 {
		d.Title, chapters = findHeadings(pages, body)
	}
	var headings []string
	// bare is the page of the last heading, if that was cut from it and nothing has followed.
	bare := 0
	add := func(page int, text string) {
		if strings.TrimSpace(text) != "" {
			d.AddPage(page, headings, strings.TrimLeft(text, "\n"))
			bare = 0
		}
	}
	endSection := func(next []string) {
		if bare > 0 && len(next) <= len(headings) {
			d.AddPage(bare, headings[:len(headings)-1], headings[len(headings)-1])
		}
	}
	for i, p := range pages {
		text := arrange(p.lines)
		if before, after := cutAtTitle(text, d.Title); i == 0 && (len(pages) > 1 || after != "") {
			text = before + after
		}
		for _, trail := range chapters[i] {
			before, after := cutAtTitle(text, trail[len(trail)-1])
			add(i+1, before)
			endSection(trail)
			if bare = 0; after != text {
				bare = i + 1
			}
			headings, text = trail, after
		}
		add(i+1, text)
	}
	endSection(nil)
	return d
}

func problems(ctx context.Context, pages []page) (err error) {
	numbers := map[fault][]int{}
	for i, p := range pages {
		numbers[p.fault] = append(numbers[p.fault], i+1)
	}
	for _, f := range []fault{scanned, mostlyPicture, unmapped} {
		if numbers[f] != nil {
			err = errors.Join(err, say.Invalid(ctx, string(f), ranges(numbers[f])))
		}
	}
	return err
}

// markScans finds the pages whose content is in a picture. Text that most such
// pages share is a watermark. A page with nothing else is left out, and one with
// a few words of its own, such as a slide with a background, keeps them.
func markScans(pages []page) {
	const fewWords = 120
	pictures, uses := 0, map[string]int{}
	for _, p := range pages {
		if p.overPicture {
			pictures++
			for _, line := range slices.Compact(slices.Sorted(slices.Values(p.body))) {
				uses[line]++
			}
		}
	}
	for i := range pages {
		p, own := &pages[i], 0
		for _, line := range p.body {
			if uses[line] < 2 || 2*uses[line] <= pictures {
				own += len(line)
			}
		}
		switch {
		case !p.overPicture:
		case own == 0:
			p.lines, p.fault = nil, scanned
		case own < fewWords:
			p.fault = mostlyPicture
		}
	}
}

// ranges writes ascending numbers as "1-3, 7".
func ranges(numbers []int) string {
	var parts []string
	for len(numbers) > 0 {
		n := 1
		for n < len(numbers) && numbers[n] == numbers[0]+n {
			n++
		}
		part := fmt.Sprint(numbers[0])
		if n > 1 {
			part += fmt.Sprint("-", numbers[n-1])
		}
		parts, numbers = append(parts, part), numbers[n:]
	}
	return strings.Join(parts, ", ")
}
