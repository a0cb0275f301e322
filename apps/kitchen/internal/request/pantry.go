package request

import (
	"cmp"
	"slices"
	"strings"

	"github.com/kaopu-go/kaopu/apps/kitchen/internal/food"
	"github.com/kaopu-go/kaopu/civil"
)

// An Item is one food of a sentence about the pantry.
type Item struct {
	Text    string // as written, with its amount: "6个鸡蛋"
	Expires civil.Date
	Place   string
}

// readPantry reads a sentence about the pantry, clause by clause. A clause gives foods, a date or place for foods
// already given, or something that the speaker does not eat.
func (m *message) readPantry(said Request, days []day, mentions []*mention) Request {
	r := Request{Intent: said.Intent, Lang: said.Lang, Exclude: allergies(said.Exclude)}
	var refused []*mention
	for _, c := range m.split("item-stop", m.whole()) {
		text := m.masked[c.start:c.end]
		if !is("changes-pantry", text) && is("refuses", text) {
			refused = append(refused, slices.DeleteFunc(slices.Clone(mentions), func(f *mention) bool { return !f.overlaps(c) })...)
			continue
		}
		r.Items = m.addClause(r.Items, c, days)
	}
	names := m.allNames(refused)
	for _, e := range said.Exclude {
		if !e.Allergy && slices.Contains(names, e.Food) {
			r.Exclude = append(r.Exclude, e)
		}
	}
	return r
}

// addClause adds the foods of a clause. A place or date that ends a part of it is for the foods up to there, as in
// "chicken in the freezer and 6 eggs"; any other is for them all.
func (m *message) addClause(items []Item, c span, days []day) []Item {
	start := c.start
	for _, s := range m.split("item-break", c) {
		if run := (span{start, s.end}); s.end == c.end || is("ends-in-note", m.masked[s.start:s.end]) {
			items, start = addItems(items, m.phrases(run, c), m.itemNote(run, days)), s.end
		}
	}
	return items
}

// itemNote returns the expiry date and the place that a clause gives.
func (m *message) itemNote(c span, days []day) (note Item) {
	text := m.masked[c.start:c.end]
	for _, d := range days {
		if d.overlaps(c) && is("item-expiry", text) {
			note.Expires = d.to
		}
	}
	for _, t := range find("item-place", text) {
		note.Place = m.written(span{c.start + t.start, c.start + t.end})
	}
	return note
}

// addItems adds the phrases of a clause with its note. A note goes to the food that it names again, or, if it names
// none, to every food so far.
func addItems(items []Item, phrases []string, note Item) []Item {
	annotate := func(item *Item) {
		item.Expires, item.Place = cmp.Or(item.Expires, note.Expires), cmp.Or(item.Place, note.Place)
	}
	if len(phrases) == 0 {
		for i := range items {
			annotate(&items[i])
		}
	}
	for _, phrase := range phrases {
		named := food.Lookup(phrase)
		i := slices.IndexFunc(items, func(item Item) bool {
			return slices.ContainsFunc(food.Scan(item.Text), func(m food.Match) bool { return m.Food.Is(named) })
		})
		if i < 0 || note == (Item{}) {
			i, items = len(items), append(items, Item{Text: phrase})
		}
		annotate(&items[i])
	}
	return items
}

// phrases returns the foods of a run within a clause, each with its amount. Words outside the food table count as a food only
// beside a verb of the pantry, a known food or an amount.
func (m *message) phrases(run, c span) []string {
	text := m.masked[c.start:c.end]
	expected := is("changes-pantry", text) || is("food", text)
	var phrases []string
	for _, s := range m.split("item-break", run) {
		phrase := m.without("item-noise", s)
		if folded := strings.Map(food.Fold, phrase); !is("only-filler", folded) && (expected || is("has-amount", folded)) {
			phrases = append(phrases, splitItems(phrase)...)
		}
	}
	return phrases
}

// split returns the parts of s between the matches of a rule, which never cuts an amount.
func (m *message) split(rule string, s span) []span {
	text := m.masked[s.start:s.end]
	for _, t := range find("item-whole", text) {
		text = overwrite(text, t.span, '_')
	}
	var parts []span
	start := s.start
	for _, t := range find(rule, text) {
		parts, start = append(parts, span{start, s.start + t.start}), s.start+t.end
	}
	return append(parts, span{start, s.end})
}

// splitItems divides a phrase that runs several foods together, such as "6个鸡蛋一斤五花肉" or "鸡蛋6个 牛奶2盒".
func splitItems(phrase string) []string {
	foods := food.Scan(phrase)
	amountFirst := is("amount-first", strings.Map(food.Fold, phrase)) && len(foods) > 0 && foods[0].Start > 0
	var items []string
	start := 0
	for i := 1; i < len(foods); i++ {
		between := phrase[foods[i-1].End:foods[i].Start]
		if oneName := food.Identify(phrase[foods[i-1].Start:foods[i].End]) != nil; strings.TrimSpace(between) == "" && (oneName || phrase[foods[i].Start] < 0x80) {
			continue
		}
		cut := foods[i].Start
		if amountFirst {
			cut = foods[i-1].End
		}
		items, start = append(items, strings.TrimSpace(phrase[start:cut])), cut
	}
	return append(items, strings.TrimSpace(phrase[start:]))
}

// SaidToBeAtHome returns the foods that a sentence plainly says the household has: the list that follows "you have"
// or "家里有". It leaves out a list that is denied, and the dishes that the sentence goes on to suggest.
func SaidToBeAtHome(sentence string) (foods []*food.Food) {
	m := newMessage(sentence)
	mentions := m.readMentions()
	for _, t := range find("has-at-home", m.masked) {
		for _, f := range mentions {
			if f.overlaps(t.span) && !f.dish {
				foods = append(foods, f.foods...)
			}
		}
	}
	return foods
}
