package menu

import (
	"slices"
	"strconv"
	"strings"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/list"
)

// keptChecks is how many results of [Book.Check] a book remembers. Reading recipes is most of the cost of planning,
// and a household plans under the same few rules.
const keptChecks = 2048

type checkKey struct {
	dish  *Dish
	lang  kaopu.Language
	rules string
}

// Check tests a dish's title, ingredients, steps and notes, and those of the recipes that it uses.
func (b *Book) Check(d *Dish, rules []Rule, lang kaopu.Language) Fit {
	if len(rules) == 0 {
		return Fit{}
	}
	// What is remembered holds only foods of the table, and nothing of whose rule it was.
	var names strings.Builder
	for i, r := range rules {
		if r.Food == nil || slices.ContainsFunc(rules[:i], func(other Rule) bool { return other.Food == r.Food }) {
			return b.check(d, rules, lang)
		}
		names.WriteString(r.Food.En + "/" + strconv.FormatBool(r.Allergy) + ";")
	}
	key := checkKey{d, lang, names.String()}
	fit, ok := b.checks.Get(key)
	if !ok {
		fit = b.check(d, list.Map(rules, func(r Rule) Rule { return Rule{Exclusion: r.Exclusion, Allergy: r.Allergy} }), lang)
		b.checks.Add(key, fit)
	}
	own := func(f Finding) Finding {
		return Finding{rules[slices.IndexFunc(rules, func(r Rule) bool { return r.Food == f.Rule.Food })], f.Word}
	}
	if fit.Broken != nil {
		fit.Broken = new(own(*fit.Broken))
	}
	fit.Breaks = list.Map(fit.Breaks, own)
	fit.LeaveOut, fit.Labels, fit.Unknown = list.Map(fit.LeaveOut, own), list.Map(fit.Labels, own), slices.Clone(fit.Unknown)
	return fit
}
