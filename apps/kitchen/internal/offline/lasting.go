package offline

import (
	"regexp"
	"slices"
	"strings"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/stance"
)

// rememberWords open a message that asks to remember the rest of it.
var rememberWords = regexp.MustCompile(`^\s*(?:(?:please,? )?remember\b(?: that\b)?|请?你?(?:帮我)?记住(?:了|一下)?)[ ,:]*`)

// allergyToRemember returns the words after an opening "remember", if they state an allergy or an exception, and ask for nothing else.
// They need not be understood word by word, since the draft shows what is read from them.
func (r *reading) allergyToRemember() string {
	start := len(rememberWords.FindString(r.Text))
	asksMore := func(c clause) bool {
		return exact(c) && !c.is("remember", "share", stance.Refuse, stance.Allergy, stance.RefuseIt, stance.Allow) && c.Words > len(c.Slots) &&
			(kinds[c.Kind].effect.drafts() || kinds[c.Kind].effect == looksUp)
	}
	if start == 0 || strings.HasPrefix(r.Text[start:], "to ") || strings.ContainsAny(r.Text, "?吗") || r.namesMeal() || slices.ContainsFunc(r.clauses, asksMore) || r.hasKind("share") {
		return ""
	}
	said := strings.TrimSpace(r.Original(start, len(r.Text)))
	if p := stance.OfPreference(said); !p.UnreadAllergy && !p.HasException && !slices.ContainsFunc(p.Refused, func(f stance.Refusal) bool { return f.Allergy }) {
		return ""
	}
	return said
}

// rememberAllergy makes sure that an allergy to remember is drafted in the user's own words.
func (r *reading) rememberAllergy(a answer) answer {
	said := r.allergyToRemember()
	if said == "" {
		return a
	}
	call := kaopu.Calling(rememberPreference, preferenceInput{Text: said})
	if i := slices.IndexFunc(a.calls, func(c kaopu.ToolCall) bool { return c.Name == rememberPreference }); i >= 0 {
		a.calls[i] = call
		return a
	}
	return answer{calls: []kaopu.ToolCall{call}}
}
