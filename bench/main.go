// Bench times Kaopu and its peers on the same work, on Linux or macOS:
//
//	go run -C bench . [--only turn] [--peers eino] [--json]
//
// A system that cannot be built, or gives a wrong result, gets no figures and
// makes the exit status non-zero.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"os/signal"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

type bench struct {
	only, peers, profile, data string
	concurrency, rounds        int
	time                       time.Duration
	json                       bool

	mock   string
	failed bool
}

func main() {
	log.SetFlags(0)
	var b bench
	flag.StringVar(&b.only, "only", "all", "workloads, separated by commas: turn, plain-turn, sub-agent, steps, signal, sleep, long-thread, held-streams, start, http, served-streams; or crowd, which all leaves out")
	flag.StringVar(&b.peers, "peers", "all", "peers, separated by commas: eino, dbos, mastra, langgraph-js, langgraph-py; or none")
	flag.IntVar(&b.concurrency, "concurrency", 0, "only the workloads with this many callers at once")
	flag.IntVar(&b.rounds, "rounds", 3, "trials of each system, taken in turn")
	flag.DurationVar(&b.time, "time", 3*time.Second, "length of a timed trial, and of its warm-up")
	flag.BoolVar(&b.json, "json", false, "print one JSON array")
	flag.StringVar(&b.profile, "profile", "", "write Kaopu's CPU and memory profiles to this `folder`, absolute or under bench/")
	flag.StringVar(&b.data, "data", "", "keep databases under this `folder`, which must be on a real disk (default: the user's cache folder)")
	flag.Parse()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	err := b.run(ctx)
	stop()
	if err != nil {
		log.Fatal("bench: ", err)
	}
}

func (b *bench) run(ctx context.Context) error {
	chosen, rivals, err := b.choose()
	if err != nil {
		return err
	}
	scratch, err := b.makeFolders()
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	mock, err := goProgram("mock")(ctx, scratch)
	if err != nil {
		return err
	}
	b.mock = mock[0]
	var ready []system
	for _, s := range rivals {
		if slices.ContainsFunc(chosen, s.does) {
			log.Printf("preparing %s", s.name)
			if s.command, err = s.ready(ctx, scratch); !b.report(s.name, err) {
				ready = append(ready, s)
			}
		}
	}
	log.Printf("%s/%s, %d CPUs, %s; medians of %d trials", runtime.GOOS, runtime.GOARCH, runtime.NumCPU(), runtime.Version(), b.rounds)

	var all []row
	for _, w := range chosen {
		rows := b.measure(ctx, w, ready)
		if ctx.Err() != nil {
			return ctx.Err()
		}
		if all = append(all, rows...); !b.json {
			b.report("printing", printTable(os.Stdout, w, rows))
		}
	}
	if b.json {
		b.report("printing", json.MarshalEncode(jsontext.NewEncoder(os.Stdout, jsontext.WithIndent("  ")), all))
	}
	if b.failed {
		return errors.New("some figures are missing, for the reasons above")
	}
	return nil
}

func (s system) does(w workload) bool { return slices.Contains(s.kinds, w.kind) }

// report logs err, and returns whether there was one.
func (b *bench) report(what string, err error) bool {
	if err != nil {
		log.Printf("%s failed: %v", what, err)
		b.failed = true
	}
	return err != nil
}

func (b *bench) choose() (chosen []workload, rivals []system, err error) {
	if flag.NArg() > 0 || b.rounds < 1 || b.time <= 0 {
		return nil, nil, errors.New("it takes flags only, and --rounds and --time must be positive; see --help")
	}
	if chosen, err = pick(workloads, func(w workload) string { return w.name }, b.only); err != nil {
		return nil, nil, fmt.Errorf("--only: %w", err)
	}
	chosen = slices.DeleteFunc(chosen, func(w workload) bool {
		return b.concurrency != 0 && w.concurrency != b.concurrency || w.onRequest && b.only == "all"
	})
	if len(chosen) == 0 {
		return nil, nil, errors.New("no workload fits --only and --concurrency")
	}
	if rivals, err = pick(systems, func(s system) string { return s.name }, kaopu+","+b.peers); err != nil {
		return nil, nil, fmt.Errorf("--peers: %w", err)
	}
	return chosen, rivals, nil
}

// pick returns, in their own order, the items whose names start with one in list.
func pick[T any](items []T, name func(T) string, list string) ([]T, error) {
	var names []string
	for _, item := range items {
		names = append(names, name(item))
	}
	picked := map[string]bool{}
	for word := range strings.SplitSeq(list, ",") {
		word = strings.NewReplacer(" ", "-", "_", "-").Replace(strings.ToLower(strings.TrimSpace(word)))
		known := word == "none" || word == ""
		for _, n := range names {
			if word == "all" || word != "" && strings.HasPrefix(n, word) {
				picked[n], known = true, true
			}
		}
		if !known {
			return nil, fmt.Errorf("%q is not one of %s", word, strings.Join(slices.Compact(names), ", "))
		}
	}
	return slices.DeleteFunc(slices.Clone(items), func(item T) bool { return !picked[name(item)] }), nil
}

// makeFolders avoids the temporary folder, which is often in memory, where a sync is free.
func (b *bench) makeFolders() (scratch string, err error) {
	if b.data == "" {
		if b.data, err = os.UserCacheDir(); err != nil {
			return "", err
		}
	}
	for _, dir := range []string{b.data, b.profile} {
		if dir != "" {
			if err := os.MkdirAll(dir, 0o750); err != nil {
				return "", err
			}
		}
	}
	b.data, err = os.MkdirTemp(b.data, "kaopu-bench-")
	return b.data, err
}

// measure gives the systems their trials in turn, so that drift touches all alike.
func (b *bench) measure(ctx context.Context, w workload, rivals []system) (rows []row) {
	rivals = slices.DeleteFunc(slices.Clone(rivals), func(s system) bool { return !s.does(w) })
	trials := map[string][]trial{}
	for round := range b.rounds {
		log.Printf("%s, %d at once: round %d", w.name, w.concurrency, round+1)
		rivals = slices.DeleteFunc(rivals, func(s system) bool {
			t, err := b.trial(ctx, w, s)
			trials[s.name] = append(trials[s.name], t)
			return ctx.Err() != nil || b.report(s.name, err)
		})
	}
	for _, s := range rivals {
		rows = append(rows, summarise(w, s.name, trials[s.name]))
	}
	compare(rows)
	return rows
}
