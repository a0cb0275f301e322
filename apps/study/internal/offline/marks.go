package offline

import (
	"cmp"
	"math"
	"math/big"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/kaopu-go/kaopu/apps/study/internal/outside"
	"github.com/kaopu-go/kaopu/apps/study/internal/plans"
	"github.com/kaopu-go/kaopu/apps/study/internal/topic"
	"github.com/kaopu-go/kaopu/civil"
	"github.com/kaopu-go/kaopu/intent"
	"github.com/kaopu-go/kaopu/text"
)

// The slots that code marks in a message, as the examples name them.
const (
	minutesSlot = "minutes"
	daysSlot    = "days"
	dateSlot    = "date"
	daySlot     = "day"
	itemSlot    = "item"
	countSlot   = "count"
	levelSlot   = "level"
	formSlot    = "form"
	addressSlot = "address"
	// A course's title, or the number of a chapter, is in no example. Marking it keeps its
	// words together, in an open slot.
	titleSlot = "title"
	// The open slots take any words.
	topicSlot  = "topic"
	courseSlot = "course"
)

// A value is what fills a slot.
type value struct {
	intent.Span
	slot, role string
	// words are as the learner typed them, or the name of a level or a form.
	words string
	// number is the minutes, days, count, day or exercise. through ends a run of days.
	number, through int
}

// findValues returns what the parsers find in a message, in order, and any of some
// courses' titles. Where two finds overlap, the one that is looked for first stands.
func findValues(message string, today civil.Date, titles ...string) (found []value) {
	taken := make([]bool, len(message))
	add := func(v value) {
		if !slices.Contains(taken[v.Start:v.End], true) {
			v.words = cmp.Or(v.words, message[v.Start:v.End])
			found = append(found, v)
			for i := v.Start; i < v.End; i++ {
				taken[i] = true
			}
		}
	}
	for _, title := range titles {
		if at, ok := findTitle(message, title); ok {
			add(value{Span: at, slot: titleSlot})
		}
	}
	for _, at := range outside.Address().FindAllStringIndex(message, -1) {
		add(value{Span: intent.Span{Start: at[0], End: at[1]}, slot: addressSlot})
	}
	for at := 0; ; {
		start, end := plans.FindWeekly(message[at:])
		if start < 0 {
			break
		}
		add(value{Span: intent.Span{Start: at + start, End: at + end}, slot: dateSlot})
		at += end
	}
	numbers := text.FindNumbers(message)
	readEach := func(read func(string, text.Number) (value, bool)) {
		for _, n := range numbers {
			if v, ok := read(message, n); ok {
				add(v)
			}
		}
	}
	if start, _ := list("oneHour").Index(message); start >= 0 {
		numbers = append(numbers, text.Number{Start: start, End: start + len("an"), Value: big.NewRat(1, 1)})
	}
	readEach(readMinutes)
	readEach(readDay)
	readEach(readItem)
	readEach(readChapters)
	if start, end := list("lastChapter").Index(message); start >= 0 {
		add(value{Span: intent.Span{Start: start, End: end}, slot: titleSlot})
	}
	for _, p := range civil.FindPeriods(message) {
		add(value{Span: intent.Span{Start: p.Start, End: p.End}, slot: daysSlot, number: p.Days})
	}
	for _, d := range civil.FindDates(message, today) {
		add(value{Span: intent.Span{Start: d.Start, End: d.End}, slot: dateSlot})
	}
	readEach(readEvenings)
	readEach(readCount)
	for _, v := range slices.Concat(findWords(message, formSlot, "cloze", "choice", "ordering", "short"), findWords(message, levelSlot, "easy", "medium", "hard")) {
		add(v)
	}
	slices.SortFunc(found, func(a, b value) int { return a.Start - b.Start })
	return found
}

// findWords finds the entries of some lists. A value's words are the name of its list.
func findWords(message, slot string, names ...string) (found []value) {
	for _, name := range names {
		for at := 0; ; {
			start, end := list(name).Index(message[at:])
			if start < 0 {
				break
			}
			if list("notLevel").Prefix(message[at+start:]) < end-start {
				found = append(found, value{Span: intent.Span{Start: at + start, End: at + end}, slot: slot, words: name})
			}
			at += end
		}
	}
	return found
}

// after returns where an entry of a list ends, if it comes next after an offset.
func after(message string, at int, name string) (end int, ok bool) {
	rest := strings.TrimLeft(message[at:], " ")
	n := list(name).Prefix(rest)
	if n == 0 {
		return at, false
	}
	return len(message) - len(rest) + n, true
}

// before returns where an entry of a list starts, if it comes just before an offset.
func before(message string, at int, name string) (start int, ok bool) {
	lead := strings.TrimRight(message[:at], " ")
	n := list(name).Suffix(lead)
	if n == 0 {
		return at, false
	}
	return len(lead) - n, true
}

// firstBefore is before for the 前 of "前三天", but not for that of "提前三天".
func firstBefore(message string, at int) (start int, ok bool) {
	if _, other := before(message, at, "notFirst"); other {
		return at, false
	}
	return before(message, at, "first")
}

