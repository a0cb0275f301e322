package offline

import (
	"math/big"
	"regexp"
	"slices"
	"strings"

	"github.com/kaopu-go/kaopu/apps/kitchen/internal/amount"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/food"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/list"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/mention"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/wording"
	"github.com/kaopu-go/kaopu/intent"
	"github.com/kaopu-go/kaopu/text"
)

// No examples can hold every story that is told around "used 2 eggs". But the words that could make such a report
// untrue are few, so this file reads one by its verbs (mention/verbs.txt), its amounts and what the household has.

// A stretch is the part of a message between two pauses, as a clause with the classes of its verbs.
type stretch struct {
	clause
	verbs []string
}

func (s stretch) says(classes ...string) bool {
	return slices.ContainsFunc(s.verbs, func(v string) bool { return slices.Contains(classes, v) })
}

// kind returns what the verbs of a stretch say of its foods, or "".
func (s stretch) kind() string {
	switch {
	case s.says("unlist"), s.says("list") && s.says("off") && !s.says("add"):
		return "unlist"
	case s.says("list") && s.says("off"):
		return ""
	case s.says("list"), s.says("add") && len(s.verbs) == 1 && s.filled != nil && !slices.ContainsFunc(s.filled, func(f filled) bool { return f.Slot != mention.Food || f.Dish || f.Measured() }):
		return "to-buy"
	case s.says("used") && s.says("all") && !s.says("bought"):
		return "gone"
	}
	for _, verb := range []string{"to-buy", "gone", "left", "bought", "used", "expires", "have", "got", "had"} {
		if s.says(verb) {
			return strings.NewReplacer("got", "bought", "had", "used", "have", "left").Replace(verb)
		}
	}
	return ""
}

var pause = regexp.MustCompile(`[,;!:()\n，。；…—~]|\.(\s|$)| - |\p{Han} | \p{Han}|\p{So}`)

// stretches splits the message at its pauses, and before a verb that says something else of a food than the one before.
func (r *reading) stretches() []stretch {
	verbs := r.Verbs()
	for _, x := range r.Mentions {
		verbs = append(verbs, mention.Verb{Span: intent.Span{Start: x.Start, End: x.End}})
	}
	slices.SortFunc(verbs, func(a, b mention.Verb) int { return a.Start - b.Start })
	cuts := list.Map(pause.FindAllStringIndex(r.Text, -1), func(at []int) int { return at[0] + max(0, strings.Index(r.Text[at[0]:at[1]], " ")) })
	all, negated := []stretch{{}}, 0
	cut := func(end, start int) {
		all[len(all)-1].End = end
		all = append(all, stretch{clause: clause{Clause: intent.Clause{Span: intent.Span{Start: start}}}})
	}
	for _, v := range append(verbs, mention.Verb{Span: intent.Span{Start: len(r.Text), End: len(r.Text)}}) {
		for ; len(cuts) > 0 && cuts[0] < v.End; cuts = cuts[1:] {
			if cuts[0] < v.Start {
				cut(cuts[0], cuts[0])
			}
		}
		s, next := all[len(all)-1], stretch{verbs: []string{v.Class}}
		turns := next.says("bought", "used", "gone", "left", "to-buy", "unlist", "expires") && s.says("bought", "used", "gone", "left", "to-buy") && !s.says(v.Class, "not", "list")
		if v.Class == "pause" {
			cut(v.Start, v.End)
		} else if turns && s.has(mention.Food) && (v.Class != "gone" || !s.says("used")) {
			cut(v.Start, v.Start)
			all[len(all)-1].verbs = []string{"runs on"}
		} else if words := r.Text[negated:max(negated, v.Start)]; next.kind() != "" && s.says("not") && s.kind() == "" && s.filled == nil && text.HasHan(words) && len(food.Words(words)) >= shortest {
			cut(v.Start, v.Start) // A Chinese negation stands close to its verb.
		} else if v.Class == "not" {
			negated = v.End
		}
		last := &all[len(all)-1]
		if i := slices.IndexFunc(r.Mentions, func(x mention.Mention) bool { return x.Start == v.Start }); i >= 0 {
			last.filled = append(last.filled, filled{r.Mentions[i], ""})
		} else if v.Class != "" && (v.Class != "not" || !r.deniesValue(v.End)) {
			last.verbs = append(last.verbs, v.Class)
		}
	}
	all[len(all)-1].End = len(r.Text)
	return list.Filter(all, func(s stretch) bool { return s.filled != nil || food.Words(r.Text[s.Start:s.End]) != nil })
}

