package mention

import (
	"math/big"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/kaopu-go/kaopu/apps/kitchen/internal/amount"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/food"
	"github.com/kaopu-go/kaopu/text"
)

// longestAmount bounds the bytes that one amount takes, as in "one and a half large cartons".
const longestAmount = 32

// further takes the words out of an amount that only say that it comes on top: "another kilo", "2 more litres".
var further = strings.NewReplacer("another ", "a ", " more ", " ", " extra ", " ")

// numberAt returns the number that starts at s[i], with whatever it counts, or the zero Mention.
func numberAt(s string, i int, foods map[int]food.Match) Mention {
	if w := words("group").at(s, i); w.end > 0 {
		if n, ok := text.NumberAt(s[skipSpace(s, w.end):]); ok {
			end := skipSpace(s, w.end) + n.End
			x := at(People, i, max(end, words("counts").at(s, end).end))
			x.Count, _ = n.Int()
			return x
		}
	}
	n, isNumber := text.NumberAt(s[i:min(len(s), i+longestAmount)])
	if article := strings.HasPrefix(s[i:], "a ") || strings.HasPrefix(s[i:], "an ") || strings.HasPrefix(s[i:], "another "); !isNumber && !article {
		return Mention{}
	}
	var x Mention
	for end := i + 1; end <= min(len(s), i+longestAmount); end++ {
		if f, ok := foods[end-1]; ok && f.End > i+n.End && end-1 >= i+n.End {
			break
		}
		if last, _ := utf8.DecodeLastRuneInString(s[:end]); !isBoundary(s, end) || end < i+n.End {
			continue
		} else if !unicode.IsLetter(last) && !unicode.IsNumber(last) {
			if last == ' ' || last == '-' {
				continue
			}
			break
		}
		if a, ok := amount.Parse(further.Replace(s[i:end])); ok {
			x, x.Amount = at(Number, i, end), a
		}
	}
	if x.Amount.Unit() == amount.Piece {
		x.Count, _ = text.Number{Value: x.Amount.Rat(), UpTo: n.UpTo}.Int()
	}
	if hour := words("counts").at(s, i+len("an ")); !isNumber && strings.HasPrefix(s[i:], "an ") && hour.value == "hours" {
		x = at(Minutes, i, hour.end)
		x.Count = 60
	}
	if !isNumber {
		return x
	}
	if before, _ := utf8.DecodeLastRuneInString(s[:i]); n.Ordinal || unicode.Is(unicode.Sc, before) {
		return at(Figure, i, i+n.End)
	}
	counted := countedAt(s, i, n)
	misread := counted.Slot == Who && x.Amount.Unit() == "liang" // 两大两小 is no weight.
	if (counted.End >= x.End || misread) && counted.End > 0 && !countsFood(s, counted, foods) {
		return counted
	}
	return x
}

// countsFood reports whether a word that could count people is the unit of a food, as in "2 heads of lettuce".
func countsFood(s string, x Mention, foods map[int]food.Match) bool {
	next := skipSpace(s, x.End)
	if strings.HasPrefix(s[next:], "of ") {
		_, ok := foods[next+len("of ")]
		return ok && x.Slot == People
	}
	_, size := utf8.DecodeLastRuneInString(s[:x.End])
	return foods[x.End-size].End > x.End
}

// countedAt reads the number n at s[i] as a count of people, minutes, dishes or meals, if such a word follows.
func countedAt(s string, i int, n text.Number) Mention {
	end := i + n.End
	if rest, ok := strings.CutPrefix(s[end:], ":"); ok && rest != "" && unicode.IsDigit(rune(rest[0])) {
		end = len(s) - len(strings.TrimLeft(rest, "0123456789"))
		return at(Figure, i, max(end, words("counts").at(s, skipSpace(s, end)).end))
	}
	var x Mention
	next := skipSpace(s, end)
	starts := []int{next}
	if c := words("classifier").at(s, next); c.end > 0 {
		starts = append(starts, skipSpace(s, c.end))
	} else if strings.HasPrefix(s[next:], "an ") {
		starts = append(starts, next+len("an "))
	}
	for _, start := range starts {
		if w := words(Who).at(s, start); w.end > x.End {
			x = at(Who, i, w.end)
		}
		if w := words("counts").at(s, start); w.end > x.End && (w.value != "kin" || start == next && text.HasHan(s[start:w.end])) {
			x = at(w.value, i, w.end)
		}
	}
	x.Count, x.Numbered = n.Int()
	switch x.Slot {
	case "kin":
		x.Slot = Who
	case "meals":
		x.Slot = Days
	case "hours":
		x.Slot = Minutes
		x.Count, _ = text.Number{Value: new(big.Rat).Mul(n.Value, big.NewRat(60, 1))}.Int()
	case Dishes:
		if soups, ok := text.NumberAt(s[x.End:]); ok && strings.HasPrefix(s[x.End+soups.End:], "汤") {
			count, _ := soups.Int()
			x.End, x.Count, x.Soup = x.End+soups.End+len("汤"), x.Count+count, true
		}
	}
	return x
}

