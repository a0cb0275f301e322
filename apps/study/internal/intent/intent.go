// Package intent reads what a learner wants from a message in Chinese or
// English. Whatever is not plainly a command or a request is a question.
package intent

import (
	"cmp"
	"strings"
	"unicode"

	"github.com/kaopu-go/kaopu/civil"
)

// A Kind is what a message asks for. Most are names in vocabulary.txt.
type Kind string

// The kinds.
const (
	Question Kind = "question"
	Unclear  Kind = "unclear" // no words at all
	Greeting Kind = "greeting"
	Thanks   Kind = "thanks"
	Confirm  Kind = "confirm"
	Cancel   Kind = "cancel"
	GoOn     Kind = "go-on" // with whatever came last
	More     Kind = "more"
	Example  Kind = "example"

	Plan     Kind = "plan"
	Revise   Kind = "revise" // other days or minutes for the plan in hand
	Continue Kind = "continues"
	Start    Kind = "start"
	Done     Kind = "done"
	ShowDay  Kind = "show-day"
	ShowPlan Kind = "show-plan"
	Replan   Kind = "replan"
	Today    Kind = "today"
	Progress Kind = "progress"

	Exercise Kind = "exercise"
	Review   Kind = "review"
	Rate     Kind = "rate"

	Courses  Kind = "courses"
	Outline  Kind = "outline"
	Choose   Kind = "choose"
	Remove   Kind = "remove"
	Calendar Kind = "calendar"
	ICS      Kind = "ics"
	Anki     Kind = "anki"
	Mail     Kind = "mail"
	Delete   Kind = "delete"
	MockExam Kind = "mock-exam"

	Remember    Kind = "remember"
	Forget      Kind = "forget"
	Preferences Kind = "preferences"
)

// A Message is what a learner said. A zero field was left unsaid.
type Message struct {
	Kind Kind
	// Subject is the goal, topic, course or preference, as it was typed.
	Subject string
	Timing
	// Day is the number of a plan's day.
	Day int
	// Count, Difficulty (easy, medium, hard) and Form (cloze, choice, ordering,
	// short) describe exercises.
	Count      int
	Difficulty string
	Form       string
	// Rating is again, hard, good or easy.
	Rating string
	// Address is a mail address: that of a Mail, or all that a Question holds.
	Address string
	// Tentative marks a Choose that is a question unless Subject names a course.
	Tentative bool
	// Refers marks a Question or Exercise that may lean on what came before it.
	Refers bool
}

// longestCommand is in bytes. A longer message is a question.
const longestCommand = 600

// Parse reads text as said on today.
func Parse(text string, today civil.Date) Message {
	if !strings.ContainsFunc(text, func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }) {
		return Message{Kind: Unclear}
	}
	if len(text) > longestCommand {
		return Message{Kind: Question}
	}
	all := fold(text)
	for _, kind := range []Kind{Greeting, Thanks, Confirm, Cancel} {
		if all.dropEnd("(?:<pause>|[吧啊呀])*").is(string(kind)) {
			return Message{Kind: kind}
		}
	}
	p := all.withoutCourtesy()
	if p.folded == "" {
		return Message{Kind: Greeting}
	}
	if m, ok := command(p, all.has("asks")); ok {
		return m
	}
	if m, ok := clauses(p); ok {
		return m
	}
	if m, ok := planning(p, today); ok {
		return m
	}
	if m, ok := practice(p); ok {
		return m
	}
	if m, ok := p.whole(string(Choose)); ok && !p.has("asks") {
		return Message{Kind: Choose, Subject: m.groups["topic"].String(), Tentative: !p.has("course-word")}
	}
	m, _ := p.whole("only-address")
	return Message{Kind: Question, Refers: p.has("refers"), Address: m.groups["address"].String()}
}

// clauses reads a message such as "Looks good, start this plan", in which each
// clause is a command or an aside. The first command counts.
func clauses(p phrase) (first Message, ok bool) {
	parts := p.split(`[,;。!]|\. `)
	if len(parts) < 2 {
		return first, false
	}
	var studied string
	for _, part := range parts {
		asks := part.has("asks")
		if part = part.withoutCourtesy(); part.folded == "" || part.is("aside") {
			continue
		}
		m, ok := command(part, asks)
		if !ok {
			m, ok = practice(part)
		}
		if !ok && part.is(string(Start)) {
			m, ok = Message{Kind: Start}, true
		}
		if lesson, just := part.whole("just-studied"); !ok && just {
			studied = lesson.groups["topic"].String()
			continue
		}
		if !ok || m.Kind == Remember || m.Kind == Forget || first.Kind == Exercise {
			return Message{}, false
		}
		first = cmp.Or(first, m)
	}
	if first.Kind == Exercise {
		first.Subject = cmp.Or(first.Subject, studied)
	}
	return first, first.Kind != ""
}

func command(p phrase, asks bool) (Message, bool) {
	for _, kind := range []Kind{GoOn, More, Example, Continue, ShowDay, ShowPlan, Today, Progress, Review, Courses, Outline, Calendar, ICS, Anki, Delete, Preferences} {
		if m, ok := p.whole(string(kind)); ok {
			return Message{Kind: kind, Day: m.groups["day"].number()}, true
		}
	}
	for _, kind := range []Kind{Remember, Forget, Mail, Remove, MockExam} {
		if m, ok := p.whole(string(kind)); ok && !p.has("command-excuse") {
			address, _ := p.find("(?P<address><address>)")
			return Message{Kind: kind, Subject: m.groups["topic"].String(), Address: address.groups["address"].String()}, true
		}
	}
	// These write at once, so "第一天学完了？" is not taken for one.
	if asks {
		return Message{}, false
	}
	if m, ok := p.whole(string(Done)); ok {
		return Message{Kind: Done, Day: m.groups["day"].number()}, true
	}
	for _, rating := range []string{"again", "hard", "good", "easy"} {
		if p.is("rate-" + rating) {
			return Message{Kind: Rate, Rating: rating}, true
		}
	}
	return Message{}, false
}

func practice(p phrase) (Message, bool) {
	m, ok := p.whole(string(Exercise))
	if !ok || p.has("exercise-excuse") {
		return Message{}, false
	}
	return Message{
		Kind:       Exercise,
		Subject:    m.groups["topic"].bare().String(),
		Refers:     m.groups["topic"].bare().is("this"),
		Count:      m.groups["count"].number(),
		Difficulty: m.groups["level"].which("easy", "medium", "hard"),
		Form:       m.groups["form"].which("cloze", "choice", "ordering", "short"),
	}, true
}

// Habit reads the minutes a day and the difficulty that a preference states.
func Habit(preference string) (minutes int, difficulty string) {
	p := fold(preference)
	_, minutes = markMinutes(p)
	if p.has("exercise-zh") || p.has("exercise-en") {
		difficulty = p.which("easy", "medium", "hard")
	}
	return minutes, difficulty
}

// Fold returns text in the form in which names and titles are compared.
func Fold(text string) string { return fold(text).bare().folded }

// Declines reports whether an answer says that the course does not cover the question.
func Declines(answer string) bool { return fold(answer).has("declines") }

// ShowsExample reports whether a paragraph gives an example in words.
func ShowsExample(paragraph string) bool { return fold(paragraph).has("shows-example") }
