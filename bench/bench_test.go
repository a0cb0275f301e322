package main

import (
	"strings"
	"testing"
	"time"

	"github.com/kaopu-go/kaopu/bench/internal/job"
)

func TestRowsHoldMediansSpreadAndRatio(t *testing.T) {
	timed := func(seconds ...float64) (trials []trial) {
		for _, s := range seconds {
			trials = append(trials, trial{Outcome: job.Outcome{Seconds: s, CPUSeconds: s / 2, Millis: make([]float64, 100)}})
		}
		return trials
	}
	rows := []row{summarise(workloads[0], kaopu, timed(1, 4, 2)), summarise(workloads[0], "eino", timed(5))}
	compare(rows)
	if r := rows[0]; r.PerSecond != 50 || r.Spread != 1.5 || r.CPUMillis != 10 || rows[1].Ratio != 2.5 {
		t.Errorf("got %+v", rows)
	}
}

func TestASystemThatSkipsTheModelGetsNoFigures(t *testing.T) {
	b := bench{data: t.TempDir(), time: time.Millisecond}
	idle := system{name: "idle", command: []string{"sh", "-c", `echo '{"seconds":1,"millis":[1]}'`}}
	mock, err := goProgram("mock")(t.Context(), b.data)
	if err != nil {
		t.Fatal(err)
	}
	b.mock = mock[0]
	if _, err := b.trial(t.Context(), workloads[0], idle); err == nil || !strings.Contains(err.Error(), "the model saw 0 questions") {
		t.Errorf("got %v", err)
	}
}
