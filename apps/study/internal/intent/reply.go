package intent

import "strings"

// A Reply is a learner's answer to one exercise.
type Reply struct {
	// Number is the exercise's place in its set, or zero if unsaid.
	Number int
	// Text is empty if the learner gave up.
	Text string
	// Letters counts the options' letters, if Text holds nothing else.
	Letters int
	// Plain marks words that may as well be the start of something new.
	Plain bool
}

// Replies reads text as answers to a set of n exercises: "B", "答案是 nil",
// "1. B 2. defer". It returns nothing for a question.
func Replies(text string, n int) []Reply {
	p := fold(text).dropEnd("[ 。!]*")
	if p.withoutCourtesy().is("give-up") {
		return []Reply{{}}
	}
	rest := p.dropStart("<answer-lead>")
	led := len(rest.folded) < len(p.folded)
	if replies := numbered(rest, n); replies != nil {
		if _, spaced := rest.find(`^\d+ ?\pL`); spaced && len(replies) == 1 && replies[0].Letters == 0 {
			replies[0].Plain = !led
		}
		return replies
	}
	if rest.folded == "" || rest.has("asks") {
		return nil
	}
	reply := replyOf(0, rest)
	reply.Plain = !led
	return []Reply{reply}
}

func replyOf(number int, p phrase) Reply {
	p = p.dropStart("<answer-lead>").dropEnd("[ ,;、。]*")
	switch {
	case p.is("give-up"):
		return Reply{Number: number}
	case p.is("letters"):
		p = p.dropStart("选择?")
		return Reply{Number: number, Text: p.String(), Letters: len(compile(`[a-h]`).FindAllString(p.folded, -1))}
	}
	return Reply{Number: number, Text: p.String()}
}

// numbered splits p at rising exercise numbers, the first of which opens it.
func numbered(p phrase, n int) []Reply {
	number, from := label(p, 0)
	if number < 1 || number > n {
		return nil
	}
	var replies []Reply
	for i := from + 1; i <= len(p.folded); i++ {
		next, end := 0, i
		if i < len(p.folded) {
			if next, end = label(p, i); next <= number || next > n {
				continue
			}
		}
		answer := p.slice(from, i)
		if answer.has("asks") && !answer.is("give-up") {
			return nil
		}
		replies = append(replies, replyOf(number, answer))
		number, from, i = next, end, end
	}
	return replies
}

// label reads an exercise's number at offset i, and returns where it ends.
func label(p phrase, i int) (number, end int) {
	if i > 0 && !strings.HasPrefix(p.folded[i:], "第") && !separated(p, i) {
		return 0, 0
	}
	rest := p.slice(i, len(p.folded))
	m, ok := rest.find("^<numbered>")
	if !ok || m.to == len(rest.folded) {
		return 0, 0
	}
	// A bare number labels only a letter, or words typed after a space.
	n := m.groups["n"]
	after := rest.slice(m.to, len(rest.folded))
	_, letter := after.find(`^[a-h]+\b`)
	digit := after.folded[0] >= '0' && after.folded[0] <= '9'
	if rest.folded[:m.to] == n.folded && !letter && !separated(rest, m.to) || digit && !separated(rest, m.to) && strings.HasSuffix(rest.folded[:m.to], ".") {
		return 0, 0
	}
	return n.number(), i + m.to
}

// separated reports whether a space or a comma was typed before offset i.
func separated(p phrase, i int) bool {
	before := p.typed[:p.at[i]]
	return p.at[i] != p.at[i-1] && strings.TrimRight(before, " \t\r\n　,;，；、。") != before
}
