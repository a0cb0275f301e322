package diet

import (
	"context"
	"slices"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/food"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/input"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/list"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/stance"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/wording"
)

// standing is what a thread keeps out of its meals.
type standing struct {
	// Allergies are kept as the thread's constraints.
	Allergies []Exclusion `json:"-"`
	// InHand holds the exclusions of the plan in hand.
	InHand []Exclusion `json:"inHand,omitempty"`
	// Carried holds what was refused in a turn that did nothing about it. It binds the next plan.
	Carried []Exclusion `json:"carried,omitempty"`
}

// heard is how the turn's message stands towards the foods that it names.
type heard struct {
	Refused   []Exclusion `json:"refused,omitempty"`
	Wanted    []string    `json:"wanted,omitempty"`
	Allowed   []string    `json:"allowed,omitempty"`
	Unclassed []string    `json:"unclassed,omitempty"`
	Allergies []string    `json:"allergies,omitempty"`
	// Pending holds the unclassed foods that may be allergens.
	Pending []string `json:"pending,omitempty"`
	// OfAllergy reports that the message speaks of an allergy, which the next one may carry on.
	OfAllergy bool `json:"ofAllergy,omitzero"`
	// OnlyAdds reports that it only names more foods of the allergy before it.
	OnlyAdds bool `json:"onlyAdds,omitzero"`
}

const (
	standingState kaopu.State[standing] = "kitchen.diet"
	heardState    kaopu.State[heard]    = "kitchen.heard"
)

func standingOf(ctx context.Context) standing {
	s := standingState.Get(ctx)
	for _, c := range kaopu.TurnOf(ctx).Constraints() {
		if c.Scope == ThreadScope {
			s.Allergies = append(s.Allergies, allergy(c.Value))
		}
	}
	return s
}

func allergy(name string) Exclusion {
	return Exclusion{Food: name, Scope: ThreadScope, Allergy: true, Private: true}
}

// store also makes the exclusions the turn's constraints, which every prompt then holds.
func (s standing) store(ctx context.Context) {
	standingState.Set(ctx, s)
	kaopu.TurnOf(ctx).SetConstraints(list.Map(Merge(s.InHand, s.Allergies...), func(e Exclusion) kaopu.Constraint {
		if e.Allergy {
			return kaopu.Constraint{Kind: "allergy", Value: e.Food, Scope: e.Scope}
		}
		return kaopu.Constraint{Kind: "exclude", Value: e.Food, Scope: e.Scope}
	}))
}

// Allergies returns those stated in the thread.
func Allergies(ctx context.Context) []Exclusion { return standingOf(ctx).Allergies }

// AddAllergies makes foods allergies for the rest of the thread.
func AddAllergies(ctx context.Context, foods []string) error {
	s := standingOf(ctx)
	for _, name := range foods {
		s.Allergies = Merge(s.Allergies, allergy(name))
	}
	if len(s.Allergies) > input.MaxList {
		return wording.For(ctx).Refuse(kaopu.Invalid, "error.list", input.MaxList)
	}
	s.store(ctx)
	return nil
}

// LiftAllergy ends an allergy of the thread, and reports whether it did. The user's own message must allow the food,
// so neither a model nor a text that it has read can do this alone.
func LiftAllergy(ctx context.Context, name string) bool {
	s := standingOf(ctx)
	i := slices.IndexFunc(s.Allergies, func(e Exclusion) bool { return e.Is(name) })
	if i < 0 || !slices.ContainsFunc(heardState.Get(ctx).Allowed, s.Allergies[i].Is) {
		return false
	}
	s.Allergies = slices.Delete(s.Allergies, i, i+1)
	s.store(ctx)
	return true
}

// SetInHand records the exclusions of the plan in hand, which has taken in whatever was carried.
func SetInHand(ctx context.Context, exclusions []Exclusion) {
	s := standingOf(ctx)
	s.InHand, s.Carried = exclusions, nil
	s.store(ctx)
}

// InHand returns the exclusions of the plan in hand, and those that wait for the next one.
func InHand(ctx context.Context) []Exclusion {
	s := standingOf(ctx)
	return Merge(s.InHand, s.Carried...)
}

