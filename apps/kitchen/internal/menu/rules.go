package menu

import (
	"slices"
	"strings"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/food"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/recipe"
)

// A Rule keeps a food, group or diet out of a meal.
type Rule struct {
	food.Exclusion
	// Allergy also rules out a dish with a compound that may hide the food.
	Allergy bool
	// Private rules must not show in a shared meal, so a dish that would need a note is chosen only by name.
	Private bool
	// From is the preference that the rule comes from, if any.
	From kaopu.Preference
}

// Seal returns text that is derived from the rule, in the form in which it may be shown or stored.
func (r Rule) Seal(text string) string {
	if r.From.ID == "" {
		return text
	}
	return r.From.Seal(text)
}

// breaks reports whether a verdict is enough to break the rule.
func (r Rule) breaks(v food.Verdict) bool {
	return v == food.Contains || r.Allergy && v == food.MayContain
}

func (r Rule) hits(text string) []string {
	var words []string
	for _, hit := range r.Find(text) {
		if r.breaks(hit.Verdict) {
			words = append(words, text[hit.Start:hit.End])
		}
	}
	return words
}

// BrokenBy reports whether a food's name breaks the rule.
func (r Rule) BrokenBy(name string) bool { return len(r.hits(name)) > 0 }

// A Finding is a word of a recipe that a rule bears on.
type Finding struct {
	Rule Rule
	Word string
}

// Certain reports whether the word names the food, and not only something that may hide it.
func (f Finding) Certain() bool { return f.Rule.In(food.ContentsOf(f.Word)) != food.MayContain }

// strongest returns the first finding that is certain, or else the first, or nil.
func strongest(findings []Finding) *Finding {
	if len(findings) == 0 {
		return nil
	}
	return new(findings[max(0, slices.IndexFunc(findings, Finding.Certain))])
}

// Words returns the distinct words of some findings, sealed.
func Words(findings []Finding) []string {
	var seen, words []string
	for _, f := range findings {
		if !slices.Contains(seen, f.Word) {
			seen, words = append(seen, f.Word), append(words, f.Rule.Seal(f.Word))
		}
	}
	return words
}

// A Fit is how a dish stands with a set of rules.
type Fit struct {
	// Breaks holds the strongest finding of each rule that the dish cannot be made to keep.
	Breaks []Finding
	// Broken is the strongest of those, or nil.
	Broken *Finding
	// LeaveOut lists what is optional, one of several choices, or only suggested in a note.
	LeaveOut []Finding
	// Labels lists what might hold an excluded food, depending on the brand.
	Labels []Finding
	// Unknown names the ingredients that the food table does not know, and that no rule could be checked against.
	Unknown []string
	// Unread reports that those are most of a recipe. Such a dish is never offered.
	Unread bool
}

// RulesOut reports whether the dish must not be served even if it is asked for by name: it breaks a rule, or it
// cannot be checked against an allergy.
func (fit Fit) RulesOut(rules []Rule) bool {
	return fit.Broken != nil || fit.Unread && slices.ContainsFunc(rules, func(r Rule) bool { return r.Allergy })
}

func (b *Book) check(d *Dish, rules []Rule, lang kaopu.Language) (fit Fit) {
	parts := b.withParts(d)
	for _, part := range parts {
		unknown := part.unknown()
		fit.Unknown, fit.Unread = append(fit.Unknown, unknown.Names...), fit.Unread || unknown.Mostly
	}
	for _, rule := range rules {
		var own Fit
		for _, part := range parts {
			if rule.In(part.contents()) == food.No {
				continue
			}
			whole := part.Recipe()
			shown := whole.In(lang)
			own.check(shown, rule, rules)
			// A translation may word an ingredient more vaguely than the original does.
			if shown.Language != whole.Language {
				var original Fit
				original.check(whole, rule, rules)
				own.Breaks = append(own.Breaks, original.Breaks...)
			}
		}
		if rule.Food == kosher().diet {
			b.checkApart(&own, d, rule, lang)
		}
		broken := strongest(own.Breaks)
		if broken != nil {
			fit.Breaks = append(fit.Breaks, *broken)
		}
		// Leaving something out does not help a dish that needs the food anyway.
		if broken == nil || !broken.Certain() {
			fit.LeaveOut = append(fit.LeaveOut, own.LeaveOut...)
		}
		fit.Labels = append(fit.Labels, own.Labels...)
	}
	fit.Broken = strongest(fit.Breaks)
	return fit
}

