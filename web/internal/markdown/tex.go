package markdown

import (
	_ "embed"
	"html"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"
)

// symbolsFile has, on each line, a MathML element and then pairs of a TeX command and its text.
//
//go:embed symbols.txt
var symbolsFile string

type symbol struct{ element, text string }

var symbols = sync.OnceValue(func() map[string]symbol {
	all := map[string]symbol{}
	for line := range strings.Lines(symbolsFile) {
		fields := strings.Fields(line)
		for pair := range slices.Chunk(fields[1:], 2) {
			all[pair[0]] = symbol{fields[0], pair[1]}
		}
	}
	return all
})

// environments has the brackets around each kind of table.
var environments = map[string][2]string{
	"aligned": {}, "align": {}, "align*": {}, "gathered": {}, "matrix": {},
	"pmatrix": {"(", ")"}, "bmatrix": {"[", "]"}, "vmatrix": {"|", "|"}, "cases": {"{", ""},
}

// texToMathML draws the TeX of school and college formulas. It has no macros, and writes no
// attribute that comes from its input. It fails on anything that it does not know.
func texToMathML(tex string, display bool) (string, bool) {
	p := &texParser{rest: tex}
	body := p.table("")
	if display {
		return `<math display="block">` + body + "</math>", !p.failed && p.rest == ""
	}
	return `<math displaystyle="true">` + body + "</math>", !p.failed && p.rest == ""
}

type texParser struct {
	rest   string
	depth  int
	failed bool
}

func tagged(element string, content ...string) string {
	return "<" + element + ">" + strings.Join(content, "") + "</" + element + ">"
}

func leaf(element, text string) string { return tagged(element, html.EscapeString(text)) }

// take moves past white space and then past prefix, if that comes next.
func (p *texParser) take(prefix string) (ok bool) {
	p.rest, ok = strings.CutPrefix(strings.TrimLeft(p.rest, " \t\n"), prefix)
	return ok
}

func (p *texParser) need(prefix string) { p.failed = !p.take(prefix) || p.failed }

// row reads up to the end of its group or cell, or up to stop.
func (p *texParser) row(stop string) string {
	var items []string
	for p.take(""); p.rest != "" && !p.failed; p.take("") {
		if slices.ContainsFunc([]string{"}", "&", `\\`, `\end{`, stop}, func(end string) bool { return end != "" && strings.HasPrefix(p.rest, end) }) {
			break
		}
		items = append(items, p.scripted())
	}
	return tagged("mrow", items...)
}

// table reads rows and cells. One cell alone is no table.
func (p *texParser) table(environment string) string {
	var rows, cells []string
	for !p.failed {
		cell := p.row("")
		if cells = append(cells, tagged("mtd", cell)); p.take("&") {
			continue
		}
		more := p.take(`\\`)
		if !more && environment == "" && len(rows) == 0 && len(cells) == 1 {
			return cell
		}
		if rows, cells = append(rows, tagged("mtr", cells...)), nil; !more {
			break
		}
	}
	if strings.HasPrefix(environment, "align") {
		return `<mtable class="aligned">` + strings.Join(rows, "") + "</mtable>"
	}
	return tagged("mtable", rows...)
}

// scripted reads an atom with its index and exponent.
func (p *texParser) scripted() string {
	base, below, above := "<mrow></mrow>", "", ""
	if p.rest[0] != '^' && p.rest[0] != '_' {
		base = p.atom(true)
	}
	for !p.failed {
		if p.take(`\limits`) {
			continue
		} else if below == "" && p.take("_") {
			below = p.atom(false)
		} else if above == "" && p.take("^") {
			above = p.atom(false)
		} else {
			break
		}
	}
	elements := [3]string{"msub", "msup", "msubsup"}
	if slices.Contains([]string{"<mo>∑</mo>", "<mo>∏</mo>", "<mo>lim</mo>", "<mo>max</mo>", "<mo>min</mo>"}, base) {
		elements = [3]string{"munder", "mover", "munderover"}
	}
	switch {
	case below != "" && above != "":
		return tagged(elements[2], base, below, above)
	case below != "":
		return tagged(elements[0], base, below)
	case above != "":
		return tagged(elements[1], base, above)
	}
	return base
}

