// Package wordlist reads lists of words and phrases from a data file, and finds them
// in text whatever its case, width or script.
//
// A file has a section for each list: a line that starts with "[name]", and then the
// entries, separated by white space. An underscore in an entry stands for a space.
package wordlist

import (
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/kaopu-go/kaopu/text"
)

// Longest is the most bytes in an entry.
const Longest = 32

// A List maps each entry to true. What only starts an entry is in it as false, so
// that a search can stop early.
type List map[string]bool

// Load returns a function that gives the file's list of a name. The file is read on
// first use, and a name that it lacks panics.
func Load(file string) func(name string) List {
	all := sync.OnceValue(func() map[string]List { return parse(file) })
	return func(name string) List {
		list, ok := all()[name]
		if !ok {
			panic("wordlist: there is no list " + name)
		}
		return list
	}
}

func parse(file string) map[string]List {
	all := map[string]List{}
	for _, section := range strings.Split(file, "\n[")[1:] {
		name, _, _ := strings.Cut(section, "]")
		_, entries, _ := strings.Cut(section, "\n")
		list := List{}
		for entry := range strings.FieldsSeq(entries) {
			entry = strings.Map(text.FoldRune, strings.ReplaceAll(entry, "_", " "))
			for end := range entry {
				if !list[entry[:end]] {
					list[entry[:end]] = false
				}
			}
			list[entry] = true
		}
		all[name] = list
	}
	return all
}

// Has reports whether s, less the white space around it, is an entry.
func (l List) Has(s string) bool { return l[text.Key(s)] }

// Prefix returns the length of the longest entry that s starts with, or 0.
func (l List) Prefix(s string) (longest int) {
	word := make([]byte, 0, Longest)
	for i := 0; i < len(s); {
		r, size := utf8.DecodeRuneInString(s[i:])
		i += size
		word = utf8.AppendRune(word, text.FoldRune(r))
		whole, ok := l[string(word)]
		if !ok {
			break
		}
		if whole && IsEdge(s, i) {
			longest = i
		}
	}
	return longest
}

// Suffix returns the length of the longest entry that s ends with, or 0.
func (l List) Suffix(s string) int {
	for i := max(0, len(s)-2*Longest); i < len(s); i++ {
		if IsEdge(s, i) && l.Prefix(s[i:]) == len(s)-i {
			return len(s) - i
		}
	}
	return 0
}

// Index returns where the first entry in s starts and ends, or -1 twice.
func (l List) Index(s string) (start, end int) {
	inWord := false
	for i, r := range s {
		spelled := IsSpelled(r)
		if !inWord || !spelled {
			if n := l.Prefix(s[i:]); n > 0 {
				return i, i + n
			}
		}
		inWord = spelled
	}
	return -1, -1
}

// OccursIn reports whether s holds an entry.
func (l List) OccursIn(s string) bool {
	start, _ := l.Index(s)
	return start >= 0
}

// Split returns the parts of s between the entries in it.
func (l List) Split(s string) (parts []string) {
	for {
		start, end := l.Index(s)
		if start < 0 {
			return append(parts, s)
		}
		parts, s = append(parts, s[:start]), s[end:]
	}
}

// TrimStart removes entries and white space from the start of s, as long as there are any.
func (l List) TrimStart(s string) string {
	for {
		s = strings.TrimSpace(s)
		n := l.Prefix(s)
		if n == 0 {
			return s
		}
		s = s[n:]
	}
}

// TrimEnd is TrimStart for the end of s.
func (l List) TrimEnd(s string) string {
	for {
		s = strings.TrimSpace(s)
		n := l.Suffix(s)
		if n == 0 {
			return s
		}
		s = s[:len(s)-n]
	}
}

// IsEdge reports whether a word can start or end at offset i. In Chinese one can anywhere.
func IsEdge(s string, i int) bool {
	if i == 0 || i == len(s) {
		return true
	}
	before, _ := utf8.DecodeLastRuneInString(s[:i])
	after, _ := utf8.DecodeRuneInString(s[i:])
	return utf8.RuneStart(s[i]) && (!IsSpelled(before) || !IsSpelled(after))
}

// IsSpelled reports whether r is a digit, or a letter of a script that spells its words.
func IsSpelled(r rune) bool { return !text.IsHan(r) && (unicode.IsLetter(r) || unicode.IsDigit(r)) }
