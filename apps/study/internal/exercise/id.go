package exercise

import (
	"encoding/base64"
	"fmt"
	"slices"
	"strings"

	"github.com/kaopu-go/kaopu/apps/study/internal/wordlist"
	"github.com/kaopu-go/kaopu/knowledge"
)

// An id is the passage's id, a dot, a letter each for kind and difficulty, a
// hash of the sentence, a hash of the term's place in it, and the options as
// shown, because wrong ones come from other passages. So does the question that an answer key
// answers, which then takes their place. Both hashes are keyed by
// text that the learner has not seen, so guesses cannot be tried against them.
var idParts = pattern(`^(.+)\.([cmos])([emh])([0-9a-f]{6})[0-9a-f]{8}([\w-]*)$`)

var (
	kindLetters    = map[Kind]string{Cloze: "c", Choice: "m", Ordering: "o", Short: "s"}
	levelsByLetter = map[string]Difficulty{"e": Easy, "m": Medium, "h": Hard}
)

func (r reading) tag(unit string) string { return digest(r.Text, unit)[:6] }

func (r reading) id(kind Kind, d Difficulty, unit string, s span, options []string) string {
	tag := r.tag(unit)
	return r.ID + "." + kindLetters[kind] + string(d[:1]) + tag + placeTag(digest(r.Text), tag, s, options) +
		base64.RawURLEncoding.EncodeToString([]byte(strings.Join(options, "\n")))
}

func placeTag(secret, tag string, s span, options []string) string {
	return digest(secret, tag, fmt.Sprint(s.start, s.end), strings.Join(options, "\n"))[:8]
}

// unitOf names the sentence or procedure that a generated exercise is about.
func unitOf(id string) string {
	if m := idParts().FindStringSubmatch(id); m != nil {
		return m[1] + m[4]
	}
	return id
}

// Aliases returns id, and then the ids that the same question has at the other difficulties.
// An ordering has no others, because its difficulty sets its steps.
func Aliases(id string) []string {
	ids := []string{id}
	if m := idParts().FindStringSubmatchIndex(id); m != nil && id[m[4]:m[5]] != kindLetters[Ordering] {
		for _, level := range []string{"e", "m", "h"} {
			if level != id[m[6]:m[7]] {
				ids = append(ids, id[:m[6]]+level+id[m[7]:])
			}
		}
	}
	return ids
}

// PassageOf returns the id of the passage that [Find] needs. It is false for a
// malformed id and for an exercise that only the caller has stored.
func PassageOf(id string) (string, bool) {
	if m := sealedID().FindStringSubmatch(id); m != nil {
		return m[1], true
	}
	m := idParts().FindStringSubmatch(id)
	if m == nil {
		return "", false
	}
	return m[1], true
}

// Find rebuilds a generated exercise from its id and its passage. It is false
// if the id is not one of that passage's.
func Find(id string, passage knowledge.Passage) (Item, bool) {
	if m := sealedID().FindStringSubmatch(id); m != nil {
		return unseal(id, m[2], passage.Passage)
	}
	m := idParts().FindStringSubmatch(id)
	if m == nil {
		return Item{}, false
	}
	r, d, tag := read(passage), levelsByLetter[m[3]], m[4]
	for _, p := range r.procedures {
		if it := r.order(d, p); it.Exercise.ID == id {
			return it, true
		}
	}
	if it, ok := r.discuss(d); ok && it.Exercise.ID == id {
		return it, true
	}
	var options []string
	if decoded, err := base64.RawURLEncoding.DecodeString(m[5]); err == nil && len(decoded) > 0 {
		options = strings.Split(string(decoded), "\n")
	}
	tasks := r.tasks()
	for _, p := range points(r.Text) {
		if len(options) > 0 && r.tag(p.of(r.Text)) == tag && p.number != "" {
			if t, ok := r.keyed(p, strings.Join(options, "\n")); ok {
				tasks = append(tasks, t)
			}
		}
	}
	for _, t := range tasks {
		for _, kind := range t.kinds() {
			if it, ok := r.set(t, kind, d, options); ok && it.Exercise.ID == id {
				return it, true
			}
		}
	}
	for _, p := range slices.Concat(r.sentences, r.snippets) {
		if r.tag(p.text) != tag {
			continue
		}
		s, ok := placeOf(id, digest(r.Text), tag, p.text, options)
		for _, kind := range []Kind{Cloze, Choice, Short} {
			if ok && r.id(kind, d, p.text, s, options) == id {
				return r.ask(kind, d, p, s, options)
			}
		}
	}
	return Item{}, false
}

// placeOf tries each place in a sentence for the one that id hashes.
func placeOf(id, secret, tag, sentence string, options []string) (span, bool) {
	for start := range sentence {
		for end := start + 1; end <= min(start+longestTerm, len(sentence)); end++ {
			if s := (span{start, end}); wordlist.IsEdge(sentence, start) && wordlist.IsEdge(sentence, end) && strings.Contains(id, tag+placeTag(secret, tag, s, options)) {
				return s, true
			}
		}
	}
	return span{}, false
}
