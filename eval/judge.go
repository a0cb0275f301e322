package eval

import (
	"context"
	_ "embed"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/core"
)

const judgeName = "judge"

// judgeMaterial is how many characters of passages and tool results a judge reads.
const judgeMaterial = 8000

//go:embed judge.txt
var judgeInstructions string

// judgeKey holds the App whose model judges.
type judgeKey struct{}

type judgement struct {
	Reason string `json:"reason"`
	Meets  bool   `json:"meets"`
}

func judge(ctx context.Context, got Observation, requirement string) error {
	material := []rune(got.material())
	exhibit := struct {
		Requirement string `json:"requirement"`
		Question    string `json:"question"`
		Material    string `json:"material"`
		Answer      string `json:"answer"`
	}{requirement, got.Question, string(material[:min(len(material), judgeMaterial)]), got.Text}
	v, err := kaopu.Generate[judgement](ctx, ctx.Value(judgeKey{}).(*kaopu.App), core.DefaultModel, kaopu.Request{
		Instructions: judgeInstructions, Language: kaopu.English, Question: string(valueOf(exhibit))})
	switch {
	case err != nil:
		return Protocol.Errorf("the judge gave no judgement: %w", err)
	case !v.Meets:
		return WrongAnswer.Errorf("%s", v.Reason)
	}
	return nil
}
