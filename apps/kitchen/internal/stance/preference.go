package stance

import (
	"cmp"
	"slices"

	"github.com/kaopu-go/kaopu/apps/kitchen/internal/food"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/mention"
	"github.com/kaopu-go/kaopu/civil"
)

// A Preference is the meaning of a remembered text.
type Preference struct {
	Refused  []Refusal
	Likes    []string
	Allowed  []string // said to be fine, and neither liked nor kept out
	Servings int      // the usual head count, or 0
	// Unsure holds the refused foods that stay out only because it is not plain what the text says of them.
	Unsure []string
	// Overruled holds the foods that the text allows or likes, and that a refusal keeps out all the same.
	Overruled []string
	// Unread holds the words that were not understood, as they were written.
	Unread []string
	// UnreadAllergy reports that it speaks of an allergy whose food was not recognised.
	UnreadAllergy bool
}

// OfPreference reads the text of a preference. Nobody is there to ask, so a food that is not plainly liked or allowed
// counts as refused, and as an allergy if the text speaks of one.
func OfPreference(preference string) Preference {
	r := read(preference, civil.Date{Year: 2000, Month: 1, Day: 1}, inPreference)
	s := r.statement
	allergy := s.speaksOfAllergy()
	var p Preference
	var permitted []string
	for _, f := range s.foods {
		name := s.name(f)
		switch {
		case s.overrules(f) && !permits(f.stance):
		case permits(f.kind) && !f.doubted() && !f.takenBack, permits(f.stance):
			if permitted = appendNew(permitted, name); f.stance == Like {
				r.Wanted = appendNew(r.Wanted, name)
			}
		case !r.refuses(name):
			f.unsure = f.stance != Refuse
			r.refuse(Refusal{Food: name, Allergy: allergy && f.unsure})
		case f.stance == "": // 海鲜里只有虾不能吃 names a class that it does not refuse, and the classifier may not see that.
			f.unsure = slices.ContainsFunc(s.foods, f.covers)
		}
		if f.unsure {
			p.Unsure = appendNew(p.Unsure, name)
		}
	}
	for _, f := range r.Refused {
		p.Refused = append(p.Refused, Refusal{Food: f.Food, Allergy: f.Allergy})
	}
	p.Likes = slices.DeleteFunc(r.Wanted, p.keepsOut)
	for _, name := range permitted {
		if p.keepsOut(name) {
			p.Overruled = append(p.Overruled, name)
		} else if !slices.Contains(p.Likes, name) {
			p.Allowed = append(p.Allowed, name)
		}
	}
	p.Unread = s.unread
	p.UnreadAllergy = r.SpeaksOfAllergy && !slices.ContainsFunc(r.Refused, func(f Refusal) bool { return f.Allergy })
	for _, x := range s.Mentions {
		if x.Slot == mention.People {
			p.Servings = cmp.Or(p.Servings, x.Count)
		}
	}
	return p
}

func (p Preference) keepsOut(name string) bool {
	return slices.ContainsFunc(p.Refused, func(f Refusal) bool {
		found := f.Exclusion().In(food.ContentsOf(name))
		return found == food.Contains || found == food.MayContain && f.Allergy
	})
}

// Exclusion returns what the refusal keeps out.
func (f Refusal) Exclusion() food.Exclusion {
	if f.Allergy {
		return food.ExcludeAllergen(f.Food)
	}
	return food.Exclude(f.Food)
}
