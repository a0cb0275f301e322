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
	Undo     Kind = "undo"
	Tomorrow Kind = "tomorrow"
	ShowDay  Kind = "show-day"
	ShowPlan Kind = "show-plan"
	Replan   Kind = "replan"
	Today    Kind = "today"
	Progress Kind = "progress"

	Exercise     Kind = "exercise"
	NextQuestion Kind = "next-question"
	Hint         Kind = "hint"
	Explain      Kind = "explain"
	Review       Kind = "review"
	Rate         Kind = "rate"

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
	// Subject is the goal, topic, course or preference, as it was typed. In a
	// Question it is the part to search for, if that is not the whole.
	Subject string
	Timing
	// Day is the number of a plan's day or, in a Hint or an Explain, of an exercise.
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
	// Overview marks a Question that asks for the gist of the lessons on Subject.
	Overview bool
	// Guessed marks a message whose kind and subject a model chose.
	Guessed bool
	// Then is an Exercise that follows a Question or a Plan.
	Then *Message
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
	if m, ok := thenPractice(p, today); ok {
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
	question := Message{Kind: Question, Refers: p.has("refers"), Address: m.groups["address"].String()}
	if m, ok := p.whole("framed"); ok {
		question.Subject = m.groups["topic"].String()
	}
	if m, ok := p.whole("overview"); ok {
		question.Subject, question.Overview = m.groups["topic"].dropEnd("这一?[课章节]").String(), true
	}
	return question
}

// Guess returns the message of a kind and subject that a model chose. Times, kinds
// of exercise and addresses still come from the learner's own text.
func Guess(kind Kind, subject, text string, today civil.Date) Message {
	p := fold(text)
	_, timing := markTiming(p, today)
	m := Message{Kind: kind, Subject: strings.TrimSpace(subject), Timing: timing, Address: Address(text), Guessed: true}
	if form, ok := p.find("(?P<form><form>)(?:题| questions?| exercises?)"); ok {
		m.Form = form.groups["form"].which("cloze", "choice", "ordering", "short")
	}
	return m
}

// Hints reports whether text has a word that any request for a Delete, a Calendar
// or a MockExam would have.
func Hints(kind Kind, text string) bool { return fold(text).has("hints-" + string(kind)) }

// Address returns the first mail address in text, or "".
func Address(text string) string {
	m, _ := fold(text).find("(?P<address><address>)")
	return m.groups["address"].String()
}

// thenPractice reads a question or a request for a plan that ends by asking for
// exercises, such as "Explain maps, then quiz me".
func thenPractice(p phrase, today civil.Date) (Message, bool) {
	parts, ok := p.whole("and-then")
	if !ok {
		return Message{}, false
	}
	then, ok := practice(parts.groups["second"].withoutCourtesy())
	if !ok {
		return Message{}, false
	}
	first := parts.groups["first"].bare()
	m, planned := planning(first, today)
	switch {
	case planned && m.Kind == Plan:
		if then.Subject == "" || then.Refers {
			then.Subject, then.Refers = m.Subject, false
		}
	case first.has("asks"):
		m = Message{Kind: Question, Subject: first.String()}
	default:
		return Message{}, false
	}
	m.Then = &then
	return m, true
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
	for _, kind := range []Kind{GoOn, More, Example, Continue, ShowDay, ShowPlan, Today, Tomorrow, NextQuestion, Hint, Explain, Progress, Review, Courses, Outline, Calendar, ICS, Anki, Delete, Preferences} {
		if m, ok := p.whole(string(kind)); ok {
			return Message{Kind: kind, Day: m.groups["day"].number()}, true
		}
	}
	for _, kind := range []Kind{Remember, Forget, Mail, Remove, MockExam} {
		if m, ok := p.whole(string(kind)); ok && !p.has("command-excuse") {
			return Message{Kind: kind, Subject: m.groups["topic"].String(), Address: Address(p.String())}, true
		}
	}
	// These write at once, so "第一天学完了？" is not taken for one.
	if asks {
		return Message{}, false
	}
	for _, kind := range []Kind{Done, Undo} {
		if m, ok := p.whole(string(kind)); ok {
			return Message{Kind: kind, Day: m.groups["day"].number()}, true
		}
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
	day, _ := m.groups["topic"].bare().whole("a-day")
	return Message{
		Kind:       Exercise,
		Day:        day.groups["day"].number(),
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

// HeadsASummary reports whether a heading is one such as "Wrapping up".
func HeadsASummary(heading string) bool { return fold(heading).has("summary") }

// OpensADay reports whether a sentence starts as a day of a schedule does.
func OpensADay(sentence string) bool { return fold(sentence).has("opens-day") }

// NamesADay reports whether text speaks of a numbered day.
func NamesADay(text string) bool { return fold(text).has("numbered-day") }
