package mention

import (
	"math/big"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/kaopu-go/kaopu/apps/kitchen/internal/amount"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/food"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/list"
	"github.com/kaopu-go/kaopu/text"
)

// foodAt returns Text[start:end] as a food or a diet, or the zero Mention if end is 0.
func (m *Message) foodAt(start, end int) Mention {
	if end == 0 {
		return Mention{}
	}
	x := at(Food, start, end)
	x.Name, x.Food = m.Original(start, end), food.Lookup(m.Text[start:end])
	for _, f := range food.Scan(m.Text[start:end]) {
		x.Parts = append(x.Parts, f.Food)
	}
	// 荤菜 bans foods as a diet does, but it is wanted or refused as a food is.
	if x.Food != nil && x.Food.Bans != nil && x.Food != food.Lookup("meat and fish") {
		x.Slot = Diet
	}
	return x
}

var hasAllergy = regexp.MustCompile(`^(?:(?:'s| is)(?: \w+)? allergic to | has an? (?:\w+ ){1,3}allergy)`)

// isPerson reports whether the words after a food's name show it to be somebody's: "Olive is allergic to peanuts".
func isPerson(after string) bool { return hasAllergy.MatchString(after) }

// longestName bounds the bytes of a name that is put together from several words.
const longestName = 60

// joinNames makes one food of the words of a longer name: "frozen peas", "chicken soup", 芹菜炒肉.
func (m *Message) joinNames() {
	join := func(accept func(a, b Mention) bool) {
		m.merge(func(a, b Mention) (Mention, bool) {
			gap := m.Text[a.End:b.Start]
			spaced := gap == " " && !text.HasHan(m.Text[a.Start:b.End])
			if gap != "" && !spaced || a.Position || b.Position || b.End-a.Start > longestName || !accept(a, b) {
				return a, false
			}
			x := m.foodAt(a.Start, b.End)
			x.Slot, x.Dish = Food, words(method).has(m.Text[a.Start:a.End]) || x.Food == nil && (a.Dish || b.Dish || b.Slot == head || b.Slot == tail)
			if a.Slot == variety && x.Food == nil {
				x.Food = b.Food
			}
			return x, true
		})
	}
	named := func(x Mention) bool { return x.Slot == Food || x.Slot == head }
	// A way to cook between two foods first joins the second, and then both join.
	join(func(a, b Mention) bool { return (a.Slot == method || a.Slot == variety || m.opensName(a)) && named(b) })
	join(func(a, b Mention) bool {
		return named(a) && (b.Slot == head || b.Slot == tail || b.Slot == Food && words(method).at(m.Text, b.Start).end > 0 && text.HasHan(b.Name) && !a.Dish) ||
			(a.Slot == variety || a.Slot == method) && named(b)
	})
	join(func(a, b Mention) bool { // 番茄|蛋汤
		return a.Slot == Food && !a.Dish && b.Dish && b.Food == nil && text.HasHan(b.Name) && len(b.Name) == len("蛋汤")
	})
	for i, x := range m.Mentions {
		if x.Slot == head {
			m.Mentions[i] = m.foodAt(x.Start, x.End)
			m.Mentions[i].Dish = m.Mentions[i].Food == nil
		}
	}
}

// opensName reports whether x, though it is something by itself, can also open a longer name: "roast", "Greek", 冷冻.
func (m *Message) opensName(x Mention) bool {
	name := m.Text[x.Start:x.End]
	return words(method).has(name) || words(variety).has(name) || x.Slot == Place && name == "冷冻"
}

// noneAtAll matches 一粒都没, which is no amount.
var noneAtAll = regexp.MustCompile(`^一\p{Han}([都也][没不]|[没不]剩)`)

// single matches the words before a food of which there is one.
var single = regexp.MustCompile(`(^| )(an?|another|(down to|on) (our|my|the) last) $`)

