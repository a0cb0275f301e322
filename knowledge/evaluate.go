package knowledge

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"math"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/core"
	"github.com/kaopu-go/kaopu/knowledge/internal/document"
	"github.com/kaopu-go/kaopu/knowledge/internal/index"
	"github.com/kaopu-go/kaopu/knowledge/internal/reader"
)

// Scores measure one mode on a retrieval set.
type Scores struct {
	// NDCG10 uses linear gain.
	NDCG10 float64 `json:"ndcg10"`
	// Recall5 is the share of a query's relevant documents among the first five.
	Recall5 float64 `json:"recall5"`
	// P50 is the median time of a search, in milliseconds.
	P50 float64 `json:"p50_ms"`
}

// A Report compares the modes. Vector and Hybrid are nil without an Embedder.
type Report struct {
	Keyword Scores  `json:"keyword"`
	Vector  *Scores `json:"vector,omitempty"`
	Hybrid  *Scores `json:"hybrid,omitempty"`
}

// String lays the report out as a table.
func (r Report) String() string {
	table := "mode     nDCG@10  recall@5  p50 ms"
	for i, s := range []*Scores{&r.Keyword, r.Vector, r.Hybrid} {
		if s != nil {
			table += fmt.Sprintf("\n%-8s %7.4f  %8.4f  %6.2f", []Mode{Keyword, Vector, Hybrid}[i], s.NDCG10, s.Recall5, s.P50)
		}
	}
	return table
}

// A judged query has the gain of each document that is relevant to it.
type judged struct {
	text  string
	gains map[string]float64
}

var scratch = Collection{Key: Key{"set", "set"}}

// Evaluate indexes a set in BEIR layout (corpus.jsonl, queries.jsonl and
// qrels/test.tsv) in scratch storage, and scores the queries that have
// judgements. A document ranks where its best passage does. The embedder may be nil.
func Evaluate(ctx context.Context, set fs.FS, embedder core.Embedder) (report Report, err error) {
	queries, err := readQueries(set)
	if err != nil {
		return report, err
	}
	dir, err := os.MkdirTemp("", "kaopu-retrieval-")
	if err != nil {
		return report, err
	}
	defer os.RemoveAll(dir)
	app, err := kaopu.Open(ctx, kaopu.Config{Dir: dir})
	if err != nil {
		return report, err
	}
	defer app.Close()
	l, err := Open(ctx, app, embedder)
	if err != nil {
		return report, err
	}
	ctx = kaopu.WithCaller(ctx, kaopu.Caller{User: "eval", Tenant: "eval", Language: kaopu.CallerOf(ctx).Language})
	if err := l.importCorpus(ctx, set); err != nil {
		return report, err
	}
	if report.Keyword, err = l.measure(ctx, queries, Keyword); err != nil || embedder == nil {
		return report, err
	}
	report.Vector, report.Hybrid = new(Scores), new(Scores)
	if *report.Vector, err = l.measure(ctx, queries, Vector); err == nil {
		*report.Hybrid, err = l.measure(ctx, queries, Hybrid)
	}
	return report, err
}

func (l *Library) importCorpus(ctx context.Context, set fs.FS) error {
	in := &incoming{}
	err := eachLine(set, "corpus.jsonl", func(id, title, text string) error {
		d := document.Document{Head: document.Head{ID: id, Source: id, Title: document.Label(title)}}
		d.AddPage(0, nil, cmp.Or(text, title))
		in.files = append(in.files, incomingFile{d})
		return nil
	})
	if err != nil {
		return err
	}
	if _, err := l.store(ctx, scratch, in, Add); err != nil {
		return err
	}
	if err := l.read(ctx, func(*index.View) error { return nil }); err != nil {
		return err
	}
	return l.embed(ctx, scratch.Key)
}