// joinPeople extends each person over "my", and counts "me" and a capitalised name where they are in a list of people.
func (m *Message) joinPeople() {
	m.merge(func(a, b Mention) (Mention, bool) {
		owner := m.Text[a.Start:a.End]
		return b, (b.Slot == Who && words("owner").has(owner) || b.Slot == People && a.Slot == self && text.HasHan(owner)) && m.gap(a, b) == ""
	})
	var all []Mention
	end := 0
	for i, x := range m.Mentions {
		if x.Slot == Who || x.Slot == People {
			if start := words("owner").before(m.Text, end, max(end, skipSpaceBack(m.Text, x.Start))); start < skipSpaceBack(m.Text, x.Start) {
				x.Start = start
			}
		}
		if name, ok := m.nameBefore(x, end); ok {
			all = append(all, name)
		}
		all, end = append(all, x), x.End
		limit := len(m.Text)
		if i+1 < len(m.Mentions) {
			limit = m.Mentions[i+1].Start
		}
		if name, ok := m.nameAfter(x, limit); ok {
			all, end = append(all, name), name.End
		}
	}
	for i := 1; i < len(all); i++ {
		a, b := &all[i-1], &all[i]
		gap := m.Text[a.End:b.Start]
		_, listed := joiner(gap)
		// The head count "just me" is one person of the list "just me and Tom".
		person := func(x *Mention) bool { return x.Slot == Who || x.Slot == self || x.Slot == People && x.Count == 1 }
		if listed && person(a) && person(b) && strings.Trim(gap, " ,") != "" || gap == ", " && m.Text[a.Start:a.End] == "me" && b.Slot == Who {
			a.Slot, b.Slot = Who, Who
		}
	}
	m.Mentions = all
}

// Outsider reports whether a person is one who does not live with the speaker.
func (m Message) Outsider(who Mention) bool { return m.endsIn("outsider", who) }

// AtHome reports whether a person is one who as a rule does. Of a parent, neither is known.
func (m Message) AtHome(who Mention) bool { return m.endsIn("housemate", who) }

// endsIn reports whether a mention ends in a word of a class, or its plural.
func (m Message) endsIn(class string, x Mention) bool {
	end := x.Start + len(strings.TrimSuffix(m.Text[x.Start:x.End], "s"))
	return words(class).before(m.Text[:end], x.Start, end) < end || words(class).before(m.Text, x.Start, x.End) < x.End
}

// nameAfter returns the person of "me and Rosa".
func (m *Message) nameAfter(x Mention, limit int) (Mention, bool) {
	rest, ok := strings.CutPrefix(m.Text[x.End:limit], " and ")
	if !ok || x.Slot != Who && x.Slot != self && x.Slot != People {
		return Mention{}, false
	}
	name := at(Who, limit-len(rest), limit-len(strings.TrimLeftFunc(rest, unicode.IsLetter)))
	name.Count = 1
	first, _ := utf8.DecodeRuneInString(m.Original(name.Start, name.End))
	return name, unicode.IsUpper(first)
}

// nameBefore returns the person of "Walter and myself".
func (m *Message) nameBefore(x Mention, floor int) (Mention, bool) {
	rest, ok := strings.CutSuffix(m.Text[min(floor, x.Start):x.Start], " and ")
	if !ok || x.Slot != self || x.Count != 1 || m.Text[x.Start:x.End] == "i" && !strings.HasSuffix(strings.TrimRightFunc(rest, unicode.IsLetter), "just ") {
		return Mention{}, false
	}
	name := at(Who, floor+len(strings.TrimRightFunc(rest, unicode.IsLetter)), floor+len(rest))
	name.Count = 1
	first, _ := utf8.DecodeRuneInString(m.Original(name.Start, name.End))
	return name, unicode.IsUpper(first)
}
