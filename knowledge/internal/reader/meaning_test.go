package reader_test

import (
	"archive/zip"
	"bytes"
	"io"
	"os"
	"regexp"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/kaoputest"
	"github.com/kaopu-go/kaopu/knowledge/internal/reader"
)

// read returns a file's passages, each after its headings, and what was reported about it.
func read(t testing.TB, r *reader.Reader, name, content string) (text, problem string) {
	ctx := kaoputest.Context(t, func(c *kaopu.Caller) { c.Language = kaopu.English })
	docs, err := r.Read(ctx, fstest.MapFS{name: {Data: []byte(content)}}, name)
	if err != nil {
		problem = err.Error()
	}
	var passages []string
	for _, d := range docs {
		for _, p := range d.Passages {
			passages = append(passages, strings.Join(append(p.Headings, p.Text), " › "))
		}
	}
	return strings.Join(passages, "\n\n"), problem
}

func wantText(t *testing.T, name, content, want string) {
	t.Helper()
	if got, problem := read(t, &reader.Reader{}, name, content); got != want || problem != "" {
		t.Errorf("got  %q (%s)\nwant %q", got, problem, want)
	}
}

func sample(t *testing.T, name string) string {
	data, err := os.ReadFile("testdata/" + name)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func TestHTMLKeepsWhatGivesANumberItsMeaning(t *testing.T) {
	for page, want := range map[string]string{
		sample(t, "physics.html"): "The Avogadro constant is 6.02 × 10²³ per mole. A mebibyte is 2²⁰ bytes.",
		`10<sup>−3</sup> H<sub>2</sub>O 2<sup>x+1</sup> V<sub>max</sub> 1<sup>st</sup> 2<sup>2<sup>3</sup></sup>`:                                                   "10⁻³ H₂O 2^(x+1) V_(max) 1st 2^(2³)",
		`<style>.c3{vertical-align:super}</style>10<span class="c1 c3">8</span> CO<span style="vertical-align: sub">2</span>`:                                       "10⁸ CO₂",
		`In 1937<sup><a href="#n">2</a></sup> and 1938<a href="#m"><sup>3</sup></a>`:                                                                                "In 1937[^2] and 1938[^3]",
		`<s>100</s>78, <del>1</del><ins>2</ins>, <span style="display: none">007</span>7`:                                                                           "~~100~~ 78, 2, 7",
		`2*3*4 in 3~5 or 6~8 days<p>&gt; 5 mg<p>- 4 degrees<p>2. a<p>7. b`:                                                                                          "2\\*3\\*4 in 3\\~5 or 6\\~8 days\n\n\\> 5 mg\n\n\\- 4 degrees\n\n2. a\n\n7\\. b",
		`<ol start=4><li>a<li><p>b<ul><li>c</ul></ol><ol type=a><li>x<li value=5>y</ol>`:                                                                            "4. a\n5. b\n\n   - c\n\n- a. x\n- e. y",
		`7<span style="position:relative; top:-.5em">2</span> 5<span style="vertical-align:4px">3</span> 1<span style="top:-1em">0</span>`:                          "7² 5³ 10",
		`<style>/* a */ p span.e, .f {position: relative; bottom: 1ex} .g{vertical-align:top;font-size:70%}</style>7<span class=e>2</span> 5<span class=g>3</span>`: "7² 5³",
		`<style>.old{text-decoration:line-through} .new:hover{text-decoration:line-through}</style><span class=old>100</span><span class=new>78</span>`:             "~~100~~ 78",
		`<ol reversed><li>a<li>b</ol>`: "- 2\\. a\n- 1\\. b",
		"<blockquote><p>a<pre>x\n\n  y</pre></blockquote><b>bold </b><a href='b c.html'>on</a> <code>a*b*c</code>":                                                                                         "> a\n>\n> ```\n> x\n> \n>   y\n> ```\n\n**bold** [on](b%20c.html) `a*b*c`",
		`2<math><mfrac><mn>1</mn><mn>2</mn></mfrac></math> cups`:                                                                                                                                           "2 1/2 cups",
		`<math><mfrac><mn>1</mn><mn>2</mn></mfrac><mi>m</mi><msup><mi>v</mi><mn>2</mn></msup></math>`:                                                                                                      "(1/2)mv²",
		`<math><mfrac><mrow><mi>a</mi><mo>+</mo><msqrt><mn>2</mn></msqrt></mrow><mrow><mn>2</mn><mi>a</mi></mrow></mfrac></math>`:                                                                          "(a+√(2))/(2a)",
		`<math><mn>2</mn><mo>&InvisibleTimes;</mo><mn>3</mn><mroot><mn>8</mn><mn>3</mn></mroot></math>`:                                                                                                    "2×3(³√(8))",
		`<span class="katex"><span class="katex-mathml"><math><semantics><msub><mi>x</mi><mn>1</mn></msub><annotation>x_1</annotation></semantics></math></span><span class="katex-html">x1</span></span>`: "x₁",
		`So <script type="math/tex">2^8</script>.`:                                                                                                                                                         "So $2^8$.",
	} {
		wantText(t, "a.html", page, want)
	}
}

func TestEachHTMLCellStaysInItsColumn(t *testing.T) {
	const head, rule = "<tr><th>Drug<th>Adult<th>Child", "| Drug | Adult | Child |\n| --- | --- | --- |\n"
	for rows, want := range map[string]string{
		head + "<tr><td colspan=2>A<td>5":                     rule + "| A | A | 5 |",
		head + "<tr><td>A<td rowspan=2>20<td>5<tr><td>B<td>6": rule + "| A | 20 | 5 |\n| B | 20 | 6 |",
		head + "<tr><td>A<td><td><p>5<p>6|7":                  rule + "| A |  | 5 6\\|7 |",
		head + "<tr><td colspan=1000>Rare":                    rule + "| Rare |",
		"<tr><td colspan=3>Doses" + head + "<tr><td>A<td>1<td><table><tr><td>x<td>2<tr><td>y<td>3</table>": "Doses\n\n" + rule + "| A | 1 | (x \\| 2; y \\| 3) |",
		"<tr><td rowspan=2>Drug<td colspan=2>Dose<tr><td>Adult<td>Child<tr><td>A<td>1<td>2":                "| Drug | Dose / Adult | Dose / Child |\n| --- | --- | --- |\n| A | 1 | 2 |",
	} {
		wantText(t, "a.html", "<table>"+rows+"</table>", want)
	}
}

// word makes a DOCX of parts, given as names and contents. Tags need no prefix, and {text} is short for a run.
func word(t testing.TB, parts ...string) string {
	var file bytes.Buffer
	archive := zip.NewWriter(&file)
	for i := 0; i < len(parts); i += 2 {
		part, err := archive.Create("word/" + parts[i] + ".xml")
		if err == nil {
			_, err = io.WriteString(part, "<root>"+shortRun.ReplaceAllString(parts[i+1], "<r><t>$1</t></r>")+"</root>")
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

var shortRun = regexp.MustCompile(`\{(.*?)\}`)

func TestWordKeepsWhatGivesANumberItsMeaning(t *testing.T) {
	wantText(t, "a.docx", sample(t, "physics.docx"), "The speed of light is 3 × 10⁸ metres per second in a vacuum.\n\nA kibibyte is 2¹⁰ bytes of storage.\n\n"+
		"The probability of heads is 1/2 for a fair coin.\n\nThe boiling point of ethanol is ~~100~~ 78 degrees.\n\nHidden:\n\n"+
		"Doses › | Drug | Adult | Child |\n| --- | --- | --- |\n| Alpha (children only) | Alpha (children only) | 5 mg |\n| Beta | 20 mg | 10 mg |")

	const styles = `<style styleId="up"><rPr><vertAlign val="superscript"/></rPr></style><style styleId="power"><basedOn val="up"/></style>`
	const notes = `<footnote id="7"><p>{ Or 1938.}</p></footnote>`
	const box = `<txbxContent><p>{9 boxed}</p></txbxContent>`
	for body, want := range map[string]string{
		`{10}<r><rPr><rStyle val="power"/></rPr><t>-</t></r><r><rPr><rStyle val="up"/></rPr><t>3</t></r>`:                  "10⁻³",
		`{1}<del><r><delText>0</delText></r></del><ins>{5}</ins><moveFrom>{9}</moveFrom>`:                                  "15",
		`{1}<r><rPr><rPrChange><rPr><vertAlign val="superscript"/></rPr></rPrChange></rPr><t>2</t></r>`:                    "12",
		`{7}<r><rPr><position val="8"/></rPr><t>2</t></r>{ H}<r><rPr><position val="-4"/></rPr><t>2</t></r>`:               "7² H₂",
		`{In 1937}<r><footnoteReference id="7"/></r>{.}`:                                                                   "In 1937[^1].\n\n[^1] Or 1938.",
		`{1}<r><AlternateContent><Choice>` + box + `</Choice><Fallback>` + box + `</Fallback></AlternateContent></r>{0 g}`: "10 g\n\n9 boxed",
		`{5 }<r><sym font="Symbol" char="F0B1"/></r>{ 1 }<r><rPr><rFonts ascii="Symbol"/></rPr><t>m</t></r>{g}`:            "5 ± 1 μg",
		`<oMath>{2}<f><fPr/><num>{1}</num><den>{2}</den></f></oMath>`:                                                      "2 1/2",
		`<oMath><rad><radPr/><deg/><e><sSup><e><d><e>{a+b}</e></d></e><sup>{2}</sup></sSup></e></rad></oMath>`:             "√((a+b)²)",
		`<oMath><nary><naryPr><chr val="∑"/></naryPr><sub>{i=1}</sub><sup>{n}</sup><e>{i}</e></nary></oMath>`:              "∑_(i=1)ⁿ i",
		`<oMath><sPre><sub>{6}</sub><sup>{14}</sup><e>{C}</e></sPre><m><mr><e>{1}</e><e>{2}</e></mr></m></oMath>`:          "₆¹⁴C(1, 2)",
	} {
		wantText(t, "a.docx", word(t, "styles", styles, "footnotes", notes, "document", "<p>"+body+"</p>"), want)
	}

	text, problem := read(t, &reader.Reader{}, "a.docx", word(t, "document", "<p>{x = 1}<r><object/></r>{0}</p>"))
	if text != "x = 1[…]0" || !strings.Contains(problem, "1 embedded object,") {
		t.Errorf("a MathType formula: %q, %q", text, problem)
	}
}

func TestEachWordCellStaysInItsColumn(t *testing.T) {
	cell := func(format, text string) string { return "<tc><tcPr>" + format + "</tcPr><p>{" + text + "}</p></tc>" }
	table := "<tbl><tr>" + cell("", "Drug") + cell("", "Adult") + cell("", "Child") + "</tr>" +
		"<tr>" + cell(`<vMerge val="restart"/>`, "A") + cell(`<gridSpan val="2"/>`, "5") + "</tr>" +
		"<tr><trPr><del/></trPr>" + cell("", "gone") + "</tr>" +
		"<tr>" + cell("<vMerge/>", "") + cell("", "") + "<sdt><sdtContent>" + cell("", "6") + "</sdtContent></sdt></tr>" +
		`<tr><trPr><gridBefore val="2"/></trPr><tc><tbl><tr>` + cell("", "7") + cell("", "8") + "</tr></tbl></tc></tr></tbl>"
	wantText(t, "a.docx", word(t, "document", table),
		"| Drug | Adult | Child |\n| --- | --- | --- |\n| A | 5 | 5 |\n| A |  | 6 |\n|  |  | (7 \\| 8) |")
}

func TestWordListsAreNumberedAsWordShowsThem(t *testing.T) {
	const numbering = `<abstractNum abstractNumId="0"><lvl ilvl="0"><start val="4"/><numFmt val="decimal"/><lvlText val="%1."/></lvl>` +
		`<lvl ilvl="1"><numFmt val="lowerLetter"/><lvlText val="%1(%2)"/></lvl></abstractNum><num numId="1"><abstractNumId val="0"/></num>` +
		`<num numId="2"><abstractNumId val="0"/><lvlOverride ilvl="0"><startOverride val="1"/></lvlOverride></num>`
	item := func(list, level, text string) string {
		return `<p><pPr><numPr><ilvl val="` + level + `"/><numId val="` + list + `"/></numPr></pPr>{` + text + `}</p>`
	}
	body := item("1", "0", "Boil") + item("1", "1", "gently") + item("1", "1", "briefly") + "<p>{Then}</p>" + item("1", "0", "Cool") + "<p>{Again}</p>" + item("2", "0", "Eat")
	wantText(t, "a.docx", word(t, "numbering", numbering, "document", body), "4. Boil\n   - 4(a) gently\n   - 4(b) briefly\n\nThen\n\n5. Cool\n\nAgain\n\n1. Eat")
}