func (l *Library) measure(ctx context.Context, queries []judged, mode Mode) (Scores, error) {
	var sum Scores
	times := make([]time.Duration, len(queries))
	for i, q := range queries {
		var ranking []string
		start := time.Now()
		// A second search is needed only if some documents have several passages among the first.
		for _, limit := range []int{10, 20, maxLimit} {
			found, err := l.Search(ctx, Query{Text: q.text, Limit: limit, Mode: mode})
			if err != nil {
				return Scores{}, err
			}
			if found.Notice != "" {
				return Scores{}, kaopu.Errorf(kaopu.Unavailable, "%s", found.Notice)
			}
			times[i], ranking = cmp.Or(times[i], time.Since(start)), nil
			for _, h := range found.Hits {
				if !slices.Contains(ranking, h.Document) {
					ranking = append(ranking, h.Document)
				}
			}
			if len(ranking) >= 10 || len(found.Hits) < limit {
				break
			}
		}
		ndcg, recall := q.grade(ranking)
		sum.NDCG10, sum.Recall5 = sum.NDCG10+ndcg, sum.Recall5+recall
	}
	slices.Sort(times)
	n := float64(len(queries))
	return Scores{sum.NDCG10 / n, sum.Recall5 / n, float64(times[len(times)/2].Microseconds()) / 1000}, nil
}

func (q judged) grade(ranking []string) (ndcg10, recall5 float64) {
	if len(q.gains) == 0 {
		return 0, 0
	}
	discounted := func(gains []float64) (sum float64) {
		for i, gain := range gains[:min(len(gains), 10)] {
			sum += gain / math.Log2(float64(i+2))
		}
		return sum
	}
	got := make([]float64, len(ranking))
	for i, id := range ranking {
		if got[i] = q.gains[id]; got[i] > 0 && i < 5 {
			recall5 += 1 / float64(len(q.gains))
		}
	}
	ideal := slices.Sorted(maps.Values(q.gains))
	slices.Reverse(ideal)
	return discounted(got) / discounted(ideal), recall5
}

func badSet(name string, err error) error {
	return kaopu.Errorf(kaopu.Invalid, "%s: %w (a set has corpus.jsonl, queries.jsonl and qrels/test.tsv)", name, err)
}

func readQueries(set fs.FS) ([]judged, error) {
	const name = "qrels/test.tsv"
	file, err := set.Open(name)
	if err != nil {
		return nil, badSet(name, err)
	}
	defer file.Close()
	data, err := io.ReadAll(reader.Decode(file))
	if err != nil {
		return nil, badSet(name, err)
	}
	gains := map[string]map[string]float64{}
	for n, line := range strings.Split(strings.TrimSpace(string(data)), "\n") {
		cells := strings.Split(strings.TrimSpace(line), "\t")
		gain, err := strconv.ParseFloat(cells[len(cells)-1], 64)
		if cells[0] == "" || n == 0 && err != nil {
			continue
		}
		if len(cells) != 3 || err != nil {
			return nil, badSet(name, fmt.Errorf("line %d is not a query, a document and a score with tabs between", n+1))
		}
		if gains[cells[0]] == nil {
			gains[cells[0]] = map[string]float64{}
		}
		if gain > 0 {
			gains[cells[0]][cells[1]] = gain
		}
	}
	var queries []judged
	err = eachLine(set, "queries.jsonl", func(id, _, text string) error {
		if gains[id] != nil {
			queries = append(queries, judged{text, gains[id]})
		}
		return nil
	})
	if err == nil && len(queries) == 0 {
		err = badSet(name, errors.New("it judges none of the queries"))
	}
	return queries, err
}

func eachLine(set fs.FS, name string, visit func(id, title, text string) error) error {
	file, err := set.Open(name)
	if err != nil {
		return badSet(name, err)
	}
	defer file.Close()
	decoder := jsontext.NewDecoder(reader.Decode(file))
	for n := 1; ; n++ {
		var line struct {
			ID    jsontext.Value `json:"_id"`
			Title string         `json:"title"`
			Text  string         `json:"text"`
		}
		switch err := json.UnmarshalDecode(decoder, &line); {
		case errors.Is(err, io.EOF):
			return nil
		case err != nil:
			return badSet(name, fmt.Errorf("entry %d: %w", n, err))
		}
		id := reader.Scalar(line.ID)
		if id == "" {
			return badSet(name, fmt.Errorf("entry %d has no _id", n))
		}
		if err := visit(id, line.Title, line.Text); err != nil {
			return err
		}
	}
}