// readEvenings reads "4 evenings" as a length in days.
func readEvenings(message string, n text.Number) (value, bool) {
	number, whole := n.Int()
	end, ok := after(message, n.End, "evenings")
	return value{Span: intent.Span{Start: n.Start, End: end}, slot: daysSlot, number: number}, ok && whole && !n.Ordinal && number > 1
}

// readMinutes reads "30 minutes a day", "每天一个半小时" or "an hour and a half".
func readMinutes(message string, n text.Number) (value, bool) {
	amount, _ := n.Value.Float64()
	end, _ := after(message, n.End, "measure")
	end, half := after(message, end, "andAHalf")
	end, hours := after(message, end, "hours")
	if !hours {
		var minutes bool
		if end, minutes = after(message, end, "minutes"); !minutes {
			return value{}, false
		}
	}
	if !half {
		end, half = after(message, end, "andAHalf")
	}
	if half {
		amount += 0.5
	}
	if hours {
		amount *= 60
	}
	start, _ := before(message, n.Start, "daily")
	end, _ = after(message, end, "daily")
	return value{Span: intent.Span{Start: start, End: end}, slot: minutesSlot, number: int(min(math.Round(amount), math.MaxInt32))}, n.UpTo == nil && !n.Ordinal
}

// readDay reads "day 2", "第二天", "the second day", "days 1-3", "第 1 到 3 天" or "前两天".
func readDay(message string, n text.Number) (value, bool) {
	number, whole := n.Int()
	v := value{Span: intent.Span{Start: n.Start, End: n.End}, slot: daySlot, number: number}
	if start, ok := firstBefore(message, n.Start); ok && !n.Ordinal {
		end, ok := after(message, n.End, "days")
		return value{Span: intent.Span{Start: start, End: end}, slot: daySlot, number: 1, through: number}, ok && whole
	}
	var named, ok bool
	if v.Start, named = before(message, n.Start, "dayBefore"); !named && !n.Ordinal {
		return v, false
	}
	if n.Ordinal {
		v.End, named = after(message, n.End, "dayAfter")
	}
	if end, joined := after(message, v.End, "through"); joined {
		end, _ = after(message, end, "dayBefore")
		end = len(message) - len(strings.TrimLeft(message[end:], " "))
		if last, found := text.NumberAt(message[end:]); found {
			v.through, _ = last.Int()
			v.End, ok = after(message, end+last.End, "dayAfter")
		}
	}
	return v, (named || ok) && whole && number > 0
}

// readItem reads "question 2", "第二题" or "the second one".
func readItem(message string, n text.Number) (value, bool) {
	number, whole := n.Int()
	v := value{Span: intent.Span{Start: n.Start, End: n.End}, slot: itemSlot, number: number}
	var named bool
	if n.Ordinal {
		v.End, named = after(message, n.End, "itemAfter")
	} else {
		v.Start, named = before(message, n.Start, "itemBefore")
	}
	return v, named && whole && number > 0
}

// readChapters reads "chapters 2-4", "第七章" or "前三课".
func readChapters(message string, n text.Number) (value, bool) {
	start, _ := firstBefore(message, n.Start)
	start, _ = before(message, start, "last")
	atAnEnd := start < n.Start
	named := false
	if !text.HasHan(message[n.Start:n.End]) { // The 课一 of 这门课一共 names no lesson.
		start, named = before(message, start, "chapter")
	}
	end, _ := after(message, n.End, "chapter")
	if section, found := text.NumberAt(message[end:]); found && section.Ordinal { // As in 第2章第3节.
		if next, ok := after(message, end+section.End, "chapter"); ok {
			end = next
		}
	}
	if next, joined := after(message, end, "through"); joined {
		next, _ = after(message, next, "chapter")
		rest := strings.TrimLeft(message[next:], " ")
		if last, found := text.NumberAt(rest); found {
			end, _ = after(message, len(message)-len(rest)+last.End, "chapter")
		}
	}
	_, ok := topic.Chapters(message[start:end])
	// "3 weeks" and "3 周" are a length of time, unlike "week 3", "the first 3 weeks" and "第 3 周".
	ok = ok && (named || atAnEnd || n.Ordinal || list("week").Suffix(message[:end]) == 0)
	return value{Span: intent.Span{Start: start, End: end}, slot: titleSlot}, ok && (named || list("chapter").Suffix(message[:end]) > 0)
}

// readCount reads the 3 of "3 道题" and of "three exercises".
func readCount(message string, n text.Number) (value, bool) {
	number, whole := n.Int()
	_, named := before(message, n.Start, "notCountAfter")
	next, _ := utf8.DecodeRuneInString(strings.TrimLeft(message[n.End:], " "))
	_, counted := after(message, n.End, "counted")
	if word := message[n.Start:n.End]; text.HasHan(word) || text.IsHan(next) {
		// 一个 is only an article.
		counted = counted && (word != "一" || text.FoldRune(next) != '个')
	} else {
		counted = (unicode.IsLetter(next) || number > 1) && word != "an"
	}
	return value{Span: intent.Span{Start: n.Start, End: n.End}, slot: countSlot, number: number}, whole && counted && !named && !n.Ordinal && number > 0
}
