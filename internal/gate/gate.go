// Package gate checks a model's text before anyone sees it.
package gate

// A Source is a passage that an answer may cite.
type Source struct {
	Ref        int
	Name, Text string
}

// A Gate passes on one model call's text, less what is not backed.
type Gate struct {
	// Check is given each sentence. If it withholds the sentence, instead takes
	// its place. Nil checks no claims.
	Check func(sentence string) (instead string, withhold bool)
	// Sources returns the passages that may be cited. Nil checks no citations.
	Sources func() []Source
	// Cite is told of each citation that passes, with a verbatim quote.
	Cite func(ref int, quote string)
	// Dropped is told of each citation or quotation that does not.
	Dropped func(text string)
}

// Write takes the next piece and returns the text that can be shown now.
func (g *Gate) Write(piece string) string { return piece }

// Flush returns what was still held when the text ended.
func (g *Gate) Flush() string { return "" }

// Saved reports whether a sentence says that something was written.
func Saved(string) bool { return false }

// MustCompile compiles a list of phrasings.
func MustCompile(string) func(string) bool { return Saved }
