package kaopu

import (
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	"github.com/kaopu-go/kaopu/internal/store"
)

// How long an event that need not be durable may wait for the disk.
const (
	textDelay   = 500 * time.Millisecond
	resultDelay = 50 * time.Millisecond
)

var errEnded = errors.New("the run has ended")

// A journal holds the events of a run that this process executes. Listeners
// read it at their own pace, so none can hold up the run.
type journal struct {
	conn  store.Conn
	id    store.RunID
	epoch int
	// fenced stops the run's code, once a write finds that it cannot go on in this epoch.
	fenced func()

	// order is held to add records, and throughout a commit, so that nothing
	// comes between a record's number and its appearance. saving is held while
	// writing. They are taken in this order, before mu.
	order, saving sync.Mutex

	mu      sync.Mutex
	records []record
	next    int // the next event's number
	saved   int // the number of the first event that is not durable
	sealed  int // how many records can take no more pieces
	status  Status
	// closed says why no record can be added.
	closed  error
	changed chan struct{}
	timer   *time.Timer
	due     time.Time
}

// append shows r to listeners at once, and stores it soon.
func (j *journal) append(r record) error {
	j.order.Lock()
	defer j.order.Unlock()
	j.mu.Lock()
	defer j.mu.Unlock()
	if j.closed != nil {
		return j.closed
	}
	j.stamp(&r)
	j.publish(r)
	if r.Type == EventText {
		j.saveWithin(textDelay)
	} else {
		j.saveWithin(resultDelay)
	}
	return nil
}

func (j *journal) saveWithin(delay time.Duration) {
	due := time.Now().Add(delay)
	if !j.due.IsZero() && !due.Before(j.due) {
		return
	}
	if j.due = due; j.timer == nil {
		// What a failed save leaves is taken by the next one.
		j.timer = time.AfterFunc(delay, func() { _ = j.sync() })
	} else {
		j.timer.Reset(delay)
	}
}

// say appends a piece of text.
func (j *journal) say(piece string) error {
	j.order.Lock()
	j.mu.Lock()
	n := len(j.records)
	joins := j.closed == nil && n > j.sealed && j.records[n-1].Type == EventText && !j.records[n-1].Again
	if joins {
		j.records[n-1].pieces = append(j.records[n-1].pieces, piece)
		j.next++
		j.notify()
		if j.due.IsZero() {
			j.saveWithin(textDelay)
		}
	}
	j.mu.Unlock()
	j.order.Unlock()
	if joins {
		return nil
	}
	return j.append(textRecord(piece))
}

func (j *journal) stamp(r *record) { r.epoch, r.seq, r.At = j.epoch, j.next, now() }

func now() time.Time { return time.Now().UTC().Truncate(time.Microsecond) }

func (j *journal) publish(r record) {
	j.records = append(j.records, r)
	j.next += r.count()
	j.notify()
}

func (j *journal) notify() {
	if j.changed != nil {
		close(j.changed)
		j.changed = nil
	}
}

// spent totals the model calls so far.
func (j *journal) spent() (total store.Spending) {
	j.mu.Lock()
	defer j.mu.Unlock()
	for i := range j.records {
		if call := j.records[i].Model; call != nil {
			total.Tokens += int64(call.Reply.Usage.Input + call.Reply.Usage.Output)
			total.Cost += int64(call.Reply.Usage.Cost)
		}
	}
	return total
}

// sync makes what has been appended durable.
func (j *journal) sync() error {
	j.saving.Lock()
	defer j.saving.Unlock()
	return j.save(nil, j.conn.WriteJournal, nil)
}

// A transactor is [store.Conn.Write] or [store.Conn.WriteJournal].
type transactor func(context.Context, func(context.Context, store.Conn) error) error

// commit stores r, with all before it and whatever also writes, and only then
// shows it. A status other than running closes the journal.
func (j *journal) commit(r record, status Status, write transactor, also func(context.Context, store.Conn) error) error {
	j.order.Lock()
	defer j.order.Unlock()
	j.saving.Lock()
	defer j.saving.Unlock()
	j.stamp(&r)
	if err := j.save(&r, write, also); err != nil {
		if errors.Is(err, store.ErrUncertain) { // r may be stored, so its number cannot go to another event.
			j.interrupt(err)
		}
		return err
	}
	j.mu.Lock()
	defer j.mu.Unlock()
	j.publish(r)
	j.saved, j.sealed, j.status = j.next, len(j.records), status
	if status != StatusRunning {
		j.closed = errEnded
	}
	return nil
}

func (j *journal) save(last *record, write transactor, also func(context.Context, store.Conn) error) error {
	j.mu.Lock()
	if j.closed != nil {
		defer j.mu.Unlock()
		return j.closed
	}
	unsaved, next := j.unsaved(), j.next
	j.due = time.Time{}
	if j.timer != nil {
		j.timer.Stop()
	}
	j.mu.Unlock()
	if last != nil {
		unsaved = append(unsaved, *last)
	}
	if len(unsaved) == 0 {
		return nil
	}
	chunk, err := chunkOf(j.id, unsaved)
	if err != nil {
		return err
	}
	err = write(context.Background(), func(ctx context.Context, c store.Conn) error {
		if err := c.Append(ctx, chunk); err != nil || also == nil {
			return err
		}
		return also(ctx, c)
	})
	if errors.Is(err, store.ErrFenced) {
		j.close(err)
		j.fenced()
	}
	if err == nil {
		j.mu.Lock()
		j.saved = next
		j.mu.Unlock()
	}
	return err
}

// unsaved copies what is not durable, which may start in the middle of a record.
func (j *journal) unsaved() []record {
	from := len(j.records)
	for ; from > 0; from-- {
		if r := &j.records[from-1]; r.epoch != j.epoch || r.seq+r.count() <= j.saved {
			break
		}
	}
	records := append(make([]record, 0, len(j.records)-from+1), j.records[from:]...)
	if len(records) > 0 && records[0].seq < j.saved {
		first := &records[0]
		first.pieces, first.seq = first.pieces[j.saved-first.seq:], j.saved
	}
	return records
}

// close ends the journal without a last event.
func (j *journal) close(why error) {
	j.mu.Lock()
	defer j.mu.Unlock()
	if j.closed == nil {
		j.closed = why
		j.notify()
	}
}

// interrupt closes the journal because storage has failed. The run then goes on
// from what is stored, as it does after a crash.
func (j *journal) interrupt(cause error) {
	j.close(Errorf(Unavailable, "the run could not be stored, and will go on when storage works again: %w", cause))
	j.fenced()
}

func (j *journal) setStatus(status Status) {
	j.mu.Lock()
	defer j.mu.Unlock()
	if j.closed == nil {
		j.status = status
	}
}

// all returns the records so far, and why the journal is closed, if it is.
func (j *journal) all() (records []record, status Status, closed error) {
	j.mu.Lock()
	defer j.mu.Unlock()
	return slices.Clone(j.records), j.status, j.closed
}

// after appends to buffer the records that have events after c. If there are
// none, it returns either why the journal is closed or a channel that closes
// when it changes.
func (j *journal) after(c cursor, buffer []record) (records []record, changed <-chan struct{}, closed error) {
	j.mu.Lock()
	defer j.mu.Unlock()
	from := len(j.records)
	for from > 0 && c.passed(&j.records[from-1]) < j.records[from-1].count() {
		from--
	}
	if from < len(j.records) || j.closed != nil {
		return append(buffer, j.records[from:]...), nil, j.closed
	}
	if j.changed == nil {
		j.changed = make(chan struct{})
	}
	return buffer, j.changed, nil
}
