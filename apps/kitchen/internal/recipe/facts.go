package recipe

import (
	"math"
	"strings"
	"unicode"

	"github.com/kaopu-go/kaopu/apps/kitchen/internal/amount"
	"github.com/kaopu-go/kaopu/text"
)

const (
	number     = `(?:\d+(?:[.,]\d+| ?[½¼¾]| \d/\d|/\d)?|[½¼¾]|[一二两三四五六七八九十百]+|\ban?\b)`
	numberSpan = number + `(?: ?(?:[-–~～至到]|to|or) ?` + number + `)?`
	// maxServings is the largest head count that is believed.
	maxServings = 100
	// maxFactBytes is the length past which a line is prose.
	maxFactBytes = 300

	tagSeparators = ",，、;；#"
)

var (
	headCount = pattern(`(?i)(` + numberSpan + `) ?[个口]?人(?:[份食吃量喝饮餐的版早左]|一起|享用|正常|够|[^\pL]|$)` +
		`|\b(?:serves|feeds|enough for|ingredients \(?for)(?::? about| around| approx\w*\.?| up to|:)? (` + numberSpan + `)` +
		`|(` + numberSpan + `) (?:(?:adult|generous|large|small|side|main|appetizer|individual)(?:[ -](?:dish|course))? )?(?:servings?|serves|portions|people|persons)\b`)
	duration    = pattern(`(?i)(` + numberSpan + `|半) ?(?:个(半)?多?)? ?(小时|钟头|分钟|分$|天|(?:hours?|hrs?|h|minutes?|mins?|m|days?)(?:\b|(\d+)))(半)?`)
	isoDuration = pattern(`(?i)^P(?:0Y)?(?:0M)?(?:(\d+)D)?(?:T(?:([\d.]+)H)?(?:([\d.]+)M)?(?:[\d.]+S)?)?$`)
)

// readFacts takes in a line of labelled facts, "Serves: 4 | Prep time: 5 min", and reports whether it was all facts.
func (d *draft) readFacts(line string) bool {
	if len(line) > maxFactBytes {
		return false
	}
	if parts := strings.FieldsFunc(line, func(r rune) bool { return strings.ContainsRune("|｜·•", r) }); len(parts) > 1 && !strings.ContainsAny(line, ":：") {
		all := true
		for _, part := range parts { // "Serves 4 | Prep 10 min"
			i := max(strings.IndexFunc(part, unicode.IsDigit), 0)
			all = d.readFact(part[:i], strings.TrimSpace(part[i:])) && all
		}
		return all
	}
	v := words()
	label, value := splitLabel(line)
	if end := strings.IndexAny(value, ":："); end >= 0 && label != "" {
		next := strings.TrimSpace(value[:end])
		if n := max(v.Servings.Suffix(next), v.PrepTime.Suffix(next), v.CookTime.Suffix(next), v.WaitTime.Suffix(next), v.TotalTime.Suffix(next)); n > 0 {
			first := d.readFact(label, strings.TrimRight(next[:len(next)-n], " |｜·•,，;；"))
			return d.readFacts(value[len(next)-n:]) && first
		}
	}
	return d.readFact(label, value)
}

// readFact takes in a labelled fact such as "Servings: 4", and reports whether it was one.
func (d *draft) readFact(label, value string) bool {
	v := words()
	label = strings.TrimFunc(label, func(r rune) bool { return !unicode.IsLetter(r) })
	switch {
	case v.Servings.Is(label):
		d.readYields([]string{value})
		return d.Servings > 0
	case v.Calories.Is(label):
		d.Calories = caloriesOf(value)
		return d.Calories > 0
	case v.PrepTime.Is(label), v.CookTime.Is(label), v.WaitTime.Is(label):
		d.stages += minutesOf(value)
		d.readHeadCount(value)
		return minutesOf(value) > 0
	case v.TotalTime.Is(label):
		d.Minutes = minutesOf(value)
		d.readHeadCount(value)
		return d.Minutes > 0
	case v.CourseKeys.Is(label):
		d.categories = append(d.categories, splitTags(value)...)
		fallthrough
	case v.TagKeys.Is(label):
		d.Tags = append(d.Tags, splitTags(value)...)
		return true
	}
	return false
}

