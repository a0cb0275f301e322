package studio

import (
	"context"
	"net/http"
	"strings"
	"sync/atomic"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/eval"
	"github.com/kaopu-go/kaopu/web"
)

// A job is one eval, which goes on after the request that started it. A process
// runs one at a time.
type job struct {
	user, tenant string
	total        int
	done         atomic.Int64
	cancel       context.CancelFunc
	// ended is closed once err is set and any report is kept.
	ended chan struct{}
	err   error
}

func (j *job) running() bool {
	select {
	case <-j.ended:
		return false
	default:
		return true
	}
}

type startForm struct {
	// Cases is empty for all, or a group, or the start of one up to a slash.
	Cases  string `json:"cases,omitzero"`
	Repeat int    `json:"repeat,omitzero"`
}

// maxRepeat bounds what one click can spend on a model.
const maxRepeat = 10

// savedGroup is the group of saved cases, each of which adds its id to it.
const savedGroup = "saved"

func (s *studio) start(r *http.Request) (any, error) {
	ctx := r.Context()
	form, err := web.Input[startForm](r)
	if err != nil {
		return nil, err
	}
	if form.Repeat < 0 || form.Repeat > maxRepeat {
		return nil, refuse(ctx, kaopu.Invalid, "evals.error.repeat", maxRepeat)
	}
	cases, err := s.choose(ctx, form.Cases)
	if err != nil {
		return nil, err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.job != nil && s.job.running() {
		return nil, refuse(ctx, kaopu.Conflict, "evals.error.busy")
	}
	caller := kaopu.CallerOf(ctx)
	j := &job{user: caller.User, tenant: caller.Tenant, total: len(cases), ended: make(chan struct{})}
	ctx, j.cancel = context.WithCancel(kaopu.WithCaller(context.Background(), caller))
	runner := s.current()
	runner.Repeat, runner.Done = form.Repeat, func(eval.Outcome) { j.done.Add(1) }
	s.job = j
	go func() {
		defer close(j.ended)
		defer j.cancel()
		report, err := runner.Run(ctx, cases)
		if err == nil {
			_, err = Keep(ctx, s.app, report)
		}
		if ctx.Err() == nil {
			j.err = err
		}
	}()
	return struct{}{}, nil
}

// choose returns the built-in and saved cases in a group or below it.
func (s *studio) choose(ctx context.Context, group string) (cases []eval.Case, _ error) {
	within := func(other string) bool { return group == "" || strings.HasPrefix(other+"/", group+"/") }
	for _, c := range s.builtIn {
		if within(c.Group) {
			cases = append(cases, c)
		}
	}
	saved, err := savedCases.list(ctx, s.app.DB())
	if err != nil {
		return nil, err
	}
	for _, it := range saved {
		if within(savedGroup + "/" + it.ID) {
			c, err := s.savedCase(ctx, it.ID)
			if err != nil {
				return nil, err
			}
			cases = append(cases, c)
		}
	}
	if len(cases) == 0 {
		return nil, refuse(ctx, kaopu.Invalid, "evals.error.none")
	}
	return cases, nil
}

// jobOf returns the latest job if it is the caller's.
func (s *studio) jobOf(ctx context.Context) *job {
	s.mu.Lock()
	defer s.mu.Unlock()
	if caller := kaopu.CallerOf(ctx); s.job != nil && s.job.user == caller.User && s.job.tenant == caller.Tenant {
		return s.job
	}
	return nil
}

func (s *studio) stop(r *http.Request) (any, error) {
	s.jobOf(r.Context()).end()
	return struct{}{}, nil
}

func (s *studio) close() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.job.end()
	return nil
}

func (j *job) end() {
	if j != nil {
		j.cancel()
		<-j.ended
	}
}
