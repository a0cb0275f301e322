package amount

import (
	"math/big"
	"slices"
	"strings"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/text"
)

// ScaleText multiplies the amounts in a sentence, such as a recipe's step. Weights, volumes and spoonfuls always scale. A
// count scales if counted accepts it, given its clause, or if a bracket gives the same quantity as a weight or volume:
// "一小把（约30克）". Sizes, times, capacities, rates ("每个 30g") and the size of a pack ("1 can (400 g)") never do.
func ScaleText(s string, factor *big.Rat, counted func(a Amount, clause string) bool) string {
	clauses := splitAfter(narrow(s), "，,。；;()（）")
	spans := make([][]span, len(clauses))
	for i, clause := range clauses {
		spans[i] = scan(clause)
	}
	// restated returns the amount that ends clause i and the one in the bracket after it, if that holds nothing else.
	restated := func(i int) (outer, inner span, ok bool) {
		if i < 0 || i+1 >= len(clauses) || len(spans[i]) == 0 || len(spans[i+1]) != 1 {
			return outer, inner, false
		}
		outer, inner = spans[i][len(spans[i])-1], spans[i+1][0]
		opening, around := strings.TrimSpace(clauses[i][outer.end:]), clauses[i+1][:inner.start]+strings.TrimRight(clauses[i+1][inner.end:], ")）")
		return outer, inner, (opening == "(" || opening == "（") && stripStart(around, words().About, words().Trailers) == "" &&
			(outer.measured() || inner.measured()) && !isRate(clauses[i]) && !outer.isSize(clauses[i]) && !inner.isSize(clauses[i+1])
	}
	var out strings.Builder
	for i, clause := range clauses {
		done, rate := 0, len(spans[i]) > 0 && isRate(clause)
		pack, _, inBracket := restated(i - 1)
		_, _, beforeBracket := restated(i)
		for j, found := range spans[i] {
			scales := !rate && !found.isSize(clause) && (found.measured() || beforeBracket && j == len(spans[i])-1 || counted(found.amount, found.subject(clause)))
			if inBracket {
				scales = !pack.amount.unit.info().Pack || text.HasHan(clauses[i-1])
			}
			if scales {
				out.WriteString(clause[done:found.start] + found.rewrite(clause[found.start:found.end], factor))
				done = found.end
			}
		}
		out.WriteString(clause[done:])
	}
	return out.String()
}

// subject returns the part of a clause that may name what an amount counts. An article counts only the words right
// after it, so the "a" of "pour the egg into a bowl" counts no egg.
func (found span) subject(clause string) string {
	rest := clause[found.start:]
	if (WordList{"a", "an"}).Prefix(rest) == 0 {
		return clause
	}
	rest, _, _ = strings.Cut(rest, ". ")
	return split(rest, WordList{"in", "into", "on", "onto", "over", "to", "with", "for", "and"})[0]
}

func isRate(clause string) bool {
	return words().Each.In(clause) || WordList{"份数", "/人", "/ 人", "一人", "人均", "a head", "pp", "/person", "/serving"}.In(clause)
}

// isSize reports whether an amount is a length or a vessel's capacity, or is only partly understood.
func (found span) isSize(clause string) bool {
	unit, after := found.amount.unit, clause[found.end:]
	return !found.bare && unit == "cup" && spoonKind().MatchString(after) && found.partial(clause) ||
		unit.info().Measure == length || words().Vessels.Prefix(strings.TrimLeft(after, " -")) > 0
}

// measured reports whether an amount is a weight, volume or spoonful.
func (found span) measured() bool {
	return found.amount.unit.Measured() || found.amount.unit.info().Spoon
}

// rewrite words a scaled amount in the manner of the text that it replaces.
func (found span) rewrite(written string, factor *big.Rat) string {
	lang := kaopu.English
	if text.HasHan(written) && !found.bare {
		lang = kaopu.Chinese
	}
	return found.amount.Mul(factor).Sized(found.size, lang)
}

// Sized is [Amount.Words] with a size before the unit: "2 小把", "2 heaped tsp".
func (a Amount) Sized(size string, lang kaopu.Language) string {
	worded := a.Words(lang)
	if size == "" {
		return worded
	}
	number := strings.LastIndexFunc(worded, func(r rune) bool { return r >= '0' && r <= '9' }) + 1
	switch unit := strings.TrimSpace(worded[number:]); {
	case !lang.Chinese():
		return strings.TrimSpace(worded[:number] + " " + size + " " + unit)
	case number == 0: // 半把
		return "半" + size + strings.TrimPrefix(unit, "半")
	default:
		return worded[:number] + " " + size + unit
	}
}

// CutSize parts a line's note into the 小 of 一小把, which means nothing without its unit, and the rest.
func (line Line) CutSize() (size, rest string) {
	n := words().Sizes.Prefix(line.Note)
	if rest = line.Note[n:]; n == 0 || !text.HasHan(line.Note[:n]) || rest != "" && !strings.HasPrefix(rest, "，") {
		return "", line.Note
	}
	return line.Note[:n], strings.TrimPrefix(rest, "，")
}

// NoteGivesAlso reports whether the note already says what [Line.Also] does, as "1 cup shredded" may.
func (line Line) NoteGivesAlso() bool {
	return !isRate(line.Note) && slices.ContainsFunc(scan(line.Note), func(found span) bool {
		return found.amount.Words(kaopu.English) == line.Also.Words(kaopu.English)
	})
}
