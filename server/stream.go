package server

import (
	"bytes"
	"context"
	"io"
	"net/http"
	"runtime"
	"sync"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/server/internal/wire"
)

const eventStream = "text/event-stream"

const (
	// A stream with nothing to say yet sends its headers after firstBeat, and then a
	// comment at each heartbeat, so that proxies keep it open.
	firstBeat = 100 * time.Millisecond
	heartbeat = 15 * time.Second
	// writeTime is how long a client may leave a stream unread.
	writeTime = time.Minute
)

// ServeEvents answers with a run's events, from the start or after the request's
// Last-Event-ID, until the run ends or waits for a decision.
func ServeEvents(w http.ResponseWriter, r *http.Request, run *kaopu.Run) {
	serveEvents(w, r, run, func() {})
}

func serveEvents(w http.ResponseWriter, r *http.Request, run *kaopu.Run, ended func()) {
	after := r.Header.Get("Last-Event-ID")
	if after == "" {
		after = r.URL.Query().Get("after") // A browser's EventSource cannot set the header at first.
	}
	stream(w, r, func(ctx context.Context, out *outbox) error {
		var text []byte
		for e, err := range run.Events(ctx, after) {
			if err != nil {
				return err
			}
			if e.Type == kaopu.EventText {
				text = wire.AppendText(text[:0], e.Text)
				out.add(e.ID(), string(e.Type), text)
				continue
			}
			if e.Type == kaopu.EventFinish {
				ended()
			}
			if err := out.send(e.ID(), string(e.Type), wire.Data(&e)); err != nil {
				return err
			}
		}
		ended()
		return nil
	})
}

// An outbox collects events while earlier ones are being written, so that a burst
// costs one system call and a lone event waits for nothing.
type outbox struct {
	mu sync.Mutex
	// waiting is nil while there is nothing to write, so a quiet stream holds no buffer.
	waiting *bytes.Buffer
	filled  chan struct{}
}

var buffers = sync.Pool{New: func() any { return new(bytes.Buffer) }}

// send adds an event whose data is a value's JSON.
func (o *outbox) send(id, event string, value any) error {
	data, err := json.Marshal(value, jsonOptions)
	if err == nil {
		o.add(id, event, data)
	}
	return err
}

func (o *outbox) add(id, event string, data []byte) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.waiting == nil {
		o.waiting = buffers.Get().(*bytes.Buffer)
		select {
		case o.filled <- struct{}{}:
		default:
		}
	}
	b := o.waiting.AvailableBuffer()
	if id != "" {
		b = append(append(append(b, "id: "...), id...), '\n')
	}
	if event != "" {
		b = append(append(append(b, "event: "...), event...), '\n')
	}
	b = append(b, "data: "...)
	o.waiting.Write(append(append(b, data...), "\n\n"...))
}

// take returns the waiting events, or nil.
func (o *outbox) take() (batch *bytes.Buffer) {
	o.mu.Lock()
	defer o.mu.Unlock()
	batch, o.waiting = o.waiting, nil
	return batch
}

// stream answers with what produce sends, as server-sent events. An error before
// the first is an ordinary error response; a later one breaks the connection.
func stream(w http.ResponseWriter, r *http.Request, produce func(context.Context, *outbox) error) {
	ctx, cancel := context.WithCancel(r.Context())
	out := &outbox{filled: make(chan struct{}, 1)}
	done := make(chan struct{})
	var err error
	go func() {
		defer close(done)
		err = produce(ctx, out)
	}()
	defer func() {
		cancel()
		<-done
	}()

	control := http.NewResponseController(w)
	beat := time.NewTimer(firstBeat)
	defer beat.Stop()
	for opened := false; ; opened = true {
		ended, idle := false, false
		select {
		case <-out.filled:
			runtime.Gosched() // The rest of a burst may be about to arrive.
		case <-beat.C:
			idle = true
		case <-done:
		}
		select {
		case <-done:
			ended = true
		default:
		}
		if revoked := revocation(ctx); revoked != nil {
			if opened {
				panic(http.ErrAbortHandler)
			}
			WriteError(w, r, revoked)
			return
		}
		batch := out.take()
		if !opened {
			if ended && err != nil && batch == nil {
				WriteError(w, r, err)
				return
			}
			w.Header().Set("Content-Type", eventStream)
			w.Header().Set("X-Accel-Buffering", "no")
		}
		if idle || !opened {
			beat.Reset(heartbeat)
			_ = control.SetWriteDeadline(time.Now().Add(writeTime)) // Not every ResponseWriter has one.
		}
		var gone error
		if batch != nil {
			if _, gone = batch.WriteTo(w); gone == nil && batch.Cap() <= 64<<10 {
				buffers.Put(batch)
			}
		} else if idle && opened {
			_, gone = io.WriteString(w, ":\n\n")
		}
		if gone != nil || ended && err == nil || control.Flush() != nil {
			return
		}
		if ended {
			abort(r, err)
			return
		}
	}
}

// abort breaks off an answer that has begun, so that the client cannot take it for whole.
func abort(r *http.Request, err error) {
	if r.Context().Err() == nil || revocation(r.Context()) != nil {
		problemOf(r, err) // It logs an internal error.
		panic(http.ErrAbortHandler)
	}
}
