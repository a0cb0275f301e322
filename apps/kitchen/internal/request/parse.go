package request

import "time"

// Parse reads a message sent at now, which must be in the sender's time zone.
func Parse(text string, now time.Time) Request { return Request{Intent: Unknown} }

// Preference is what a stored preference means for planning.
type Preference struct {
	Exclude  []Exclusion
	Likes    []string
	Servings int
}

// ParsePreference reads the free text of a stored preference, such as "我对花生过敏".
func ParsePreference(text string) Preference { return Preference{} }

// ParseAnswer reads a bare reply to the question whether the meal may have a food: Yes for "可以" or "keep it", No for
// "不要" or "avoid it". It returns Unsaid for anything else, which the caller passes to Parse.
func ParseAnswer(text string) (want Want, allergy bool) { return Unsaid, false }
