package offline

import (
	"slices"
	"strings"
	"unicode"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/list"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/mention"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/pending"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/stance"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/wording"
	"github.com/kaopu-go/kaopu/text"
)

const rememberPreference = "rememberPreference"

// preferenceInput is the input of the runtime's preference actions.
type preferenceInput struct {
	ID     string `json:"id,omitempty"`
	Text   string `json:"text,omitempty"`
	Shared bool   `json:"shared,omitzero"`
}

// lasting returns the clauses that a "remember" is about: those after it, or else those before it. Beside a request
// for a meal, it is only about the one that it runs on into.
func (r *reading) lasting(marker clause) []clause {
	keeps := func(c clause) bool {
		return c.is(stance.Refuse, stance.Allergy, stance.Like, "heads") && !c.has(mention.When)
	}
	after := list.Filter(r.clauses[marker.index+1:], keeps)
	switch {
	case after == nil:
		return list.Filter(r.clauses[:marker.index], func(c clause) bool { return keeps(c) && (!c.is("heads") || !r.namesMeal()) })
	case r.namesMeal():
		return after[:1]
	}
	return after
}

func (r *reading) namesMeal() bool {
	return slices.ContainsFunc(r.clauses, func(c clause) bool { return c.is("plan") || c.has(mention.When) })
}

// remember drafts a preference, in the user's words if they mean the same when they are read again by themselves.
func (r *reading) remember() error {
	i := slices.IndexFunc(r.clauses, func(c clause) bool { return c.is("remember") })
	if i < 0 {
		return nil
	}
	clauses := r.lasting(r.clauses[i])
	if len(clauses) == 0 {
		if len(r.clauses) > 1 && slices.ContainsFunc(r.clauses, func(c clause) bool { return kinds[c.Kind].effect.drafts() && !c.is("remember") }) {
			return nil // "Remember, we're out on Friday."
		}
		return ask("ask.remember")
	}
	first, last := clauses[0], clauses[len(clauses)-1]
	// The text ends at a pause or at another request, and never inside a statement.
	for _, c := range r.clauses[last.index+1:] {
		punctuated := strings.ContainsFunc(r.Text[last.End:c.Start], unicode.IsPunct)
		if c.is("remember", "share") || punctuated && !c.is(stance.Allow) || c.has(mention.When) || c.filled != nil && exact(c) && kinds[c.Kind].effect.drafts() && !c.is(stance.Allow, stance.Want, stance.Refuse, stance.RefuseIt, "item") {
			break
		}
		last = c
	}
	start := 0
	if first.index > 0 {
		start = r.clauses[first.index-1].End
	}
	// A name after the request word may have been read as part of it: 记住小|明不吃香菜.
	if end := len(rememberWords.FindString(r.Text)); end > 0 && end < start && !strings.ContainsAny(r.Text[end:start], ",.;。!") && !r.hasKind("share") {
		start = end
	}
	said := strings.TrimLeft(r.Original(start, last.End), " ,，:：.。")
	refused := stance.Of(r.Message, r.raw[first.index:last.index+1]).Refused
	if again := stance.OfPreference(said).Refused; len(refused) > 0 && !slices.EqualFunc(refused, again, sameRefusal) {
		said = r.wordRefusals(refused)
	}
	r.call(rememberPreference, preferenceInput{Text: r.withAllergies(said), Shared: r.hasKind("share")})
	if !r.namesMeal() && !r.revisable() {
		r.plan.parts = nil
	}
	return nil
}

func sameRefusal(a, b stance.Refusal) bool { return a.Food == b.Food && a.Allergy == b.Allergy }

func (r *reading) wordRefusals(refused []stance.Refusal) string {
	return strings.Join(list.Map(refused, func(f stance.Refusal) string {
		if f.Allergy {
			return phrases.In(r.lang, "preference.allergy", f.Food)
		}
		return phrases.In(r.lang, "preference.dislike", f.Food)
	}), phrases.In(r.lang, "semicolon"))
}

// readShare drafts sharing the preference that awaits confirmation, or else the caller's newest private one.
func (r *reading) readShare(clause) error {
	if r.hasKind("remember") {
		return nil
	} else if r.last.Action == rememberPreference {
		r.call(rememberPreference, preferenceInput{Text: pending.Decode[kaopu.Preference](r.last.Content).Text, Shared: true})
		return nil
	}
	for _, p := range slices.Backward(r.preferences) {
		if p.Mine && !p.Shared {
			r.call("editPreference", preferenceInput{ID: p.ID, Shared: true})
			return nil
		}
	}
	r.say("preference.noneToShare")
	return nil
}

// readForget drafts deleting the caller's preferences about some foods. One that also excludes other foods keeps those.
func (r *reading) readForget(c clause) error {
	named := names(slices.Concat(c.foods(), c.all(mention.Diet, "")))
	isNamed := func(name string) bool {
		return slices.ContainsFunc(named, func(other string) bool { return sameFood(name, other) })
	}
	found := false
	for _, p := range r.preferences {
		meaning := stance.OfPreference(p.Text)
		rest := list.Filter(meaning.Refused, func(f stance.Refusal) bool { return !isNamed(f.Food) })
		quoted := len(meaning.Refused) == 0 && slices.ContainsFunc(named, func(name string) bool { return strings.Contains(text.Fold(p.Text), text.Fold(name)) })
		if len(rest) == len(meaning.Refused) && !slices.ContainsFunc(meaning.Likes, isNamed) && !quoted {
			continue
		}
		switch found = true; {
		case !p.Mine:
			r.say("preference.notYours", p.Seal(wording.Plain(p.Text)))
		case len(rest) > 0:
			r.call("editPreference", preferenceInput{ID: p.ID, Text: p.Seal(r.wordRefusals(rest))})
		default:
			r.call("forgetPreference", preferenceInput{ID: p.ID})
		}
	}
	if !found && c.Words == 2 && (r.revisable() || r.last.ID != "" || indexOf(r.toBuy, named[0]) >= 0) {
		return r.readRemove(c) // "Forget the salad."
	} else if !found {
		r.say("preference.which")
		r.call("listPreferences", struct{}{})
	}
	return nil
}
