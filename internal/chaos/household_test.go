//go:build unix

package chaos

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/core"
)

// errBroken marks a broken promise, as opposed to a failure that a retry gets past.
var errBroken = errors.New("broken promise")

var client = &http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: 100}}

// A household is a client behind a load balancer: each request goes to any replica.
type household struct {
	*ledger
	token, thread string
	replicas      []*replica
	rounds        atomic.Int64
}

func (in *installation) households(n int, replicas []*replica) (households []*household) {
	for i := range n {
		h := &household{ledger: newLedger(fmt.Sprint("home", i)), replicas: replicas}
		var err error
		h.token, err = in.output(in.Context(), h.tenant, "token")
		must(in, err)
		households = append(households, h)
	}
	return households
}

func (h *household) any() *replica { return h.replicas[rand.IntN(len(h.replicas))] }

// send makes a request, and gives a successful answer's body to read.
func (h *household) send(ctx context.Context, to *replica, route, body string, header http.Header, read func(io.Reader) error) error {
	method, path, _ := strings.Cut(route, " ")
	request, err := http.NewRequestWithContext(ctx, method, *to.url.Load()+path, strings.NewReader(body))
	if err != nil {
		return err
	}
	request.Header = header
	header.Set("Authorization", "Bearer "+h.token)
	header.Set("Content-Type", "application/json")
	response, err := client.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if response.StatusCode == http.StatusOK {
		return read(response.Body)
	}
	problem, _ := io.ReadAll(response.Body)
	err = fmt.Errorf("%s: %s: %s", route, response.Status, problem)
	if response.StatusCode < http.StatusInternalServerError {
		err = fmt.Errorf("%w: %w", errBroken, err)
	}
	return err
}

// A turn is what a client has seen of one run, over any number of connections.
type turn struct {
	key, run, thread, text, lastEvent string
	drafts                            []kaopu.Draft
	status                            core.Status
	// seen is optionally called after each event.
	seen func()
}

// follow starts the turn or resumes its stream, and returns nil once it has ended.
func (h *household) follow(ctx context.Context, to *replica, t *turn) error {
	if t.run == "" {
		body := fmt.Sprintf(`{"text":%q,"thread":%q}`, question, t.thread)
		return h.send(ctx, to, "POST /api/agents/kitchen/stream", body, http.Header{"Idempotency-Key": {t.key}}, t.read)
	}
	return h.send(ctx, to, "GET /api/runs/"+t.run+"/events", "", http.Header{"Last-Event-Id": {t.lastEvent}}, t.read)
}

func (t *turn) read(stream io.Reader) error {
	event := map[string]string{}
	for lines := bufio.NewScanner(stream); lines.Scan(); {
		if field, value, ok := strings.Cut(lines.Text(), ":"); ok {
			event[field] = strings.TrimSpace(value)
			continue
		}
		if event["id"] != "" {
			if err := t.take(event["event"], []byte(event["data"])); err != nil {
				return fmt.Errorf("%w: %w", errBroken, err)
			}
			t.lastEvent = event["id"]
		}
		if clear(event); t.seen != nil {
			t.seen()
		}
	}
	if t.status == "" {
		return errors.New("the stream was cut")
	}
	return nil
}

func (t *turn) take(event string, data []byte) error {
	if t.status != "" {
		return fmt.Errorf("run %s has a %s event after its finish", t.run, event)
	}
	var fields struct {
		kaopu.Draft
		Text   string      `json:"text"`
		Status core.Status `json:"status"`
	}
	err := json.Unmarshal(data, &fields)
	switch event {
	case "start":
		t.run, t.thread = fields.Run, fields.Thread
	case "text":
		t.text += fields.Text
	case "reset":
		t.text = ""
	case "draft":
		t.drafts = append(t.drafts, fields.Draft)
	case "finish":
		t.status = fields.Status
	}
	return err
}

// insist retries a request until it succeeds, as a client with a timeout would.
func (h *household) insist(ctx context.Context, request func(context.Context, *replica) error) error {
	for deadline := time.Now().Add(2 * time.Minute); ; time.Sleep(10 * time.Millisecond) {
		attempt, cancel := context.WithTimeout(ctx, 2*time.Second)
		err := request(attempt, h.any())
		cancel()
		if err == nil || errors.Is(err, errBroken) || ctx.Err() != nil || time.Now().After(deadline) {
			return err
		}
	}
}

// complete follows a turn to its end, and confirms its draft twice at once.
func (h *household) complete(ctx context.Context, t *turn) error {
	if t.status == "" {
		if err := h.insist(ctx, func(ctx context.Context, to *replica) error { return h.follow(ctx, to, t) }); err != nil {
			return err
		}
	}
	h.runs = append(h.runs, t.run)
	if t.status == core.StatusFailed {
		return nil // The audit checks why.
	}
	if !isOneAnswer(t.text) || len(t.drafts) != 1 {
		return fmt.Errorf("the stream of run %s gave %d drafts and the text %q", t.run, len(t.drafts), t.text)
	}
	var receipts [2]kaopu.Receipt
	var errs [2]error
	var clicks sync.WaitGroup
	for i := range receipts {
		clicks.Go(func() {
			errs[i] = h.insist(ctx, func(ctx context.Context, to *replica) error {
				return h.send(ctx, to, "POST /api/drafts/"+t.drafts[0].ID+"/confirm", fmt.Sprintf(`{"hash":%q}`, t.drafts[0].Hash), http.Header{},
					func(body io.Reader) error { return json.UnmarshalRead(body, &receipts[i]) })
			})
		})
	}
	clicks.Wait()
	return errors.Join(errs[0], errs[1], h.acknowledge(receipts[0]), h.acknowledge(receipts[1]))
}

// A load is households that ask and confirm, again and again.
type load struct {
	in         *installation
	households []*household
	stopping   atomic.Bool
	working    sync.WaitGroup
}

func (in *installation) load(households []*household) *load {
	l := &load{in: in, households: households}
	in.Cleanup(l.working.Wait)
	for _, h := range households {
		l.working.Go(func() {
			for !l.stopping.Load() {
				t := &turn{key: fmt.Sprint("round", h.rounds.Load()), thread: h.thread}
				if err := h.complete(in.Context(), t); err != nil {
					in.Errorf("%s: %v", h.tenant, err)
					return
				}
				if h.thread = t.thread; h.rounds.Add(1)%10 == 0 {
					h.thread = ""
				}
			}
		})
	}
	return l
}

// progress returns once every household has completed a round that began after the call.
func (l *load) progress() {
	for _, h := range l.households {
		goal := h.rounds.Load() + 2
		eventually(l.in, h.tenant, func() error {
			if l.in.Failed() {
				l.in.FailNow()
			}
			if h.rounds.Load() < goal {
				return errors.New("it gets no answer")
			}
			return nil
		})
	}
}

// finish ends the load, and audits it along with other households.
func (l *load) finish(others ...*household) {
	l.progress()
	l.stopping.Store(true)
	l.working.Wait()
	var ledgers []*ledger
	for _, h := range append(others, l.households...) {
		ledgers = append(ledgers, h.ledger)
	}
	l.in.audit(ledgers...)
}
