package pdf

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/klippa-app/go-pdfium"
	"github.com/klippa-app/go-pdfium/references"
	"github.com/klippa-app/go-pdfium/requests"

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

func readFile(ctx context.Context, engine pdfium.Pdfium, source string, data []byte, allowed time.Duration) ([]document.Document, error) {
	file, err := engine.OpenDocument(&requests.OpenDocument{FileReader: bytes.NewReader(data), FileReaderSize: int64(len(data))})
	if err != nil {
		return nil, err
	}
	count, err := engine.FPDF_GetPageCount(&requests.FPDF_GetPageCount{Document: file.Document})
	if err != nil {
		return nil, err
	}
	if count.PageCount > maxPages {
		return nil, say.Invalid(ctx, "pdfLong", maxPages)
	}
	pages, err := readPages(engine, file.Document, max(count.PageCount, 0), min(baseText+textPerByte*len(data), maxText), allowed)
	if err != nil {
		return nil, err
	}
	markScans(pages)
	d := assemble(source, pages, readChapters(engine, file.Document))
	return d.Chapters(), problems(ctx, pages)
}

// readPages gives up early if even the cheapest of the last few pages shows that the rest would far exceed a limit.
func readPages(engine pdfium.Pdfium, file references.FPDF_DOCUMENT, count, room int, allowed time.Duration) (_ []page, err error) {
	const few, far = 3, 4
	pages, sizes, times := make([]page, count), make([]int, count), make([]time.Duration, count)
	for i := range pages {
		r := pageReader{engine: engine, page: requests.Page{ByIndex: &requests.PageByIndex{Document: file, Index: i}}}
		start, before := time.Now(), room
		if pages[i], err = r.read(&room); err != nil {
			return nil, err
		}
		sizes[i], times[i] = before-room, time.Since(start)
		switch left := count - 1 - i; {
		case i+1 < few:
		case slices.Min(sizes[i+1-few:i+1])*left > far*room:
			return nil, errExpands
		case slices.Min(times[i+1-few:i+1])*time.Duration(left) > far*allowed:
			return nil, errSlow
		}
	}
	return pages, nil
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
