package client

import (
	"context"
	"iter"
	"net/http"
	"net/url"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/tmaxmax/go-sse"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/core"
	"github.com/kaopu-go/kaopu/server/internal/wire"
)

// An Event is one of a run's events. Its At is not set.
type Event struct {
	kaopu.Event
	// ID is what [Client.Events] resumes after.
	ID string
	// Answer is all the text of this stream that still stands. A reset empties it, so
	// showing Answer after each event never leaves withdrawn text on the screen.
	Answer string
}

// maxEvent bounds one event, such as the finish of a workflow with a large output.
const maxEvent = 64 << 20

// Stream takes one turn, and yields its events. Leaving the loop does not stop the run.
func (c *Client) Stream(ctx context.Context, ask kaopu.Ask) iter.Seq2[Event, error] {
	return c.follow(ctx, turn(ctx, ask, "stream"))
}

// Events yields a run's events after the one with that id, or all of them if it
// is empty, until the run ends or waits for a decision.
func (c *Client) Events(ctx context.Context, run, after string) iter.Seq2[Event, error] {
	return c.follow(ctx, request{method: http.MethodGet, path: "/api/runs/" + url.PathEscape(run) + "/events", after: after})
}

// follow repeats r, after the last event that it got, until the stream ends cleanly.
func (c *Client) follow(ctx context.Context, first request) iter.Seq2[Event, error] {
	return func(yield func(Event, error) bool) {
		r := first
		r.stream = true
		var answer strings.Builder
		for wait := c.backoff(); ; {
			before := r.after
			err := c.read(ctx, r, func(e Event) bool {
				if e.Type == kaopu.EventReset {
					answer.Reset()
				}
				answer.WriteString(e.Text)
				r.after, e.Answer = e.ID, answer.String()
				return yield(e, nil)
			})
			if err == nil {
				return
			}
			if r.after != before {
				wait = c.backoff()
			}
			if !wait.again(ctx, err) {
				yield(Event{}, err)
				return
			}
		}
	}
}

func (c *Client) read(ctx context.Context, r request, yield func(Event) bool) error {
	response, err := c.send(ctx, r)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	finished := false
	for sent, err := range sse.Read(response.Body, &sse.ReadConfig{MaxEventSize: maxEvent}) {
		if err != nil && finished {
			break
		}
		if err != nil {
			return passing{err}
		}
		if sent.Type == "" {
			continue
		}
		e, err := decode(sent)
		if err != nil || !yield(e) {
			return err
		}
		finished = e.Finish != nil
	}
	return nil
}

func decode(sent sse.Event) (Event, error) {
	e := Event{ID: sent.LastEventID}
	e.Type = core.EventType(sent.Type)
	err := json.Unmarshal([]byte(sent.Data), wire.Data(&e.Event))
	return e, err
}
