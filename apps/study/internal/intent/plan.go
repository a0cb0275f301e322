package intent

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/civil"
)

// Timing is how long a plan is to last.
type Timing struct {
	Days    int
	Minutes int
	// Date is the exam or deadline; in a Start, it is the first day.
	Date civil.Date
	// BadDate marks a date that does not exist, such as 2月30日.
	BadDate bool
	// BadDays marks a length of no days.
	BadDays bool
}

const (
	daysMark    = "\x01"
	minutesMark = "\x02"
	dateMark    = "\x03"
	anyMark     = `[\x01-\x03]+`
)

func planning(p phrase, today civil.Date) (Message, bool) {
	if dates := civil.FindDates(p.folded, today); len(dates) == 1 {
		if d := dates[0]; p.mark(d.Start, d.End, dateMark).is(string(Start)) {
			return Message{Kind: Start, Timing: Timing{Date: d.From, BadDate: d.From.IsZero()}}, true
		}
	}
	marked, timing := markTiming(p, today)
	for _, kind := range []Kind{Start, Revise} {
		if marked.is(string(kind)) {
			return Message{Kind: kind, Timing: timing}, true
		}
	}
	if marked.is(string(Replan)) {
		if marked.has("missed") {
			timing = Timing{}
		}
		return Message{Kind: Replan, Timing: timing}, true
	}
	if !marked.has("plan-request") || marked.has("plan-excuse") || marked.has("asks") && !marked.has("plan-question") {
		return Message{}, false
	}
	return Message{Kind: Plan, Subject: goal(marked), Timing: timing}, true
}

func markTiming(p phrase, today civil.Date) (phrase, Timing) {
	var t Timing
	p, t.Minutes = markMinutes(p)
	exam, hasExam := p.find("<exam>")
	for _, d := range civil.FindDates(p.folded, today) {
		_, byAfter := p.slice(d.End, len(p.folded)).find("^<by>")
		_, byBefore := p.slice(0, d.Start).find("<by> $")
		if byAfter || byBefore || hasExam && (d.From != today || d.To != today) {
			t.Date, t.BadDate = d.From, d.From.IsZero()
			p = p.mark(d.Start, d.End, dateMark)
		}
	}
	for _, period := range civil.FindPeriods(p.folded) {
		t.Days, t.BadDays = period.Days, period.Days < 1
		p = p.mark(period.Start, period.End, daysMark)
	}
	if m, ok := p.find("<days-before-plan>"); ok && t.Days == 0 {
		days := m.groups["days"]
		t.Days, p = m.groups["count"].number(), p.mark(m.from, m.from+len(days.folded), daysMark)
	}
	if hasExam && t.Date.IsZero() && p.has("exam-in") {
		t.Date, t.Days = today.AddDays(t.Days), 0
	}
	if hasExam && (t.Days > 0 || !t.Date.IsZero()) {
		p = p.mark(exam.from, exam.to, dateMark)
	}
	if m, ok := p.find(`\x03(?:<by>)|<by> \x03`); ok {
		p = p.mark(m.from, m.to, dateMark)
	}
	return p, t
}

func markMinutes(p phrase) (phrase, int) {
	if !p.has("minutes") {
		return p, 0
	}
	m, _ := p.find("<minutes>")
	words := m.groups["amount"]
	amount, err := strconv.ParseFloat(words.folded, 64)
	switch {
	case err == nil:
	case words.is("half"):
		amount = 0.5
	default:
		amount = float64(max(words.number(), 1))
	}
	if _, ok := m.groups["half"]; ok {
		amount += 0.5
	}
	if _, ok := m.groups["hours"]; ok {
		amount *= 60
	}
	return p.mark(m.from, m.to, minutesMark), int(math.Round(min(amount, math.MaxInt32)))
}

// goal returns what is left of a request without its timing and its asking.
func goal(marked phrase) string {
	var parts []string
	for _, part := range marked.split(`\(?` + anyMark + `\)?|[,;:。!?]|\. `) {
		if part.bare().is("aside") {
			continue
		}
		if part = subject(part); part.folded != "" && !part.is("whole") && !part.is("aside") {
			parts = append(parts, part.String())
		}
	}
	if kaopu.LanguageOf(marked.typed) == kaopu.Chinese {
		return strings.Join(parts, "、")
	}
	return strings.Join(parts, ", ")
}

func subject(p phrase) phrase {
	const before = "(?:<courtesy-before>|<goal-before>|<pause>)*"
	return p.dropStart(before + "(?:<learn>(?:一下|一遍| about| for)? ?(?:the |an? |all of )?(?:basics of |fundamentals of )?)?").
		dropEnd("(?:<goal-after>|<courtesy-after>|<pause>)*")
}

// Topics splits a goal, which may be a whole request, into the things to learn.
// A goal that means the whole course has none.
func Topics(text string, today civil.Date) []string {
	marked, _ := markTiming(fold(text), today)
	var topics []string
	for _, part := range fold(goal(marked)).split("<and>") {
		topic := part.bare().dropStart("the ").String()
		if topic != "" && !slices.Contains(topics, topic) {
			topics = append(topics, topic)
		}
	}
	return topics
}

// Words returns the words of a topic that name its subject, folded.
func Words(topic string) []string {
	var words []string
	for _, part := range fold(topic).split("<word-break>") {
		for _, word := range compile(`\p{Han}+|[\p{Latin}\p{Greek}\p{Cyrillic}\d+#]+|\pL+`).FindAllString(part.folded, -1) {
			if !compile("^<generic>$").MatchString(word) {
				words = append(words, word)
			}
		}
	}
	return words
}

// An Amendment is a remark on a plan that was just shown. With neither topic it
// says only that the pace is wrong.
type Amendment struct{ Add, Drop string }

// Amends reads words such as "加上反射", which at any other time are a question.
func Amends(text string) (Amendment, bool) {
	all := fold(text)
	if len(text) > longestCommand || all.has("asks") {
		return Amendment{}, false
	}
	p := all.withoutCourtesy()
	add, adds := p.whole("extend")
	drop, drops := p.whole("narrow")
	return Amendment{Add: add.groups["topic"].String(), Drop: drop.groups["topic"].String()}, adds || drops || p.is("too-much")
}

// Chapters reads a topic such as "第 7 章", "前三课" or "chapters 2-4".
func Chapters(topic string) (from, to int, ok bool) {
	m, ok := fold(topic).bare().whole("chapters")
	from, to = m.groups["from"].number(), m.groups["to"].number()
	return max(from, 1), max(from, to), ok
}

// GenericFolder reports whether a folder's name, such as "content", says
// nothing of the course in it.
func GenericFolder(name string) bool { return fold(name).is("folder") }
