package gate

import (
	_ "embed"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/kaopu-go/kaopu/text"
)

var (
	//go:embed grammar.txt
	grammarFile string
	//go:embed saved.txt
	savedFile string
)

// scopes holds the patterns that every list shares; grammar.txt describes them.
type scopes struct {
	macros                                  macros
	markup, clauseBreak, affirms, firsthand lazyRegexp
	before, supposed, after, asks, governs  lazyRegexp
	hedged                                  lazyRegexp
}

var grammar = sync.OnceValue(func() *scopes {
	m := macros{}
	m.read(grammarFile)
	re := func(name string) lazyRegexp { return lazy(m.expand(name)) }
	return &scopes{
		macros: m, markup: re("$markup"), clauseBreak: re("$clauseBreak"), affirms: re("$affirms"), firsthand: re("$firsthand"),
		before: re("$before"), supposed: re("$supposed"), after: re("$after"), asks: re("$asks"), governs: re("$governs"),
		hedged: re("$hedged"),
	}
})

// A test checks the patterns of this list, so that a process parses only those that it comes to need.
var saved = sync.OnceValue(func() func(string) bool { return compile(savedFile, func(string) {}) })

// Saved reports whether a sentence says that something was written.
func Saved(sentence string) bool { return saved()(sentence) }

// A rule is one phrasing: what must come before and after a key in its clause.
type rule struct {
	kind          string
	before, after lazyRegexp
}

type key struct {
	word string
	rule *rule
}

type wording struct {
	keys map[string][]key // by first word or character
	// patterns holds the unless and except lines, by that word.
	patterns map[string][]lazyRegexp
}

// MustCompile turns a list of phrasings into a function that reports whether a
// sentence asserts one of them. It panics on a bad list. Each line is one of:
//
//	# a comment
//	$name = PATTERN          a macro, for the lines below
//	claim BEFORE<KEY>AFTER   a claim, unless it is negated, asked, supposed or promised
//	maybe BEFORE<KEY>AFTER   the same, except in a sentence that matches an unless line
//	plain BEFORE<KEY>AFTER   a maybe that counts only in a clause with no hedge at all
//	given BEFORE<KEY>AFTER   a presupposition, which counts even in a question or an offer
//	alone BEFORE<KEY>AFTER   a claim if its clause is the whole sentence
//	unless PATTERN           a sentence about something else, for maybe and plain
//	except PATTERN           a clause about something else, for plain
//
// Patterns are regular expressions over one clause, in lower case. A key has no
// repetition, and no pattern runs until a key is found.
func MustCompile(list string) func(string) bool {
	return compile(list, func(pattern string) { mustParse(pattern) })
}

// compile gives check each pattern of the list.
func compile(list string, check func(pattern string)) func(string) bool {
	w := &wording{keys: map[string][]key{}, patterns: map[string][]lazyRegexp{}}
	for _, line := range maps.Clone(grammar().macros).read(strings.Map(text.Simplified, list)) {
		kind, pattern, _ := strings.Cut(line, " ")
		pattern = strings.TrimSpace(pattern)
		if kind == "unless" || kind == "except" {
			check(pattern)
			w.patterns[kind] = append(w.patterns[kind], lazy(pattern))
			continue
		}
		before, rest, _ := strings.Cut(pattern, "<")
		words, after, ok := strings.Cut(rest, ">")
		if !ok || !slices.Contains([]string{"claim", "maybe", "plain", "given", "alone"}, kind) {
			panic(fmt.Sprintf("wording: %q is not a macro, an unless or except line, or claim, maybe, plain, given or alone with a <key>", line))
		}
		check(before)
		check(after)
		r := &rule{kind, lazy("(?:" + before + `)\z`), lazy("^(?:" + after + ")")}
		for _, word := range enumerate(words) {
			if word == "" || word[0] == ' ' || word != strings.ToLower(word) {
				panic(fmt.Sprintf("wording: the key <%s> must be lower case, and neither be empty nor start with a space", words))
			}
			w.keys[firstTerm(word)] = append(w.keys[firstTerm(word)], key{word, r})
		}
	}
	return w.made
}

