package menu

import (
	"slices"
	"sync"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/food"
)

// kosher is the diet that keeps meat and dairy apart, and those two as rules.
var kosher = sync.OnceValue(func() (k struct {
	diet        *food.Food
	meat, dairy Rule
}) {
	k.diet, k.meat, k.dairy = food.Lookup("kosher"), Rule{Exclusion: food.Exclude("meat")}, Rule{Exclusion: food.Exclude("dairy")}
	return k
})

// separating returns the rule that keeps meat and dairy apart, if there is one.
func separating(rules []Rule) (Rule, bool) {
	if i := slices.IndexFunc(rules, func(r Rule) bool { return r.Food == kosher().diet }); i >= 0 {
		return rules[i], true
	}
	return Rule{}, false
}

// meatAndDairy returns how a dish stands with an exclusion of each.
func (b *Book) meatAndDairy(d *Dish, lang kaopu.Language) (meat, dairy Fit) {
	return b.Check(d, []Rule{kosher().meat}, lang), b.Check(d, []Rule{kosher().dairy}, lang)
}

// checkApart adds to a fit that the dish has both meat and dairy, or must leave one of them out.
func (b *Book) checkApart(fit *Fit, d *Dish, rule Rule, lang kaopu.Language) {
	meat, dairy := b.meatAndDairy(d, lang)
	var spare []Finding
	switch {
	case meat.Broken != nil && dairy.Broken != nil:
		fit.Breaks = append(fit.Breaks, Finding{rule, meat.Broken.Word + " + " + dairy.Broken.Word})
	case dairy.Broken != nil:
		spare = meat.LeaveOut
	case meat.Broken != nil || len(meat.LeaveOut) > 0:
		spare = dairy.LeaveOut
	}
	for _, f := range spare {
		fit.LeaveOut = addFinding(fit.LeaveOut, Finding{rule, f.Word})
	}
}

// Mixes returns the meat or dairy of a dish that a kosher rule keeps from the same meal as the others, or nil. What a
// recipe only offers counts too, unless it must already be left out.
func (b *Book) Mixes(d *Dish, others []*Dish, rules []Rule, lang kaopu.Language) *Finding {
	rule, ok := separating(rules)
	if !ok {
		return nil
	}
	meat, dairy := b.served(d, lang)
	for _, other := range others {
		switch otherMeat, otherDairy := b.served(other, lang); {
		case other == d:
		case meat != "" && otherDairy != "":
			return &Finding{rule, meat + " + " + otherDairy}
		case dairy != "" && otherMeat != "":
			return &Finding{rule, otherMeat + " + " + dairy}
		}
	}
	return nil
}

// served names the meat or else the dairy that a kosher cook may serve in a dish.
func (b *Book) served(d *Dish, lang kaopu.Language) (meat, dairy string) {
	switch meat, dairy := b.meatAndDairy(d, lang); {
	case meat.Broken != nil:
		return meat.Broken.Word, ""
	case dairy.Broken != nil:
		return "", dairy.Broken.Word
	case len(meat.LeaveOut) > 0:
		return meat.LeaveOut[0].Word, ""
	case len(dairy.LeaveOut) > 0:
		return "", dairy.LeaveOut[0].Word
	}
	return "", ""
}
