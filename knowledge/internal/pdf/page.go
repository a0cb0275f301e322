package pdf

import (
	"errors"
	"math"
	"runtime"
	"strings"
	"sync/atomic"
	"unicode"
	"unicode/utf16"

	"github.com/klippa-app/go-pdfium"
	"github.com/klippa-app/go-pdfium/enums"
	"github.com/klippa-app/go-pdfium/references"
	"github.com/klippa-app/go-pdfium/requests"
	"github.com/klippa-app/go-pdfium/structs"
	"golang.org/x/text/unicode/norm"

	"github.com/kaopu-go/kaopu/knowledge/internal/notation"
)

var (
	errExpands = errors.New("the file holds too much for its size")
	errSlow    = errors.New("the file would take too long")
)

// A glyph is a character and its place. Coordinates are turned so that its text runs from left to right.
type glyph struct {
	r                           rune
	left, right, baseline, size float64
	// angle is the direction of its text, in degrees.
	angle int
	// spaced means that white space comes before it.
	spaced bool
	// height is where it is on the page, from the bottom.
	height float64
}

// A pageReader asks PDFium about one page. After its first error it gets only zero values.
type pageReader struct {
	engine pdfium.Pdfium
	page   requests.Page
	text   references.FPDF_TEXTPAGE
	err    error
	// objects is how many things the page draws, and inspected how many were looked at for pictures.
	objects, inspected int
	// size counts its characters and objects.
	size int64
}

// ask makes one call to PDFium, unless an earlier one failed.
func ask[Request, Response any](r *pageReader, call func(*Request) (*Response, error), request Request) (response Response) {
	if r.err == nil {
		var answer *Response
		if answer, r.err = call(&request); r.err == nil {
			response = *answer
		}
	}
	return response
}

// read returns the page's text. It takes the number of its characters and objects from room.
func (r *pageReader) read(room *atomic.Int64) (page, error) {
	const mostChars = 200_000
	r.text = ask(r, r.engine.FPDFText_LoadPage, requests.FPDFText_LoadPage{Page: r.page}).TextPage
	if r.err != nil {
		return page{}, r.err
	}
	defer func() { _, _ = r.engine.FPDFText_ClosePage(&requests.FPDFText_ClosePage{TextPage: r.text}) }()
	count := max(ask(r, r.engine.FPDFText_CountChars, requests.FPDFText_CountChars{TextPage: r.text}).Count, 0)
	r.objects = max(ask(r, r.engine.FPDFPage_CountObjects, requests.FPDFPage_CountObjects{Page: r.page}).Count, 0)
	if r.size = int64(count + r.objects); room.Add(-r.size) < 0 || count > mostChars {
		return page{}, errExpands
	}
	glyphs, unknown := r.glyphs(count)
	switch {
	case unknown*10 > count:
		return page{fault: unmapped}, r.err
	case len(glyphs) > 0:
	case r.objects > 0:
		return page{fault: scanned}, r.err
	default:
		return page{}, r.err
	}
	for _, rule := range r.rules() {
		glyphs = rule.apply(glyphs)
	}
	lines := linesOf(attachScripts(glyphs))
	p := page{lines: lines, height: ask(r, r.engine.GetPageSize, requests.GetPageSize{Page: r.page}).Height}
	p.body, p.overPicture = r.overPicture(lines)
	return p, r.err
}

