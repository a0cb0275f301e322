package offline

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/kaopu-go/kaopu/apps/study/internal/answers"
	"github.com/kaopu-go/kaopu/apps/study/internal/dates"
	"github.com/kaopu-go/kaopu/apps/study/internal/exercise"
	"github.com/kaopu-go/kaopu/apps/study/internal/plans"
	"github.com/kaopu-go/kaopu/apps/study/internal/practice"
	"github.com/kaopu-go/kaopu/apps/study/internal/prose"
	"github.com/kaopu-go/kaopu/apps/study/internal/topic"
	"github.com/kaopu-go/kaopu/apps/study/internal/wordlist"
	"github.com/kaopu-go/kaopu/civil"
	"github.com/kaopu-go/kaopu/core"
	"github.com/kaopu-go/kaopu/text"
)

// A chapterRequest is a message that names chapters, taken apart without regard to its word order.
type chapterRequest struct {
	chapters, except []string
	// values holds its dates, lengths, counts, levels and forms.
	values []value
	// rest is what the message says besides, and unknown the words of that which no list has.
	rest    string
	unknown []string
}

// byChapter reads a message that names chapters. There are only three things to want of chapters, a plan,
// exercises and a summary, and none of them changes anything. So if lenient is set, it passes over a few
// unknown words, and says which. It reports false if the message is none of the three.
func (t *turn) byChapter(ctx context.Context, lenient bool) (bool, error) {
	const mostUnknownTokens = 10
	message, off := withoutDaysOff(t.message, dates.Today(ctx))
	r, ok := readChapterRequest(message, findValues(message, dates.Today(ctx)))
	unknown := strings.Join(r.unknown, " ")
	if ok && lenient && unknown == "" && r.says("changes") && !soundsLikeQuestion(r.rest) { // It has nothing to search for.
		t.notUnderstood(ctx, read(t.message, dates.Today(ctx)), nil)
		return true, nil
	}
	if !ok || r.says("changes") || unknown != "" && (!lenient || core.EstimateTokens(unknown) > mostUnknownTokens) {
		return false, nil
	}
	own := &turn{Subjects: t.Subjects, message: t.message, preferences: t.preferences, quiz: t.quiz, last: t.last}
	var err error
	notice := "passedOver"
	switch {
	case unknown != "" && soundsLikeQuestion(r.rest):
		ok, err = own.summaryByChapter(ctx, r)
		notice = "notInChapter"
	case r.wantsExercises():
		ok = own.exercisesByChapter(ctx, r) && len(off) == 0
	case r.wantsPlan() || len(off) > 0:
		ok = own.planByChapter(ctx, r)
		own.plan.off = off
	default:
		ok, err = own.summaryByChapter(ctx, r)
	}
	if !ok || err != nil {
		return false, err
	}
	if *t = *own; unknown != "" {
		t.say(ctx, notice, t.quote(ctx, r.unknown))
	}
	return true, cmp.Or(t.makePlan(ctx), t.makeExercises(ctx))
}

// withoutDaysOff cuts clauses such as "weekends off" out of a message, and returns their dates.
func withoutDaysOff(message string, today civil.Date) (rest string, off []string) {
	r := reader{message, findValues(message, today)}
	if !slices.ContainsFunc(r.values, func(v value) bool { return v.slot == titleSlot }) {
		return message, nil
	}
	for _, found := range classifier().Read(message, r.marks(0, len(message))) {
		if c := r.clause(found, 0); c.Kind == "dayOff" && c.understood() && c.NewPairs == 0 {
			for _, v := range c.values {
				off = append(off, v.words)
			}
			message = message[:c.Start] + strings.Repeat(cut, c.End-c.Start) + message[c.End:]
		}
	}
	return message, off
}

// isChapterRequest reports whether the clause, on its own, is one that byChapter reads in full.
func (c *clause) isChapterRequest(ctx context.Context) bool {
	r, ok := readChapterRequest(c.words(), findValues(c.words(), dates.Today(ctx)))
	return ok && len(r.unknown) == 0 && !r.says("changes")
}

func (r chapterRequest) says(name string) bool { return list(name).OccursIn(r.rest) }