// deniesValue reports whether the next thing named is a number or a day that is said to be wrong, as in "6, not 3".
func (r *reading) deniesValue(from int) bool {
	i := slices.IndexFunc(r.Mentions, func(x mention.Mention) bool { return x.Start >= from })
	return i >= 0 && r.Mentions[i].Slot != mention.Food && r.denied(r.Mentions[i])
}

// readReport reads a message as reports on the pantry and requests for the list, and says whether that made a draft.
func (r *reading) readReport() bool {
	all := r.stretches()
	if r.correctsDraft() || slices.ContainsFunc(r.clauses, func(c clause) bool {
		return c.Question && !r.hasKind("to-buy", "unlist") || c.is("maybe") && exact(c) && !c.has(mention.Food)
	}) ||
		slices.ContainsFunc(all, func(s stretch) bool { return s.says("doubt", "unreal") }) {
		return false
	}
	reports, stories, ok := r.sortStretches(all)
	if !ok || reports == nil {
		return false
	}
	r.clauses = nil
	for i, s := range reports {
		s.index, s.Pause, s.NewPairs = i, intent.Comma, 1
		r.clauses = append(r.clauses, s.clause)
	}
	if r.hasKind("to-buy") && len(r.hand.Meals) > 0 && !slices.ContainsFunc(all, func(s stretch) bool { return s.says("list", "to-buy") }) {
		return false // A bare "add" is about the meal in hand.
	}
	stocks := slices.ContainsFunc(r.clauses, reportsStock)
	for _, s := range stories {
		planned := slices.ContainsFunc(daysOf(s.whens()), r.today.Before) || s.has(mention.People) || s.has(mention.Diet)
		if stocks && (planned || r.Away(s.Span) && !r.hasKind("used")) || r.mayBeAnItem(s) {
			return false
		} else if !s.says("not", "no") {
			r.passed = append(r.passed, s.clause)
		}
		if c := model().Classify(r.Text[s.Start:s.End], nil); s.has(mention.Food) || len(c.Unknown) > 0 {
			r.say("passedOver", wording.Plain(strings.Trim(r.Original(s.Start, s.End), " ,.，。")))
		}
	}
	return !slices.ContainsFunc(r.clauses, func(c clause) bool { return r.notOurs(c) || r.overreaches(c) }) &&
		r.readClauses() == nil && len(r.calls) > 0 && len(r.plan.parts) == 0
}

