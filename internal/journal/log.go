package journal

import (
	"context"
	"errors"
	"slices"
	"sort"
	"sync"
	"time"

	"github.com/kaopu-go/kaopu/core"
	"github.com/kaopu-go/kaopu/internal/store"
)

// How long an event that need not be durable may wait for the disk.
const (
	textDelay   = 500 * time.Millisecond
	resultDelay = 50 * time.Millisecond
)

// ErrEnded closes the log of a run that has finished, or has gone to wait.
var ErrEnded = errors.New("the run has ended")

// A Log holds the events of a run that this process executes. Listeners
// read it at their own pace, so none can hold up the run.
type Log struct {
	conn  store.Conn
	id    store.RunID
	epoch int
	// fenced stops the run's code, once a write finds that it cannot go on in this epoch.
	fenced func()
	// start is nil unless the run began before it was stored.
	start *pendingStart

	// order is held to add records, and throughout a commit, so that nothing
	// comes between a record's number and its appearance. saving is held while
	// writing. They are taken in this order, before mu.
	order, saving sync.Mutex
	// shared holds the stored outputs that later ones may refer to. saving guards it.
	shared []sharedOutput

	mu      sync.Mutex
	records []*Record
	next    int // the next event's number
	saved   int // the number of the first event that is not durable
	sealed  int // how many records can take no more pieces
	status  core.Status
	// closed says why no record can be added.
	closed error
	// waiting has the channels of the listeners that have read everything.
	waiting []chan<- struct{}
	timer   *time.Timer
	due     time.Time
}

// Open readies the log of run, which goes on from the records in past. It calls
// fenced once a write finds that the run cannot go on in this epoch.
func (j *Log) Open(conn store.Conn, run store.Run, past []Record, fenced func()) {
	j.conn, j.id, j.epoch, j.status, j.fenced = conn, run.RunID, run.Epoch, core.Status(run.Status), fenced
	j.records, j.sealed, j.next = make([]*Record, len(past), len(past)+7), len(past), 1
	for i := range past {
		j.records[i] = &past[i]
	}
	if run.Epoch == 1 { // The start record has number 1.
		j.next = 2
	}
	j.saved = j.next
}

// Append shows r to listeners at once, and stores it soon.
func (j *Log) Append(r Record) error { return j.add(&r) }

func (j *Log) add(r *Record) error {
	j.order.Lock()
	defer j.order.Unlock()
	j.mu.Lock()
	defer j.mu.Unlock()
	if j.closed != nil {
		return j.closed
	}
	j.stamp(r)
	j.publish(r)
	if r.Type == core.EventText {
		j.saveWithin(textDelay)
	} else {
		j.saveWithin(resultDelay)
	}
	return nil
}

func (j *Log) saveWithin(delay time.Duration) {
	due := time.Now().Add(delay)
	if !j.due.IsZero() && !due.Before(j.due) {
		return
	}
	if j.due = due; j.timer == nil {
		// What a failed save leaves is taken by the next one.
		j.timer = time.AfterFunc(delay, func() { _ = j.Sync() })
	} else {
		j.timer.Reset(delay)
	}
}

