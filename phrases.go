package kaopu

import (
	"context"
	_ "embed"
	"fmt"
	"sync"
)

//go:embed phrases.json
var phraseFile []byte

// A phraseBook holds what the runtime itself says to users.
type phraseBook struct {
	Forbidden, Rehearsed, EmptyMessage, LongMessage, OtherAgent Text
	NoThread, NoRun, NoDraft, NoPreference                      Text
	WrongHash, Changed, GivenUp                                 Text
	OverRunBudget, OverDayBudget                                Text
	TimeLimit, ModelCallLimit, ToolCallLimit, CostLimit         Text
	TooLong, ModelFailed, NoAnswer, Truncated                   Text
	Done, Declined, OutcomeUnknown, Redrafted                   Text
	NothingSaved, Price                                         Text
	Stands                                                      map[DraftState]Text
	Remember, Edit, Forget, Private, Shared                     Text
	PreferenceLength, PreferenceCount, PreferenceChanged        Text
}

var phrases = sync.OnceValue(func() *phraseBook {
	book, err := decode[phraseBook](phraseFile)
	if err != nil {
		panic(err)
	}
	return &book
})

func (t Text) with(ctx context.Context, args ...any) string { return fmt.Sprintf(t.For(ctx), args...) }

func (t Text) errorf(ctx context.Context, code Code, args ...any) error {
	return &Error{Code: code, Message: t.with(ctx, args...)}
}
