package engine

import (
	"errors"
	"testing"
	"time"

	"github.com/kaopu-go/kaopu/core"
)

func TestAChangeOfTheClocksNeitherSkipsNorRepeatsAnHour(t *testing.T) {
	for _, c := range []struct{ cron, zone, from, want string }{
		{"30 2 * * *", "America/New_York", "2027-03-13T12:00:00Z", "03-14 03:30 EDT, 03-15 02:30 EDT"},
		{"30 2 * * *", "Europe/Berlin", "2027-03-27T12:00:00Z", "03-28 03:30 CEST, 03-29 02:30 CEST"},
		{"30 1 * * *", "America/New_York", "2027-11-06T12:00:00Z", "11-07 01:30 EDT, 11-08 01:30 EST"},
		{"30 * * * *", "America/New_York", "2027-11-07T05:00:00Z", "11-07 01:30 EDT, 11-07 01:30 EST"},
		{"0 9 * * mon-fri", "Asia/Shanghai", "2027-03-12T00:00:00Z", "03-12 09:00 CST, 03-15 09:00 CST"},
	} {
		var e Engine
		from, err := time.Parse(time.RFC3339, c.from)
		if err = errors.Join(err, e.AddSchedule("s", c.cron, core.Caller{User: "u", Tenant: "t", Zone: c.zone}, nil)); err != nil {
			t.Fatal(err)
		}
		const layout = "01-02 15:04 MST"
		s := e.Schedules.All()[0]
		if got := s.next(from).Format(layout) + ", " + s.next(s.next(from)).Format(layout); got != c.want {
			t.Errorf("%q in %s comes at %s, want %s", c.cron, c.zone, got, c.want)
		}
	}
}
