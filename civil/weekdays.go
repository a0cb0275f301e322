package civil

import (
	"strings"
	"unicode/utf8"

	"github.com/kaopu-go/kaopu/text"
)

// A candidate is a match of a date form that has not been resolved yet.
type candidate struct {
	match
	resolve resolver
}

// candidates returns the dates in s, with each day of a list of weekdays as its own, in the week that the list names.
func candidates(s string, v viewpoint) []candidate {
	var all []candidate
	scan(s, dateForms, func(m match, resolve resolver) {
		if resolve == nil || len(all) > 0 && all[len(all)-1].end > m.start {
			return
		}
		all = append(all, candidate{m, resolve})
		if day := m.groups["weekday"]; text.HasHan(day) && strings.HasSuffix(s[:m.end], day) {
			all = append(all, shortWeekdays(s, m)...)
		}
	})
	// "下周一和周三" names its week first, and "Mon, Wed and Fri next week" last.
	for i := 1; i < len(all); i++ {
		if listed(s, all[i-1], all[i]) && !all[i-1].has("bare") && all[i].has("bare") {
			all[i].takeWeek(all[i-1], v)
		}
	}
	for i, reaches := len(all)-1, false; i > 0; i-- {
		reaches = (reaches || strings.HasSuffix(s[:all[i].end], " week")) && listed(s, all[i-1], all[i]) && all[i-1].has("bare")
		if reaches {
			all[i-1].takeWeek(all[i], v)
		}
	}
	return all
}

// listed reports whether two weekdays follow one another, in order, in a list or a range.
func listed(s string, a, b candidate) bool {
	between := s[a.end:b.start]
	return a.has("weekday") && b.has("weekday") && a.weekday() < b.weekday() && len(between) <= reach &&
		(listWord().MatchString(between) || rangeWord().MatchString(between))
}

// takeWeek moves a bare weekday into the week of another.
func (c *candidate) takeWeek(other candidate, v viewpoint) {
	day := other.resolve(other.match, v).shifted(c.weekday() - other.weekday())
	c.resolve = func(match, viewpoint) Range { return day }
	delete(c.groups, "bare")
}

// afterWeekday holds the characters that may follow a weekday that is written as one numeral. Before any other the
// numeral counts something or begins a word, as in 周五六个人 and 周二五花肉.
const afterWeekday = "都的晚中早上下午不吃在做要和跟是就也每各这那我们咱有没加安帮想给出请休去回还再别改取"

var nextNumeral = opening(`(?:[、,/~-]|和|跟|到|至)?(?P<weekday>[一二三四五六日天])`)

// shortWeekdays reads the weekdays that follow first without their 周: "周五六日", "周一、三、五", "周一到五".
func shortWeekdays(s string, first match) []candidate {
	var days []candidate
	for last := first; ; {
		m, ok := nextNumeral.at(s, last.end)
		if !ok || m.weekday() <= last.weekday() || m.groups["weekday"] == "天" && last.weekday() < 5 {
			break
		}
		m.start, m.groups["bare"] = m.end-len("一"), ""
		days, last = append(days, candidate{m, nearestWeekday}), m
	}
	if n := len(days); n > 0 {
		if next, _ := utf8.DecodeRuneInString(s[days[n-1].end:]); text.IsHan(next) && !strings.ContainsRune(afterWeekday, next) {
			return days[:n-1]
		}
	}
	return days
}
