package reader_test

import (
	"archive/zip"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"pgregory.net/rapid"

	"github.com/kaopu-go/kaopu/knowledge/internal/document"
	"github.com/kaopu-go/kaopu/knowledge/internal/reader"
)

// described returns a line for each passage of a file: its titles, page, role, text and marks.
func described(t testing.TB, r *reader.Reader, files fs.FS, name string) string {
	docs, err := r.Read(t.Context(), files, name)
	if err != nil {
		t.Errorf("%s: %v", name, err)
	}
	var lines []string
	for _, d := range docs {
		for _, p := range d.Passages {
			line := fmt.Sprintf("%s %d %s: %s", strings.Join(append([]string{d.Title}, p.Headings...), ">"), p.Page, p.Role, p.Text)
			for _, m := range p.Marks {
				if line += fmt.Sprintf(" {%s %s=%s}", m.Kind, m.Text, m.Value); !strings.HasPrefix(p.Text[m.At:], m.Text) {
					t.Errorf("%+v is not at its offset in %q", m, p.Text)
				}
			}
			lines = append(lines, line)
		}
	}
	return strings.Join(lines, "\n")
}

func oneFile(name, content string) fs.FS { return fstest.MapFS{name: {Data: []byte(content)}} }

func zipped(namesAndTexts ...string) string {
	var out strings.Builder
	archive := zip.NewWriter(&out)
	for pair := range slices.Chunk(namesAndTexts, 2) {
		w, _ := archive.Create(pair[0])
		fmt.Fprint(w, pair[1])
	}
	_ = archive.Close()
	return out.String()
}

func TestMarkupBecomesPlainMarkdownWithMarks(t *testing.T) {
	for markdown, want := range map[string]string{
		`The **cost**{: data-type="term"} of a **pie**{: data-type="term" .no-emphasis} is Q<sub>1</sub>.`:     "a 0 : The **cost** of a pie is Q₁. {term cost=}",
		"支配<u>传出</u>神经和<u>&nbsp;&nbsp;</u>。":                                                                   "a 0 : 支配传出神经和____。 {underlined 传出=}",
		"<div data-type=\"abstract\">\n* Graph it\n</div>\n\nText.":                                            "a 0 objectives: * Graph it\na 0 : Text.",
		"<div data-type=\"exercise\">\n<div>\nWhy?\n</div>\n<div data-type=\"solution\">\nSo.\n</div>\n</div>": "a 0 questions: Why?\n\nSo. {question Why?=So.}",
		"# T\n\n## Glossary\n{: .x}\n\nutility\n: satisfaction\n^\n":                                           "T>Glossary 0 glossary: - **utility**: satisfaction {definition utility=satisfaction}",
		"Half is <math><mfrac><mi>a</mi><mi>b</mi></mfrac></math> here.":                                       `a 0 : Half is a/b here. {formula a/b=\frac{a}{b}}`,
		"<table><tr><th>P</th><th>Q</th></tr><tr><td>1</td><td>2</td></tr></table>":                            "a 0 : | P | Q |\n| --- | --- |\n| 1 | 2 |",
		"Use `<u>x</u>`, List<T> and a <div> element.\n\n```\n<b>x</b> &amp;\n```":                             "a 0 : Use `<u>x</u>`, List<T> and a <div> element.\n\n```\n<b>x</b> &amp;\n```",
		"# C++\n\n## References\n\nA reference is an alias.":                                                   "C++>References 0 : A reference is an alias.",
		"# T\n\n## References\n\nSmith, A. 1776. Accessed May 2013.":                                           "T>References 0 references: Smith, A. 1776. Accessed May 2013.",
		"# Book\n\n## Preface\n\nThanks.\n\n## Chapter 1 Cells\n\nA.\n\n## Chapter 2 Genes\n\n### DNA\n\nB.":   "Book>Preface 0 front: Thanks.\nChapter 1 Cells 0 : A.\nChapter 2 Genes>DNA 0 : B.",
	} {
		if got := described(t, &reader.Reader{}, oneFile("a.md", markdown), "a.md"); got != want {
			t.Errorf("got:\n%s\nwant:\n%s", got, want)
		}
	}
}

func TestAnyMarkupKeepsItsWordsAndLeaksNoSign(t *testing.T) {
	pieces := []string{
		"<div>", `<div data-type="exercise">`, `<div data-type="solution">`, `<div class="note">`, "</div>", "<u>", "</u>", "<b>", "</b>", "<table>", "</table>",
		"<math>", "</math>", "**", `{: data-type="term"}`, "\n", "\n\n", "\n: ", "# ", "- ", "`", "|", "&amp;", "\\", "<br>", "<", "字", " ", `![a](b "c")`,
	}
	rapid.Check(t, func(rt *rapid.T) {
		text := "first\n\n" + strings.Join(rapid.SliceOfN(rapid.SampledFrom(pieces), 0, 14).Draw(rt, "pieces"), "") + "\n\nlast"
		got := described(t, &reader.Reader{}, oneFile("a.md", text), "a.md")
		if !strings.Contains(got, "first") || !strings.Contains(got, "last") || strings.ContainsFunc(got, func(r rune) bool { return r >= 0xfdd0 && r < 0xfde0 || r > 0xf0000 }) {
			rt.Fatalf("%q gave %q", text, got)
		}
	})
}