// joinAmounts gives each food the amount beside it. In a run of both, the amounts follow their foods if the run starts
// with a food and ends with an amount, and otherwise come first.
func (m *Message) joinAmounts() {
	m.Mentions = slices.DeleteFunc(m.Mentions, func(x Mention) bool { return x.Slot == Number && noneAtAll.MatchString(m.Text[x.Start:]) })
	m.merge(func(a, b Mention) (Mention, bool) { // 六块五 is a price.
		return at(Figure, a.Start, b.End), a.Slot == Number && b.Slot == Number && a.End == b.Start && strings.HasSuffix(m.Text[:a.End], "块")
	})
	m.merge(func(a, b Mention) (Mention, bool) { // "One of" counts nothing unless a food follows.
		b.Amount = amount.New(big.NewRat(1, 1), amount.Piece)
		return b, m.Text[a.Start:a.End] == "one of" && b.Slot == Food && words("owner").has(m.gap(a, b))
	})
	m.merge(func(a, b Mention) (Mention, bool) { // 一袋10公斤的大米 is measured by its weight.
		_, packed := a.Amount.In(amount.Gram, nil)
		_, weighed := b.Amount.In(amount.Gram, nil)
		return b, a.Slot == Number && b.Slot == Number && a.End == b.Start && a.Amount.Number() == "1" && !packed && weighed
	})
	isAmount := func(x Mention) bool { return x.Slot == Number || x.Slot == some }
	isFood := func(x Mention) bool { return x.Slot == Food && !x.Position }
	goods := list.Filter(m.Mentions, func(x Mention) bool { return isAmount(x) || isFood(x) })
	amountsLast := len(goods) > 0 && isFood(goods[0]) && isAmount(goods[len(goods)-1])
	beside := func(a, b Mention) bool {
		gap := m.gap(a, b)
		glued := slices.ContainsFunc(goods, func(x Mention) bool { return isFood(x) && x.End == a.Start })
		if (amountsLast || glued) && isAmount(a) && a.End < b.Start && gap == "" && text.HasHan(b.Name) {
			return false // In 鸡蛋还有六个 牛奶剩一盒 the space is a pause.
		}
		return (isAmount(a) && isFood(b) || isFood(a) && b.Slot == Number) && (gap == "" || words("of").has(gap))
	}
	follows := map[int]bool{} // by the start of an amount
	for first := 0; first < len(m.Mentions); {
		last := first
		for last+1 < len(m.Mentions) && beside(m.Mentions[last], m.Mentions[last+1]) {
			last++
		}
		for _, x := range m.Mentions[first : last+1] {
			follows[x.Start] = isFood(m.Mentions[first]) && isAmount(m.Mentions[last])
		}
		first = last + 1
	}
	m.merge(func(a, b Mention) (Mention, bool) {
		named, size := b, a
		if isFood(a) {
			named, size = a, b
		}
		if !beside(a, b) || follows[size.Start] != isFood(a) || named.Measured() {
			return a, false
		}
		named.Amount, named.Half, named.Vague = size.Amount, size.Half, size.Slot == some
		return named, true
	})
	for i := range m.Mentions {
		x := &m.Mentions[i]
		if !isFood(*x) || x.Measured() {
			continue
		}
		if single.MatchString(m.Text[max(0, x.Start-len(" down to our last ")):x.Start]) {
			x.Amount = amount.New(big.NewRat(1, 1), amount.Piece)
		} else if start, size := m.classifierBefore(x.Start); size.Known() && (i == 0 || m.Mentions[i-1].End <= start) {
			x.Start, x.Amount = start, size
		} else if i > 0 && isFood(m.Mentions[i-1]) {
			a := m.Mentions[i-1]
			x.Unparted = m.gap(a, *x) == "" && strings.HasSuffix(m.Text[:a.End], text.Fold(a.Name)) && m.mayBeOneName(a, *x)
		}
	}
}

// classifierBefore reads the 瓶 of 买了瓶酱油 as one of that unit.
func (m *Message) classifierBefore(end int) (start int, size amount.Amount) {
	r, width := utf8.DecodeLastRuneInString(m.Text[:end])
	verb, _ := utf8.DecodeLastRuneInString(m.Text[:end-width])
	if strings.ContainsRune("了买带", verb) && text.IsHan(r) && isUnit(string(r)) {
		size, _ = amount.Parse("一" + string(r))
	}
	return end - width, size
}

func isUnit(word string) bool {
	_, ok := amount.ParseUnit(word)
	return ok
}

// mayBeOneName reports whether two foods side by side could be one: in English unless the first is a plural, and in
// Chinese if they share an amount, as in 一袋猪肉饺子.
func (m *Message) mayBeOneName(a, b Mention) bool {
	if text.HasHan(a.Name) {
		return a.End == b.Start && a.Amount.Known()
	}
	return !strings.HasSuffix(a.Name, "s")
}

// Measured reports whether the message says anything of how much there is of x.
func (x Mention) Measured() bool { return x.Amount.Known() || x.Half || x.Vague }
