package recipe

import (
	"math/big"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/amount"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/food"
	"github.com/kaopu-go/kaopu/core"
	"github.com/kaopu-go/kaopu/text"
)

// readEntries sorts lines into ingredients, which it returns, tools and remarks.
func (d *draft) readEntries(entries []entry) []Ingredient {
	var ingredients []Ingredient
	bulleted := slices.ContainsFunc(entries, func(e entry) bool { return e.depth > 0 })
	for _, e := range entries {
		group, items := splitItems(e.text)
		if d.items += len(items); d.items > maxLines {
			return nil
		}
		group = strings.Trim(e.group+" / "+group, " /")
		first, kept := len(ingredients), false
		optional := group != "" && amount.ParseLine(group).Optional
		for _, item := range items {
			in := Ingredient{Text: item, Group: group}
			in.Line, in.PerPerson = d.readLine(item)
			in.Optional = in.Optional || optional
			if slices.ContainsFunc(e.doubtful, func(doubt amount.Doubt) bool { return strings.Contains(item, doubt.Written) }) {
				in.Amount, in.Also = amount.Amount{}, amount.Amount{}
			}
			for _, link := range e.links {
				if strings.Contains(in.Name, link.Text) {
					in.Link = link.Key
				}
			}
			switch {
			case isTool(in.Name) || words().Tools.Is(group) && !namesFood(in.Name):
				if !slices.ContainsFunc(d.Tools, func(tool string) bool { return strings.Contains(tool, item) }) {
					d.Tools = append(d.Tools, item)
				}
			case isRemark(in.Line, e.depth == 0, bulleted):
				d.Notes = appendProse(d.Notes, block{text: item, continues: e.continues})
			default:
				if strings.Contains(item, "各") {
					for i := len(ingredients) - 1; i >= first && !ingredients[i].Amount.Known(); i-- {
						ingredients[i].Amount = in.Amount
					}
					if names := food.Several(in.Name); len(names) > 1 { // 葱姜各10克
						for _, in.Name = range names[:len(names)-1] {
							ingredients = append(ingredients, in)
						}
						in.Name = names[len(names)-1]
					}
				}
				ingredients, kept = append(ingredients, in), true
			}
		}
		if !kept && namesFood(group) {
			d.Notes = append(d.Notes, group)
		}
	}
	return ingredients
}

// isRemark tells prose among the ingredients from an ingredient. A line without
// a bullet, beside lines that have one, must be plainly a food and its amount.
func isRemark(line amount.Line, unmarked, besideBullets bool) bool {
	known := namesFood(line.Name)
	prose := isSentence(line.Name) || words().Prose.In(line.Name)
	// A long name after a measure is still an ingredient, also in a language that is not known.
	if line.Name != "" && !unmarked && line.Amount.Known() && !text.HasHan(line.Name) {
		return false
	}
	return line.Name == "" || prose && (unmarked || !known) ||
		unmarked && besideBullets && (!known || !line.Amount.Known() && !isFood(line.Name) && line.Note == "")
}

