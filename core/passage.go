package core

import "time"

// A Passage is a piece of the user's material that an answer can cite.
type Passage struct {
	// ID is stable while the passage's text is unchanged.
	ID    string `json:"id"`
	Title string `json:"title"`
	// Source is the file's path within what was imported.
	Source string `json:"source"`
	// Page counts from 1, and is zero for formats without pages.
	Page int       `json:"page,omitzero"`
	Text string    `json:"text"`
	At   time.Time `json:"at,omitzero"`
	// Ref is set by Turn.Retrieved. An answer cites the passage as "[Ref]".
	Ref int `json:"ref,omitzero"`
}

// A Citation ties an answer to a passage that was retrieved in its thread.
type Citation struct {
	Ref     int    `json:"ref"`
	Passage string `json:"passage"`
	Source  string `json:"source"`
	Title   string `json:"title"`
	Page    int    `json:"page,omitzero"`
	// Quote occurs verbatim in the passage.
	Quote string `json:"quote"`
}

// A Gap says why a turn could not give a full answer. In JSON, none is null.
type Gap string

// The gaps.
const (
	GapNotCovered  Gap = "not_covered"
	GapUnavailable Gap = "unavailable"
	GapNeedsAnswer Gap = "needs_answer"
)

// MarshalJSON writes the empty Gap as null.
func (g Gap) MarshalJSON() ([]byte, error) {
	if g == "" {
		return []byte("null"), nil
	}
	return []byte(`"` + g + `"`), nil
}
