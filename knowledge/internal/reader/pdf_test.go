package reader_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/kaopu-go/kaopu/knowledge/internal/reader"
)

// pdf makes a file with a page for each content stream. Its fonts are F1 for
// Latin, F2 for Chinese in UCS-2, and F3, whose glyphs have no meaning.
func pdf(pages ...string) string {
	composite := func(encoding, ordering string) string {
		return "<</Type/Font/Subtype/Type0/BaseFont/Song/Encoding/" + encoding + "/DescendantFonts[<</Type/Font/Subtype/CIDFontType0" +
			"/BaseFont/Song/CIDSystemInfo<</Registry(Adobe)/Ordering(" + ordering + ")/Supplement 0>>>>]>>"
	}
	fonts := "/F1<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>/F2" + composite("UniGB-UCS2-H", "GB1") + "/F3" + composite("Identity-H", "Identity")
	var kids, objects string
	for i, content := range pages {
		n := 3 + 2*i
		kids += fmt.Sprintf("%d 0 R ", n)
		objects += fmt.Sprintf("%d 0 obj<</Type/Page/Parent 2 0 R/MediaBox[0 0 600 800]/Contents %d 0 R/Resources<</Font<<%s>>>>>>endobj\n", n, n+1, fonts)
		objects += fmt.Sprintf("%d 0 obj<</Length %d>>stream\n%s\nendstream endobj\n", n+1, len(content), content)
	}
	return fmt.Sprintf("%%PDF-1.4\n1 0 obj<</Type/Catalog/Pages 2 0 R>>endobj\n2 0 obj<</Type/Pages/Count %d/Kids[%s]>>endobj\n%strailer<</Root 1 0 R>>\n%%%%EOF", len(pages), kids, objects)
}

func at(x, y int, text string) string {
	return fmt.Sprintf("BT /F1 12 Tf %d %d Td (%s) Tj ET ", x, y, text)
}

// across draws rows from left to right, with their cells 190 points apart.
func across(rows ...string) (content string) {
	for y, row := range rows {
		for x, cell := range strings.Split(row, "|") {
			content += at(20+190*x, 700-15*y, cell)
		}
	}
	return content
}

