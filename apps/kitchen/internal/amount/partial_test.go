package amount_test

import (
	"testing"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/amount"
)

func TestSpoonsOfOtherLanguages(t *testing.T) {
	for written, want := range map[string]string{
		"2 c. à soupe de sel": "2 tbsp sel", "1 c. à café d'huile": "1 tsp huile", "2 c.à.s de sucre": "2 tbsp sucre",
		"砂糖 大さじ1と1/2": "1 1/2 tbsp 砂糖", "塩 小さじ1/2": "1/2 tsp 塩", "2 c. flour": "2 cups flour",
	} {
		if line := amount.ParseLine(written); line.Amount.Of(line.Name, kaopu.English) != want {
			t.Errorf("%s: got %+v", written, line)
		}
	}
}

func TestALineThatIsPartlyReadIsKeptWhole(t *testing.T) {
	for _, written := range []string{"1 c. à thé de paprika", "2 c. de sopa de sal", "水 カップ1と1/2", "1 et 1/2 tasse de farine"} {
		if line := amount.ParseLine(written); line.Name != written || line.Amount.Known() || !amount.PartlyRead(written) {
			t.Errorf("%s: got %+v", written, line)
		}
	}
}

func TestAMeasureWordIsKept(t *testing.T) {
	for written, want := range map[string]string{"4节电池": "电池 4 节", "一束花": "花 1 束", "两听可乐": "可乐 2 听", "一盘鸡蛋": "鸡蛋 1 盘"} {
		if line := amount.ParseLine(written); line.Amount.Of(line.Name, kaopu.Chinese) != want {
			t.Errorf("%s: got %+v", written, line)
		}
	}
}
