package offline

import (
	"strings"
	"testing"

	"github.com/kaopu-go/kaopu/apps/kitchen/internal/mention"
)

func TestSlipsAreMendedAndRealWordsKept(t *testing.T) {
	for typed, want := range map[string]string{
		"Bougth 4 carots":            "bought 4 carrots",
		"cnacel diner on saturady":   "cancel dinner on saturday",
		"周三晚饭取肖":                     "周三晚饭取消",
		"购物青单加西红市":                   "购物清单加西红柿",
		"used the batter and a sage": "",
		"ask Carie about the sale":   "",
		"鸡蛋卖完了":                      "",
	} {
		got, mended := respell(mention.Find(typed, wednesday, mention.Names{}))
		if want == "" && mended != nil || want != "" && got != want {
			t.Errorf("%q became %q, want %q", typed, got, want)
		}
	}
}

func TestAnAnswerShowsWhatWasRespelt(t *testing.T) {
	message := "bougth 4 pears"
	if a := understand(message, emptyHouse(message)); len(a.calls) != 1 || !strings.Contains(strings.Join(a.text, " "), `"bought 4 pears"`) {
		t.Errorf("got %s and %q", describe(a), a.text)
	}
}
