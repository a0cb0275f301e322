//go:build unix

package chaos

import (
	"fmt"
	"slices"
	"strconv"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/kaopu-go/kaopu/core"
	"github.com/kaopu-go/kaopu/internal/need"
)

// BenchmarkReplicas times the dinner assistant's turn, which calls the model twice
// and stores a draft, from 64 callers. Give it -benchtime 5000x.
func BenchmarkReplicas(b *testing.B) {
	for replicas := 1; replicas <= 3; replicas++ {
		b.Run(fmt.Sprint(replicas), func(b *testing.B) {
			postgres := newCluster(b)
			in := install(b, b.TempDir(), postgres.url(), 10*time.Second)
			in.model.gap = 0
			households := in.households(8, in.serve(replicas))
			var before, after work
			before.read(postgres)
			var started atomic.Int64
			var callers sync.WaitGroup
			b.ResetTimer()
			for i := range 64 {
				h := households[i%len(households)]
				callers.Go(func() {
					for n := started.Add(1); n <= int64(b.N); n = started.Add(1) {
						t := &turn{key: fmt.Sprint(n)}
						if err := h.follow(b.Context(), h.any(), t); err != nil || t.status != core.StatusFinished || !isOneAnswer(t.text) {
							b.Errorf("run %s is %s: %v", t.run, t.status, err)
							return
						}
					}
				})
			}
			callers.Wait()
			b.StopTimer()
			after.read(postgres)
			postgres.crash()
			cpu := postgres.server.ProcessState.UserTime() + postgres.server.ProcessState.SystemTime()
			postgres.start()

			turns := float64(b.N)
			b.ReportMetric(turns/b.Elapsed().Seconds(), "turns/s")
			b.ReportMetric(cpu.Seconds()*1000/turns, "db-cpu-ms/turn")
			b.ReportMetric((after.writes-before.writes)/turns, "commits/turn")
			b.ReportMetric((after.log-before.log)/1024/turns, "wal-KiB/turn")
			b.ReportMetric((after.size-before.size)/1024/turns, "stored-KiB/turn")
		})
	}
}

// work is what a database has done so far.
type work struct{ writes, log, size float64 }

func (w *work) read(c *cluster) {
	must(c, c.query(`SELECT pg_current_xact_id()::text::float8, (pg_current_wal_lsn() - '0/0')::float8, pg_database_size('postgres')::float8`,
		&w.writes, &w.log, &w.size))
}

// BenchmarkSoak reports a server's memory through a long load of turns and
// confirmations. Give it -benchtime 20m.
func BenchmarkSoak(b *testing.B) {
	in := install(b, b.TempDir(), "", 10*time.Second)
	in.model.gap = 20 * time.Millisecond
	replicas := in.serve(1)
	load := in.load(in.households(16, replicas))
	var samples []float64
	for b.Loop() {
		load.progress()
		kib, err := strconv.ParseFloat(need.Command(b, "ps", "-o", "rss=", "-p", strconv.Itoa(replicas[0].cmd.Process.Pid)), 64)
		must(b, err)
		samples = append(samples, kib/1024)
	}
	load.finish()
	for quarter := range 4 {
		from := quarter * len(samples) / 4
		b.ReportMetric(slices.Max(samples[from:from+max(len(samples)/4, 1)]), fmt.Sprintf("MiB-in-quarter-%d", quarter+1))
	}
}
