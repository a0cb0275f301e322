package knowledge_test

import (
	"archive/zip"
	"bytes"
	"io"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"
	"golang.org/x/text/encoding/unicode"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/knowledge/internal/reader"
)

func TestTextAsPeopleSaveItGivesTheSamePassages(t *testing.T) {
	const clean = "---\ntitle: 焯水\nvalid_until: 2999-01-01\n---\n\n## 步骤\n\n1. 烧水\n2. 下锅\n"
	wide, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(clean)
	f := newFixture(t, nil)
	f.check(err)
	f.mirror(files{"a.md": clean})
	for _, saved := range []string{"\ufeff" + clean, strings.ReplaceAll(clean, "\n", "\r\n"), strings.ReplaceAll(clean, "\n", "\r"), wide, "\n" + clean,
		strings.Replace(clean, "烧水", "\x1b[32m烧水\x1b[0m", 1)} {
		wantCounts(t, f.mirror(files{"a.md": saved}), 0, 0, 1, 0)
	}
	if d := f.documents()[0]; d.Language != kaopu.Chinese || d.Passages[0].Text != "1. 烧水\n2. 下锅" {
		t.Errorf("got %+v", d)
	}
}

func docx(t *testing.T, body string) string {
	var file bytes.Buffer
	archive := zip.NewWriter(&file)
	for name, content := range map[string]string{
		"word/styles.xml": `<w:styles xmlns:w="w"><w:style w:styleId="2"><w:name w:val="heading 2"/></w:style></w:styles>`,
		"word/numbering.xml": `<w:numbering xmlns:w="w"><w:abstractNum w:abstractNumId="3"><w:lvl><w:numFmt w:val="decimal"/></w:lvl>` +
			`<w:lvl><w:numFmt w:val="bullet"/></w:lvl></w:abstractNum><w:num w:numId="1"><w:abstractNumId w:val="3"/></w:num></w:numbering>`,
		"word/document.xml": `<w:document xmlns:w="w"><w:body>` + body + `</w:body></w:document>`,
	} {
		part, err := archive.Create(name)
		if err == nil {
			_, err = io.WriteString(part, content)
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	if err := archive.Close(); err != nil {
		t.Fatal(err)
	}
	return file.String()
}

func item(list, level string) string {
	return `<w:numPr><w:ilvl w:val="` + level + `"/><w:numId w:val="` + list + `"/></w:numPr>`
}

func TestDOCXStepsKeepTheirNumbers(t *testing.T) {
	body := ""
	for _, p := range [][2]string{{item("1", "0"), "Boil"}, {item("1", "1"), "gently"}, {item("1", "0"), "Cool"}, {item("0", "0"), "Done"}} {
		body += "<w:p><w:pPr>" + p[0] + "</w:pPr><w:r><w:t>" + p[1] + "</w:t></w:r></w:p>"
	}
	f := newFixture(t, nil)
	f.mirror(files{"a.docx": docx(t, body)})
	if got := f.documents()[0].Passages[0].Text; got != "1. Boil\n   - gently\n2. Cool\n\nDone" {
		t.Errorf("got %q", got)
	}
}

func TestHTMLAndDOCXKeepHeadingsListsAndTables(t *testing.T) {
	p := func(properties, text string) string {
		return "<w:p><w:pPr>" + properties + "</w:pPr><w:r><w:t>" + text + "</w:t></w:r><w:del><w:r><w:t>gone</w:t></w:r></w:del></w:p>"
	}
	row := func(a, b string) string {
		return "<w:tr><w:tc>" + p("", a) + "</w:tc><w:tc>" + p("", b) + "</w:tc></w:tr>"
	}
	f := newFixture(t, nil)
	f.mirror(files{
		"a.docx": docx(t, p(`<w:pStyle w:val="Title"/>`, "Eggs")+p(`<w:pStyle w:val="2"/>`, "Times")+p(item("7", "0"), "Boil")+
			"<w:tbl>"+row("Kind", "Minutes")+row("soft", "6")+"</w:tbl>"),
		"b.html": `<title>Site</title><nav>menu</nav><script>x()</script><h1>Eggs</h1><h2>Times</h2><ul><li>Boil</ul>
			<table><tr><td>Kind<td>Minutes<tr><td>soft<td>6</table><footer>legal</footer>`,
	})
	for _, d := range f.documents() {
		got := d.Passages[0]
		if len(d.Passages) != 1 || got.Title != "Eggs › Times" || !strings.HasPrefix(got.Text, "- Boil\n\n| Kind | Minutes |\n") ||
			!strings.HasSuffix(got.Text, "| soft | 6 |") {
			t.Errorf("got %+v", d.Passages)
		}
	}
}

func TestPDFIsCitedByPage(t *testing.T) {
	if testing.Short() {
		t.Skip("compiling the PDF engine takes seconds")
	}
	const page = "<</Type/Page/Parent 2 0 R/MediaBox[0 0 600 800]/Resources<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>"
	f := newFixture(t, nil)
	f.mirror(files{"book.pdf": "%PDF-1.4\n1 0 obj<</Type/Catalog/Pages 2 0 R>>endobj\n2 0 obj<</Type/Pages/Count 2/Kids[3 0 R 4 0 R]>>endobj\n" +
		"3 0 obj" + page + ">>endobj\n4 0 obj" + page + "/Contents 5 0 R>>endobj\n" +
		"5 0 obj<</Length 41>>stream\nBT /F 12 Tf 50 700 Td (Slices grow) Tj ET\nendstream endobj\ntrailer<</Root 1 0 R>>\n%%EOF"})
	if p := f.documents()[0].Passages[0]; p.Page != 2 || p.Text != "Slices grow" {
		t.Errorf("got %+v", p)
	}
}

func TestAnIndexIsFoundAsTypedAndAnExponentIsNoDigit(t *testing.T) {
	f := newFixture(t, nil)
	f.mirror(files{"a.html": "H<sub>2</sub>O at 10<sup>8</sup>"})
	f.finds("h2o", "a.html")
	f.finds("108")
}

// FuzzDOCX holds that any body, in a whole or a cut file, is imported or named as a problem.
func FuzzDOCX(f *testing.F) {
	f.Add(`<w:p><w:pPr><w:pStyle w:val="2"/></w:pPr><w:r><w:t>题</w:t><w:br/><w:tab/></w:r></w:p><w:p><w:numId w:val="1"/><w:t>a</w:t></w:p>`, 0)
	f.Add(`<w:tbl><w:tr><w:tc><w:tbl><w:tr><w:tc><w:p><w:t>a|b</w:t></w:p></w:tc></w:tr></w:tbl></w:tc></w:tr></w:tbl><w:del><w:t>x</w:t></w:del>`, 0)
	f.Add(`<w:p><w:t># a</w:t></w:p>`, 30)
	f.Fuzz(func(t *testing.T, body string, cut int) {
		file := docx(t, body)
		var r reader.Reader
		docs, err := r.Read(t.Context(), files{"a.docx": file[:len(file)-min(max(cut, 0), len(file))]}.fs(), "a.docx")
		if err == nil && len(docs) != 1 || err != nil && kaopu.CodeOf(err) != kaopu.Invalid {
			t.Fatalf("got %+v, %v", docs, err)
		}
		for _, d := range docs {
			if _, err := json.Marshal(d); err != nil {
				t.Fatalf("%+v cannot be stored: %v", d, err)
			}
		}
	})
}
