package study

import (
	"context"
	_ "embed"
	"slices"
	"sync"

	"github.com/go-json-experiment/json"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/apps/study/internal/intent"
)

//go:embed words/claims.txt
var claimsFile string

var saysRecorded = sync.OnceValue(func() func(string) bool { return kaopu.Wording(claimsFile) })

// recorded is the claim that a day was ticked off or a report was sent.
var recorded = &kaopu.Claim{Name: "recorded", Made: func(sentence string) bool { return saysRecorded()(sentence) }}

// scheduled is the claim made by a line such as "Day 1: read…". Code words every
// plan, so a model's line is backed only if the course itself has such days.
func scheduled() *kaopu.Claim {
	return &kaopu.Claim{Name: "plan", Made: intent.OpensADay, Backs: foundDays, Instead: words()["plan.invented"]}
}

func foundDays(_ context.Context, _ string, e kaopu.Evidence) bool {
	var found SearchResult
	return json.Unmarshal(e.Output, &found) == nil &&
		slices.ContainsFunc(found.Hits, func(h Hit) bool { return intent.NamesADay(h.Title + "\n" + h.Excerpt) })
}
