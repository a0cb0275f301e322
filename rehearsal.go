package kaopu

import "context"

// A Rehearsal makes an App safe to try out: confirming an [Outside] write is
// [Forbidden], so nothing is sent.
type Rehearsal struct {
	// Before optionally runs ahead of each call that a run makes of a tool, a skill
	// or an action. It may block. Its error fails the call in the callee's place.
	Before func(ctx context.Context, call Call) error
}

func (r *Rehearsal) before(ctx context.Context, call Call) error {
	if r == nil || r.Before == nil {
		return nil
	}
	return r.Before(ctx, call)
}
