package kitchen_test

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/kaoputest"
)

// A relayed talk has what a capable model answered to each turn, from the prompt alone. The talks and the answers are model-written.
type relayed struct {
	talk
	Replies [][]struct {
		Text  string           `json:"text"`
		Calls []kaopu.ToolCall `json:"calls"`
	} `json:"replies"`
}

func TestACapableModelsAnswersDoWhatTheFamilyAsked(t *testing.T) {
	home, number := newHome(t), 0
	data, err := os.ReadFile("testdata/relayed/transcripts.jsonl")
	home.must(err)
	for line := range strings.Lines(string(data)) {
		if number++; testing.Short() && number%4 != 0 {
			continue
		}
		c := decode[relayed](home, kaopu.JSON(line))
		m := home.family(c.Language, fmt.Sprint("family", number))
		before, replies := m.household(), make([][]kaoputest.Reply, len(c.Turns))
		for turn, answers := range c.Replies {
			for _, answer := range answers {
				replies[turn] = append(replies[turn], kaoputest.Reply{Text: []string{answer.Text}, Calls: answer.Calls})
			}
		}
		answer := m.play(c.Turns, replies...)
		if outcome := c.judge(before, m.household()); outcome != "right" {
			t.Errorf("%s, line %d: %s => %s", outcome, number, strings.Join(c.Turns, " / "), answer)
		}
	}
}
