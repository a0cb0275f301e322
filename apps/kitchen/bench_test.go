//go:build unix

package kitchen_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"testing/fstest"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/meals"
	"github.com/kaopu-go/kaopu/internal/need"
)

// loadCopies imports the corpus several times over, each copy with titles of its own.
func (m *member) loadCopies(copies int) {
	root := need.Corpus(m.TB) + "/recipes/"
	files := fstest.MapFS{}
	for _, pattern := range []string{"howtocook/dishes/*/*.md", "howtocook/dishes/*/*/*.md", "based-cooking/recipes/*.md"} {
		paths, err := filepath.Glob(root + pattern)
		m.must(err)
		for _, path := range paths {
			data, err := os.ReadFile(path)
			m.must(err)
			for i := range copies {
				mark := strings.Repeat("·", i)
				text := strings.NewReplacer("\ntitle: \"", "\ntitle: \""+mark, "的做法\n", mark+"的做法\n").Replace(string(data))
				files[fmt.Sprint(i, "/", strings.TrimPrefix(path, root))] = &fstest.MapFile{Data: []byte(text + "\n\nCopy " + mark + "\n")}
			}
		}
	}
	report, err := m.app.Import(m.ctx, "recipes", kaopu.Import{FS: files, Path: ".", Name: "recipes"})
	m.must(err)
	m.equal("recipes", report.Added, 717*copies)
}

// cpuMillis is the process's CPU time, which other programs' load and the disk do not inflate.
func (m *member) cpuMillis() float64 {
	var usage syscall.Rusage
	m.must(syscall.Getrusage(syscall.RUSAGE_SELF, &usage))
	return float64(usage.Utime.Nano()+usage.Stime.Nano()) / 1e6
}

// BenchmarkPlanMeal is the whole skill on a warm process: reading the household, choosing, checking and journaling.
func BenchmarkPlanMeal(b *testing.B) {
	for _, copies := range []int{1, 3, 10} {
		m := newHome(b).with(func(c *kaopu.Caller) { c.Language = kaopu.Chinese })
		m.loadCopies(copies)
		m.submit("loadSamplePantry", `{}`)
		for _, days := range []int{1, 7} {
			b.Run(fmt.Sprintf("recipes=%d/days=%d", 717*copies, days), func(b *testing.B) {
				plan := func() { call[meals.PlanResult](m, "planMeal", `{"days":%d,"servings":4,"exclude":["花生"]}`, days) }
				plan()
				before := m.cpuMillis()
				for b.Loop() {
					plan()
				}
				b.ReportMetric((m.cpuMillis()-before)/float64(b.N), "cpu-ms/op")
			})
		}
	}
}
