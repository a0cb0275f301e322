package offline

import (
	_ "embed"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/kaopu-go/kaopu/civil"
	"github.com/kaopu-go/kaopu/core"
	"github.com/kaopu-go/kaopu/intent"
	"github.com/kaopu-go/kaopu/text"
)

var (
	//go:embed examples/phrases.txt
	phrasesFile string
	//go:embed examples/chat.txt
	chatExamples string
	//go:embed examples/plans.txt
	planExamples string
	//go:embed examples/practice.txt
	practiceExamples string
	//go:embed examples/records.txt
	recordExamples string

	classifier = sync.OnceValue(func() *intent.Model {
		return intent.MustLearn(phrasesFile, chatExamples, planExamples, practiceExamples, recordExamples)
	})
)

// longestCommand is in bytes. A longer message is a question.
const longestCommand = 600

// A clause is a part of a message that has been read as one kind of request.
type clause struct {
	intent.Clause
	message string
	// values holds what fills its slots and has not been taken yet.
	values []value
	// asked reports that it is put as a question.
	asked bool
}

// A reader holds a message, less its closing punctuation, and the values in it.
type reader struct {
	message string
	values  []value
}

// read splits a message into clauses.
func read(message string, today civil.Date, titles ...string) []*clause {
	trimmed := strings.TrimRight(message, " \n?？!！。.")
	body := list("particle").TrimEnd(trimmed)
	r := reader{body, findValues(body, today, titles...)}
	var clauses []*clause
	for _, found := range classifier().Read(body, r.marks(0, len(body))) {
		c := r.clause(found, 0)
		if len(clauses) == 0 {
			clauses = append(clauses, c)
			continue
		}
		// The classifier splits freely. Words that run on are one clause, unless they are
		// parts of one wish; and what follows a comma may only go on with a list of topics.
		last := &clauses[len(clauses)-1]
		runsOn := !c.standsApart(*last) && !c.adds(*last)
		if runsOn || !c.understood() || !(*last).understood() {
			if joined := r.classify((*last).Start, c.End); runsOn || joined.understood() && joined.Kind != questionKind && c.Pause < intent.Stop {
				joined.Pause, joined.asked, *last = (*last).Pause, c.asked, joined
				continue
			}
		}
		clauses = append(clauses, c)
	}
	if len(clauses) > 0 {
		clauses[len(clauses)-1].asked = body != strings.TrimSpace(trimmed) || strings.ContainsAny(message[len(trimmed):], "?？")
	}
	return clauses
}

// marks returns those of the values in a part of the message, with offsets in that part.
func (r reader) marks(start, end int) (marks []intent.Mark) {
	for _, v := range r.values {
		if start <= v.Start && v.End <= end {
			marks = append(marks, intent.Mark{Start: v.Start - start, End: v.End - start, Slot: v.slot})
		}
	}
	return marks
}

// classify reads a part of the message as one clause.
func (r reader) classify(start, end int) *clause {
	return r.clause(classifier().Classify(r.message[start:end], r.marks(start, end)), start)
}

// clause completes a reading of the part of the message that starts at an offset.
func (r reader) clause(found intent.Clause, offset int) *clause {
	move := func(s intent.Span) intent.Span { return intent.Span{Start: s.Start + offset, End: s.End + offset} }
	c := &clause{Clause: found, message: r.message, asked: found.Question}
	c.Span = move(c.Span)
	for i := range c.Unknown {
		c.Unknown[i] = move(c.Unknown[i])
	}
	for _, s := range found.Slots {
		at := move(s.Span)
		v := value{Span: at, slot: s.Name, words: r.message[at.Start:at.End]}
		if s.Mark >= 0 {
			v = r.values[slices.IndexFunc(r.values, func(v value) bool { return v.Start == at.Start })]
		}
		v.role = s.Role
		c.values = append(c.values, v)
	}
	return c
}

func (c *clause) words() string { return c.message[c.Start:c.End] }

// take removes and returns the first value of a slot.
func (c *clause) take(slot string) (v value, ok bool) {
	i := slices.IndexFunc(c.values, func(v value) bool { return v.slot == slot })
	if i < 0 {
		return v, false
	}
	v = c.values[i]
	c.values = slices.Delete(c.values, i, i+1)
	return v, true
}

// number and name are take for the number and the words of a value that may be absent.
func (c *clause) number(slot string) int {
	v, _ := c.take(slot)
	return v.number
}