// splitItems parts a line that lists several foods, such as "调料：盐 3g、糖 5g".
func splitItems(text string) (group string, items []string) {
	if rest, people := cutPerPerson(text); people > 0 && len(food.Scan(rest)) < 2 {
		return "", []string{text}
	}
	if items := splitEach(text); items != nil {
		return "", items
	}
	label, rest := splitLabel(text)
	if label == "" || namesFood(label) && sectionOf(label) == inIntro || amount.ParseLine(label).Amount.Known() {
		label, rest = "", text
	}
	// Chinese also parts a list with spaces: "番茄2个 盐适量".
	if items = strings.Fields(rest); len(items) < 2 || slices.ContainsFunc(items, func(item string) bool {
		return core.LanguageOf(item) != kaopu.Chinese || !isFood(amount.ParseLine(item).Name)
	}) {
		items = amount.SplitList(rest)
	}
	if len(items) < 2 && label == "" {
		return "", []string{text}
	}
	// A remark on "salt and pepper, to taste" is on both.
	if whole := amount.ParseLine(rest); !whole.Amount.Known() && !namesFood(whole.Note) && strings.Contains(rest, whole.Name) {
		if names := amount.SplitList(whole.Name); len(names) > 1 && !whole.Optional && !slices.ContainsFunc(names, func(name string) bool { return !isFood(name) }) {
			for i, name := range names {
				names[i] = strings.Replace(rest, whole.Name, name, 1)
			}
			return label, names
		}
	}
	foods := 0
	for _, item := range items {
		line := amount.ParseLine(item)
		if isFood(line.Name) || isTool(line.Name) || line.Amount.Known() && !isSentence(line.Name) && namesFood(line.Name) && !wordy().MatchString(line.Name) {
			foods++
		} else if isSentence(line.Name) || !strings.Contains(rest, "、") || line.Name == "" {
			foods -= len(items)
		}
	}
	switch {
	case len(items) > 1 && 2*foods >= len(items):
		return label, items
	case label != "" && namesFood(amount.ParseLine(rest).Name):
		return label, []string{rest}
	}
	return "", []string{text}
}

var (
	eachFirst = pattern(`(?i)^([^,]+?) each(?: of|:)? ([^(]+)$`)
	eachAfter = pattern(`(?i)^(.+?)(?:, *| *\()([^,(]+) each\)?$`)
)

// splitEach gives each food its own line, where they share an amount: "1 tsp each cumin and paprika". Otherwise it returns nil.
func splitEach(text string) (items []string) {
	var share, foods string
	if m := eachFirst().FindStringSubmatch(text); m != nil {
		share, foods = m[1], m[2]
	} else if m := eachAfter().FindStringSubmatch(text); m != nil && len(amount.SplitList(m[1])) > 1 && !hasAmount(m[1]) {
		share, foods = m[2], m[1]
	}
	if _, ok := amount.Parse(share); !ok {
		return nil
	}
	names := amount.SplitList(foods)
	for i, name := range names {
		switch next := slices.IndexFunc(names[i:], namesFood); {
		case next < 0 && i > 0: // a remark, such as "diced"
			items[len(items)-1] += ", " + name
			continue
		case next > 0 && !strings.Contains(name, " "): // "red and green pepper"
			_, noun, _ := strings.Cut(names[i+next], " ")
			name = strings.TrimSpace(name + " " + noun)
		}
		items = append(items, share+" "+name)
	}
	return items
}

var (
	wordy     = pattern(`(?i)[可或用选取如若约每]|\b(?:or|about|for|if|into|with)\b`)
	perBatch  = pattern(`\s*[×*x]\s*份数|份数\s*[×*x]\s*|\s*/\s*份`)
	explained = pattern(`^(.+?)(?:的?[用数]?量)? *[=：:*] *(.+)$`)
	brackets  = pattern(`[(（][^)）]*[)）]`)
	// An amount that depends on another: "2 只 × 豆腐块数", "5 ml / 50 克意面".
	relative = pattern(`\p{Han}数\s*[×*]|[×*]\s*\p{Han}+数|[×*/]\s*\d+(?:\.\d+)?$|(?:ml|g|克) ?/ ?\d+ ?(?:克|g) ?\p{Han}|每 ?\d+ ?(?:克|g)`)
)

