package kaopu

import "context"

// Passages returns the passages that the run has retrieved so far, each with its Ref.
func (r *Run) Passages(ctx context.Context) (passages []Passage, _ error) {
	records, err := r.records(ctx)
	for _, rec := range records {
		if rec.Memo != nil {
			passages = append(passages, rec.Memo.Passages...)
		}
	}
	return passages, err
}

// Caller returns the caller as the run was started for them.
func (r *Run) Caller(ctx context.Context) (Caller, error) {
	records, err := r.records(ctx)
	if err != nil {
		return Caller{}, err
	}
	return records[0].Origin.Caller, nil
}

// EventsSoFar returns what [Run.Events] would yield now, without waiting, and with
// pieces of text in a row as one event.
func (r *Run) EventsSoFar(ctx context.Context) (events []Event, _ error) {
	records, err := r.records(ctx)
	for i := range records {
		rec := &records[i]
		e, shown, err := r.app.present(ctx, rec.Event, rec.DraftID, CallerOf(ctx).Debug)
		if err != nil {
			return nil, err
		}
		if e.Type == EventText {
			e.Text, e.seq = rec.text(), rec.seq+rec.count()-1
		}
		if shown {
			events = append(events, e)
		}
	}
	return events, err
}

// records returns the run's journal so far, which is never empty.
func (r *Run) records(ctx context.Context) ([]record, error) {
	if x := r.local(ctx); x != nil {
		records, _, _ := x.journal.all()
		return records, nil
	}
	records, err := r.app.stored(ctx, r.id, cursor{})
	if err == nil && len(records) == 0 {
		err = phrases().NoRun.errorf(ctx, NotFound, r.ID)
	}
	return records, err
}
