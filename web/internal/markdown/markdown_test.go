package markdown_test

import (
	"slices"
	"strings"
	"testing"

	"golang.org/x/net/html"

	"github.com/kaopu-go/kaopu/web/internal/markdown"
)

func TestHTML(t *testing.T) {
	for text, want := range map[string]string{
		"<b>x</b>":                   "<p>&lt;b&gt;x&lt;/b&gt;</p>",
		"**注意：**先冷藏":                 "<p><strong>注意：</strong>先冷藏</p>",
		"[a](JavaScript:alert(1))":   "<p>a</p>",
		"[a](/settings)":             "<p>a</p>",
		"![a](https://example.org/)": `<p><a href="https://example.org/" title="https://example.org/" target="_blank" rel="noopener noreferrer">a</a></p>`,
		"x[1] y[2] `z[1]`":           `<p>x<a class="cite" href="/p" data-sheet="/p">1</a> y[2] <code>z[1]</code></p>`,
		"2 * 3 * 4":                  "<p>2 * 3 * 4</p>",
	} {
		if got := strings.TrimSpace(string(markdown.HTML(text, map[int]string{1: "/p"}))); got != want {
			t.Errorf("%s: got %s, want %s", text, got, want)
		}
	}
}

func TestTangledTextIsShownAsItIs(t *testing.T) {
	for _, unit := range []string{">", "- ", "[a]("} {
		if got := markdown.HTML(strings.Repeat(unit, 20_000)+"<b>", nil); !strings.HasPrefix(string(got), "<pre>") || strings.Contains(string(got), "<b>") {
			t.Errorf("%q gave %.60s", unit, got)
		}
	}
}

func TestMarkedHighlightsAQuoteAcrossBlocks(t *testing.T) {
	got := markdown.Marked("- one two\n- three four", "two\n- three")
	if want := "<ul>\n<li>one <mark>two</mark></li>\n<li><mark>three</mark> four</li>\n</ul>\n"; string(got) != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func FuzzOnlyHarmlessElementsComeOut(f *testing.F) {
	for _, seed := range []string{"<script>x</script>", "[a](<java\tscript:x> \"t\")", "```\"><img>\nx", "|a|\n|-|\n|<i>|", "<mailto:a@b.c> [1] **文**", `$\text{<img>} < x^{"}$`, `$$\begin{"><b>}x$$`} {
		f.Add(seed, "a")
	}
	elements := strings.Fields("p a em strong code pre ul ol li blockquote h1 h2 h3 h4 h5 h6 hr br table thead tbody tr th td mark " +
		"math mrow mi mn mo mtext mspace mfrac msqrt mroot msub msup msubsup munder mover munderover mtable mtr mtd")
	attributes := strings.Fields("href title target rel class data-sheet start align display displaystyle stretchy accent mathvariant linethickness width")
	f.Fuzz(func(t *testing.T, text, quote string) {
		out := string(markdown.HTML(text, map[int]string{1: "/p"}) + markdown.Marked(text, quote))
		for z := html.NewTokenizer(strings.NewReader(out)); z.Next() != html.ErrorToken; {
			token := z.Token()
			if token.Type != html.TextToken && !slices.Contains(elements, token.Data) {
				t.Fatalf("%q gave %s", text, token)
			}
			for _, attr := range token.Attr {
				scheme, _, _ := strings.Cut(attr.Val, ":")
				if !slices.Contains(attributes, attr.Key) || attr.Key == "href" && !slices.Contains([]string{"http", "https", "mailto", "/p"}, scheme) {
					t.Fatalf("%q gave %s", text, token)
				}
			}
		}
	})
}

func TestWholeHidesNothing(t *testing.T) {
	for _, text := range []string{
		`Likes rice [](x "secret")`, "Likes ![rice](https://example.com/secret)", "```secret\nrice\n```",
		"| a |\n|---|\n| rice | secret |", "[rice]: secret",
	} {
		if drawn := string(markdown.Whole(text)); !strings.Contains(drawn, "secret") || strings.Contains(drawn, "href") {
			t.Errorf("%q is drawn as %s", text, drawn)
		}
	}
	if drawn := string(markdown.Whole("**记住**：\n\n- a < b & c\n\n```json\n{}\n```")); !strings.Contains(drawn, "<strong>记住</strong>") {
		t.Errorf("plain Markdown is drawn as %s", drawn)
	}
}

func TestFormulasAreDrawnAsMathML(t *testing.T) {
	for text, want := range map[string]string{
		`在$10^9$种以上`:                           "<msup><mn>10</mn><mn>9</mn></msup>",
		`\(\frac{a}{b_1}\)`:                    "<mfrac><mrow><mi>a</mi></mrow><mrow><msub><mi>b</mi><mn>1</mn></msub></mrow></mfrac>",
		"$$\n\\sqrt[3]{x}\n$$":                 `<math display="block"><mrow><mroot>`,
		`$\text{\$5 <b>} \le \pi$`:             "<mtext>$5\u00a0&lt;b&gt;</mtext><mo>≤</mo><mi>π</mi>",
		`$$\begin{cases}1&x\\2&y\end{cases}$$`: "<mo>{</mo><mtable><mtr><mtd>",
	} {
		if got := string(markdown.HTML(text, nil)); !strings.Contains(got, want) {
			t.Errorf("%s: got %s", text, got)
		}
	}
}

func TestMoneyAndUnknownTeXStayText(t *testing.T) {
	for _, text := range []string{"$10 per week/$2 per burger", "TR = $28x0=$0", "P=$5, so Q=$x", "$HOME/my_dir and $PATH", `$\unknown{x}$`, `$x^$`, "$" + strings.Repeat("{", 900) + "_$"} {
		if got := string(markdown.HTML(text, nil)); strings.Contains(got, "<math") || !strings.Contains(got, text) {
			t.Errorf("%s: got %s", text, got)
		}
	}
}