// readLine reads an ingredient, and turns an amount for one person or one 份
// into the amount for the recipe's servings.
func (d *draft) readLine(text string) (_ amount.Line, perPerson bool) {
	text = perBatch().ReplaceAllString(text, " ")
	factor := big.NewRat(1, 1)
	if rest, people := cutPerPerson(text); people > 0 && d.Servings > 0 {
		text, perPerson = rest, true
		factor.SetFrac64(int64(d.Servings), int64(people))
	}
	line := amount.ParseLine(text)
	line.Amount, line.Also = line.Amount.Mul(factor), line.Also.Mul(factor)
	if m := explained().FindStringSubmatch(line.Name); m != nil && namesFood(m[1]) {
		line.Name, line.Note = m[1], strings.TrimSpace(m[2]+" "+line.Note)
	}
	// "Peanuts, or more" offers no choice: only a known food can stand in for another.
	line.Alternatives = slices.DeleteFunc(line.Alternatives, func(other string) bool {
		unknown := !namesFood(other)
		if unknown && !strings.Contains(line.Note, other) {
			line.Note = strings.TrimSpace(phrases.In(core.LanguageOf(text), "or") + other + " " + line.Note)
		}
		return unknown
	})
	if head, _, _ := strings.Cut(brackets().ReplaceAllString(text, ""), "，"); core.LanguageOf(head) == kaopu.Chinese && relative().MatchString(head) && !statesPerPerson(head) {
		line.Amount, line.Also = amount.Amount{}, amount.Amount{}
	}
	return line, perPerson && line.Amount.Known()
}

// merge adds what an inventory says to the ingredients that have amounts.
func (d *draft) merge(inventory []Ingredient) {
	var foods []*food.Food
	for _, in := range d.Ingredients {
		foods = append(foods, food.Identify(in.Name))
	}
	for _, item := range inventory {
		i := match(item.Name, d.Ingredients[:len(foods)], foods)
		if i < 0 {
			d.Ingredients = append(d.Ingredients, item)
			continue
		}
		in := &d.Ingredients[i]
		if f := food.Identify(item.Name); item.Optional && (item.Name == in.Name || f != nil && f == foods[i]) {
			in.Optional = true
		}
		if !in.Amount.Known() {
			in.Amount, in.Also = item.Amount, item.Also
		}
		if len(in.Alternatives) == 0 && item.Name == in.Name {
			in.Alternatives = item.Alternatives
		}
		if in.Link == "" {
			in.Link = item.Link
		}
		if !strings.Contains(in.Text, item.Text) {
			in.Text += "\n" + item.Text
		}
		if item.Group != in.Group && namesFood(item.Group) {
			d.Notes = append(d.Notes, item.Group)
		}
	}
}

// match finds the ingredient of the same name, or else of the same food or a kind of it. foods holds what each is.
func match(name string, ingredients []Ingredient, foods []*food.Food) int {
	if i := slices.IndexFunc(ingredients, func(in Ingredient) bool { return in.Name == name || slices.Contains(in.Alternatives, name) }); i >= 0 {
		return i
	}
	wanted := food.Identify(name)
	for i, have := range foods {
		listed := ingredients[i].Name
		if have.Is(wanted) || wanted.Is(have) || wanted != nil && have == nil && strings.Contains(listed, name) ||
			wanted == nil && (strings.Contains(listed, name) || strings.Contains(name, listed)) {
			return i
		}
	}
	return -1
}

func namesFood(text string) bool { return len(food.Scan(text)) > 0 }

func isFood(name string) bool { return food.Lookup(name) != nil }

func isTool(name string) bool {
	if core.LanguageOf(name) == kaopu.Chinese {
		// "烤箱 大小不限" names its tool first.
		if first, _, _ := strings.Cut(name, " "); first != name && !namesFood(name) && isTool(first) {
			return true
		}
	}
	n := words().ToolNames.Suffix(name)
	if n == 0 || isSentence(name) {
		return false
	}
	// 火锅 and "rice paper" are foods, and so is "rice, for the pot".
	found := food.Scan(name)
	return len(found) == 0 || found[len(found)-1].End <= len(name)-n && !wordy().MatchString(name[found[0].End:])
}

// isSentence reports whether a name is too long to be one.
func isSentence(name string) bool {
	if core.LanguageOf(name) == kaopu.Chinese {
		return utf8.RuneCountInString(name) > 12
	}
	return strings.Count(name, " ") > 7
}