// Say appends a piece of text.
func (j *Log) Say(piece string) error {
	j.order.Lock()
	j.mu.Lock()
	n := len(j.records)
	joins := j.closed == nil && n > j.sealed && j.records[n-1].Type == core.EventText && !j.records[n-1].Again
	if joins {
		j.records[n-1].Pieces = append(j.records[n-1].Pieces, piece)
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
	r := new(Record)
	r.Type, r.Pieces = core.EventText, []string{piece}
	return j.add(r)
}

func (j *Log) stamp(r *Record) { r.Epoch, r.Seq, r.At = j.epoch, j.next, Now() }

// Now returns the time of an event that happens now.
func Now() time.Time { return time.Now().UTC().Truncate(time.Microsecond) }

func (j *Log) publish(r *Record) {
	j.records = append(j.records, r)
	j.next += r.Count()
	j.notify()
}

func (j *Log) notify() {
	for _, changed := range j.waiting {
		changed <- struct{}{}
	}
	clear(j.waiting)
	j.waiting = j.waiting[:0]
}

// Spent totals the model calls so far.
func (j *Log) Spent() (total store.Spending) {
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

// Sync makes what has been appended durable.
func (j *Log) Sync() error {
	j.saving.Lock()
	defer j.saving.Unlock()
	return j.save(nil, j.conn.WriteJournal, nil)
}

// A Transactor is [store.Conn.Write] or [store.Conn.WriteJournal].
type Transactor func(context.Context, func(context.Context, store.Conn) error) error

// Commit stores r, with all before it and whatever also writes, and only then
// shows it. A status other than running closes the journal.
func (j *Log) Commit(r Record, status core.Status, write Transactor, also func(context.Context, store.Conn) error) error {
	j.order.Lock()
	defer j.order.Unlock()
	j.saving.Lock()
	defer j.saving.Unlock()
	if status == core.StatusRunning && j.startIsPending() { // A write that may be refused must not take the start with it.
		if err := j.save(nil, j.conn.WriteJournal, nil); err != nil {
			return err
		}
	}
	j.stamp(&r)
	if err := j.save(&r, write, also); err != nil {
		// If r may be stored, its number cannot go to another event.
		if errors.Is(err, store.ErrUncertain) || errors.Is(err, store.ErrNotStored) {
			j.Interrupt(err)
		}
		return err
	}
	j.mu.Lock()
	defer j.mu.Unlock()
	j.publish(&r)
	j.saved, j.sealed, j.status = j.next, len(j.records), status
	if status != core.StatusRunning {
		j.closed = ErrEnded
	}
	return nil
}

func (j *Log) save(last *Record, write Transactor, also func(context.Context, store.Conn) error) (err error) {
	add := appendChunk
	j.mu.Lock()
	if j.start != nil && j.start.admit != nil {
		add, j.start.admit = j.start.admit, nil
		defer func() { j.endStart(err) }()
	}
	if j.closed != nil {
		defer j.mu.Unlock()
		return j.closed
	}
	scratch := scratches.Get().(*[]Record)
	unsaved, next := j.unsaved(*scratch), j.next
	j.due = time.Time{}
	if j.timer != nil {
		j.timer.Stop()
	}
	j.mu.Unlock()
	if last != nil {
		unsaved = append(unsaved, *last)
	}
	shared := share(j.shared, unsaved)
	var chunk store.Chunk
	if len(unsaved) > 0 {
		chunk, err = Encode(j.id, unsaved)
	}
	clear(unsaved)
	*scratch = unsaved[:0]
	if scratches.Put(scratch); err != nil || len(unsaved) == 0 {
		return err
	}
	err = write(context.Background(), func(ctx context.Context, c store.Conn) error {
		if err := add(ctx, c, chunk); err != nil || also == nil {
			return err
		}
		return also(ctx, c)
	})
	if errors.Is(err, store.ErrFenced) {
		j.Close(err)
		j.fenced()
	}
	if err == nil {
		j.shared = shared
		j.mu.Lock()
		j.saved = next
		j.mu.Unlock()
	}
	return err
}

func appendChunk(ctx context.Context, c store.Conn, chunk store.Chunk) error {
	return c.Append(ctx, chunk)
}

// scratches holds empty slices in which records are put into their stored form.
var scratches = sync.Pool{New: func() any { return new([]Record) }}

// unsaved copies what is not durable, which may start in the middle of a record, to an empty slice.
func (j *Log) unsaved(records []Record) []Record {
	from := len(j.records)
	for ; from > 0; from-- {
		if r := j.records[from-1]; r.Epoch != j.epoch || r.Seq+r.Count() <= j.saved {
			break
		}
	}
	records = appendCopies(records, j.records[from:])
	if len(records) > 0 && records[0].Seq < j.saved {
		first := &records[0]
		first.Pieces, first.Seq = first.Pieces[j.saved-first.Seq:], j.saved
	}
	return records
}

func appendCopies(to []Record, records []*Record) []Record {
	to = slices.Grow(to, len(records))
	for _, r := range records {
		to = append(to, *r)
	}
	return to
}

// Close ends the journal without a last event.
func (j *Log) Close(why error) {
	j.mu.Lock()
	defer j.mu.Unlock()
	if j.closed == nil {
		j.closed = why
		j.notify()
	}
}

// Interrupt closes the journal because storage has failed. The run then goes on
// from what is stored, as it does after a crash.
func (j *Log) Interrupt(cause error) {
	why := core.Error{Code: core.Unavailable, Message: "the run could not be stored, and will go on when storage works again", Detail: cause.Error()}
	if e := core.AsError(cause); e.Code == core.Unavailable { // Such as a full disk.
		why.Message, why.Detail = why.Message+": "+e.Message, e.Detail
	}
	j.Close(why.Wrapping(cause))
	j.fenced()
}

// SetStatus notes where the run stands, unless the log is closed.
func (j *Log) SetStatus(status core.Status) {
	j.mu.Lock()
	defer j.mu.Unlock()
	if j.closed == nil {
		j.status = status
	}
}

// Reset has listeners drop the run's text, and gives them again the text that stands.
func (j *Log) Reset(stands string) error {
	if err := j.Append(Record{Event: core.Event{Type: core.EventReset}}); err != nil || stands == "" {
		return err
	}
	again := TextRecord(stands)
	again.Again = true
	return j.Append(again)
}

// Outdated reports that the run may have gone on elsewhere, so that only storage has all of it.
func (j *Log) Outdated() bool {
	j.mu.Lock()
	defer j.mu.Unlock()
	return j.closed != nil && (j.status == core.StatusWaiting || !errors.Is(j.closed, ErrEnded))
}

// Update gives t the records that it has not yet taken in.
func (j *Log) Update(t *Transcript) {
	j.mu.Lock()
	defer j.mu.Unlock()
	for t.taken < len(j.records) {
		t.take(j.records[t.taken])
	}
	j.sealed = len(j.records)
}

// All returns the records so far, and why the journal is closed, if it is.
func (j *Log) All() (records []Record, status core.Status, closed error) {
	j.mu.Lock()
	defer j.mu.Unlock()
	return appendCopies(nil, j.records), j.status, j.closed
}

// Next copies to r the first record that has events after c. If there is none, it either says why the
// journal is closed, or sends to changed once the journal changes. That channel needs room for one.
func (j *Log) Next(c Cursor, r *Record, changed chan<- struct{}) (found bool, closed error) {
	j.mu.Lock()
	defer j.mu.Unlock()
	i := sort.Search(len(j.records), func(i int) bool { return c.Passed(j.records[i]) < j.records[i].Count() })
	if i < len(j.records) {
		*r = *j.records[i]
		return true, nil
	}
	if j.closed == nil {
		j.waiting = append(j.waiting, changed)
	}
	return false, j.closed
}