func splitTags(s string) []string {
	var tags []string
	for tag := range strings.FieldsFuncSeq(s, func(r rune) bool { return strings.ContainsRune(tagSeparators, r) }) {
		if tag = strings.ToLower(strings.Trim(tag, ` "'[]`)); tag != "" {
			tags = append(tags, tag)
		}
	}
	return tags
}

// readHeadCount looks for "够 2-3 个人吃" or "serves four" in a sentence. The first one found stands.
func (d *draft) readHeadCount(sentence string) bool {
	m := headCount().FindStringSubmatch(strings.ReplaceAll(inDigits(sentence), "单人", "1人"))
	if m == nil || strings.Contains(sentence, "如果") {
		return false
	}
	d.setServings(m[1] + m[2] + m[3])
	return true
}

func (d *draft) setServings(count string) {
	people, ok := amount.Parse(count)
	if !ok || d.Servings > 0 {
		return
	}
	low, high := int(float(people.Least())), int(float(people))
	if low < 1 || high > maxServings {
		return
	}
	if d.Servings = low; high > low {
		d.ServingsUpTo = high
	}
}

var article = pattern(`(?i)^(?: of)? an? `)

// inDigits rewrites the numbers that are spelled in English, so that "twenty-five minutes" is "25 minutes" and "half an hour" "1/2 hour".
func inDigits(s string) string {
	var out strings.Builder
	done := 0
	for _, n := range text.FindNumbers(s) {
		if n.Start < done || !n.Spelled || n.Ordinal || text.HasHan(s[n.Start:n.End]) || strings.HasSuffix(s[n.Start:n.End], "dozen") {
			continue
		}
		out.WriteString(s[done:n.Start] + n.Value.RatString())
		if done = n.End; !n.Value.IsInt() {
			done += max(len(article().FindString(s[done:min(len(s), done+10)]))-1, 0)
		}
	}
	return out.String() + s[done:]
}

func float(a amount.Amount) float64 {
	if !a.Known() {
		return 0
	}
	f, _ := a.Rat().Float64()
	return f
}

func numberOf(s string) float64 {
	a, _ := amount.Parse(s)
	return float(a)
}

// minutesOf reads "PT1H30M", "1 hour 30 min", "一个半小时" or a bare number of
// minutes. Of several times, such as a range, it takes the longest.
func minutesOf(s string) int {
	if len(s) > maxLineBytes {
		return 0
	}
	s = inDigits(strings.TrimSpace(s))
	if m := isoDuration().FindStringSubmatch(s); m != nil {
		return int(numberOf(m[1])*24*60 + numberOf(m[2])*60 + numberOf(m[3]))
	}
	longest, running, end := numberOf(s), 0.0, 0
	for _, at := range duration().FindAllStringSubmatchIndex(s, -1) {
		part := func(i int) string {
			if at[2*i] < 0 {
				return ""
			}
			return strings.ToLower(s[at[2*i]:at[2*i+1]])
		}
		minutes := numberOf(part(1))
		if part(1) == "a" || part(1) == "an" {
			minutes = 1
		}
		if part(2)+part(5) != "" {
			minutes += 0.5
		}
		switch unit := part(3); {
		case unit == "天" || unit[0] == 'd':
			minutes *= 24 * 60
		case unit == "小时" || unit == "钟头" || unit[0] == 'h':
			minutes = minutes*60 + numberOf(part(4))
		}
		if gap := strings.TrimSpace(s[end:at[0]]); gap != "" && gap != "and" && gap != "+" {
			running = 0
		}
		running, end = running+minutes, at[1]
		longest = max(longest, running)
	}
	return int(math.Ceil(longest))
}

// readIntro looks in the opening prose for facts that no label gave.
func (d *draft) readIntro() {
	const fewest = 3 // Stages that add up to less leave most of the work out, or are hours.
	if d.Minutes == 0 && d.stages >= fewest {
		d.Minutes = d.stages
	}
	stated := d.Minutes > 0
	for _, paragraph := range append(d.intro, d.Title) {
		d.readHeadCount(paragraph)
		for sentence := range strings.FieldsFuncSeq(paragraph, func(r rune) bool { return strings.ContainsRune("。！!", r) }) {
			if !stated && (words().TimeCues.In(sentence) || len(sentence) < 40) {
				d.Minutes = max(d.Minutes, minutesOf(sentence))
			}
		}
	}
}
