package main

import (
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"
	"text/tabwriter"

	"github.com/kaopu-go/kaopu/bench/internal/job"
)

// A row holds the medians of one system's trials of one workload.
type row struct {
	Workload    string  `json:"workload"`
	System      string  `json:"system"`
	Concurrency int     `json:"concurrency"`
	PerSecond   float64 `json:"per_second"`
	// CPUMillis is for one operation, and leaves out the mock's.
	CPUMillis float64 `json:"cpu_ms"`
	PeakMiB   float64 `json:"peak_mib"`
	IdleMiB   float64 `json:"idle_mib,omitzero"`
	// Spread is the range of PerSecond over the trials, as a share of it.
	Spread float64 `json:"spread"`
	// Ratio is Kaopu's PerSecond over this one.
	Ratio float64 `json:"kaopu_ratio,omitzero"`
	// Pieces and PromptKiB are for one turn.
	Pieces    float64 `json:"pieces,omitzero"`
	PromptKiB float64 `json:"prompt_kib,omitzero"`
	Seconds   float64 `json:"seconds"`
	// A long thread has its size on disk, and a turn's time in its middle and last tenths.
	DiskMB       float64 `json:"disk_mb,omitzero"`
	MiddleMillis float64 `json:"middle_ms,omitzero"`
	LastMillis   float64 `json:"last_ms,omitzero"`
}

func median(values []float64) float64 {
	sorted := slices.Sorted(slices.Values(values))
	return (sorted[(len(sorted)-1)/2] + sorted[len(sorted)/2]) / 2
}

// round keeps four significant digits.
func round(x float64) float64 {
	x, _ = strconv.ParseFloat(strconv.FormatFloat(x, 'g', 4, 64), 64)
	return x
}

func summarise(w workload, name string, trials []trial) row {
	each := func(figure func(t trial, done float64) float64) (values []float64) {
		for _, t := range trials {
			values = append(values, figure(t, float64(len(t.Millis))))
		}
		return values
	}
	of := func(figure func(t trial, done float64) float64) float64 { return round(median(each(figure))) }
	rates := each(func(t trial, done float64) float64 { return done / t.Seconds })
	r := row{
		Workload: w.name, System: name, Concurrency: w.concurrency,
		PerSecond: round(median(rates)),
		Spread:    round((slices.Max(rates) - slices.Min(rates)) / median(rates)),
		CPUMillis: of(func(t trial, done float64) float64 { return t.CPUSeconds * 1000 / done }),
		PeakMiB:   of(func(t trial, _ float64) float64 { return float64(t.peakBytes) / (1 << 20) }),
		IdleMiB:   of(func(t trial, _ float64) float64 { return float64(t.idleBytes) / (1 << 20) }),
		Pieces:    of(func(t trial, done float64) float64 { return float64(t.Pieces) / done }),
		PromptKiB: of(func(t trial, done float64) float64 { return float64(t.promptBytes) / 1024 / (done + float64(t.Warmed)) }),
		Seconds:   of(func(t trial, _ float64) float64 { return t.Seconds }),
	}
	if w.kind == job.Thread {
		tenth := w.count / 10
		r.DiskMB = of(func(t trial, _ float64) float64 { return float64(t.diskBytes) / 1e6 })
		r.MiddleMillis = of(func(t trial, _ float64) float64 { return median(t.Millis[4*tenth : 5*tenth]) })
		r.LastMillis = of(func(t trial, _ float64) float64 { return median(t.Millis[9*tenth:]) })
	}
	return r
}

// compare sets the ratios of one workload's rows, if the first is Kaopu's.
func compare(rows []row) {
	for i := 1; i < len(rows) && rows[0].System == kaopu; i++ {
		rows[i].Ratio = round(rows[0].PerSecond / rows[i].PerSecond)
	}
}

type column struct {
	title, format string
	shown         bool
	figure        func(row) float64
}

func printTable(out io.Writer, w workload, rows []row) error {
	turns, long := w.turns() > 0, w.kind == job.Thread
	columns := slices.DeleteFunc([]column{
		{"per second", "%.1f", true, func(r row) float64 { return r.PerSecond }},
		{"spread", "%.0f%%", true, func(r row) float64 { return math.Ceil(r.Spread * 100) }},
		{"Kaopu's lead", "%.2fx", true, func(r row) float64 { return r.Ratio }},
		{"CPU ms", "%.3f", true, func(r row) float64 { return r.CPUMillis }},
		{"peak MiB", "%.0f", true, func(r row) float64 { return r.PeakMiB }},
		{"idle MiB", "%.1f", w.kind == job.Start, func(r row) float64 { return r.IdleMiB }},
		{"pieces", "%.0f", turns, func(r row) float64 { return r.Pieces }},
		{"prompt KiB", "%.1f", turns, func(r row) float64 { return r.PromptKiB }},
		{"seconds", "%.3f", w.count > 0, func(r row) float64 { return r.Seconds }},
		{"disk MB", "%.2f", long, func(r row) float64 { return r.DiskMB }},
		{"middle ms", "%.2f", long, func(r row) float64 { return r.MiddleMillis }},
		{"last ms", "%.2f", long, func(r row) float64 { return r.LastMillis }},
	}, func(c column) bool { return !c.shown })

	fmt.Fprintf(out, "\n%s, %d at once: %s\n", w.name, w.concurrency, w.about)
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', tabwriter.AlignRight)
	line := func(first string, cell func(column) string) {
		cells := []string{first}
		for _, c := range columns {
			cells = append(cells, cell(c))
		}
		fmt.Fprintln(table, strings.Join(cells, "\t")+"\t")
	}
	line("", func(c column) string { return c.title })
	for _, r := range rows {
		line(r.System, func(c column) string {
			if c.figure(r) == 0 {
				return "-"
			}
			return fmt.Sprintf(c.format, c.figure(r))
		})
	}
	return table.Flush()
}
