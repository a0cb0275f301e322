package intent

import (
	"iter"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/kaopu-go/kaopu/text"
)

// A word is a folded run of letters and digits, a Chinese character, or a symbol such as an emoji.
type word struct {
	Span
	text   string
	symbol bool
}

func wordsOf(s string) iter.Seq[word] {
	spelt := func(r rune) bool {
		return (unicode.IsLetter(r) || unicode.IsNumber(r) || unicode.Is(unicode.Mn, r)) && !text.IsHan(r)
	}
	return func(yield func(word) bool) {
		for i := 0; i < len(s); {
			r, size := utf8.DecodeRuneInString(s[i:])
			w := word{Span: Span{i, i + size}}
			switch {
			case text.IsHan(r):
			case unicode.IsLetter(r) || unicode.IsNumber(r):
				w.End = len(s) - len(strings.TrimLeftFunc(s[i:], spelt))
			case unicode.IsSymbol(r) || r == '&':
				w.symbol = true
			default:
				i += size
				continue
			}
			w.text, i = singular(text.Fold(s[i:w.End])), w.End
			if !yield(w) {
				return
			}
		}
	}
}

// singular drops the s of an English plural or verb. Other endings are kept, since tense tells "buy" from "bought".
func singular(w string) string {
	if len(w) > 3 && !strings.HasSuffix(w, "ss") {
		return strings.TrimSuffix(w, "s")
	}
	return w
}

// A phraseTree is a trie of the listed phrases. Node 0 is the root.
type phraseTree map[branch]phraseNode

// A branch has no padding, so that a map hashes it as one number.
type branch struct{ node, word int32 }

type phraseNode struct {
	node    int32
	meaning symbolID // none if no phrase ends here
}

// add reports false if the phrase already has another meaning.
func (t phraseTree) add(words []symbolID, meaning symbolID) bool {
	var at branch
	for _, w := range words {
		at = branch{t[at].node, int32(w)}
		if _, ok := t[at]; !ok {
			t[at] = phraseNode{node: int32(len(t) + 1)}
		}
	}
	old := t[at]
	t[at] = phraseNode{old.node, meaning}
	return old.meaning == none || old.meaning == meaning
}

// longest returns the meaning and length of the longest phrase that opens words, or else the first word and 1.
func (t phraseTree) longest(words []symbolID) (meaning symbolID, length int) {
	meaning, length = words[0], 1
	var at phraseNode
	for i, w := range words {
		var ok bool
		if at, ok = t[branch{at.node, int32(w)}]; !ok {
			break
		}
		if at.meaning != none {
			meaning, length = at.meaning, i+1
		}
	}
	return meaning, length
}

// A token is a word, phrase or mark of a message.
type token struct {
	Span
	id       symbolID
	mark     int // -1 for a word
	slot     string
	listed   bool
	pause    Pause // before it
	question bool  // a question mark follows
}

// tokens returns what matters of a message.
func (m *Model) tokens(message string, marks []Mark) []token {
	all := m.split(message, marks)
	ids := make([]symbolID, len(all))
	for i, t := range all {
		ids[i] = t.id
	}
	var kept []token
	pause, limit := Stop, 0
	for i := 0; i < len(all); {
		// A phrase does not reach across a pause.
		for limit = max(limit, i+1); limit < len(all) && all[limit].pause == NoPause; {
			limit++
		}
		t := all[i]
		meaning, n := m.phrases.longest(ids[i:limit])
		i += n
		t.id, t.End, t.question, t.pause = meaning, all[i-1].End, all[i-1].question, max(pause, t.pause)
		switch pause = t.pause; {
		case meaning == conjunction:
			pause = max(pause, Space)
		case meaning != ignored:
			kept, pause = append(kept, t), NoPause
		case t.question && pause < Comma && len(kept) > 0:
			kept[len(kept)-1].question = true
		}
	}
	return kept
}

// split returns the words and marks of a message. A symbol that the data does not have is only punctuation.
func (m *Model) split(message string, marks []Mark) []token {
	var all []token
	end := 0
	closeGap := func(start int) Pause {
		if len(all) > 0 {
			all[len(all)-1].question = strings.ContainsAny(message[end:start], "?？")
		}
		return pauseIn(message, end, start)
	}
	add := func(t token) {
		t.pause = closeGap(t.Start)
		all, end = append(all, t), t.End
	}
	addWords := func(from, to int) {
		for w := range wordsOf(message[from:to]) {
			id, known := m.ids[w.text]
			if !known {
				id = unseen
			}
			if known || !w.symbol {
				add(token{Span: Span{from + w.Start, from + w.End}, id: id, mark: -1})
			}
		}
	}
	for i, mark := range marks {
		addWords(end, mark.Start)
		id, known := m.ids["{"+mark.Slot+"}"]
		if !known {
			id = unseen
		}
		add(token{Span: Span{mark.Start, mark.End}, id: id, mark: i, slot: mark.Slot, listed: mark.Listed})
	}
	addWords(end, len(message))
	closeGap(len(message))
	return all
}

// pauseIn returns the pause that the punctuation in message[from:to] makes.
func pauseIn(message string, from, to int) Pause {
	gap := message[from:to]
	before, _ := utf8.DecodeLastRuneInString(message[:from])
	after, _ := utf8.DecodeRuneInString(message[to:])
	switch {
	case strings.ContainsAny(gap, ".!?;\n。！？；…"):
		return Stop
	case strings.ContainsAny(gap, ",，()（）—–～") || strings.Contains(gap, " - ") || strings.ContainsFunc(gap, unicode.IsSymbol):
		return Comma
	case strings.ContainsAny(gap, ":：") || gap != "" && (text.IsHan(before) || text.IsHan(after)):
		return Space
	}
	return NoPause
}
