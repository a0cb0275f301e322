package pdf

import (
	"slices"
	"strings"

	"github.com/klippa-app/go-pdfium"
	"github.com/klippa-app/go-pdfium/references"
	"github.com/klippa-app/go-pdfium/requests"

	"github.com/kaopu-go/kaopu/knowledge/internal/document"
	"github.com/kaopu-go/kaopu/text"
)

// readChapters returns the bookmarks that lead to each page, each with those above
// it. Bookmarks can form a loop, so it follows only so many. Damaged ones are ignored.
func readChapters(engine pdfium.Pdfium, file references.FPDF_DOCUMENT) map[int][][]string {
	const most, mostOnAPage, deepest = 20_000, 50, 6
	r, chapters, count := &pageReader{}, map[int][][]string{}, 0
	var visit func(parent *references.FPDF_BOOKMARK, above []string, depth int)
	visit = func(parent *references.FPDF_BOOKMARK, above []string, depth int) {
		mark := ask(r, engine.FPDFBookmark_GetFirstChild, requests.FPDFBookmark_GetFirstChild{Document: file, Bookmark: parent}).Bookmark
		for ; mark != nil && count < most; count++ {
			trail := above
			if title := document.Label(ask(r, engine.FPDFBookmark_GetTitle, requests.FPDFBookmark_GetTitle{Bookmark: *mark}).Title); title != "" {
				trail = append(slices.Clip(above), title)
				if dest := ask(r, engine.FPDFBookmark_GetDest, requests.FPDFBookmark_GetDest{Document: file, Bookmark: *mark}).Dest; dest != nil {
					page := ask(r, engine.FPDFDest_GetDestPageIndex, requests.FPDFDest_GetDestPageIndex{Document: file, Dest: *dest}).Index
					if len(chapters[page]) < mostOnAPage {
						chapters[page] = append(chapters[page], trail)
					}
				}
			}
			if depth < deepest {
				visit(mark, trail, depth+1)
			}
			mark = ask(r, engine.FPDFBookmark_GetNextSibling, requests.FPDFBookmark_GetNextSibling{Document: file, Bookmark: *mark}).Bookmark
		}
	}
	visit(nil, nil, 1)
	return chapters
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