// glyphs returns the characters that Unicode has a meaning for, and counts the rest.
func (r *pageReader) glyphs(count int) (glyphs []glyph, unknown int) {
	var g glyph
	var box structs.FPDF_FS_RECTF
	var cos, sin float64
	for i := 0; i < count && r.err == nil; i++ {
		if i%16 == 0 {
			// wazero starts a goroutine for each call. Letting them end keeps thousands from piling up, which doubles the cost.
			runtime.Gosched()
		}
		char := rune(ask(r, r.engine.FPDFText_GetUnicode, requests.FPDFText_GetUnicode{TextPage: r.text, Index: i}).Unicode)
		switch last := len(glyphs) - 1; {
		case ask(r, r.engine.FPDFText_HasUnicodeMapError, requests.FPDFText_HasUnicodeMapError{TextPage: r.text, Index: i}).HasUnicodeMapError,
			char == unicode.ReplacementChar, unicode.Is(unicode.Co, char):
			// It may be a minus or a Greek letter, so it leaves a mark and does not just vanish.
			unknown++
			char = unicode.ReplacementChar
		case char == '\r' || char == '\n': // PDFium also breaks lines around an exponent, so lines are found by position.
			continue
		case unicode.IsSpace(char):
			g.spaced = true
			continue
		case char == lineEndHyphen:
		case unicode.IsControl(char):
			continue
		case utf16.IsSurrogate(char) && last >= 0 && utf16.IsSurrogate(glyphs[last].r):
			glyphs[last].r = utf16.DecodeRune(glyphs[last].r, char)
			continue
		case unicode.Is(unicode.Radical, char):
			// Some fonts map a character such as 文 to the radical that looks the same.
			char = []rune(norm.NFKC.String(string(char)))[0]
		}
		before := box
		box = ask(r, r.engine.FPDFText_GetLooseCharBox, requests.FPDFText_GetLooseCharBox{TextPage: r.text, Index: i}).Rect
		// Calls are slow, and the baseline and size can only have changed if the box has.
		if len(glyphs) == 0 || box.Top != before.Top || box.Bottom != before.Bottom {
			m := ask(r, r.engine.FPDFText_GetMatrix, requests.FPDFText_GetMatrix{TextPage: r.text, Index: i}).Matrix
			origin := ask(r, r.engine.FPDFText_GetCharOrigin, requests.FPDFText_GetCharOrigin{TextPage: r.text, Index: i})
			size := ask(r, r.engine.FPDFText_GetFontSize, requests.FPDFText_GetFontSize{TextPage: r.text, Index: i}).FontSize
			angle := math.Atan2(float64(m.B), float64(m.A))
			sin, cos = math.Sincos(angle)
			g.angle, g.height = int(math.Round(angle*180/math.Pi)), origin.Y
			g.baseline, g.size = origin.Y*cos-origin.X*sin, max(math.Abs(size*(float64(m.D)*cos-float64(m.C)*sin)), 1)
		}
		x1, x2, y1, y2 := float64(box.Left)*cos, float64(box.Right)*cos, float64(box.Bottom)*sin, float64(box.Top)*sin
		g.r, g.left, g.right = char, min(x1, x2)+min(y1, y2), max(x1, x2)+max(y1, y2)
		glyphs = append(glyphs, g)
		g.spaced = false
	}
	return glyphs, unknown
}

// overPicture reports whether pictures cover most of a page that has little text.
// If so it returns the lines that may be content: those that are upright, away
// from the top and bottom edges, and made mostly of letters.
func (r *pageReader) overPicture(lines []line) (body []string, _ bool) {
	const margin, enoughText, covered = 0.08, 1000, 0.5
	size := ask(r, r.engine.GetPageSize, requests.GetPageSize{Page: r.page})
	total := 0
	for _, l := range lines {
		text := l.String()
		signs := len(strings.Map(func(r rune) rune {
			if notation.IsWordy(r) || r == ' ' {
				return -1
			}
			return '#'
		}, text))
		inMargin := l.angle == 0 && (l.height < margin*size.Height || l.height > (1-margin)*size.Height)
		if slant := (l.angle + 370) % 90; slant <= 20 && !inMargin && 3*signs < len(text) {
			body, total = append(body, text), total+len(text)
		}
	}
	if total >= enoughText {
		return nil, false
	}
	area := 0.0
	for i := range r.objects {
		if r.inspected < mostInspected {
			area += r.pictureArea(ask(r, r.engine.FPDFPage_GetObject, requests.FPDFPage_GetObject{Page: r.page, Index: i}).PageObject)
		}
	}
	if area < covered*size.Width*size.Height {
		return nil, false
	}
	return body, true
}

// mostInspected is how many of a page's objects are looked at. A scan has few.
const mostInspected = 500

// pictureArea returns how much an image covers, or the images in a form.
func (r *pageReader) pictureArea(object references.FPDF_PAGEOBJECT) (area float64) {
	r.inspected++
	switch ask(r, r.engine.FPDFPageObj_GetType, requests.FPDFPageObj_GetType{PageObject: object}).Type {
	case enums.FPDF_PAGEOBJ_IMAGE:
		area = 1
	case enums.FPDF_PAGEOBJ_FORM:
		for i := range ask(r, r.engine.FPDFFormObj_CountObjects, requests.FPDFFormObj_CountObjects{PageObject: object}).Count {
			if r.inspected < mostInspected {
				area += r.pictureArea(ask(r, r.engine.FPDFFormObj_GetObject, requests.FPDFFormObj_GetObject{PageObject: object, Index: uint64(i)}).PageObject)
			}
		}
	default:
		return 0
	}
	m := ask(r, r.engine.FPDFPageObj_GetMatrix, requests.FPDFPageObj_GetMatrix{PageObject: object}).Matrix
	return area * math.Abs(float64(m.A*m.D-m.B*m.C))
}
