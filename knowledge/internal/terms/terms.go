// Package terms cuts text into what is indexed, and questions into what is sought.
package terms

import (
	"cmp"
	"encoding/hex"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/blevesearch/snowballstem"
	"github.com/blevesearch/snowballstem/english"
	"github.com/siongui/gojianfan"
	"golang.org/x/text/encoding/simplifiedchinese"
	"golang.org/x/text/unicode/norm"
)

// longestWord is the size in bytes above which a run of letters is data, not a word.
const longestWord = 64

// variants are pairs of characters that the library's table lacks.
const variants = "裡里裏里麵面麼么麽么後后於于為为爲为著着隻只係系繫系週周佈布併并並并註注閒闲衆众綫线啓启喫吃妳你牠它祕秘傢家迴回遊游製制復复複复髮发乾干幹干範范準准鬆松餘余臺台檯台颱台採采捨舍捲卷夥伙佔占託托誌志佇伫醃腌滷卤鹹咸薑姜蔔卜穀谷燻熏嚐尝瞭了徵征雲云衝冲沖冲盡尽儘尽歷历曆历彙汇匯汇籤签鍊链錶表纔才嚮向"

const firstHan, lastHan = 0x4e00, 0x9fff

var simplified = sync.OnceValue(func() []uint16 {
	table := make([]uint16, lastHan-firstHan+1)
	set := func(from, to rune) {
		if firstHan <= from && from <= lastHan && to <= lastHan {
			table[from-firstHan] = uint16(to)
		}
	}
	to := []rune(gojianfan.ChS)
	gbk := simplifiedchinese.GBK.NewEncoder()
	for i, from := range []rune(gojianfan.ChT) {
		// The library also changes some characters that are Simplified already: those of GB 2312, such as 案.
		if code, _ := gbk.String(string(from)); len(code) != 2 || code[0] < 0xb0 || code[0] > 0xf7 || code[1] < 0xa1 {
			set(from, to[i])
		}
	}
	for pairs := []rune(variants); len(pairs) > 0; pairs = pairs[2:] {
		set(pairs[0], pairs[1])
	}
	return table
})

// Simplified returns the Simplified form of a Chinese character, and any other as it is.
func Simplified(r rune) rune { return cmp.Or(ideograph(r), r) }

// ideograph returns the Simplified form of r if it is of a script that is
// written without spaces, and else zero.
func ideograph(r rune) rune {
	switch {
	case r < 0x2e80 || 0x3000 <= r && r < 0x3005 || 0xff00 <= r && r < 0xff66:
		return 0
	case firstHan <= r && r <= lastHan:
		if s := simplified()[r-firstHan]; s != 0 {
			return rune(s)
		}
		return r
	case !unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul):
		return 0
	}
	if plain, _ := utf8.DecodeRuneInString(norm.NFKC.String(string(r))); plain != r {
		return ideograph(plain)
	}
	return r
}

// Fold returns text without distinctions of case, width, accent or Chinese script.
func Fold(text string) string {
	if !strings.ContainsFunc(text, func(r rune) bool { return r >= utf8.RuneSelf }) {
		return strings.ToLower(text)
	}
	return strings.Map(func(r rune) rune {
		if s := ideograph(r); s != 0 {
			return s
		} else if unicode.Is(unicode.Mn, r) {
			return -1
		}
		return unicode.ToLower(r)
	}, norm.NFKD.String(text))
}

// scan visits each ideograph and each word of a text, and calls gap between
// those that do not follow one another in a phrase.
func scan(text string, char func(rune), word func(string), gap func()) {
	start := -1
	for i, r := range text {
		c := ideograph(r)
		if c == 0 && inWord(text, i, r, start) {
			if start < 0 {
				start = i
			}
			continue
		}
		if start >= 0 && i-start <= longestWord {
			word(text[start:i])
		}
		start = -1
		if sign := text[i:min(i+2, len(text))]; operator(sign) && (i == 0 || text[i-1] != text[i]) && !strings.HasPrefix(text[i+2:], sign[1:]) {
			word(sign)
		}
		if c != 0 {
			char(c)
		} else if r != '\n' {
			gap()
		}
	}
	if start >= 0 && len(text)-start <= longestWord {
		word(text[start:])
	}
}

