package stance

import (
	"regexp"
	"slices"
	"strings"

	"github.com/kaopu-go/kaopu/apps/kitchen/internal/food"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/mention"
)

// An exception turns round the statement that it belongs to, so it is found by its form and not by likeness to an
// example. The forms are matched against an outline of the message, in which § stands for each food and ¤ for each diet.

const (
	foodList  = `§(?:(?: and | or | ?/ ?|、|和|或|跟|与)§)*`
	looseList = `§(?:(?:,? and |,? or |, ?| ?/ ?|、|和|或|跟|与)?§)*`
	gap       = `[ ,(—-]*`
	except    = `(?:\b(?:except(?:ing| for)?|other than|apart from|aside from|besides|save for|with the exception of) |除了)`
	isFine    = `(?: (?:is|are) (?:fine|ok|okay|allowed)|可以吃?|能吃|没问题|没事|不过敏)`
	listEnd   = `(?:以外|之外)?(?: *(?:$|[.。;!)\n]|, *[^§ ])| (?:on|for|tomorrow|tonight|please)\b)`

	refusal = `(?:(?:\b(?:no|without|avoids?|(?:not|never|n't|dont|doesnt|cant|cannot) (?:eats?|have|like))|n't (?:eat|have|like)) (?:any )?|不吃|不要|不能吃|不碰)(?P<class>` + foodList + `)|(?P<class>¤)`
	allergy = `allerg(?:ic|y) to (?:all )?(?P<class>` + foodList + `)|(?P<class>` + foodList + `)(?: allergy|都?过敏)`
	spared  = `(?P<spared>` + foodList + `)`
	allows  = except + spared + `|` + spared + `(?:除外|例外| excepted)|(?:but |though |但是?|不过)?` + spared + isFine +
		`|(?:but|though|although) (?:(?:i|he|she|we|they) )?(?:(?:can|do|does|will|still) )?(?:eats?|have) ` + spared + `|(?:但是?|不过)[我他她]?(?:可以|能|会|也)?吃` + spared
)

var (
	// sparing holds the forms that let a food through a refusal or an allergy.
	sparing = []*regexp.Regexp{
		regexp.MustCompile(`(?:` + refusal + `)` + gap + `(?:` + allows + `|(?:but |only |but only |只吃)` + spared + `)` + listEnd),
		regexp.MustCompile(`(?:` + allergy + `)` + gap + `(?:` + allows + `|(?:but )?not (?:to )?` + spared + `)` + listEnd),
		regexp.MustCompile(except + spared + `(?:以外|之外|外)?,?[我他她]?(?:别的|其他的?|其它的?|其余的?)(?P<class>§)[我他她]?都?(?:不吃|不要|不能吃|过敏)`),
		regexp.MustCompile(except + spared + `(?:以外|之外|外)?[, ]*(?:[我他她]|i |we )?(?:不吃|不要|no |don't eat )(?:别的|其他的?|other )(?P<class>§)`),
	}
	// excepting finds the foods that are excepted from a denied allergy. They may be missing from the food table.
	excepting = regexp.MustCompile(`(?:` + except + `|除|只对|只有|就是对|\bonly to )(?:to |for |an? |the |his |her |my |mild |对|吃|有)*(?P<spared>` + looseList + `)?|(?P<spared>` + looseList + `)(?:除外|例外|[以之]外| excepted| aside)`)
	// repeats finds a refusal that is only spelt out: "no nuts, not peanuts, not almonds".
	repeats = regexp.MustCompile(`§,? (?:not|nor) §,? (?:not|nor) `)
)

// An outline is a message with a sign in the place of each food.
type outline struct {
	text  string
	foods map[int]food.Match // by their place in text
	times map[*food.Food]int // how often each is named
}

func outlineOf(s string) outline {
	o := outline{foods: map[int]food.Match{}, times: map[*food.Food]int{}}
	var b strings.Builder
	signs, end := strings.NewReplacer("§", " ", "¤", " "), 0
	for _, f := range food.ScanAnyLanguage(s) {
		b.WriteString(signs.Replace(s[end:f.Start]))
		o.foods[b.Len()], end = f, f.End
		if o.times[f.Food]++; f.Food.Bans != nil {
			b.WriteString("¤")
		} else {
			b.WriteString("§")
		}
	}
	o.text = b.String() + signs.Replace(s[end:])
	return o
}

// group returns the foods in the groups of one name of a match.
func (o outline) group(form *regexp.Regexp, match []int, name string) (foods []food.Match) {
	for i, own := range form.SubexpNames() {
		for at := match[2*i]; own == name && at < match[2*i+1]; at++ {
			if f, ok := o.foods[at]; ok {
				foods = append(foods, f)
			}
		}
	}
	return foods
}