// Uses reports whether d, or a recipe that it uses, has one of the IDs.
func (b *Book) Uses(d *Dish, ids []string) bool {
	return slices.ContainsFunc(b.withParts(d), func(part *Dish) bool { return slices.Contains(ids, part.ID) })
}

// UsersOf returns the other recipes that use d at any depth, removed ones too, in the order of their titles.
func (b *Book) UsersOf(d *Dish) (users []*Dish) {
	for _, other := range b.byID {
		if other != d && slices.Contains(b.withParts(other), d) {
			users = append(users, other)
		}
	}
	slices.SortFunc(users, func(a, b *Dish) int { return strings.Compare(a.Title, b.Title) })
	return users
}

// Version changes whenever d does, or a recipe that it uses.
func (b *Book) Version(d *Dish) (version string) {
	for _, part := range b.withParts(d) {
		version += part.hash()
	}
	return version
}

// withParts returns d and every recipe that it uses, at any depth.
func (b *Book) withParts(d *Dish) []*Dish {
	parts := []*Dish{d}
	for i := 0; i < len(parts); i++ {
		for _, link := range parts[i].Recipe().Links {
			for _, part := range b.byKey[link.Key] {
				if link.Used && !slices.Contains(parts, part) {
					parts = append(parts, part)
				}
			}
		}
	}
	return parts
}

func contentsOf(r recipe.Recipe) food.Contents {
	var texts []string
	for version := &r; version != nil; version = version.Translation {
		for _, in := range version.Ingredients {
			texts = append(texts, in.Text, in.Name)
		}
		texts = append(texts, version.Prose()...)
	}
	return food.ContentsOf(texts...)
}

func (fit *Fit) check(r recipe.Recipe, rule Rule, all []Rule) {
	var spare []string
	titles := []string{r.Title, r.OtherTitle}
	needed := rule.hits(rule.WithoutForm(titles, r.Title))
	for _, in := range r.Ingredients {
		words := append(rule.hits(in.Name), rule.hits(in.Text)...)
		if in.Optional || len(in.Alternatives) > 0 && len(choices(in, all)) > 0 && onlyChoices(in, words) {
			spare = append(spare, words...)
		} else {
			needed = append(needed, words...)
		}
		fit.checkLabel(rule, in.Text)
	}
	for _, step := range r.Prose() {
		if slices.Contains(r.Notes, step) {
			continue
		}
		step = rule.Literal(rule.WithoutForm(titles, step))
		for _, word := range rule.hits(step) {
			if !slices.ContainsFunc(spare, func(s string) bool { return sameFood(s, word) }) {
				needed = append(needed, word)
			}
		}
		fit.checkLabel(rule, step)
	}
	for _, word := range needed {
		fit.Breaks = append(fit.Breaks, Finding{rule, word})
	}
	for _, note := range r.Notes {
		for _, hit := range rule.Find(rule.WithoutForm(titles, rule.Literal(note))) {
			if hit.Verdict == food.Contains {
				spare = append(spare, note[hit.Start:hit.End])
			}
		}
	}
	for _, word := range spare {
		fit.LeaveOut = addFinding(fit.LeaveOut, Finding{rule, word})
	}
}

func (fit *Fit) checkLabel(rule Rule, text string) {
	for _, hit := range rule.Find(text) {
		if hit.Verdict != food.No && !rule.breaks(hit.Verdict) {
			fit.Labels = addFinding(fit.Labels, Finding{rule, text[hit.Start:hit.End]})
		}
	}
}

func addFinding(list []Finding, f Finding) []Finding {
	if slices.ContainsFunc(list, func(g Finding) bool { return g.Rule == f.Rule && sameFood(g.Word, f.Word) }) {
		return list
	}
	return append(list, f)
}

func sameFood(a, b string) bool {
	f := food.Lookup(a)
	return sameTitle(a, b) || f != nil && f == food.Lookup(b)
}

// choices returns the names that can fill an ingredient without breaking a rule.
func choices(in recipe.Ingredient, rules []Rule) []string {
	return slices.DeleteFunc(append([]string{in.Name}, in.Alternatives...), func(name string) bool {
		return slices.ContainsFunc(rules, func(r Rule) bool { return r.BrokenBy(name) })
	})
}

// onlyChoices reports whether each word stands in one of the ingredient's choices, and not elsewhere on its line.
func onlyChoices(in recipe.Ingredient, words []string) bool {
	names := choices(in, nil)
	return !slices.ContainsFunc(words, func(word string) bool {
		return !slices.ContainsFunc(names, func(name string) bool { return len(food.Exclude(word).Find(name)) > 0 })
	})
}
