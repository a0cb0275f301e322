package kitchen

import (
	"context"
	"slices"
	"strings"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/request"
)

// preferenceInput is the input of the runtime's preference actions.
type preferenceInput struct {
	ID     string `json:"id,omitempty"`
	Text   string `json:"text,omitempty"`
	Shared bool   `json:"shared,omitzero"`
}

// offerToRemember drafts a preference for what the user said is lasting. A passing allergy only gets a hint.
func (r *reading) offerToRemember() {
	q := r.request
	lasting := slices.DeleteFunc(slices.Clone(q.Exclude), func(e request.Exclusion) bool { return !e.Lasting && q.Intent != request.Remember })
	text := q.Query
	if q.Intent != request.Remember || !sameMeaning(text, lasting) {
		text = r.preferenceText(lasting)
	}
	if text != "" {
		call(r, "rememberPreference", preferenceInput{Text: text, Shared: q.Share})
	} else if q.Intent == request.Remember {
		r.Reply, r.Gap = r.say("ask.remember"), kaopu.GapNeedsAnswer
	} else if allergies := slices.DeleteFunc(slices.Clone(q.Exclude), func(e request.Exclusion) bool { return !e.Allergy }); len(allergies) > 0 {
		r.Notices = append(r.Notices, r.say("notice.couldRemember", plain(r.preferenceText(allergies))))
	}
}

// sameMeaning reports whether a preference's text, read later by itself, gives all of these exclusions.
func sameMeaning(text string, exclusions []request.Exclusion) bool {
	read := request.ParsePreference(text).Exclude
	return !slices.ContainsFunc(exclusions, func(e request.Exclusion) bool {
		return !slices.ContainsFunc(read, func(f request.Exclusion) bool {
			return pantryKey(f.Food) == pantryKey(e.Food) && f.Allergy == e.Allergy
		})
	})
}

func (v voice) preferenceText(exclusions []request.Exclusion) string {
	return strings.Join(mapped(exclusions, func(e request.Exclusion) string {
		if e.Allergy {
			return v.say("preference.allergy", e.Food)
		}
		return v.say("preference.dislike", e.Food)
	}), v.say("semicolon"))
}

func isAllergy(text string) bool {
	return slices.ContainsFunc(request.ParsePreference(text).Exclude, func(e request.Exclusion) bool { return e.Allergy })
}

// share drafts sharing the preference that awaits confirmation, or else the caller's newest private one.
func (r *reading) share(ctx context.Context) error {
	drafts, err := kaopu.TurnOf(ctx).Drafts(ctx)
	if err != nil {
		return err
	}
	for _, d := range slices.Backward(drafts) {
		if d.Action == "rememberPreference" && d.State == kaopu.Pending {
			call(r, d.Action, preferenceInput{Text: decoded[kaopu.Preference](d.Content).Text, Shared: true})
			return nil
		}
	}
	preferences, err := r.app.Preferences(ctx, Name)
	r.Reply = r.say("preference.noneToShare")
	for _, p := range slices.Backward(preferences) {
		if p.Mine && !p.Shared {
			call(r, "editPreference", preferenceInput{ID: p.ID, Shared: true})
			break
		}
	}
	return err
}

// forget drafts deleting the caller's preferences about the foods named. One that also excludes other foods keeps those.
func (r *reading) forget(ctx context.Context) error {
	preferences, err := r.app.Preferences(ctx, Name)
	if err != nil {
		return err
	}
	q := r.request
	named := slices.Concat(q.Allow, q.Wants)
	for _, p := range preferences {
		meaning := request.ParsePreference(p.Text)
		rest := slices.DeleteFunc(slices.Clone(meaning.Exclude), func(e request.Exclusion) bool { return containsFood(named, e.Food) })
		liked := slices.ContainsFunc(meaning.Likes, func(like string) bool { return containsFood(named, like) })
		quoted := len(named) == 0 && q.Query != "" && strings.Contains(strings.ToLower(p.Text), strings.ToLower(q.Query))
		switch {
		case len(rest) == len(meaning.Exclude) && !liked && !quoted || len(r.Calls) == 6:
		case !p.Mine:
			r.Notices = append(r.Notices, r.say("preference.notYours", plain(p.Text)))
		case len(rest) > 0 && !quoted:
			call(r, "editPreference", preferenceInput{ID: p.ID, Text: r.preferenceText(rest)})
		default:
			call(r, "forgetPreference", preferenceInput{ID: p.ID})
		}
	}
	if len(r.Calls)+len(r.Notices) == 0 {
		r.Notices = append(r.Notices, r.say("preference.which"))
		call(r, "listPreferences", struct{}{})
	}
	return nil
}

type preferenceList struct {
	Preferences []kaopu.Preference `json:"preferences"`
}

func (v voice) preferences(list preferenceList) string {
	if len(list.Preferences) == 0 {
		return v.say("preference.none")
	}
	return paragraphs(v.say("preference.list"), bullets(mapped(list.Preferences, func(p kaopu.Preference) string {
		if p.Shared {
			return v.aside(plain(p.Text), v.say("preference.shared"))
		}
		return v.aside(plain(p.Text), v.say("preference.private"))
	})))
}