func TestPDFIsReadAsItIsShownOrNamedAsUnreadable(t *testing.T) {
	if testing.Short() {
		t.Skip("compiling the PDF engine takes seconds")
	}
	r := reader.Reader{Cache: t.TempDir()}
	defer r.Close()
	const scan = "q 600 0 0 800 0 0 cm BI /W 1 /H 1 /BPC 8 /CS /G ID x EI Q "
	const slanted = "BT /F1 40 Tf 0.7 0.7 -0.7 0.7 200 200 Tm (CONFIDENTIAL) Tj ET"
	inLine := func(operators string) string { return pdf("BT /F1 12 Tf 50 700 Td " + operators + " ET") }
	withBookmark := func(links string) string {
		outline := "/Outlines 90 0 R>>endobj\n90 0 obj<</First 91 0 R>>endobj\n91 0 obj<</Title(Slices)/Dest[3 0 R/Fit]" + links + ">>endobj"
		return strings.Replace(pdf(across("Arrays end.", "Slices", "They grow.")), ">>endobj", outline, 1)
	}
	var manyPages, theirText []string
	for i := range 50 {
		theirText = append(theirText, fmt.Sprintf("Leaf %c%c is green", 'a'+i/10, 'a'+i%10))
		manyPages = append(manyPages, at(50, 400, theirText[i]))
	}
	for _, c := range []struct{ name, file, text, problem string }{
		{"two columns", sample(t, "twocol-rowwise.pdf"), "Mitosis is the division of one nucleus\ninto two identical nuclei. It keeps the\nchromosome number unchanged.\n" +
			"Meiosis is the division that makes\nfour gametes. It halves the\nchromosome number in each cell.", ""},
		{"three columns under a title", pdf(at(150, 730, "A title that crosses the gap") + across("Cats sleep all day and|Dogs run in the park and|Fish swim in a bowl and", "hunt by night.|bark at cars.|say nothing.")),
			"A title that crosses the gap\nCats sleep all day and\nhunt by night.\nDogs run in the park and\nbark at cars.\nFish swim in a bowl and\nsay nothing.", ""},
		{"a table of sentences", pdf(across("Mitosis makes two cells.|Meiosis makes four cells.", "It keeps the number.|It halves the number.", "It repairs.|It breeds.")),
			"Mitosis makes two cells. Meiosis makes four cells.\nIt keeps the number. It halves the number.\nIt repairs. It breeds.", ""},
		{"an empty cell", pdf(across("Drug|Adult|Child", "Alpha||5 mg", "Beta|20 mg|10 mg")), "| Drug | Adult | Child |\n| --- | --- | --- |\n| Alpha |  | 5 mg |\n| Beta | 20 mg | 10 mg |", ""},
		{"justified text", pdf("BT /F1 12 Tf 9 Tw 50 700 Td (one two six) Tj 0 -15 Td (ten was man) Tj ET"), "one two six\nten was man", ""},
		{"exponents", inLine("(3 x 10) Tj /F1 8 Tf 4 Ts (-8) Tj /F1 12 Tf 0 Ts ( m of H) Tj /F1 8 Tf -2 Ts (2) Tj /F1 12 Tf 0 Ts (O, 2) Tj 4 Ts (10) Tj 0 Ts ( bytes) Tj"), "3 x 10⁻⁸ m of H₂O, 2¹⁰ bytes", ""},
		{"a stacked fraction", inLine("(2) Tj /F1 8 Tf 8 5 Td (1) Tj 0 -9 Td (2) Tj /F1 12 Tf 9 4 Td (cups) Tj ET 58 703 4.5 0.4 re f BT"), "2 1/2 cups", ""},
		{"printed by a browser", sample(t, "chromium.pdf"), "A is 7² here.\nB is 7² here.\nC is 7² here.\nD is 7² here.\nE is 7² here.\nF is 7² here.\n" +
			"G is 7² and 5³ here, and the line goes on.\nNext line has 9⁴.\nH is (³√(27)) here.\nI is 2 1/3 cups.\nJ is 7² + 2 (³√(27)) = √(4)³ here.", ""},
		{"struck out", pdf(at(50, 700, "10078 degrees") + "50 703.5 20 0.5 re f"), "~~100~~ 78 degrees", ""},
		{"underlined", pdf(at(50, 700, "Title") + at(56, 686, "12") + "50 698.5 22 0.5 re f"), "Title\n12", ""},
		{"a page on its side", pdf("0 1 -1 0 800 0 cm " + at(50, 700, "first line") + at(50, 685, "second line")), "first line\nsecond line", ""},
		{"hyphens", pdf(across("an exam-", "ple of 5-", "10 mg")), "an example of 5-\n10 mg", ""},
		{"Chinese", inLine("/F2 12 Tf <5207724762695BB9> Tj"), "切片扩容", ""},
		{"no mapping", inLine("/F3 12 Tf <0A410B520C630D74> Tj"), "", "ToUnicode"},
		{"a scanner's mark", sample(t, "scan-watermark.pdf"), "", "page 1-3 (it may be a scan)"},
		{"some pages scanned", pdf(at(50, 700, "Slices grow"), "", scan, scan+slanted, scan+at(50, 400, "~ ,. i' ;:")), "Slices grow", "page 3-5 (it may be a scan)"},
		{"one watermark on each", pdf(scan+at(200, 400, "Trial version"), scan+at(200, 400, "Trial version")), "", "page 1-2 (it may be a scan)"},
		{"a few words on a picture", pdf(scan + at(50, 400, "Cell biology")), "Cell biology", "Page 1 is mostly a picture"},
		{"a scan after OCR", pdf(scan + at(9, 400, strings.Repeat("ill ", 40)+"end")), strings.Repeat("ill ", 40) + "end", ""},
		{"bookmarks", withBookmark(""), "Arrays end.\n\nSlices › They grow.", ""},
		{"bookmarks in a loop", strings.Replace(withBookmark("/First 91 0 R"), "/Dest", "/Other", 1), "Arrays end.\nSlices\nThey grow.", ""},
		{"pages shared among engines", pdf(manyPages...), strings.Join(theirText, "\n\n"), ""},
		{"one engine fails", strings.Replace(pdf(manyPages...), "101 0 obj<<", "101 0 obj 7 <<", 1), "", "damaged"},
		{"torn", "%PDF-1.4\n1 0 obj", "", "damaged"},
	} {
		text, problem := read(t, &r, "a.pdf", c.file)
		if text != c.text || !strings.Contains(problem, c.problem) || (problem == "") != (c.problem == "") {
			t.Errorf("%s:\ngot  %q (%s)\nwant %q (%s)", c.name, text, problem, c.text, c.problem)
		}
	}
}
