package knowledge_test

import (
	"fmt"
	"math/rand/v2"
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

// BenchmarkScale imports a course and searches it with queries that never repeat.
// Run it with -benchtime 1000x.
func BenchmarkScale(b *testing.B) {
	for _, passages := range []int{1000, 10_000, 100_000} {
		b.Run(fmt.Sprint(passages), func(b *testing.B) {
			text, f := newBabbler(), newFixture(b, nil)
			src := text.course(passages)
			timed := func(fn func()) float64 {
				start := time.Now()
				fn()
				return time.Since(start).Seconds() * 1000
			}
			importing := timed(func() { f.mirror(src) })
			f = openFixture(b, f.config, nil)
			search := func() { f.search(knowledge.Query{Text: text.sentence()}) }
			first := timed(search)
			var times []float64
			for b.Loop() {
				times = append(times, timed(search))
			}
			slices.Sort(times)
			b.ReportMetric(importing/float64(passages), "import-ms/passage")
			b.ReportMetric(first, "first-ms")
			b.ReportMetric(times[len(times)/2], "p50-ms")
			b.ReportMetric(times[len(times)*95/100], "p95-ms")
		})
	}
}