// operator reports whether two signs are one that learners of programming ask about.
func operator(sign string) bool {
	switch sign {
	case ":=", "<-", "->", "=>", "==", "!=", "+=", "&&", "||", "<<", ">>", "::", "&^":
		return true
	}
	return false
}

// inWord counts the signs of C++ and C# as letters.
func inWord(text string, i int, r rune, start int) bool {
	if r == '+' || r == '#' {
		return start >= 0 && i-start <= 2 && text[start]|0x20 == 'c' && (i-start == 1 || text[i-1] == '+')
	}
	return unicode.IsLetter(r) || unicode.IsDigit(r) || start >= 0 && unicode.IsMark(r)
}

// parts cuts an identifier such as readHTTPBody into its words. It returns nil
// for a plain word.
func parts(word string) []string {
	upper := func(i int) bool { return 'A' <= word[i] && word[i] <= 'Z' }
	lower := func(i int) bool { return i < len(word) && 'a' <= word[i] && word[i] <= 'z' }
	var out []string
	start := 0
	for i := 1; i < len(word); i++ {
		if upper(i) && (lower(i-1) || upper(i-1) && lower(i+1) && lower(i+2)) {
			out, start = append(out, word[start:i]), i
		}
	}
	if out == nil {
		return nil
	}
	return append(out, word[start:])
}

// An Analyzer remembers the stems that it has worked out. The zero value is
// ready, for one goroutine at a time.
type Analyzer struct {
	stems map[string]string
}

func (a *Analyzer) stem(word string) string {
	const remembered = 20_000
	if operator(word) {
		return "0x" + hex.EncodeToString([]byte(word))
	}
	stem, ok := a.stems[word]
	if !ok {
		if a.stems == nil || len(a.stems) >= remembered {
			a.stems = map[string]string{}
		}
		word = strings.Clone(word)
		env := snowballstem.NewEnv(Fold(word))
		english.Stem(env)
		stem = strings.Map(func(r rune) rune {
			switch {
			case r == '+':
				return 'p'
			case r == '#':
				return 's'
			case r < utf8.RuneSelf && !unicode.IsLetter(r) && !unicode.IsDigit(r):
				return -1
			}
			return r
		}, env.Current())
		a.stems[word] = stem
	}
	return stem
}

// each visits a text's terms: ideographs and pairs of them, the stems of words,
// and those of an identifier's parts. A term is valid only during the call.
// Terms with an ideograph that is not in only are left out, unless it is nil.
func (a *Analyzer) each(text string, only *sieve, visit func(term []byte)) {
	var pair, stem []byte
	last := 0
	gap := func() { last = 0 }
	word := func(w string) {
		stem = append(stem[:0], a.stem(w)...)
		visit(stem)
	}
	scan(text, func(r rune) {
		if only != nil && !only[int(r)%len(only)] {
			last = 0
			return
		}
		pair = utf8.AppendRune(append(pair[:0], pair[len(pair)-last:]...), r)
		if last > 0 {
			visit(pair)
		}
		visit(pair[last:])
		last = len(pair) - last
	}, func(w string) {
		gap()
		word(w)
		for _, part := range parts(w) {
			word(part)
		}
	}, gap)
}

// A sieve is a set of characters that may hold some others by chance.
type sieve [1024]bool

// Finder returns a function that joins the bits of the terms that a text has.
func (a *Analyzer) Finder(bits map[string]uint64) func(text string) uint64 {
	var only sieve
	for term := range bits {
		for _, r := range term {
			only[int(r)%len(only)] = true
		}
	}
	return func(text string) (set uint64) {
		a.each(text, &only, func(term []byte) { set |= bits[string(term)] })
		return set
	}
}

// Join returns a text's terms with spaces between them, and their number.
func (a *Analyzer) Join(text string) (joined string, count int) {
	var b strings.Builder
	a.each(text, nil, func(term []byte) {
		if count++; count > 1 {
			b.WriteByte(' ')
		}
		b.Write(term)
	})
	return b.String(), count
}