// sortStretches tells the reports from the story around them. It fails if an amount belongs to no report, or if a
// report may be taken back.
func (r *reading) sortStretches(all []stretch) (reports, stories []stretch, ok bool) {
	var topic, heading stretch // foods that wait for their verb, and a verb that waits for its foods
	for i, s := range all {
		last := &stretch{}
		if len(reports) > 0 {
			last = &reports[len(reports)-1]
		}
		s.Kind = s.kind()
		bare := s.Kind == "" && s.has(mention.Food) && (r.onlyNames(s) || s.verbs == nil && s.filled[0].Amount.Known() && food.Words(r.Text[s.Start:s.filled[0].Start]) == nil)
		switch {
		case s.says("not", "no"):
			// A long remark that has no verb of a report takes nothing back.
			retracts := s.Kind != "" || s.says("add", "off") || r.otherWords(s) <= shortest || s.filled != nil
			if reports != nil && retracts && !last.is("unlist") && (!s.has(mention.Food) || slices.ContainsFunc(s.foods(), func(x mention.Mention) bool { return indexOf(names(last.foods()), x.Name) >= 0 })) {
				return nil, nil, false
			} else if s.has(mention.Food) {
				topic = stretch{}
			}
			heading, stories = stretch{}, append(stories, s)
			continue
		case s.says("rest") && s.Kind == "" && !s.has(mention.Food):
			continue
		case bare && last.Kind != "" && last.End == all[i-1].End:
			s.Kind, s.verbs = last.Kind, last.verbs
		case !s.has(mention.Food) && topic.has(mention.Food) && (s.Kind != "" || len(s.filled) > 0 && topic.Kind != ""):
			s.verbs, s.filled, topic = append(s.verbs, topic.verbs...), append(topic.filled, s.filled...), stretch{}
			s.Kind = s.kind()
		case bare && heading.Kind != "":
			s.Kind, s.verbs = heading.Kind, heading.verbs
		case s.Kind == "" && s.says("add") && last.says("list") && s.has(mention.Food):
			s.Kind = "to-buy"
		case s.Kind == "" && s.says("off") && i > 0 && all[i-1].says("list"):
			s.Kind = "unlist"
		}
		if s.says("hedge") && s.Kind != "" && (!s.says("list") || !s.says("add", "to-buy", "off")) && s.filled != nil || s.says("runs on") && len(last.foods()) > 1 && !s.has(mention.Food) || !r.keepGoods(&s) {
			return nil, nil, false
		}
		valued := s.has(mention.Number) || s.all(mention.When, "expires") != nil
		measured := valued || slices.ContainsFunc(s.foods(), mention.Mention.Measured)
		switch {
		case s.has(mention.Food) && s.Kind != "" && (measured || s.is("gone", "to-buy", "unlist") || s.is("bought") && (s.says("bought") && len(s.foods()) > 1 || bare)):
			reports = append(reports, s)
		case s.has(mention.Food) && topic.has(mention.Food) && (bare || !r.mayPassOver(topic)):
			return nil, nil, false
		case s.has(mention.Food):
			if topic.has(mention.Food) {
				stories = append(stories, topic)
			}
			topic = s
		case s.is("unlist") && last.is("bought"):
			return nil, nil, false // What was come by may be only the reason.
		case s.Kind != "" && last.Kind != "" && (valued || s.is("to-buy", "unlist") && !last.is(s.Kind)):
			reports = append(reports, s)
		case valued, last.is("bought", "left", "to-buy") && s.says("used", "gone", "off") && !last.is("to-buy"), last.is("to-buy", "unlist") && s.says("off") && !last.is("unlist"):
			return nil, nil, false
		case s.Kind != "" && last.Kind == "":
			heading = s
		case s.Kind == "":
			stories = append(stories, s)
		}
	}
	if !topic.has(mention.Food) {
		return reports, stories, true
	}
	return reports, append(stories, topic), reports != nil && topic.Start < reports[0].Start && r.mayPassOver(topic)
}

// mayPassOver reports whether a stretch with foods can be only the setting of a report, as "made cookies" is.
func (r *reading) mayPassOver(s stretch) bool {
	return !s.says("bought", "expires") && (s.Kind != "" || !r.onlyNames(s)) &&
		!slices.ContainsFunc(s.foods(), func(x mention.Mention) bool {
			return x.Measured() && !x.Dish || s.says("used") && indexOf(r.atHome, x.Name) >= 0
		})
}

var (
	purpose = regexp.MustCompile(`(\b(for|from|into|in|on|making|make|made)( (the|a|an|some|my|our|his|her|their|\w+'s))? |[做包炖煮烧烤蒸]了?个?)$`)
	// before and after match the word on each side of a name, and the "and" between them if there is one.
	wordBefore = regexp.MustCompile(`([a-z]+|\p{Han})( (?:and|n|&) (?:a |an |some |the )?|[和跟、]| )?$`)
	wordAfter  = regexp.MustCompile(`^( (?:and|n|&) (?:a |an |some |the |\d+ )?|[和跟、]| )?([a-z]+|\p{Han})`)
)

