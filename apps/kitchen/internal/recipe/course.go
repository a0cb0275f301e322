package recipe

import (
	"slices"
	"strings"

	"github.com/kaopu-go/kaopu/apps/kitchen/internal/food"
)

// A makeup is what the required ingredients of a dish amount to.
type makeup struct {
	meat, fish, vegetable, staple bool // vegetable includes egg and tofu
	sweet                         bool // sweetened, with nothing savoury
}

func (r Recipe) makeup() makeup {
	var m makeup
	savoury := false
	for _, in := range r.Ingredients {
		if in.Optional {
			continue
		}
		m.sweet = m.sweet || words().Sweeteners.In(in.Name)
		savoury = savoury || words().Savoury.In(in.Name)
		f := food.Identify(in.Name)
		if f == nil {
			m.meat, m.fish = m.meat || holds(in.Name, "meat"), m.fish || holds(in.Name, "seafood")
			continue
		}
		switch f.Category {
		case food.Meat:
			m.meat = true
		case food.Fish:
			m.fish = true
		case food.Vegetable, food.Bean, food.Egg:
			m.vegetable = true
		case food.Staple:
			m.staple = true
		}
	}
	m.sweet = m.sweet && !savoury && !m.meat && !m.fish
	return m
}

// holds reports whether a name that the table cannot identify has a word for a food, in any language.
func holds(name, group string) bool {
	return slices.ContainsFunc(food.Exclude(group).Find(name), func(hit food.Hit) bool { return hit.Verdict == food.Contains })
}

// course goes by what a person filed the recipe under, then its title, its
// tags and its ingredients.
func (d *draft) course(folders []string) Course {
	m := d.makeup()
	titled := courseOfTitle(d.Title)
	// "Chicken tomato sauce" and "garlic butter" differ in what is in them.
	if titled == Sauce && (m.meat || m.fish) && slices.ContainsFunc(food.Scan(d.Title), isFlesh) {
		titled = ""
	}
	if f := food.Lookup(strings.TrimSpace(brackets().ReplaceAllString(d.Title, ""))); f != nil && f.Category == food.Staple && titled != Breakfast && !m.meat && !m.fish && !m.vegetable {
		titled = Staple
	}
	course := courseOfLabels(d.categories)
	for _, folder := range folders {
		if course == "" {
			course = courseOfLabels([]string{folder})
		}
	}
	if course == Staple && titled != Staple && titled != SemiFinished && titled != Dessert && !m.sweet && (titled == OnePot || m.meat || m.fish || m.vegetable) {
		return OnePot
	}
	if course == Staple && titled != "" || course == Soup && titled == Breakfast {
		course = titled
	}
	filed := course != ""
	if !filed {
		course = d.courseOfTags(titled, m)
	}
	if m.sweet && (course == Soup || course == Vegetable && filed || course == Other || !filed && course.Dinner() && titled == "" && !slices.Contains(d.Tags, "side")) {
		return Dessert
	}
	return course
}

func isFlesh(m food.Match) bool { return m.Food.Category == food.Meat || m.Food.Category == food.Fish }

func (d *draft) courseOfTags(titled Course, m makeup) Course {
	tagged := courseOfLabels(d.Tags)
	switch {
	case titled == Staple && (m.meat || m.fish):
		// Meat loaf and spring rolls are not bread.
	case titled == Breakfast, titled != "" && (tagged != Dessert && tagged != Drink || !m.sweet):
		return titled
	}
	// A tag such as "sauce", "sweet" or "bread" may only say what comes with a dish.
	if (m.meat || m.fish) && tagged != Breakfast && tagged != Soup && tagged != OnePot && tagged != Drink {
		dishes := slices.DeleteFunc(slices.Clone(d.Tags), func(tag string) bool { return !courseOfLabels([]string{tag}).Dinner() })
		if dish := courseOfLabels(dishes); dish != "" || tagged != Sauce {
			tagged = dish
		}
	}
	switch {
	case tagged == Fish && !m.fish && m.meat:
		// Some sites give every recipe the same keywords.
		return Meat
	case tagged != "":
		return tagged
	case m.meat:
		return Meat
	case m.fish:
		return Fish
	case m.vegetable:
		return Vegetable
	}
	return Other
}

func courseOfLabels(labels []string) Course {
	for _, c := range words().Courses {
		if slices.ContainsFunc(labels, func(label string) bool { return c.Labels.Is(label) }) {
			return c.Course
		}
	}
	return ""
}

var subtitle = pattern(`(?: [-–—|] |[—｜]).*`)

// courseOfTitle goes by the noun that a title ends in, before any "with", brackets or subtitle.
func courseOfTitle(title string) Course {
	title = strings.TrimSpace(subtitle().ReplaceAllString(brackets().ReplaceAllString(title, ""), ""))
	for i := range title {
		if title[i] == ' ' && words().TitleEnds.Prefix(title[i+1:]) > 0 {
			title = title[:i]
			break
		}
	}
	if words().Preserved.Prefix(title) > 0 {
		return SemiFinished
	}
	var course Course
	longest := 0
	for _, c := range words().Courses {
		if n := c.Titles.Suffix(title); n > longest {
			course, longest = c.Course, n
		}
	}
	return course
}
