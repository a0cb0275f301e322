// Package pending finds the drafts of a thread that await a decision, so that a later message can correct or withdraw them.
package pending

import (
	"context"
	"slices"

	"github.com/go-json-experiment/json"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/list"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/revision"
)

// earlier holds the IDs of the drafts that were pending when the turn began.
const earlier kaopu.State[[]string] = "kitchen.pending"

// All returns the thread's pending drafts, oldest first.
func All(ctx context.Context) ([]kaopu.Draft, error) {
	drafts, err := kaopu.TurnOf(ctx).Drafts(ctx)
	return list.Filter(drafts, func(d kaopu.Draft) bool { return d.State == kaopu.Pending }), err
}

// Begin records which drafts are pending at the start of a turn, and returns them.
func Begin(ctx context.Context) ([]kaopu.Draft, error) {
	drafts, err := All(ctx)
	earlier.Set(ctx, list.Map(drafts, func(d kaopu.Draft) string { return d.ID }))
	return drafts, err
}

// Earlier returns the pending drafts that earlier turns made, oldest first.
func Earlier(ctx context.Context) ([]kaopu.Draft, error) {
	ids := earlier.Get(ctx)
	if len(ids) == 0 {
		return nil, nil
	}
	drafts, err := All(ctx)
	return list.Filter(drafts, func(d kaopu.Draft) bool { return slices.Contains(ids, d.ID) }), err
}

// Last returns the content of the newest of the [Earlier] drafts of an action, if there is one.
func Last[Content any](ctx context.Context, action string) (content Content, ok bool, err error) {
	drafts, err := Earlier(ctx)
	for _, d := range slices.Backward(drafts) {
		if d.Action == action {
			return Decode[Content](d.Content), true, err
		}
	}
	return content, false, err
}

// Corrected returns the [Key] of the draft that a correction replaces, or "" if correct is false or none is pending.
func Corrected[Content any](ctx context.Context, action string, correct bool) (string, error) {
	if !correct {
		return "", nil
	}
	content, ok, err := Last[Content](ctx, action)
	if !ok {
		return "", err
	}
	return Key(content), err
}

// Key identifies a draft by its content, which is all that [kaopu.Action.Replaces] is given.
func Key[Content any](content Content) string {
	data, _ := json.Marshal(content) // A draft's content always encodes.
	return revision.Of(string(data))
}

// Decode reads a tool's output or a draft's content as the type that wrote it, which cannot fail.
func Decode[T any](data kaopu.JSON) (value T) {
	_ = json.Unmarshal(data, &value)
	return value
}