func (r chapterRequest) has(slots ...string) bool {
	return slices.ContainsFunc(r.values, func(v value) bool { return slices.Contains(slots, v.slot) })
}

func (r chapterRequest) wantsExercises() bool {
	return r.says("wantsExercises") || r.has(countSlot, formSlot) || r.says("quiz") && !r.has(dateSlot, daysSlot) && !r.says("wantsPlan")
}

func (r chapterRequest) wantsPlan() bool {
	return r.has(daysSlot, minutesSlot) || !r.says("wantsSummary") && (r.says("wantsPlan") || r.says("exam") || r.has(dateSlot) && !soundsLikeQuestion(r.rest))
}

func (t *turn) exercisesByChapter(ctx context.Context, r chapterRequest) bool {
	c := &clause{message: t.message, values: r.values}
	c.take(dateSlot) // The day of an exam only says why.
	t.exercises = &exerciseWish{Request: practice.Request{
		Topic: prose.Join(ctx, r.chapters), Count: c.number(countSlot), Difficulty: exercise.Difficulty(c.name(levelSlot)), Kind: exercise.Kind(c.name(formSlot)),
	}}
	return len(r.except)+len(c.values) == 0
}

func (t *turn) planByChapter(ctx context.Context, r chapterRequest) bool {
	c := &clause{message: t.message, values: r.values}
	if r.says("exam") && !r.says("wantsPlan") && !r.has(dateSlot) {
		c.Kind = "deadline"
	}
	t.plan = planWish{fresh: true, topics: r.chapters, dropped: r.except}
	// A negation that was not read may be about the very chapters.
	return !r.says("negation") && t.wishTiming(ctx, c) == nil && len(c.values) == 0
}

// summaryByChapter reports false if unknown words are a subject in the chapters, or the course lacks those.
func (t *turn) summaryByChapter(ctx context.Context, r chapterRequest) (bool, error) {
	in := answers.Request{Query: prose.Join(ctx, r.chapters), Want: answers.Overview}
	if len(r.unknown) > 0 {
		outline, err := t.Courses.Outline(ctx, "")
		if err != nil {
			return false, err
		}
		if _, missing, err := outline.MatchAll(ctx, r.chapters); err != nil || len(missing) > 0 || r.says("inChapter") {
			return false, err
		}
		subject, asks := answers.Request{Query: strings.Join(r.unknown, " "), Topic: in.Query}, soundsLikeQuestion(r.rest)
		if asks { // Another chapter may have the answer.
			subject.Topic = ""
		}
		if found, err := t.Answers.Search(ctx, subject); err != nil || found.Covered && (asks || !r.says("wantsSummary")) {
			return false, err
		}
	}
	call(t, t.Answers.SearchCourse.Name, in)
	return len(r.except) == 0, nil
}

// onlyPlans reports whether clauses ask for nothing but a new plan. byChapter then reads
// them first, since the examples' open slots take in whatever stands beside a list of chapters.
func onlyPlans(clauses []*clause) bool {
	dated := len(clauses) > 1 && slices.ContainsFunc(clauses, func(c *clause) bool {
		return slices.ContainsFunc(c.values, func(v value) bool { return v.slot == dateSlot })
	})
	return !slices.ContainsFunc(clauses, func(c *clause) bool {
		namesAnExam := dated && c.Kind == "exercise" && !list("wantsExercises").OccursIn(c.words())
		return c.Kind != "plan" && c.Kind != "deadline" && c.Kind != "dayOff" && !namesAnExam
	})
}

// cut stands in a message for what has been read already. No word or list runs across it.
const cut = "|"