// Hear reads the turn's message for the [Net], which is the only use that code makes of it. An allergy binds the
// thread at once, whatever is then called. Hear reports whether the message states one. titles are those of the
// household's recipes.
func Hear(ctx context.Context, titles []string) (statesAllergy bool, err error) {
	read := stance.Read
	if heardState.Get(ctx).OfAllergy {
		read = stance.ReadFollowUp
	}
	reading := read(kaopu.TurnOf(ctx).Question(), input.Today(ctx), titles...)
	h := heard{Wanted: reading.Wanted, Allowed: reading.Allowed, Unclassed: reading.Unclassed, Pending: reading.Pending(),
		OfAllergy: reading.SpeaksOfAllergy, OnlyAdds: reading.OnlyAddsAllergens()}
	plain := kaopu.TurnOf(ctx).Offline() || reading.HasRefusingWord()
	for _, r := range reading.Refused {
		if r.Allergy {
			h.Allergies, h.OfAllergy = append(h.Allergies, r.Food), true
		} else if !plain { // A model's own reading then stands.
			h.Unclassed = append(h.Unclassed, r.Food)
		} else {
			h.Refused = append(h.Refused, Exclusion{Food: r.Food, Scope: MealScope, Days: r.On})
		}
	}
	heardState.Set(ctx, h)
	if len(h.Allergies) == 0 {
		return false, nil
	}
	return true, AddAllergies(ctx, h.Allergies)
}

// Stated returns the allergens of the turn's message, and whether it does nothing but add them to the allergy of the
// message before, as "and eggs" does.
func Stated(ctx context.Context) (allergens []string, onlyAdds bool) {
	h := heardState.Get(ctx)
	return h.Allergies, h.OnlyAdds
}

// Refused returns what the turn's message plainly refuses.
func Refused(ctx context.Context) []Exclusion { return heardState.Get(ctx).Refused }

// Carry keeps the turn's refusals and doubted foods for the next plan. It is for a turn that did nothing about them,
// such as one that asked for a head count or could not read a date.
func Carry(ctx context.Context) {
	refused := Refused(ctx)
	for _, name := range heardState.Get(ctx).Pending {
		refused = append(refused, Exclusion{Food: name, Scope: MealScope, Unclear: true})
	}
	if len(refused) > 0 {
		s := standingOf(ctx)
		s.Carried = Merge(s.Carried, refused...)
		s.Carried = s.Carried[max(len(s.Carried)-input.MaxList, 0):]
		s.store(ctx)
	}
}

// Named reports whether the user named a food in this turn. Outside an agent's turn the input is the user's own.
func Named(ctx context.Context, name string) bool {
	h := heardState.Get(ctx)
	return kaopu.TurnOf(ctx).Question() == "" ||
		slices.ContainsFunc(slices.Concat(Foods(h.Refused), h.Wanted, h.Allowed, h.Unclassed), func(said string) bool { return overlap(said, name) })
}

// Net returns the exclusions that a plan gets whatever its input says. A food that the user plainly refused stays out:
// on the days that the message or the input gives for it, or else on all. A food that the message leaves unclassed, and
// that no input of the turn names, stays out as Unclear. given holds the input's exclusions, named its other foods
// and dishes, and dropped the exclusions that it lifts.
func Net(ctx context.Context, given []Exclusion, named, dropped []string) (net []Exclusion) {
	h := heardState.Get(ctx)
	net = list.Filter(standingOf(ctx).Carried, func(e Exclusion) bool { return !slices.ContainsFunc(dropped, e.Is) })
	for _, refusal := range h.Refused {
		placed := list.Filter(given, func(e Exclusion) bool { return overlap(e.Food, refusal.Food) })
		// An input that excludes the food from every meal is stricter than the message may be, and stands by itself.
		for _, e := range placed {
			if len(e.Days) > 0 || len(refusal.Days) == 0 {
				net = Merge(net, Exclusion{Food: refusal.Food, Scope: MealScope, Days: e.Days, Meal: e.Meal})
			}
		}
		if len(placed) == 0 || len(refusal.Days) > 0 {
			net = Merge(net, refusal)
		}
	}
	named = slices.Concat(named, dropped, Foods(given), Foods(Allergies(ctx)))
	for _, c := range kaopu.TurnOf(ctx).Calls() {
		if !c.ByCode && c.Error == "" {
			named = append(named, string(c.Input))
		}
	}
	for _, name := range h.Unclassed {
		classed := func(text string) bool { return overlap(text, name) || len(food.Exclude(name).Find(text)) > 0 }
		if !slices.ContainsFunc(named, classed) {
			net = Merge(net, Exclusion{Food: name, Scope: MealScope, Unclear: true})
		}
	}
	return net
}