// atom reads a group, a command or a character. As an argument, a number is one digit.
func (p *texParser) atom(wholeNumber bool) string {
	const deepest = 40
	p.depth++
	defer func() { p.depth-- }()
	if p.take(""); p.rest == "" || p.depth > deepest || strings.ContainsAny(p.rest[:1], "}&^_#$") {
		p.failed = true
		return ""
	}
	if p.take("{") {
		defer p.need("}")
		return p.row("")
	}
	if p.take(`\`) {
		return p.command()
	}
	r, size := utf8.DecodeRuneInString(p.rest)
	element := "mo"
	if unicode.IsLetter(r) {
		element = "mi"
	} else if unicode.IsDigit(r) {
		if element = "mn"; wholeNumber {
			size = max(size, len(p.rest)-len(strings.TrimLeft(p.rest, "0123456789.")))
		}
	}
	text := p.rest[:size]
	p.rest = p.rest[size:]
	if strings.Contains("()[]|/", text) {
		return `<mo stretchy="false">` + text + "</mo>"
	}
	return leaf(element, strings.NewReplacer("-", "−", "'", "′", "~", "\u00a0").Replace(text))
}

func (p *texParser) command() string {
	size := len(p.rest) - len(strings.TrimLeftFunc(p.rest, func(r rune) bool { return r < utf8.RuneSelf && unicode.IsLetter(r) }))
	name := p.rest[:min(max(size, 1), len(p.rest))]
	p.rest = p.rest[len(name):]
	switch name {
	case "frac", "dfrac", "tfrac":
		return tagged("mfrac", p.atom(false), p.atom(false))
	case "binom":
		return `<mrow><mo>(</mo><mfrac linethickness="0">` + p.atom(false) + p.atom(false) + "</mfrac><mo>)</mo></mrow>"
	case "sqrt":
		if !p.take("[") {
			return tagged("msqrt", p.atom(false))
		}
		degree := p.row("]")
		p.need("]")
		return tagged("mroot", p.atom(false), degree)
	case "overset", "stackrel", "underset":
		script := p.atom(false)
		return tagged(map[bool]string{true: "munder", false: "mover"}[name == "underset"], p.atom(false), script)
	case "xrightarrow":
		return tagged("mover", "<mo>⟶</mo>", p.atom(false))
	case "text", "textrm", "textbf", "textit", "mbox", "operatorname":
		return leaf("mtext", p.text())
	case "mathrm", "mathit":
		return strings.ReplaceAll(p.atom(false), "<mi>", `<mi mathvariant="normal">`)
	case "mathbf", "boldsymbol", "mathbb", "mathcal":
		return `<mrow class="bold">` + p.atom(false) + "</mrow>"
	case "left", "right", "big", "Big", "bigg", "Bigg":
		if p.take(".") {
			return "<mrow></mrow>"
		}
		return strings.Replace(p.atom(false), ` stretchy="false"`, "", 1)
	case ",", ";", ":", " ", "quad", "qquad":
		return `<mspace width="0.3em"></mspace>`
	case "!", "displaystyle":
		return "<mrow></mrow>"
	case "begin":
		environment := p.text()
		brackets, known := environments[environment]
		p.failed = p.failed || !known
		defer p.need(`\end{` + environment + "}")
		return tagged("mrow", leaf("mo", brackets[0]), p.table(environment), leaf("mo", brackets[1]))
	}
	s, known := symbols()[name]
	if p.failed = p.failed || !known; s.element == "accent" {
		return `<mover accent="true">` + p.atom(false) + leaf("mo", s.text) + "</mover>"
	}
	return leaf(s.element, s.text)
}

// text reads a group as plain words.
func (p *texParser) text() string {
	p.need("{")
	var words strings.Builder
	for !p.failed {
		end := strings.IndexAny(p.rest, `\}`)
		if p.failed = end < 0 || p.rest[end] == '\\' && (end+1 == len(p.rest) || !strings.ContainsAny(p.rest[end+1:end+2], "{}$%&#_ |")); p.failed {
			break
		}
		words.WriteString(p.rest[:end])
		if p.rest[end] == '}' {
			p.rest = p.rest[end+1:]
			break
		}
		words.WriteByte(p.rest[end+1])
		p.rest = p.rest[end+2:]
	}
	// MathML drops the spaces at the ends of its text.
	return strings.ReplaceAll(words.String(), " ", "\u00a0")
}
