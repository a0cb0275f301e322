package amount

import (
	"regexp"
	"strings"
	"sync"

	"github.com/kaopu-go/kaopu/apps/kitchen/internal/food"
)

var (
	japaneseSpoon = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`([大小])さじ ?([\d./]+(?:[~〜-][\d./]+)?)(?:[と・ ](\d/\d))?杯?`)
	})
	// What stands before or after a number that is only part of an amount: "カップ1と" and "1/2", or "1" and "et 1/2".
	partBefore = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?:\d[\p{Hiragana}・]|さじ|カップ|큰술|작은술) ?$`)
	})
	partAfter = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^ ?(?:\p{Hiragana}|・|[^\P{L}x\p{Han}]{1,3} )(?:\d/\d|[½¼¾⅓⅔])`)
	})
	// What follows the c of a spoon in French, Spanish or Portuguese.
	spoonKind = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^[ .]*(?i:à|a[ .]|de |s\.|c\.|sop|caf[eé]|chá|thé)`)
	})
)

// spoonsLast puts a Japanese spoon after its number, where other units stand.
func spoonsLast(s string) string {
	if !strings.Contains(s, "さじ") {
		return s
	}
	return japaneseSpoon().ReplaceAllString(s, " $2 $3 ${1}匙")
}

// partial reports whether the words that touch an amount of s show that it is only a part of what was written.
func (found span) partial(s string) bool {
	before, after := s[:found.start], s[found.end:]
	if found.bare {
		return partBefore().MatchString(before) || partAfter().MatchString(after)
	}
	written := strings.ToLower(strings.TrimSuffix(s[found.start:found.end], "."))
	oneLetter := (strings.HasSuffix(written, "c") || strings.HasSuffix(written, "t")) && !inWord(written, len(written)-1)
	return oneLetter && (spoonKind().MatchString(after) || before == "" && trim(after) != "" && len(food.Scan(after)) == 0)
}

// PartlyRead reports whether a line has an amount that is only partly understood. [ParseLine] keeps such a line whole.
func PartlyRead(line string) bool {
	head, _ := splitRemarks(spoonsLast(narrow(line)))
	return partlyRead(head, scan(head))
}

func partlyRead(head string, spans []span) bool { return len(spans) > 0 && spans[0].partial(head) }