func TestSlidesAreCitedByNumberUnderTheirTitles(t *testing.T) {
	shape := func(kind, paragraphs string) string {
		return `<sp><nvSpPr><cNvPr/><nvPr><ph type="` + kind + `"/></nvPr></nvSpPr><txBody>` + paragraphs + `</txBody></sp>`
	}
	line := func(text string) string { return "<p><r><t>" + text + "</t></r></p>" }
	deck := zipped(
		"ppt/presentation.xml", `<presentation xmlns:r="http://schemas.openxmlformats.org/officeDocument/2006/relationships"><sldIdLst><sldId r:id="b"/><sldId r:id="h"/><sldId r:id="a"/></sldIdLst></presentation>`,
		"ppt/_rels/presentation.xml.rels", `<R><Relationship Id="a" Target="slides/1.xml"/><Relationship Id="b" Target="/ppt/slides/2.xml"/><Relationship Id="h" Target="slides/3.xml"/></R>`,
		"ppt/slides/2.xml", "<sld>"+shape("ctrTitle", line("Lecture 4"))+shape("subTitle", line("Light"))+"</sld>",
		"ppt/slides/3.xml", `<sld show="0">`+shape("body", line("Hidden"))+"</sld>",
		"ppt/slides/1.xml", "<sld>"+shape("title", line("Speed"))+shape("sldNum", line("3"))+
			shape("body", `<p><r><t>3×10</t></r><r><rPr baseline="30000"/><t>8</t></r></p><p><pPr lvl="1"/><r><t>in a vacuum</t></r></p>`)+
			"<tbl><tr><tc><txBody>"+line("a")+"</txBody></tc><tc><txBody>"+line("b")+"</txBody></tc></tr></tbl></sld>",
		"ppt/slides/_rels/1.xml.rels", `<R><Relationship Id="n" Type="x/notesSlide" Target="../notes/1.xml"/></R>`,
		"ppt/notes/1.xml", "<notes>"+shape("body", line("Slower in glass."))+"</notes>")
	want := "Lecture 4 1 : Light\nLecture 4>Speed 3 : - 3×10⁸\n  - in a vacuum\n\n| a | b |\n| --- | --- |\n\nSlower in glass."
	if got := described(t, &reader.Reader{}, oneFile("a.pptx", deck), "a.pptx"); got != want {
		t.Errorf("got:\n%s", got)
	}
	if got := described(t, &reader.Reader{}, os.DirFS("testdata"), "lecture.pptx"); got != "Osmosis 1 : - Osmosis is the movement of water across a membrane." {
		t.Errorf("got:\n%s", got)
	}
}

func TestAnEPUBIsReadInOrderWithItsContents(t *testing.T) {
	for name, contents := range map[string]string{
		`href="toc" properties="nav"`: `<nav><ol><li><a href="p.html">Preface</a></li><li><a href="t/b%20c.html#x">Cells</a><ol><li><a href="t/a.html">Walls</a></li></ol></li></ol></nav>`,
		`href="toc" media-type="application/x-dtbncx+xml"`: `<ncx><navMap><navPoint><navLabel><text>Preface</text></navLabel><content src="p.html"/></navPoint>` +
			`<navPoint><navLabel><text>Cells</text></navLabel><content src="t/b%20c.html"/><navPoint><navLabel><text>Walls</text></navLabel><content src="t/a.html"/></navPoint></navPoint></navMap></ncx>`,
	} {
		book := zipped(
			"META-INF/container.xml", `<container><rootfiles><rootfile full-path="o/book.opf"/></rootfiles></container>`,
			"o/book.opf", `<package><metadata><title>Life</title></metadata><manifest><item id="t" `+name+`/><item id="p" href="p.html" media-type="text/html"/>`+
				`<item id="a" href="t/a.html" media-type="text/html"/><item id="b" href="t/b%20c.html" media-type="text/html"/></manifest>`+
				`<spine><itemref idref="p"/><itemref idref="b"/><itemref idref="a"/><itemref idref="a"/></spine></package>`,
			"o/toc", contents, "o/p.html", "<p>Thanks.</p>", "o/t/a.html", `<p>Rigid.</p><img src="../x.gif" alt="wall"/>`, "o/x.gif", "GIF89a",
			"o/t/b c.html", "<head><title/></head><p>A <dfn>cell</dfn> lives.</p>")
		docs, err := new(reader.Reader).Read(t.Context(), oneFile("a.epub", book), "a.epub")
		var got []string
		for _, d := range docs {
			got = append(got, fmt.Sprint(d.Title, " ", d.Entries[0].Chapter, " ", d.Role(), " ", len(d.Figures), " ", len(d.Passages[0].Marks)))
		}
		if want := []string{"Preface 0 front 0 0", "Cells 1  0 1", "Walls 1  1 1"}; err != nil || !slices.Equal(got, want) {
			t.Errorf("%s: got %q, %v", name, got, err)
		}
	}
}