// readChapterRequest reports false if the message names no chapter, or has a value that such a request cannot use.
func readChapterRequest(message string, values []value) (r chapterRequest, ok bool) {
	rest := []byte(message)
	for _, v := range values {
		_, countsExercises := after(message, v.End, "afterCount")
		weekly, _ := plans.FindWeekly(v.words)
		switch {
		case v.slot == titleSlot:
			ok = true
			continue
		case v.slot == countSlot && !countsExercises: // It is one of a list of chapters.
			continue
		case v.slot == dateSlot && weekly >= 0:
			return r, false
		case v.slot == dateSlot:
			_, from := before(message, v.Start, "fromDate")
			if _, on := after(message, v.End, "dateOn"); from || on {
				v.role = "from"
			}
		}
		r.values = append(r.values, v)
		copy(rest[v.Start:], strings.Repeat(cut, v.End-v.Start))
	}
	if !ok {
		return r, false
	}
	for _, s := range selections(string(rest)) {
		names := topic.Split(message[s[0]:s[1]])
		start, left := before(message, s[0], "except")
		end, out := after(message, s[1], "exceptAfter")
		switch {
		case !topic.AllChapters(names):
			continue
		case left || out:
			r.except = append(r.except, names...)
		case !strings.ContainsFunc(names[0], unicode.IsDigit) && !slices.ContainsFunc(names, list("chapter").OccursIn): // As in "second midterm".
			continue
		case strings.Trim(message[s[0]:s[1]], "0123456789") == "" && countsSomething(string(rest[s[1]:])):
			continue
		default:
			r.chapters = append(r.chapters, names...)
		}
		copy(rest[start:], strings.Repeat(cut, end-start))
	}
	r.rest = string(rest)
	r.unknown = unknownWords(r.rest)
	return r, len(r.chapters)+len(r.except) > 0
}

// countsSomething reports whether the words after a bare number open with an unknown one, as in "4 tries".
func countsSomething(following string) bool {
	unknown := unknownWords(following)
	return len(unknown) > 0 && strings.HasPrefix(strings.TrimLeft(following, " "), unknown[0])
}

// onlyChapters returns a topic such as "the week one material" without the words that name nothing
// further. mixed reports that it names chapters and something else.
func onlyChapters(ctx context.Context, name string) (_ string, mixed bool) {
	r, ok := readChapterRequest(name, findValues(name, dates.Today(ctx)))
	if ok && len(r.unknown)+len(r.except)+len(r.values) == 0 {
		return prose.Join(ctx, r.chapters), false
	}
	return name, ok
}

// selections returns where the stretches start and end that have only numbers and the words of a list of chapters.
func selections(message string) (found [][2]int) {
	numberEnds := map[int]int{}
	for _, n := range text.FindNumbers(message) {
		numberEnds[n.Start] = n.End
	}
	open := false
	for at := 0; at < len(message); {
		r, size := utf8.DecodeRuneInString(message[at:])
		part, joint := numberEnds[at]-at, 0
		if wordlist.IsEdge(message, at) {
			part = max(part, list("chapter").Prefix(message[at:]), list("first").Prefix(message[at:]), list("last").Prefix(message[at:]))
			joint = max(list("through").Prefix(message[at:]), list("listJoint").Prefix(message[at:]))
		}
		// "ch3" is one word.
		if word := strings.TrimLeftFunc(message[at:], unicode.IsLetter); part <= 0 && wordlist.IsEdge(message, at) && list("chapter").Has(message[at:len(message)-len(word)]) {
			part = len(message) - at - len(strings.TrimLeft(word, "0123456789"))
		}
		// The 讲 of "第五章讲什么" is no second unit.
		if open && part > 0 && numberEnds[at] == 0 && text.IsHan(r) && list("chapter").Suffix(message[:at]) > 0 {
			part = 0
		}
		switch {
		case part > 0 && open:
			found[len(found)-1][1] = at + part
		case part > 0:
			found, open = append(found, [2]int{at, at + part}), true
		case joint == 0 && r != ' ':
			open = false
		}
		at += max(part, joint, size)
	}
	return found
}

// unknownWords returns the words that belong to no request by chapter.
func unknownWords(rest string) (unknown []string) {
	known := []string{"aboutChapter", "wantsSummary", "wantsPlan", "wantsExercises", "exam", "quiz", "grammar", "fromDate", "dateOn", "changes"}
	var others strings.Builder
	for at := 0; at < len(rest); {
		n := 0
		for _, name := range known {
			if wordlist.IsEdge(rest, at) {
				n = max(n, list(name).Prefix(rest[at:]))
			}
		}
		r, size := utf8.DecodeRuneInString(rest[at:])
		if n > 0 || !unicode.IsLetter(r) && !unicode.IsDigit(r) {
			r = ' '
		}
		others.WriteRune(r)
		at += max(n, size)
	}
	return strings.Fields(others.String())
}
