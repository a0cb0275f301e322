package knowledge

import (
	"time"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/knowledge/internal/document"
)

// A Key names a collection within a tenant.
type Key struct {
	// Kind is the app's own word, such as "course" or "notes".
	Kind string `json:"kind"`
	Name string `json:"name"`
}

// A Collection is a set of documents, such as one course.
type Collection struct {
	Key
	// Title is what people see. Empty means Name.
	Title string `json:"title"`
	// Imported is when an import last finished, in real time. It is zero if none has.
	Imported time.Time `json:"imported,omitzero"`
	Builtin  bool      `json:"builtin,omitzero"`
	// Unfinished means that an import is still writing to it or was interrupted,
	// so some documents may be missing or old. Importing again completes it.
	Unfinished bool `json:"unfinished,omitzero"`
}

// A Document is one file, one chapter of a book, or one entry of a JSON list.
type Document struct {
	// ID is the one that its author gave, or else Source. Versions share it.
	ID    string `json:"id"`
	Title string `json:"title"`
	// Topic is the one that its author gave, or else Title.
	Topic    string         `json:"topic"`
	Language kaopu.Language `json:"language"`
	// Source is the file's path within what was imported.
	Source  string `json:"source"`
	Version string `json:"version,omitempty"`
	// ValidFrom and ValidUntil are the first and last day (YYYY-MM-DD) on which
	// it is in effect, in the caller's zone. Empty means no bound.
	ValidFrom  string `json:"validFrom,omitempty"`
	ValidUntil string `json:"validUntil,omitempty"`
	// Contents marks a table of contents, which teaches nothing itself.
	Contents bool `json:"contents,omitzero"`
	// Role is Teaching if any of its passages teaches, and else says what it is instead.
	Role Role `json:"role,omitempty"`
	// Within has the titles of the book and the part that it was cut from, if it is one chapter of a file.
	Within string `json:"within,omitempty"`
	// Listed is its line in the collection's contents page, or nil.
	Listed *Entry `json:"listed,omitempty"`
	// Copies is the Source of an earlier document that says the same, or "".
	Copies string `json:"copies,omitempty"`
	// Count is how many passages it has, Tokens estimates the size of those that
	// teach, and First is the first one's ID.
	Count  int    `json:"count"`
	Tokens int    `json:"tokens"`
	First  string `json:"first"`
	// Passages are in reading order, once [Library.Read] has filled them in.
	Passages []Passage `json:"passages"`
}

// A Passage is a section of a document, or a part of a long one. Its Text is
// Markdown without the heading. Its Title is the document's title and the
// headings that lead down to it, joined by " › ".
type Passage struct {
	kaopu.Passage
	Collection Key `json:"collection"`
	// Document, Topic and Language are the document's ID, Topic and Language.
	Document string         `json:"document"`
	Topic    string         `json:"topic"`
	Language kaopu.Language `json:"language"`
	// Heading is the nearest heading above it, other than the document's title.
	Heading string `json:"heading,omitempty"`
	Role    Role   `json:"role,omitempty"`
	// Marks are what its author marked in it. Text itself has no markup but Markdown.
	Marks []Mark `json:"marks,omitempty"`
}

// A Role says what a passage is for. Its method Teaches reports whether it can answer a
// question, as Teaching, Summary and Glossary can.
type Role = document.Role

// The roles.
const (
	Teaching   = document.Teaching
	Objectives = document.Objectives // What the reader should be able to do afterwards.
	Summary    = document.Summary
	Glossary   = document.Glossary
	Questions  = document.Questions // Homework, review questions, their answer key, or a sheet of blanks.
	References = document.References
	Front      = document.Front // A preface, a licence or a contents page.
)

// A Mark is a piece of a passage that its author marked. Its Text stands in the
// passage's Text at the byte offset At, and its Kind says what its Value is.
type Mark = document.Mark

// The kinds of Mark.
const (
	Term       = document.Term       // A key term, where it is introduced.
	Underlined = document.Underlined // Underlined words, such as the answer to a blank.
	Definition = document.Definition // A glossary's term. Value is its definition.
	Question   = document.Question   // An exercise. Value is its solution, if the author gave one.
	Formula    = document.Formula    // A formula on one line. Value is the same in TeX.
	Figure     = document.Figure     // The Markdown of a picture. Value is its id for [Library.Figure].
)

// An Entry is a line of a contents page. Its Trail has the titles that it stands under and
// then its own, and Chapter counts the outermost lines that are no preface or appendix.
type Entry = document.Entry

// An ImportMode says what becomes of documents that an import does not hold.
type ImportMode int

// The import modes.
const (
	// Add keeps them, except a file that was renamed within the imported folder.
	// It tells files of the same path apart by the import's Origin.
	Add ImportMode = iota
	// Mirror removes those whose file has gone from the imported folder.
	Mirror
	// Join keeps them all. The files are extra ones, which a later Mirror of the folder leaves alone.
	Join
)

// A Mode is a way to rank passages.
type Mode string

// The modes. Without an [core.Embedder] all of them are Keyword.
const (
	Keyword Mode = "keyword"
	Vector  Mode = "vector"
	Hybrid  Mode = "hybrid"
)

// A Query asks for passages. Filters that are empty let everything through.
type Query struct {
	// Text is plain words, never syntax. Only its first 1,000 characters count.
	Text string
	// In selects collections. An empty Name means every collection of that Kind.
	In Key
	// Topic keeps documents whose topic is this one, whatever its case or script.
	Topic    string
	Language kaopu.Language
	// Prefer picks between translations, which share an ID, and puts passages in
	// this language before others that are about as good.
	Prefer kaopu.Language
	// Only keeps the documents with these IDs, and Except leaves those out. Of those in
	// Teaching, every passage can answer a question, whatever its Role.
	Only, Except, Teaching []string
	// Limit defaults to 5, and is at most 100. [Library.Evidence] ignores it.
	Limit int
	// Mode defaults to Hybrid.
	Mode Mode
}

// A Hit is a passage that was found.
type Hit struct {
	Passage
	// Score orders the hits of one search, highest first.
	Score float64 `json:"score"`
	// Quote is the part of Text that bears most on the query, verbatim. It keeps
	// a step with the conditions that introduce it.
	Quote string `json:"quote"`
}

// Results are what a search found.
type Results struct {
	// Hits is never nil.
	Hits []Hit `json:"hits"`
	// Mode is the one that was really used.
	Mode Mode `json:"mode"`
	// Notice tells the user, in their language, why that is less than was asked
	// for: the embedding endpoint is down, or vectors are still being made. For
	// [Evidence] it also names a word that was taken for a slip.
	Notice string `json:"notice,omitempty"`
}

// Evidence is what the material has to say on a question.
type Evidence struct {
	// Results holds at most three hits. If the question is not Covered they are
	// only the nearest passages, and must not be cited as an answer.
	Results
	Covered bool `json:"covered"`
	// Near reports that they fall only a little short, and so are worth offering as the closest.
	Near bool `json:"near,omitzero"`
	// Missing lists the question's terms that the material never uses.
	Missing []string `json:"missing,omitempty"`
}
