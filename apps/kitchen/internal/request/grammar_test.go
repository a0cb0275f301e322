package request

import (
	"regexp"
	"strings"
	"testing"

	"github.com/kaopu-go/kaopu/apps/kitchen/internal/food"
)

func TestEveryRuleCompilesAndNamesWhatExists(t *testing.T) {
	unknown := regexp.MustCompile(`[^x]\{[A-Za-z][^}]*\}`)
	for _, name := range grammar().names {
		if ref := unknown.FindString(grammar().pattern(name, "both 两种").String()); ref != "" {
			t.Errorf("%s refers to %s, which is not a rule", name, ref[1:])
		}
		if _, named, ok := strings.Cut(name, " "); ok && food.Lookup(named) == nil {
			t.Errorf("%q names no food of the table", name)
		}
	}
}
