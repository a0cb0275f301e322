// Package dates resolves the dates in the study assistant's inputs.
package dates

import (
	"context"
	_ "embed"
	"errors"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/apps/study/internal/prose"
	"github.com/kaopu-go/kaopu/civil"
)

//go:embed words.json
var wordsFile []byte

var words = kaopu.MustPhrases(wordsFile)

// Today returns the caller's date.
func Today(ctx context.Context) civil.Date { return civil.DateOf(kaopu.CallerOf(ctx).Now()) }

// Resolve reads one day, written as YYYY-MM-DD or in the learner's words, such as
// "next Friday". Anything else, a run of days too, is an Invalid error.
func Resolve(ctx context.Context, name string) (civil.Date, error) {
	date, err := civil.ResolveDay(name, Today(ctx))
	return date, explain(ctx, name, err)
}

// ResolveRun is Resolve for a day or a run of days, such as "next week".
func ResolveRun(ctx context.Context, name string) (civil.Range, error) {
	days, err := civil.Resolve(name, Today(ctx))
	return days, explain(ctx, name, err)
}

// ResolvePast is Resolve for a day that has been, so "Tuesday" is the latest one.
func ResolvePast(ctx context.Context, name string) (civil.Date, error) {
	days, err := civil.ResolvePast(name, Today(ctx))
	if err == nil && days.From != days.To {
		err = civil.ErrSeveralDays
	}
	return days.From, explain(ctx, name, err)
}

func explain(ctx context.Context, name string, err error) error {
	const longest = 60
	key := "date.bad"
	switch {
	case err == nil:
		return nil
	case errors.Is(err, civil.ErrNoSuchDay):
		key = "date.none"
	case errors.Is(err, civil.ErrSeveralDays), errors.Is(err, civil.ErrAmbiguous):
		key = "date.several"
	}
	return words.Errorf(ctx, kaopu.Invalid, key, prose.Clip(name, longest))
}