// firstTerm returns the Latin word or the single character that text starts with.
func firstTerm(text string) string {
	n := 0
	for n < len(text) && isWordByte(text[n]) {
		n++
	}
	if n == 0 {
		_, n = utf8.DecodeRuneInString(text)
	}
	return text[:n]
}

func (w *wording) made(sentence string) bool {
	text := fold(sentence)
	pairs := pairsOf(text)
	var breaks [][]int
	for i := 0; i < len(text); {
		if text[i] == ' ' { // No key starts with one.
			i++
			continue
		}
		term := firstTerm(text[i:])
		for _, k := range w.keys[term] {
			end := i + len(k.word)
			if !strings.HasPrefix(text[i:], k.word) || end < len(text) && isWordByte(text[end-1]) && isWordByte(text[end]) {
				continue
			}
			if !k.rule.after.possibleIn(text[end:], &pairs) || !k.rule.before.possibleIn(text[:i], &pairs) {
				continue
			}
			if breaks == nil {
				breaks = append(grammar().clauseBreak.get().FindAllStringIndex(text, -1), []int{len(text), len(text)})
			}
			if w.asserts(k.rule, clauseAround(text, breaks, i, end)) {
				return true
			}
		}
		i += len(term)
	}
	return false
}

// A clause is a folded sentence divided around a key.
type clause struct {
	sentence, earlier, before, key, after string
	// last is set if no words follow the clause.
	question, last bool
}

func clauseAround(text string, breaks [][]int, start, end int) clause {
	from, i := 0, 0
	for ; breaks[i][0] < end; i++ {
		if breaks[i][1] <= start {
			from = breaks[i][1]
		}
	}
	return clause{
		sentence: text,
		earlier:  text[:from],
		before:   strings.TrimLeft(text[from:start], " -+"),
		key:      text[start:end],
		after:    strings.TrimRight(text[end:breaks[i][0]], " "),
		question: strings.HasPrefix(strings.TrimLeft(text[breaks[i][0]:], " "), "?"),
		last:     !strings.ContainsFunc(text[breaks[i][0]:], unicode.IsLetter),
	}
}

// affirmed returns text without the phrases that only look negative or unsure.
func (g *scopes) affirmed(text string) string {
	if !g.affirms.possible(text) {
		return text
	}
	return g.affirms.get().ReplaceAllString(text, "")
}

func (w *wording) asserts(r *rule, c clause) bool {
	if !r.after.MatchString(c.after) {
		return false
	}
	at := r.before.get().FindStringIndex(c.before)
	if at == nil {
		return false
	}
	switch r.kind {
	case "given":
		return true
	case "alone":
		return c.last && !c.question && !strings.ContainsFunc(c.earlier, unicode.IsLetter)
	}
	g := grammar()
	// "¦" marks where the phrasing starts, so that its own words negate nothing.
	scope := c.before[:at[0]] + "¦" + c.before[at[0]:]
	scope = g.affirmed(scope)
	whole := c.before + c.key + c.after
	switch {
	case r.kind == "plain" && (g.hedged.MatchString(g.affirmed(whole)) || w.matches("except", whole)):
		return false
	case c.question, g.before.MatchString(scope), g.supposed.MatchString(strings.Replace(scope, "¦", "", 1)), g.asks.MatchString(whole):
		return false
	case g.firsthand.MatchString(c.before + c.key):
	case g.after.MatchString(c.after), c.earlier != "" && g.governs.MatchString(c.earlier):
		return false
	}
	return r.kind == "claim" || !w.matches("unless", c.sentence)
}

func (w *wording) matches(kind, text string) bool {
	return slices.ContainsFunc(w.patterns[kind], func(re lazyRegexp) bool { return re.MatchString(text) })
}
