package pdf

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/klippa-app/go-pdfium"
	"github.com/klippa-app/go-pdfium/requests"
	"github.com/klippa-app/go-pdfium/responses"

	"github.com/kaopu-go/kaopu/knowledge/internal/document"
	"github.com/kaopu-go/kaopu/knowledge/internal/say"
	"github.com/kaopu-go/kaopu/text"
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
	text  string
	fault fault
	// overPicture is set if a picture covers the page and it has little text. body then has the lines that may be its content.
	overPicture bool
	body        []string
}

func readFile(ctx context.Context, engine pdfium.Pdfium, source string, data []byte) ([]document.Document, error) {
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
	chapters := map[int][][]string{}
	if outline, err := engine.GetBookmarks(&requests.GetBookmarks{Document: file.Document}); err == nil {
		noteChapters(chapters, nil, outline.Bookmarks)
	}
	pages := make([]page, max(count.PageCount, 0))
	room := min(baseText+textPerByte*len(data), maxText)
	for i := range pages {
		r := pageReader{engine: engine, page: requests.Page{ByIndex: &requests.PageByIndex{Document: file.Document, Index: i}}}
		if pages[i], err = r.read(&room); errors.Is(err, errExpands) {
			return nil, say.Invalid(ctx, "expands")
		} else if err != nil {
			return nil, err
		}
	}
	markScans(pages)
	return []document.Document{assemble(source, pages, chapters)}, problems(ctx, pages)
}

func assemble(source string, pages []page, chapters map[int][][]string) document.Document {
	d := document.Document{Head: document.Head{Source: source}}
	var headings []string
	for i, p := range pages {
		for _, trail := range chapters[i] {
			before, after := cutAtTitle(p.text, trail[len(trail)-1])
			d.AddPage(i+1, headings, before)
			headings, p.text = trail, after
		}
		d.AddPage(i+1, headings, p.text)
	}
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
			p.text, p.fault = "", scanned
		case own < fewWords:
			p.fault = mostlyPicture
		}
	}
}

// noteChapters records the bookmarks that lead to each page, each with those above it.
func noteChapters(chapters map[int][][]string, above []string, marks []responses.GetBookmarksBookmark) {
	const mostOnAPage, deepest = 50, 6
	for _, m := range marks {
		trail := above
		if title := document.Label(m.Title); title != "" {
			trail = append(slices.Clip(above[:min(len(above), deepest-1)]), title)
			if m.DestInfo != nil && len(chapters[m.DestInfo.PageIndex]) < mostOnAPage {
				chapters[m.DestInfo.PageIndex] = append(chapters[m.DestInfo.PageIndex], trail)
			}
		}
		noteChapters(chapters, trail, m.Children)
	}
}

// cutAtTitle cuts a page around the line that is a title, whatever its spacing
// and number. If none is, the whole page comes after.
func cutAtTitle(page, title string) (before, after string) {
	bare := func(s string) string {
		return strings.TrimLeft(strings.Join(strings.Fields(text.Fold(s)), ""), "0123456789.")
	}
	at, want := 0, bare(title)
	for line := range strings.Lines(page) {
		if want != "" && bare(line) == want {
			return page[:at], page[at+len(line):]
		}
		at += len(line)
	}
	return "", page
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
