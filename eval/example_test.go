package eval_test

import (
	"context"
	"fmt"
	"log"
	"strings"
	"testing/fstest"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/eval"
)

func Example() {
	files := fstest.MapFS{"tone.yaml": {Data: []byte(`
agent: desk
cases:
  - name: it is brief
    steps:
      - ask: When do you open?
        model: [{say: We open at nine every day.}]
        expect: {expectedSignals: [nine], maxWords: 4}
`)}}
	maxWords := eval.NewScorer("maxWords", "Takes a number.", func(_ context.Context, got eval.Observation, limit int) error {
		if n := len(strings.Fields(got.Text)); n > limit {
			return fmt.Errorf("the answer has %d words", n)
		}
		return nil
	})
	runner := eval.Runner{Install: func(ctx context.Context, app *kaopu.App) error {
		return app.Register(ctx, &kaopu.Agent{Name: "desk"}, maxWords, eval.Suite("desk", files))
	}}
	cases, err := runner.BuiltIn(context.Background())
	if err != nil {
		log.Fatal(err)
	}
	report, err := runner.Run(context.Background(), cases)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(report.Cases[0].Explain())
	// Output:
	// [wrong_answer] step 1, maxWords: the answer has 6 words
	//   did:    ask When do you open?
	//   said:   We open at nine every day.
}