func (c *clause) name(slot string) string {
	v, _ := c.take(slot)
	return v.words
}

// understood reports that the examples account for all of the clause. Known words can add
// up to something that no example says, so more is asked of a clause that has an open slot
// or changes something: few neighbours that no example has, and none if it sounds like a
// question.
func (c *clause) understood() bool {
	k, open := kinds[c.Kind], slices.ContainsFunc(c.values, value.isOpen)
	reading := c.Clause
	if !k.changes && k.role != remark {
		reading.Unknown = slices.DeleteFunc(slices.Clone(c.Unknown), func(s intent.Span) bool { return list("grammar").TrimStart(c.message[s.Start:s.End]) == "" })
	}
	// What reads just as an example does is no close call, however short.
	if !k.changes && !open && c.NewPairs == 0 {
		reading.Others = nil
	}
	switch {
	case !reading.Sure() || c.Known == 1 && c.NewPairs > 0:
		return false
	case k.role == question || !open && !k.changes:
		return true
	}
	mostNewPairs := 2
	if soundsLikeQuestion(c.words()) || k.changes && c.asked && open {
		mostNewPairs = 0
	}
	return c.NewPairs <= mostNewPairs && len(c.swallowed()) == 0 && (!open || c.hasCue(k.cue))
}

// hasCue reports whether the clause has a word of a list, or a form of exercise, which is as telling.
func (c *clause) hasCue(name string) bool {
	return name == "" || list(name).OccursIn(c.words()) || slices.ContainsFunc(c.values, func(v value) bool { return v.slot == formSlot })
}

func soundsLikeQuestion(words string) bool {
	return list("asks").OccursIn(words) || list("opensQuestion").Prefix(words) > 0
}

func (v value) isOpen() bool { return v.slot == topicSlot || v.slot == courseSlot }

// swallowed returns the open slots that have taken in a question or another request.
func (c *clause) swallowed() (parts []string) {
	for _, v := range c.values {
		if v.isOpen() && (list("asks").OccursIn(v.words) || list("notTopic").OccursIn(v.words)) && !list("weak").Has(v.words) && !list("this").Has(v.words) {
			parts = append(parts, v.words)
		}
	}
	return parts
}

// unclear returns the words that keep the clause from being understood.
func (c *clause) unclear() []string {
	parts := c.swallowed()
	for _, span := range c.Unknown {
		parts = append(parts, c.message[span.Start:span.End])
	}
	if len(parts) == 0 || len(parts) > 2 || c.Known*2 < c.Words {
		return []string{c.words()}
	}
	return parts
}

// likeness is the share of the clause that its kind's examples account for, apart from
// open slots. It is zero for a question, and for a clause of one known word.
func (c *clause) likeness() float64 {
	other := 0
	for _, span := range c.Unknown {
		other += core.EstimateTokens(c.message[span.Start:span.End])
	}
	for _, v := range c.values {
		if v.isOpen() {
			other += core.EstimateTokens(v.words)
		}
	}
	if c.Kind == questionKind || c.Known < 2 || kinds[c.Kind].role != command {
		return 0
	}
	return 1 - float64(other)/float64(core.EstimateTokens(c.words()))
}

// standsApart reports whether c is separated from the clause before it by punctuation, by a
// word such as "then", or by a space between two Chinese characters.
func (c *clause) standsApart(previous *clause) bool {
	gap := c.message[previous.End:c.Start]
	last, _ := utf8.DecodeLastRuneInString(c.message[:previous.End])
	first, _ := utf8.DecodeRuneInString(c.message[c.Start:])
	inChinese := text.IsHan(last) && text.IsHan(first)
	if gap == "." && !inChinese { // As in "7.1" and "main.go".
		return false
	}
	return c.Pause >= intent.Comma || list("then").OccursIn(gap) || inChinese && strings.Contains(gap, " ")
}

// adds reports whether c and the clause before it are parts of one wish, as in "学完切片每天半小时",
// or the one before is only a remark, such as "ok".
func (c *clause) adds(previous *clause) bool {
	wish := kinds[c.Kind].wish
	related := wish != "" && wish == kinds[previous.Kind].wish || kinds[previous.Kind].role == remark && previous.NewPairs == 0 && c.Kind != questionKind
	return related && c.understood() && previous.understood()
}
