package exercise

import (
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/apps/study/internal/wordlist"
	"github.com/kaopu-go/kaopu/core"
	"github.com/kaopu-go/kaopu/knowledge"
)

// prose is Markdown reduced to plain text, with what was marked up in it.
type prose struct {
	text string
	// origin holds, for each byte of text, its offset in the passage.
	origin            []int
	code, bold, links []span
	// block marks the text of a code block.
	block bool
}

// A procedure is a numbered list whose order matters.
type procedure struct {
	steps []string
	quote string
}

// A reading is the part of a passage that exercises can be made from. Tables,
// headings and paragraphs with pictures are left out, and so is text that does not teach.
type reading struct {
	knowledge.Passage
	sentences  []prose
	procedures []procedure
	// snippets are its code blocks.
	snippets []prose
}

var markdown = sync.OnceValue(func() parser.Parser {
	return goldmark.New(goldmark.WithExtensions(extension.Table)).Parser()
})

func read(p knowledge.Passage) reading {
	r, source := reading{Passage: p}, []byte(p.Text)
	if p.Role != knowledge.Teaching && p.Role != knowledge.Summary {
		return r
	}
	_ = ast.Walk(markdown().Parse(text.NewReader(source)), func(n ast.Node, entering bool) (ast.WalkStatus, error) {
		if !entering {
			return ast.WalkContinue, nil
		}
		switch n := n.(type) {
		case *ast.List:
			if steps, ok := r.procedure(n, source); ok {
				r.procedures = append(r.procedures, steps)
				return ast.WalkSkipChildren, nil
			}
		case *ast.FencedCodeBlock, *ast.CodeBlock:
			r.snippets = append(r.snippets, snippet(n, source))
		case *ast.Paragraph, *ast.TextBlock:
			if p := flatten(n, source); !assignment().MatchString(p.text) && !followsAssignment(n, source) {
				r.sentences = append(r.sentences, p.split()...)
			}
			return ast.WalkSkipChildren, nil
		}
		return ast.WalkContinue, nil
	})
	return r
}

// assignment matches a paragraph that sets the reader a task, or credits a picture.
var assignment = pattern(`^(?:练习|问题|习题|Exercise|Problem|Question) ?\d|\((?:[Cc]redit|[Ss]ource):`)

// followsAssignment reports whether an earlier paragraph of the passage opened the exercises.
func followsAssignment(n ast.Node, source []byte) bool {
	const nearby = 4
	for i := 0; i < nearby && n.PreviousSibling() != nil; i++ {
		if n = n.PreviousSibling(); n.Kind() == ast.KindParagraph && assignment().FindStringIndex(flatten(n, source).text) != nil {
			return true
		}
	}
	return false
}

func snippet(block ast.Node, source []byte) prose {
	p := prose{block: true}
	var code []byte
	for _, line := range block.Lines().Sliced(0, block.Lines().Len()) {
		for i := line.Start; i < line.Stop; i++ {
			if source[i] != '\r' {
				code, p.origin = append(code, source[i]), append(p.origin, i)
			}
		}
	}
	p.text = strings.TrimRight(string(code), " \t\n")
	p.origin = p.origin[:len(p.text)]
	return p
}

var headingNumber = pattern(`^[\d.]+\s+`)

// heading returns the innermost heading above the passage.
func (r reading) heading() string {
	path := strings.Split(r.Title, " › ")
	return headingNumber().ReplaceAllString(path[len(path)-1], "")
}

// language is that of the passage's words, apart from its code.
func (r reading) language() kaopu.Language {
	words := r.Title
	for _, p := range r.sentences {
		words += "\n" + p.text
	}
	return core.LanguageOf(words)
}

func (r reading) procedure(list *ast.List, source []byte) (procedure, bool) {
	if !list.IsOrdered() || list.ChildCount() < 3 {
		return procedure{}, false
	}
	lead := r.heading()
	if before := list.PreviousSibling(); before != nil {
		lead += " " + flatten(before, source).text
	}
	var steps []string
	var quote span
	sequence := wordList("procedure").OccursIn(lead)
	for item := list.FirstChild(); item != nil; item = item.NextSibling() {
		p := flatten(item.FirstChild(), source)
		ordinal := wordList("ordinal").Prefix(p.text)
		step := strings.Trim(p.text[ordinal:], " ,，、:：")
		if n := length(step); n < 2 || n > 45 || p.share(p.links) > 0.5 || slices.Contains(steps, step) || wordList("narrator").OccursIn(step) {
			return procedure{}, false
		}
		if steps == nil {
			quote.start = p.origin[0]
		}
		quote.end = p.origin[len(p.origin)-1] + 1
		sequence = sequence || ordinal > 0
		steps = append(steps, step)
	}
	return procedure{steps, r.quote(quote)}, sequence
}

// quote returns a span of the passage with the markup at its edges.
func (r reading) quote(s span) string {
	s.start = len(strings.TrimRight(r.Text[:s.start], "*`["))
	if strings.Count(s.of(r.Text), "`")%2 == 1 && strings.HasPrefix(r.Text[s.end:], "`") {
		s.end++
	}
	return s.of(r.Text)
}

