package offline

import (
	"regexp"
	"slices"
	"strings"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/list"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/mention"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/pending"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/stance"
)

var (
	// rememberWords open a message that asks to remember the rest of it, and rememberThat closes one.
	rememberWords = regexp.MustCompile(`^\s*(?:(?:please,? )?(?:remember|keep in mind)\b(?: that\b)?|请?你?(?:帮我)?记[住着](?:了|一下)?)[ ,:]*`)
	rememberThat  = regexp.MustCompile(`[ ,.。;]+(?:(?:please )?remember(?: that| this| it)?(?:,? please)?|请?你?(?:帮我)?记[住着](?:了|一下)?[啊哈哦]?)[ .。!]*$`)
	// asksToRemember matches the request anywhere, and reminder one that is about something to do.
	asksToRemember, reminder = regexp.MustCompile(`\bremember\b|\bkeep in mind\b|记[住着]`), regexp.MustCompile(`\bremember to\b`)
)

// toRemember returns the message without the words that ask to remember it, and whether they open or close it.
func (r *reading) toRemember() (said string, framed bool) {
	start, end := len(rememberWords.FindString(r.Text)), len(r.Text)-len(rememberThat.FindString(r.Text))
	if start >= end {
		return "", false
	}
	return strings.TrimSpace(r.Original(start, end)), end-start < len(r.Text)
}

// asksMore reports whether a message that asks to remember something also holds another request.
func (r *reading) asksMore() bool {
	return strings.ContainsAny(r.Text, "?吗") || r.hasKind("share") || slices.ContainsFunc(r.clauses, func(c clause) bool {
		acts := kinds[c.Kind].effect.drafts() || kinds[c.Kind].effect == looksUp
		return c.has(mention.When) || exact(c) && (c.is("plan") || acts && stance.NamesErrand(r.Text[c.Start:c.End]))
	})
}

// keepPreference makes sure that a message which asks to remember something drafts a preference, or says that it did
// not. The words need not be understood one by one, since the draft shows what is read from them.
func (r *reading) keepPreference(a answer) answer {
	calls := func(names ...string) bool {
		return slices.ContainsFunc(a.calls, func(c kaopu.ToolCall) bool { return slices.Contains(names, c.Name) })
	}
	if !asksToRemember.MatchString(r.Text) {
		return a
	}
	said, framed := r.toRemember()
	p := stance.OfPreference(said)
	allergy := p.UnreadAllergy || slices.ContainsFunc(p.Refused, isAllergy)
	draft := kaopu.Calling(rememberPreference, preferenceInput{Text: said, Shared: r.hasKind("share")})
	switch {
	case reminder.MatchString(r.Text) && !allergy:
	case framed && !r.asksMore() && (allergy || len(p.Refused)+len(p.Likes)+len(p.Allowed) > 0):
		if !calls(rememberPreference) {
			return answer{calls: []kaopu.ToolCall{draft}}
		}
		// A meal in hand is still revised by what was said.
		a.calls = append(list.Filter(a.calls, func(c kaopu.ToolCall) bool { return c.Name == planMeal }), draft)
	case calls(rememberPreference, "listPreferences", "editPreference", "forgetPreference"):
	case framed && allergy && a.calls == nil:
		return answer{calls: []kaopu.ToolCall{draft}}
	default:
		a.text = append(a.text, phrases.In(r.lang, "preference.notRemembered"))
	}
	return a
}

func isAllergy(f stance.Refusal) bool { return f.Allergy }

// withAllergies adds to the text of a preference each allergy of the message that it lacks.
func (r *reading) withAllergies(said string) string {
	has := stance.OfPreference(said).Refused
	lacks := list.Filter(r.stances().Refused, func(f stance.Refusal) bool {
		return f.Allergy && !slices.ContainsFunc(has, func(g stance.Refusal) bool { return sameRefusal(f, g) })
	})
	if len(lacks) == 0 {
		return said
	}
	return said + phrases.In(r.lang, "semicolon") + r.wordRefusals(lacks)
}

// spellOutFollowUp words a follow-up such as "and eggs" as the statement that it stands for. If a preference awaits
// confirmation, that is drafted again with the new allergens.
func spellOutFollowUp(allergens []string, s situation) answer {
	said := strings.Join(list.Map(allergens, func(name string) string { return phrases.In(s.lang, "preference.allergy", name) }), phrases.In(s.lang, "semicolon"))
	if s.last.Action != rememberPreference {
		return understand(said, s)
	}
	p := pending.Decode[kaopu.Preference](s.last.Content)
	return answer{calls: []kaopu.ToolCall{
		kaopu.Calling(discardDraft, struct{}{}),
		kaopu.Calling(rememberPreference, preferenceInput{Text: p.Text + phrases.In(s.lang, "semicolon") + said, Shared: p.Shared}),
	}}
}