// keepGoods leaves a stretch with the foods that its verb is about, without the dishes that they were for. It reports
// false if it names something that has no place in a report, or a food whose name may be longer.
func (r *reading) keepGoods(s *stretch) bool {
	var kept []filled
	eaters := 0
	for _, f := range s.filled {
		if f.Slot != mention.Food && r.denied(f.Mention) || r.Text[f.Start:f.End] == "一" {
			continue // A bare 一 is part of a word.
		}
		held := indexOf(r.atHome, f.Name) >= 0
		switch f.Slot {
		case mention.Food:
			if !f.Amount.Known() && s.is("used", "gone", "expires") && !held || purpose.MatchString(r.Text[:f.Start]) && (f.Dish || !held && !f.Measured()) && (s.Kind != "" || !text.HasHan(f.Name)) {
				continue
			} else if s.Kind != "" && (r.partOfName(f.Mention) || s.is("used", "gone") && !held || s.is("unlist") && indexOf(r.toBuy, f.Name) < 0) {
				return false
			}
			if before := (clause{filled: kept}).foods(); s.is("bought") && !f.Listed && before != nil && !before[len(before)-1].Measured() {
				return false // The name before is in no list with this one, so it may be a figure of speech.
			}
			f.Listed = f.Listed || f.Measured()
		case mention.When:
			if s.says("expires") && f.Dates != nil {
				f.role = "expires"
			} else if s.Kind != "" && f.Dates != nil && (reportsStock(s.clause) && f.Dates[0].After(r.today) || r.today.Sub(f.Dates[0]) > 2) && (!f.Weekday || text.HasHan(r.Text)) {
				return false
			}
		case mention.Who, mention.People:
			if r.Text[f.Start:f.End] == "一人" {
				s.verbs = append(s.verbs, "each")
			} else if eaters = f.Count; s.is("used") && r.Outsider(f.Mention) && !onBehalf.MatchString(r.Text[:f.Start]) {
				return false
			}
		case mention.Days, mention.Diet, mention.Dishes, mention.Calories:
			if s.Kind != "" {
				return false
			}
		}
		kept = append(kept, f)
	}
	if s.filled = kept; !s.says("each") || s.Kind == "" {
		return true
	}
	i := slices.IndexFunc(kept, func(f filled) bool { return f.Amount.Known() })
	if i < 0 || eaters < 2 || !s.is("used") || len(s.foods()) > 1 {
		return false
	}
	kept[i].Amount = amount.New(new(big.Rat).Mul(kept[i].Amount.Rat(), big.NewRat(int64(eaters), 1)), kept[i].Amount.Unit())
	return true
}

// partOfName reports whether a strange word is beside a food or in a list with it, so that it may be more of its name, or another food.
func (r *reading) partOfName(x mention.Mention) bool {
	verbs := r.Verbs()
	strange := func(word string, at int) bool {
		return !model().Knows(word) && !slices.ContainsFunc(verbs, func(v mention.Verb) bool { return v.Start <= at && at < v.End }) &&
			!slices.ContainsFunc(r.Mentions, func(m mention.Mention) bool { return m.Start <= at && at < m.End })
	}
	if m := wordAfter.FindStringSubmatch(r.Text[x.End:]); m != nil && strange(m[2], x.End+len(m[1])) {
		return true
	}
	m := wordBefore.FindStringSubmatch(r.Text[:x.Start])
	return m != nil && strange(m[1], x.Start-len(m[0])) && (x.Listed || strings.HasPrefix(r.Text[x.Start:], text.Fold(x.Name)))
}

// onlyNames reports whether a stretch has at most one word beside what it names.
func (r *reading) onlyNames(s stretch) bool { return r.otherWords(s) <= 1 }

func (r *reading) otherWords(s stretch) int {
	words := len(food.Words(r.Text[s.Start:s.End]))
	for _, f := range s.filled {
		words -= len(food.Words(r.Text[f.Start:f.End]))
	}
	return words
}

// mayBeAnItem reports whether a story is so short and strange that it may be one more thing in a list of shopping.
func (r *reading) mayBeAnItem(s stretch) bool {
	words := food.Words(r.Text[s.Start:s.End])
	short := len(words) <= 2 || len(words) <= shortest && text.HasHan(words[0])
	joined := slices.ContainsFunc(r.Mentions, func(x mention.Mention) bool {
		if x.Slot != mention.Food || x.Start < s.End {
			return false
		}
		word, _ := r.Joins(s.End, x.Start)
		return word
	})
	return r.hasKind("bought", "to-buy") && (short || joined) && s.filled == nil && (joined || s.verbs == nil) && r.touchesName(intent.Span{Start: s.Start, End: s.End}) &&
		(joined || !exact(clause{Clause: model().Classify(r.Text[s.Start:s.End], nil)}))
}
