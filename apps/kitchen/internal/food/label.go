package food

import (
	_ "embed"
	"slices"
	"strings"
	"sync"

	"github.com/kaopu-go/kaopu/text"
)

//go:embed preparation.txt
var preparationFile string

// preparation holds the two lists of the file, each of which follows a comment.
var preparation = sync.OnceValue(func() (lists [][]string) {
	for part := range strings.SplitSeq(preparationFile, "\n\n") {
		_, words, _ := strings.Cut(part, "\n")
		lists = append(lists, strings.Fields(words))
	}
	return lists
})

// Label returns an ingredient's name as a shop would have it, without the words for how it is cut or treated:
// "finely chopped red onion" is "red onion", and 五花肉薄片 is 五花肉. A word stays if the food would change without it.
func Label(name string) string {
	f := Identify(name)
	if text.HasHan(name) {
		for _, word := range preparation()[0] {
			if shorter := strings.TrimSuffix(strings.TrimPrefix(name, word), word); f != nil && text.HasHan(word) && name != f.Zh && Identify(shorter) == f {
				name = shorter
			}
		}
		return name
	}
	words := strings.Fields(strings.ToLower(name))
	for i := len(words) - 1; i >= 0 && len(words) > 1; i-- {
		word := strings.Trim(words[i], ",.")
		unit := i == 0 && word == "of" || strings.HasPrefix(word, "clove")
		if shorter := slices.Delete(slices.Clone(words), i, i+1); (unit || slices.Contains(preparation()[0], word)) && Identify(strings.Join(shorter, " ")) == f {
			words = shorter
		}
	}
	return strings.TrimPrefix(strings.Join(words, " "), "of ")
}

// isSeasoning reports whether a name ends in a word that makes a seasoning of whatever comes before it.
func isSeasoning(name string) bool {
	words := Words(name)
	return len(words) > 0 && slices.Contains(preparation()[1], strings.TrimSuffix(words[len(words)-1], "s"))
}

// Several returns the foods of a name that lists more than one, as "salt and pepper" and 葱姜末 do, or else nil.
func Several(name string) []string {
	matches := Scan(name)
	if len(matches) < 2 || Lookup(name) != nil || FamiliarityOf(name) != Known {
		return nil
	}
	names := []string{name[matches[0].Start:matches[0].End]}
	for i, m := range matches[1:] {
		before := matches[i]
		gap := Words(name[before.End:m.Start])
		joined := strings.ContainsAny(name[before.End:m.Start], "&+、,，") || slices.ContainsFunc(gap, func(word string) bool { return slices.Contains([]string{"and", "和", "与", "及"}, word) })
		// Chinese runs the names of fresh vegetables together, and then those of any seasonings.
		run := text.HasHan(name) && (i > 0 && m.Food.Category == Seasoning || before.Food.Shelf().Aisle == Produce && m.Food.Shelf().Aisle == Produce)
		if !joined && !run || m.Food.Is(before.Food) || before.Food.Is(m.Food) {
			return nil
		}
		names = append(names, name[m.Start:m.End])
	}
	return names
}
