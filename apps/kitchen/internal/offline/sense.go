package offline

import (
	"cmp"
	_ "embed"
	"maps"
	"slices"
	"strings"

	"github.com/kaopu-go/kaopu/apps/kitchen/internal/list"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/mention"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/softmax"
)

// A sense is what a whole message asks for: its act, and the role of each of its mentions. An act or role that is
// several at once joins them with "+", as "gone+to-buy" does. docs/kitchen-offline.md lists them all.
type sense struct {
	act    string
	roles  []string
	chance float64
}

// none is the act of a message that changes nothing, and the role of a mention that no change is about.
const none = "none"

// unclear is part of the act of a message that asks for more than its mentions can say.
const unclear = "unclear"

func includes(joined string, names ...string) bool {
	return slices.ContainsFunc(strings.Split(joined, "+"), func(name string) bool { return slices.Contains(names, name) })
}

// The files are embedded one by one, as strings, so that they are never copied.
var (
	//go:embed weights/act.tsv
	actFile softmax.Model
	//go:embed weights/day.tsv
	dayFile softmax.Model
	//go:embed weights/food.tsv
	foodFile softmax.Model
	//go:embed weights/count.tsv
	countFile softmax.Model
	//go:embed weights/follow.tsv
	followFile softmax.Model
	//go:embed weights/value.tsv
	valueFile softmax.Model
	//go:embed weights/words.tsv
	wordListFile softmax.Model
)

// The names of the fitted models: one for acts, one for the roles of each group of slots, and two for what follows a draft.
const actModel, dayModel, foodModel, countModel, followModel, valueModel = "act", "day", "food", "count", "follow", "value"

// wordList names the file of the words that several of their examples have. It has the form of a model, with one label.
const wordList = "words"

var fitted = map[string]softmax.Model{
	actModel: actFile, dayModel: dayFile, foodModel: foodFile, countModel: countFile,
	followModel: followFile, valueModel: valueFile, wordList: wordListFile,
}

// modelOf returns the name of the model that gives a mention its role, or "" if it has none.
func modelOf(x mention.Mention) string {
	switch x.Slot {
	case mention.When:
		return dayModel
	case mention.Food, mention.Diet:
		return foodModel
	case mention.Number, mention.People, mention.Who, mention.Days:
		return countModel
	}
	return ""
}

// ranked returns the labels whose chance is not slight, the likeliest first.
func ranked(odds map[string]float64) []string {
	labels := slices.Sorted(maps.Keys(odds))
	slices.SortStableFunc(labels, func(a, b string) int { return cmp.Compare(odds[b], odds[a]) })
	return append(labels[:1], list.Filter(labels[1:], func(label string) bool { return odds[label] >= slight })...)
}

const (
	slight       = 0.02 // a chance that is not worth trying
	mostSenses   = 6    // of one act
	mostMentions = 40   // in a message whose sense is read
)

// senses returns the likely senses of a message, the likeliest first. Their chances add up to at most 1.
func (e *evidence) senses() (all []sense) {
	acts := fitted[actModel].Odds(e.ofMessage())
	for _, act := range ranked(acts) {
		all = append(all, e.withRoles(act, acts[act], func(i int) map[string]float64 {
			x := e.Mentions[i]
			odds := fitted[modelOf(x)].Odds(e.ofMention(i, act))
			if x.Slot == mention.Food && indexOf(e.atHome, x.Name) < 0 { // To count a new food is to add it, so the likelier role stands for both.
				both := ranked(map[string]float64{"bought": odds["bought"], "left": odds["left"]})[0]
				chance := odds["bought"] + odds["left"]
				odds["bought"], odds["left"] = 0, 0
				odds[both] = chance
			}
			return odds
		})...)
	}
	slices.SortStableFunc(all, likelier)
	return all
}

func likelier(a, b sense) int { return cmp.Compare(b.chance, a.chance) }

// withRoles returns the likeliest senses of an act, by a beam search over the odds of each mention's roles.
func (e *evidence) withRoles(act string, chance float64, oddsOf func(mention int) map[string]float64) []sense {
	if len(e.Mentions) > mostMentions {
		return nil
	}
	beam := []sense{{act: act, chance: chance}}
	for i, x := range e.Mentions {
		odds := map[string]float64{none: 1}
		if modelOf(x) != "" && act != none {
			odds = oddsOf(i)
		}
		var longer []sense
		for _, role := range ranked(odds) {
			for _, s := range beam {
				longer = append(longer, sense{act, append(slices.Clip(s.roles), role), s.chance * odds[role]})
			}
		}
		slices.SortStableFunc(longer, likelier)
		beam = append(longer[:1], list.Filter(longer[1:min(len(longer), mostSenses)], func(s sense) bool { return s.chance >= slight/2 })...)
	}
	return beam
}

// A candidate is a draft that a message may ask for, and the chance that it does.
type candidate struct {
	*reading
	chance float64
}

// candidates returns the drafts that some senses come to, by their gist. Their chances are shares of all senses. One that
// fits no draft counts for half, since it is as often a misreading as something that cannot be done.
func (e *evidence) candidates(senses []sense, fill func(*evidence, sense) error) map[string]*candidate {
	all, total := map[string]*candidate{}, 1.0
	for _, s := range senses {
		own := *e
		own.reading = e.clone()
		switch {
		case s.act == none || includes(s.act, unclear):
		case fill(&own, s) != nil:
			total -= s.chance / 2
		default:
			gist := own.gist()
			all[gist] = cmp.Or(all[gist], &candidate{reading: own.reading})
			all[gist].chance += s.chance
		}
		e.stance = own.stance // It is the same for every sense, and slow to read.
	}
	for _, c := range all {
		c.chance /= total
	}
	return all
}

// likeliest returns the likeliest of some candidates, or one with no chance.
func likeliest(all map[string]*candidate) *candidate {
	best := &candidate{}
	for _, gist := range slices.Sorted(maps.Keys(all)) {
		if all[gist].chance > best.chance {
			best = all[gist]
		}
	}
	return best
}