func flatten(block ast.Node, source []byte) prose {
	var p prose
	var plain []byte
	var starts []int
	if block == nil {
		return p
	}
	pictured := false
	_ = ast.Walk(block, func(n ast.Node, entering bool) (ast.WalkStatus, error) {
		if entering {
			starts = append(starts, len(plain))
			return ast.WalkContinue, nil
		}
		whole := span{starts[len(starts)-1], len(plain)}
		starts = starts[:len(starts)-1]
		switch n := n.(type) {
		case *ast.Text:
			for i := n.Segment.Start; i < n.Segment.Stop; i++ {
				if n.IsRaw() || source[i] != '\\' || i+1 == len(source) || !util.IsPunct(source[i+1]) {
					plain, p.origin = append(plain, source[i]), append(p.origin, i)
				}
			}
			last, _ := utf8.DecodeLastRune(plain)
			if (n.SoftLineBreak() || n.HardLineBreak()) && last < 0x2E80 {
				plain, p.origin = append(plain, ' '), append(p.origin, n.Segment.Stop-1)
			}
		case *ast.CodeSpan:
			p.code = append(p.code, whole)
		case *ast.Emphasis:
			if n.Level == 2 {
				p.bold = append(p.bold, whole)
			}
		case *ast.Link:
			p.links = append(p.links, whole)
		case *ast.Image, *ast.RawHTML, *ast.AutoLink:
			pictured = true
		}
		return ast.WalkContinue, nil
	})
	if pictured {
		return prose{}
	}
	p.text = string(plain)
	return p
}

var (
	sentenceEnd  = pattern(`[。！？]\s*|[.!?](?:\s+|$)`)
	abbreviation = pattern(`(?i)\b(?:e\.g|i\.e|etc|vs|mrs?|dr|fig|[a-z])$`)
)

func (p prose) split() []prose {
	var sentences []prose
	start := 0
	for _, m := range append(sentenceEnd().FindAllStringIndex(p.text, -1), []int{len(p.text), len(p.text)}) {
		if m[0] < len(p.text) && (slices.ContainsFunc(p.code, span{m[0], m[0] + 1}.overlaps) ||
			p.text[m[0]] == '.' && abbreviation().MatchString(p.text[max(start, m[0]-5):m[0]])) {
			continue
		}
		if end := len(strings.TrimRight(p.text[:m[1]], " \t\n")); end > start {
			sentences = append(sentences, p.slice(span{start, end}))
		}
		start = m[1]
	}
	return sentences
}

func (p prose) slice(s span) prose {
	within := func(marks []span) (kept []span) {
		for _, m := range marks {
			if m.overlaps(s) {
				kept = append(kept, span{max(m.start, s.start) - s.start, min(m.end, s.end) - s.start})
			}
		}
		return kept
	}
	return prose{s.of(p.text), p.origin[s.start:s.end], within(p.code), within(p.bold), within(p.links), false}
}

func (p prose) share(marks []span) float64 {
	total := 0
	for _, m := range marks {
		total += m.end - m.start
	}
	return float64(total) / float64(len(p.text))
}

// debris matches leftover markup, cross-references and numbered sample names.
var debris = pattern(`\*\*|__|&\w+;|\||第\s*[\d.一二三四五六七八九十]+\s*[章节行]|\d\.\d+\s*[节中所]|一节|\b[a-z]+\d\b|\.go\b`)

// label matches the start of a note, a step or a lettered case, such as "Version 1:".
var label = pattern(`^[\pL\d]{1,6}(?: \d+)?[:：]`)

var firstClause = pattern(`^[^，,：:；;]*`)

// isBareDefinition reports whether the text defines a bold term and has no full stop, as a slide's bullet has none.
func (p prose) isBareDefinition() bool {
	last, _ := utf8.DecodeLastRuneInString(p.text)
	s, ok := p.defined()
	return ok && slices.Contains(p.bold, s) && unicode.IsLetter(last)
}

// standsAlone reports whether a sentence is a statement that makes sense
// without its neighbours.
func (p prose) standsAlone() bool {
	first, _ := utf8.DecodeRuneInString(p.text)
	n := length(p.text)
	opensWithCode := len(p.code) > 0 && p.code[0].start == 0
	return n >= 7 && n <= 48 &&
		(strings.HasSuffix(p.text, "。") || strings.HasSuffix(p.text, ".") || p.isBareDefinition()) &&
		(hasHan(p.text) && (isHan(first) || wordlist.IsSpelled(first)) || opensWithCode || first >= 'A' && first <= 'Z') &&
		p.share(p.links) < 0.3 && p.share(p.code) < 0.4 &&
		strings.Count(p.text, "(")+strings.Count(p.text, "（") == strings.Count(p.text, ")")+strings.Count(p.text, "）") &&
		(wordList("opener").Prefix(p.text) == 0 || opensWithCode) && !wordList("reference").OccursIn(p.text) &&
		!wordList("pointer").OccursIn(firstClause().FindString(p.text)) && !debris().MatchString(p.text) && !leansOnPage().MatchString(p.text) &&
		!label().MatchString(p.text)
}
