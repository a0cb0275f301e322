// Package mention finds what a message names: days and meals, people, foods with their amounts, and other counts.
// Dates come from package civil, numbers from text, amounts from amount and foods from food. It does not judge what
// is said of them.
package mention

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/kaopu-go/kaopu/apps/kitchen/internal/amount"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/food"
	"github.com/kaopu-go/kaopu/civil"
	"github.com/kaopu-go/kaopu/intent"
	"github.com/kaopu-go/kaopu/text"
)

// The slots that mentions fill, as example sentences write them.
const (
	When     = "when"     // days, a meal, or both
	Food     = "food"     // a food, a dish or anything else to buy, with its amount
	Diet     = "diet"     // vegetarian, 清真
	Who      = "who"      // my son, 3 friends
	People   = "people"   // a head count: 4 people, 一家三口
	Number   = "n"        // a number or an amount of no food
	Days     = "days"     // 3 days, 三顿
	Minutes  = "minutes"  // half an hour
	Dishes   = "dishes"   // 三菜一汤
	Calories = "calories" // 600 kcal
	Place    = "place"    // the freezer
	Cuisine  = "cuisine"
	Figure   = "figure" // a price, an age or a time of day
)

// Slots of words that count only as part of another mention.
const (
	plain   = "plain"
	self    = "self"
	head    = "head"
	tail    = "tail"
	variety = "variety"
	method  = "method"
	some    = "some"
)

// AllMeals is the Meal of "三餐".
const AllMeals = "all"

// A Mention is something that a message names. Which fields are set depends on its Slot.
type Mention struct {
	intent.Mark
	// Name is a food as it was written, the plain name of a diet, a place or cuisine, or a dish's position.
	Name string

	Dates     []civil.Date // ascending
	BadDate   bool         // the day does not exist, or there are more than MaxDays
	Weekday   bool         // Dates are weekdays with no week named
	Meal      string
	MealNamed bool // by "dinner", and not only by "tonight"

	Food     *food.Food   // the one food or diet of the table that Name is
	Parts    []*food.Food // every food of the table in Name
	Dish     bool         // Name is a dish, and not a plain food
	Position bool         // Name is "2" or "last"
	Unparted bool         // nothing shows whether it makes one name with the food before it: "chocolate milk"

	Amount amount.Amount
	Half   bool // of what there is
	Vague  bool // "some", "几个"

	Count    int  // of people, days, minutes, dishes or calories, or a whole number; 0 for an unknown number of people
	Numbered bool // Count was given as a number
	Soup     bool // is one of the dishes
}

// MaxDays is the most days that one mention can hold.
const MaxDays = 31

// A Message is a text and its mentions. All offsets are in the folded Text.
type Message struct {
	text.Folded
	Mentions []Mention
}

// Names are a household's own names, which are found beside those of the food table.
type Names struct {
	Dishes, Things []string
	// Served returns the day and meal of the one saved meal that has a dish, or nil. It may itself be nil.
	Served func(dish []Mention) []Mention
}

// Find returns the mentions of a message, in order, as meant by someone speaking on today.
func Find(message string, today civil.Date, names Names) Message {
	m := Message{Folded: text.NewFolded(message)}
	dishes := lexiconOf(names.Dishes)
	dates := m.datesOutside(dishes, today)
	rest := []byte(m.Text)
	for _, d := range dates {
		copy(rest[d.Start:], strings.Repeat("\n", d.End-d.Start))
	}
	m.Mentions = append(m.scan(string(rest), dishes, lexiconOf(names.Things)), dates...)
	slices.SortFunc(m.Mentions, func(a, b Mention) int { return cmp.Compare(a.Start, b.Start) })
	m.joinNames()
	m.joinAmounts()
	m.nameMeals(names.Served)
	m.joinMeals()
	m.joinPeople()
	m.markHours()
	m.Mentions = slices.DeleteFunc(m.Mentions, func(x Mention) bool {
		return slices.Contains([]string{plain, self, tail, variety, method, some}, x.Slot)
	})
	m.joinLists()
	return m
}

// datesOutside returns the message's dates, but for those within a whole title such as "Sunday Chicken".
func (m *Message) datesOutside(titles *lexicon, today civil.Date) []Mention {
	masked := []byte(m.Text)
	for i := 0; i < len(m.Text); i++ {
		if !isBoundary(m.Text, i) {
			continue
		}
		if end := titles.at(m.Text, i).end; end > 0 {
			if hidesDate(m.Text[i:end], today) {
				copy(masked[i:], strings.Repeat("\n", end-i))
			}
			i = end - 1
		}
	}
	outside := *m
	outside.Text = string(masked)
	return outside.dates(today)
}

// hidesDate reports whether a title holds a date and more. "Sunday dinner" only says when, even if a recipe is so called.
func hidesDate(title string, today civil.Date) bool {
	m := Message{Folded: text.NewFolded(title)}
	dates := m.dates(today)
	if len(dates) == 0 {
		return false
	}
	rest := strings.TrimSpace(m.Text[:dates[0].Start] + m.Text[dates[0].End:])
	return rest != "" && !words("meal").has(rest) && !words("time").has(rest)
}

// Marks returns the mentions as package intent takes them.
func (m Message) Marks() []intent.Mark {
	marks := make([]intent.Mark, len(m.Mentions))
	for i, x := range m.Mentions {
		marks[i] = x.Mark
	}
	return marks
}

func at(slot string, start, end int) Mention {
	return Mention{Mark: intent.Mark{Start: start, End: end, Slot: slot}}
}

