package knowledge_test

import (
	"fmt"
	"math/rand/v2"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/kaopu-go/kaopu/knowledge"
)

// A babbler writes Chinese-looking text: 50,000 words of 3,000 characters, both
// as unevenly used as in real text.
type babbler struct {
	words []string
	pick  *rand.Zipf
}

func newBabbler() babbler {
	random := rand.New(rand.NewPCG(1, 2))
	b := babbler{make([]string, 50_000), rand.NewZipf(random, 1.05, 3, 49_999)}
	char := rand.NewZipf(random, 1.05, 20, 2999)
	for i := range b.words {
		b.words[i] = string([]rune{0x5400 + rune(char.Uint64()), 0x5400 + rune(char.Uint64())})
	}
	return b
}

func (b babbler) sentence() string {
	var s strings.Builder
	for range 6 {
		s.WriteString(b.words[b.pick.Uint64()])
	}
	return s.String() + "。"
}

// course has 20 passages of about 200 characters in each file.
func (b babbler) course(passages int) files {
	src := files{}
	for i := range passages {
		text := "\n\n## " + b.words[b.pick.Uint64()] + "\n\n"
		for range 15 {
			text += b.sentence()
		}
		src[fmt.Sprint(i/20, ".md")] += text
	}
	return src
}

func timed(fn func()) (milliseconds float64) {
	start := time.Now()
	fn()
	return time.Since(start).Seconds() * 1000
}

func reportSpread(b *testing.B, name string, times []float64) {
	slices.Sort(times)
	b.ReportMetric(times[len(times)/2], name+"-p50-ms")
	b.ReportMetric(times[len(times)*95/100], name+"-p95-ms")
}

// BenchmarkScale imports a course and searches it with queries that never repeat.
// Run it with -benchtime 1000x.
func BenchmarkScale(b *testing.B) {
	for _, passages := range []int{1000, 10_000, 100_000} {
		b.Run(fmt.Sprint(passages), func(b *testing.B) {
			text, f := newBabbler(), newFixture(b, nil)
			src := text.course(passages)
			importing := timed(func() { f.mirror(src) })
			f = openFixture(b, f.config, nil)
			search := func() { f.search(knowledge.Query{Text: text.sentence()}) }
			first := timed(search)
			var searches, answers []float64
			for b.Loop() {
				searches, answers = append(searches, timed(search)), append(answers, timed(func() { f.evidence(text.sentence()) }))
			}
			b.ReportMetric(importing/float64(passages), "import-ms/passage")
			b.ReportMetric(first, "first-ms")
			reportSpread(b, "search", searches)
			reportSpread(b, "evidence", answers)
		})
	}
}

// BenchmarkTenants searches tenants of 100 passages in turn. With 1,000 of them
// each search has to open its index. Run it with -benchtime 2000x.
func BenchmarkTenants(b *testing.B) {
	for _, tenants := range []int{1, 1000} {
		b.Run(fmt.Sprint(tenants), func(b *testing.B) {
			text, f := newBabbler(), newFixture(b, nil)
			for i := range tenants {
				f.in(fmt.Sprint(i)).mirror(text.course(100))
			}
			var times []float64
			for b.Loop() {
				mine := f.in(fmt.Sprint(len(times) % tenants))
				times = append(times, timed(func() { mine.search(knowledge.Query{Text: text.sentence()}) }))
			}
			reportSpread(b, "search", times)
			var memory runtime.MemStats
			runtime.GC()
			runtime.ReadMemStats(&memory)
			b.ReportMetric(float64(memory.HeapAlloc>>20), "heap-MiB")
		})
	}
}