func TestDamagedBooksAndSlidesAreNamed(t *testing.T) {
	for name, want := range map[string]string{"a.epub": "EPUB file is damaged", "a.pptx": "PPTX file is damaged"} {
		for _, content := range []string{"", "PK", zipped("a", "b")} {
			if docs, err := new(reader.Reader).Read(t.Context(), oneFile(name, content), name); len(docs) > 0 || !strings.Contains(fmt.Sprint(err), want) {
				t.Errorf("%s: got %v", name, err)
			}
		}
	}
}

func TestAPDFHasHeadingsAndNoRunningLines(t *testing.T) {
	if testing.Short() {
		t.Skip("compiling the PDF engine takes seconds")
	}
	r := &reader.Reader{Cache: t.TempDir()}
	defer r.Close()
	large := func(size, y int, text string) string {
		return fmt.Sprintf("BT /F1 %d Tf 20 %d Td (%s) Tj ET ", size, y, text)
	}
	page := func(n int, content string) string {
		return at(20, 770, "Life, second edition") + content + at(300, 20, fmt.Sprint(n))
	}
	book := pdf(
		page(7, large(20, 700, "Chapter 1")+large(24, 660, "Cells")+at(20, 600, "A cell is the smallest unit of life that there is.")),
		page(8, large(16, 700, "Walls")+at(20, 660, "Plants have them, and the count of their layers is")+at(20, 645, "3")),
		page(9, large(20, 700, "Chapter 2")+large(24, 660, "Genes")+at(20, 600, "A gene codes for a protein, or for some RNA.")))
	want := "Chapter 1 Cells 1 : A cell is the smallest unit of life that there is.\nChapter 1 Cells>Walls 2 : Plants have them, and the count of their layers is\n3\n" +
		"Chapter 2 Genes 3 : A gene codes for a protein, or for some RNA."
	if got := described(t, r, oneFile("a.pdf", book), "a.pdf"); got != want {
		t.Errorf("got:\n%s", got)
	}
	for name, want := range map[string]string{
		"headers-and-table.pdf": "Lecture 3: Respiration and Photosynthesis>Glycolysis 1 : Glycolysis is the splitting",
		"headings-zh.pdf":       "第三章 市场失灵>公共物品 2 : 公共物品是指",
	} {
		if got := described(t, r, os.DirFS("testdata"), name); !strings.Contains(got, want) || strings.Contains(got, "Page ") {
			t.Errorf("got:\n%s", got)
		}
	}
}

func TestADocumentStoredWithMarkupIsCleanedAndKeepsItsIDs(t *testing.T) {
	d := document.Document{Head: document.Head{Source: "a.md"}, Passages: []document.Passage{
		{ID: "1", Text: "<div data-type=\"note\">\nA <u>gene</u> codes."},
		{ID: "2", Headings: []string{"Review Questions"}, Text: "Why?\n</div>"},
	}}
	err := reader.Upgrade(t.Context(), &d)
	if got := fmt.Sprint(d.Passages); err != nil || got != "[{1 [] 0 A gene codes.  [{underlined gene 2 }]} {2 [Review Questions] 0 Why? questions []}]" {
		t.Error(got, err)
	}
}

func TestAWordFileShowsItsPicturesEvenInATable(t *testing.T) {
	const picture = `<p><r><drawing><inline><docPr descr="A cell"/><graphic><blip embed="r1"/></graphic></inline></drawing></r></p>`
	var r reader.Reader
	docs, err := r.Read(t.Context(), oneFile("a.docx", zipped(
		"word/document.xml", `<document><body><p><r><t>Cells divide.</t></r></p>`+picture+`<tbl><tr><tc><p><r><t>Stage</t></r></p>`+picture+`</tc></tr></tbl></body></document>`,
		"word/_rels/document.xml.rels", `<Relationships><Relationship Id="r1" Target="media/1.gif"/></Relationships>`,
		"word/media/1.gif", "GIF89a")), "a.docx")
	if err != nil || len(docs[0].Figures) != 1 || len(docs[0].Passages[0].Marks) != 2 || !strings.Contains(docs[0].Passages[0].Text, "![A cell]") {
		t.Errorf("got %+v, %v", docs, err)
	}
}

func TestANumberedAnswerKeyDoesNotTeach(t *testing.T) {
	for _, name := range []string{"quiz1-answers.md", "hw2-solutions.md", "Midterm answer key.md"} {
		var r reader.Reader
		if docs, err := r.Read(t.Context(), oneFile(name, "1. Obsidian is glass.\n2. B\n"), name); err != nil || docs[0].Role().Teaches() {
			t.Errorf("%s: got %+v, %v", name, docs, err)
		}
	}
}