// scan reads s from left to right, and takes the longest mention at each place.
func (m *Message) scan(s string, dishes, things *lexicon) []Mention {
	foods := map[int]food.Match{}
	for _, f := range food.ScanGoods(s) {
		// The table knows "loaf of bread" as a name, but here the loaf is its amount.
		if unit, _, ok := strings.Cut(s[f.Start:f.End], " of "); ok && isUnit(unit) {
			f.Start += len(unit + " of ")
		}
		foods[f.Start] = f
	}
	periods := map[int]civil.Period{}
	for _, p := range civil.FindPeriods(s) {
		periods[p.Start] = p
	}
	var found []Mention
	for i := 0; i < len(s); i++ {
		if s[i] == ' ' || s[i] == '\n' || !isBoundary(s, i) {
			continue
		}
		var best Mention
		offer := func(x Mention) {
			if x.End > best.End {
				best = x
			}
		}
		offer(wordAt(s, i))
		if f, ok := foods[i]; ok {
			if isPerson(s[f.End:]) {
				offer(Mention{Mark: intent.Mark{Start: i, End: f.End, Slot: Who}, Count: 1})
			}
			offer(m.foodAt(i, f.End))
		}
		offer(m.foodAt(i, max(words("thing").at(s, i).end, things.at(s, i).end)))
		if dish := m.foodAt(i, dishes.at(s, i).end); dish.End > best.End {
			best, best.Dish = dish, true
		}
		if p, ok := periods[i]; ok {
			x := at(Days, i, p.End)
			x.Count = p.Days
			offer(x)
		}
		if best.Slot != plain {
			offer(numberAt(s, i, foods))
		}
		if best.End > 0 {
			found, i = append(found, best), best.End-1
		}
	}
	return found
}

func lexiconOf(names []string) *lexicon {
	const longestName = 80
	l := &lexicon{values: make(map[string]string, len(names))}
	for _, name := range names {
		if len(name) > 2 && len(name) <= longestName {
			l.add(strings.TrimSuffix(text.Fold(name), "s"), "")
			l.add(text.Fold(name), "")
			if dish, _, ok := strings.Cut(text.Fold(name), " with "); ok && strings.Count(dish, " ") > 1 { // "Chili con carne with rice"
				l.add(dish, "")
			}
		}
	}
	return l
}

// wordAt returns the longest word of words.txt that starts at s[i] and needs no number.
func wordAt(s string, i int) (best Mention) {
	for _, class := range []string{plain, "meal", "time", People, self, Who, Place, Cuisine, Diet, "position", "half", some, head, method, variety, tail} {
		w := words(class).at(s, i)
		if w.end <= best.End || w.plural && !slices.Contains([]string{"meal", "time", Who, Place, head}, class) {
			continue
		}
		best = at(class, i, w.end)
		switch best.Name = w.value; class {
		case "meal", "time":
			best.Slot, best.Meal, best.MealNamed = When, w.value, class == "meal"
		case People, self, Who:
			if !w.plural {
				best.Count, _ = strconv.Atoi(w.value)
			}
		case Cuisine:
			best.Name = s[i:w.end]
		case Diet:
			best.Food = food.Lookup(w.value)
		case "position":
			best.Slot, best.Position = Food, true
		case "half":
			best.Slot, best.Half = Number, true
		}
	}
	return best
}

// gap returns the text between two mentions, without spaces at its ends.
func (m *Message) gap(a, b Mention) string { return strings.Trim(m.Text[a.End:b.Start], " ") }

// merge replaces each pair of neighbours that join accepts by what it returns, from left to right.
func (m *Message) merge(join func(a, b Mention) (Mention, bool)) {
	var kept []Mention
	for _, b := range m.Mentions {
		if n := len(kept); n > 0 {
			if joined, ok := join(kept[n-1], b); ok {
				joined.Start, joined.End = kept[n-1].Start, b.End
				kept[n-1] = joined
				continue
			}
		}
		kept = append(kept, b)
	}
	m.Mentions = kept
}

// joiner reports whether gap only separates the items of a list, and where in it the next item starts.
func joiner(gap string) (start int, ok bool) {
	word := strings.TrimLeft(gap, " ,\n-")
	start = len(gap) - len(word)
	word = strings.TrimSpace(word)
	for _, article := range []string{"the", "a", "an", "个"} {
		if rest, found := strings.CutSuffix(word, article); found && isBoundary(word, len(rest)) {
			word = strings.TrimSpace(rest)
		}
	}
	return start, word == "" || words("joiner").has(word)
}

// Joins reports whether Text[from:to] is a word that joins the items of a list, or else nothing but a comma or spaces.
func (m Message) Joins(from, to int) (word, pause bool) {
	start, ok := joiner(m.Text[from:to])
	return ok && start < to-from, ok && start == to-from
}

// joinLists marks each mention that may continue a list, and extends it over its "and".
func (m *Message) joinLists() {
	for i := 1; i < len(m.Mentions); i++ {
		a, b := m.Mentions[i-1], &m.Mentions[i]
		start, ok := joiner(m.Text[a.End:b.Start])
		// In "next week, Monday vegetarian" the second date is about part of the first.
		narrows := a.End+start == b.Start && (len(a.Dates) > 1 || a.dated() != b.dated() || a.MealNamed && !b.MealNamed && a.End == b.Start)
		if ok && !narrows && a.Slot == b.Slot && slices.Contains([]string{When, Food, Diet, Who}, a.Slot) {
			b.Listed, b.Start = true, a.End+start
		}
	}
}