// bindExcepted binds what is excepted from the denied allergy of phrase i: "no allergies other than peanuts".
func (a *allergies) bindExcepted(i int) {
	const near = 200
	p := a.phrases[i]
	if p.End-p.Start > near {
		p.End = p.Start + near
	}
	from, to := p.Start, p.End
	for j := i - 1; j >= 0 && a.phrases[j].sentence == p.sentence && p.Start-a.phrases[j].Start < near; j-- {
		q := a.phrases[j]
		if words := a.Text[q.Start:q.End]; !hasWord("besides", words) {
			from = q.Start
		}
		if !q.bare {
			break
		}
	}
	for j := i + 1; j < len(a.phrases) && a.phrases[j].End-p.End < near && (j == i+1 || a.phrases[j].bare); j++ {
		if q := a.phrases[j]; hasWord("besides", a.Text[q.Start:q.End]) {
			break
		}
		to = a.phrases[j].End
	}
	o := outlineOf(a.Text[from:to])
	for _, match := range excepting.FindAllStringSubmatchIndex(o.text, -1) {
		foods := o.group(excepting, match, "spared")
		if foods == nil && !hasWord("exception", o.text[match[0]:match[1]]) {
			continue
		}
		// An exception of no known food is an unread allergy only if it belongs to the denial itself.
		a.stated = a.stated || foods != nil || hasWord("exception", a.Text[max(0, p.Start-len("except ")):p.End]) || len(o.foods) == 0 && to == len(strings.TrimRight(a.Text, ".。"))
		for _, f := range foods {
			for _, g := range a.phrases[a.phraseAt(from+f.Start)].foodsNear(from + f.Start) {
				g.allergen = g.allergen || g.Start == from+f.Start
			}
		}
	}
}

// spare narrows each refusal that has an exception. A food that is also named elsewhere keeps the stance that it has.
func (r *Reading) spare(m mention.Message, a *allergies) {
	o := outlineOf(m.Text)
	if len(o.foods) < 2 || a.over != nil || repeats.MatchString(o.text) {
		return
	}
	for _, form := range sparing {
		for _, match := range form.FindAllStringSubmatchIndex(o.text, -1) {
			classes, allergic := o.group(form, match, "class"), hasWord("allergy", o.text[match[0]:match[1]])
			var foods []*food.Food
			for _, f := range o.group(form, match, "spared") {
				foods = append(foods, f.Food)
			}
			if slices.ContainsFunc(classes, func(c food.Match) bool {
				return o.times[c.Food] > 1 || slices.Contains(foods, c.Food) || allergic && !r.Allergic(c.Food.En) || c.Food.Bans != nil && !r.keepsOut(c.Food)
			}) || allergic && a.denies {
				continue
			}
			for _, c := range classes {
				r.narrow(c.Food, foods, languageOf(m.Text[c.Start:c.End]))
			}
			for _, f := range foods {
				allowed := slices.ContainsFunc(r.Allowed, func(name string) bool { return food.Lookup(name) == f })
				if o.times[f] == 1 && !allowed && (allergic || !a.denies || !r.Allergic(f.En)) {
					r.replace(f, nil)
				}
			}
		}
	}
}

func (r *Reading) keepsOut(f *food.Food) bool {
	return slices.ContainsFunc(r.Refused, func(g Refusal) bool { return food.Lookup(g.Food) == f }) ||
		slices.ContainsFunc(r.Unclassed, func(name string) bool { return food.Lookup(name) == f })
}

func (r *Reading) narrow(class *food.Food, spared []*food.Food, lang string) {
	old := Refusal{}
	if i := slices.IndexFunc(r.Refused, func(f Refusal) bool { return food.Lookup(f.Food) == class }); i >= 0 {
		old = r.Refused[i]
	}
	names := food.Narrow(class, spared, lang)
	if names == nil { // The exception is wider than the class, which therefore stands: "no pork, but meat is fine".
		names = []string{class.Name(lang)}
	}
	r.replace(class, names)
	for _, old.Food = range names {
		r.refuse(old)
	}
}

// replace takes a food out of the reading, and notes what stays out in its place.
func (r *Reading) replace(f *food.Food, names []string) {
	is := func(name string) bool { return food.Lookup(name) == f }
	r.Refused = slices.DeleteFunc(r.Refused, func(g Refusal) bool { return is(g.Food) })
	r.Unclassed, r.Wanted, r.Allowed = slices.DeleteFunc(r.Unclassed, is), slices.DeleteFunc(r.Wanted, is), slices.DeleteFunc(r.Allowed, is)
	if r.excepted == nil {
		r.excepted = map[*food.Food][]string{}
	}
	r.excepted[f] = names
}

// WithExceptions returns what stays out of some refused foods, once the message's exceptions are applied.
func (r Reading) WithExceptions(refused []string) (names []string) {
	for _, name := range refused {
		if narrowed, ok := r.excepted[food.Lookup(name)]; ok {
			names = append(names, narrowed...)
		} else {
			names = append(names, name)
		}
	}
	return names
}
