package offline

import (
	"cmp"
	_ "embed"
	"slices"
	"strings"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/food"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/list"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/mention"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/stance"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/wording"
)

//go:embed words.json
var wordsJSON []byte

var phrases = kaopu.MustPhrases(wordsJSON)

// maxSuggestions is how many commands are offered for a message that was not understood.
const maxSuggestions = 3

// explain returns the answer to a message that must change nothing.
func (r *reading) explain(d *doubt) answer {
	a := answer{needsAnswer: true}
	args := slices.Clone(d.args)
	if d.about.Kind != "" {
		a.suggestions = r.suggest(d.about)
	}
	if d.key == keyNotUnderstood {
		args = []any{r.unclearWords(d.about)}
		// A question that no command fits may still be one that the household's notes answer.
		if r.clauses[len(r.clauses)-1].Question || r.hasKind("question") || len(r.Mentions) == 0 && !d.about.cued(cueAct, cueDrop) {
			a.question = r.Original(0, len(r.Text))
		}
	}
	for i, arg := range args {
		if s, ok := arg.(string); ok {
			args[i] = wording.Plain(s)
		}
	}
	a.text = []string{phrases.In(r.lang, d.key, args...)}
	// The user has said that the draft is wrong, so it must not stay there to be confirmed.
	if r.fix.follows {
		a.calls, a.question = []kaopu.ToolCall{kaopu.Calling(discardDraft, struct{}{})}, ""
	}
	if len(a.suggestions) > 0 {
		a.text = append(a.text, phrases.In(r.lang, "suggest"), wording.Bullets(list.Map(a.suggestions, wording.Plain)))
	}
	return a
}

// unclearWords returns a clause as it was written, with the clauses that it runs on from and into.
func (r *reading) unclearWords(c clause) string {
	const longest = 80
	first, last := c.index, c.index
	for first > 0 && r.clauses[first].runsOn() {
		first--
	}
	for last+1 < len(r.clauses) && r.clauses[last+1].runsOn() {
		last++
	}
	words := []rune(r.Original(r.clauses[first].Start, r.clauses[last].End))
	if len(words) > longest {
		return string(words[:longest]) + "…"
	}
	return string(words)
}

// suggest returns the commands nearest to a clause, filled in with the foods and days of the message. A command that
// needs what the message does not name is left out.
func (r *reading) suggest(c clause) (commands []string) {
	var foods, days []string
	net := stance.Read(r.Text, r.today, r.titles...)
	refused := func(name string) bool {
		return slices.ContainsFunc(slices.Concat(net.Refused, r.stances().Refused), func(f stance.Refusal) bool {
			return food.Exclude(f.Food).In(food.ContentsOf(name)) == food.Contains
		})
	}
	for _, m := range r.Mentions {
		if m.Slot == mention.Food && !m.Position && !refused(m.Name) && len(foods) < 5 {
			foods = append(foods, m.Amount.Of(m.Name, r.lang))
		} else if m.Slot == mention.When && m.Dates != nil {
			days = append(days, m.Dates[0].String())
		}
	}
	values := map[string]string{"{food}": strings.Join(foods, phrases.In(r.lang, "and")), "{day}": cmp.Or(days...)}
	if len(days) > 1 {
		values["{other}"] = days[1]
	}
	nearest := c.Nearest(len(kinds))
	if c.is("item", "low") {
		nearest = append([]string{"to-buy", "bought", "gone"}, nearest...)
	}
	for _, name := range nearest {
		if !phrases.Has("offer." + name) {
			continue
		}
		command, complete := phrases.In(r.lang, "offer."+name), true
		for _, slot := range []string{"{food}", "{day}", "{other}"} {
			complete = complete && (values[slot] != "" || !strings.Contains(command, slot))
			command = strings.ReplaceAll(command, slot, values[slot])
		}
		if complete && !slices.Contains(commands, command) {
			commands = append(commands, command)
		}
	}
	return commands[:min(len(commands), maxSuggestions)]
}
