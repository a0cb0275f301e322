package engine

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/robfig/cron/v3"

	"github.com/kaopu-go/kaopu/core"
	"github.com/kaopu-go/kaopu/internal/fault"
)

// A Schedule starts a run at the times of a cron expression.
type Schedule struct {
	name string
	// row is its name in storage. It holds the times too, so that new times are not taken for missed ones.
	row    string
	caller core.Caller
	start  func(ctx context.Context) error
	times  cron.Schedule
	zone   *time.Location
	// daily marks an expression that names its hours. Those are read off the wall clock, so that
	// a change of the clocks neither skips nor repeats one.
	daily bool
	// due is the next time as far as this process knows. Only Work touches it.
	due time.Time
}

// AddSchedule registers a schedule. The expression is read in the caller's time zone.
func (e *Engine) AddSchedule(name, expression string, caller core.Caller, start func(ctx context.Context) error) error {
	var times cron.Schedule
	if !strings.Contains(expression, "TZ=") { // The zone is the caller's.
		times, _ = cron.ParseStandard(expression) // An error leaves it nil.
	}
	spec, isSpec := times.(*cron.SpecSchedule)
	zone, zoneErr := caller.Location()
	switch {
	case !isSpec:
		return fmt.Errorf("schedule %s: %q is not a cron expression: give minute, hour, day, month and weekday, as in \"0 9 * * mon-fri\"", name, expression)
	case caller.User == "" || caller.Tenant == "" || caller.Zone == "" || zoneErr != nil:
		return fmt.Errorf("schedule %s: its Caller needs a User, a Tenant and an IANA Zone", name)
	}
	const allHours = 1<<24 - 1
	s := &Schedule{name: name, row: name + " " + expression + " " + caller.Zone, caller: caller, start: start, times: times, zone: zone, daily: spec.Hour&allHours != allHours}
	if s.next(time.Now()).IsZero() {
		return fmt.Errorf("schedule %s: %q never comes", name, expression)
	}
	return e.Schedules.Add(name, s)
}

// next returns the first time after t, or zero if there is none.
func (s *Schedule) next(t time.Time) time.Time {
	if t = t.In(s.zone); !s.daily {
		return s.times.Next(t)
	}
	onWall := func(t time.Time, zone *time.Location) time.Time {
		return time.Date(t.Year(), t.Month(), t.Day(), t.Hour(), t.Minute(), t.Second(), 0, zone)
	}
	for wall := s.times.Next(onWall(t, time.UTC)); !wall.IsZero(); wall = s.times.Next(wall) {
		next := onWall(wall, s.zone)
		if skipped := wall.Sub(onWall(next, time.UTC)); skipped > 0 { // The clocks jumped over it, so it comes after the jump.
			next = next.Add(skipped)
		}
		if next.After(t) {
			return next
		}
	}
	return time.Time{}
}

// fire starts the run of a schedule that is due. Of the times that were missed while no process
// worked, it makes up for the last. Every process may try: the run's idempotency key is its time.
func (e *Engine) fire(ctx context.Context, s *Schedule) (err error) {
	now := time.Now()
	if now.Before(s.due) {
		return nil
	}
	defer fault.Contain(ctx, "schedule "+s.name, &err)
	system := e.Store.System()
	fired, err := system.Fired(ctx, s.row, 0, now.UnixMilli())
	if err != nil {
		return err
	}
	var last time.Time
	next := s.next(time.UnixMilli(fired))
	for ; !next.IsZero() && !next.After(now); next = s.next(next) {
		last = next
	}
	if !last.IsZero() {
		key := fmt.Sprintf("schedule/%s/%d", s.name, last.Unix())
		switch err := s.start(core.WithKey(core.WithCaller(ctx, s.caller), key)); core.CodeOf(err) {
		case "":
		case core.Internal, core.Unavailable:
			return err
		default: // Trying again would not help.
			e.Logger.Error("a schedule could not start its run", "schedule", s.name, "error", err)
		}
		if _, err := system.Fired(ctx, s.row, last.UnixMilli(), now.UnixMilli()); err != nil {
			return err
		}
	}
	s.due = next
	return nil
}
