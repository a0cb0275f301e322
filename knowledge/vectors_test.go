package knowledge_test

import (
	"context"
	"errors"
	"fmt"
	"math"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/kaopu-go/kaopu/knowledge"
)

// pets is a model that knows two words for cats and two for dogs.
type pets struct {
	name string
	mu   sync.Mutex
	// It fails once it has embedded quota texts.
	embedded, quota int
}

func newPets(name string) *pets { return &pets{name: name, quota: math.MaxInt} }

func (p *pets) Name() string { return p.name }

func (p *pets) Embed(_ context.Context, texts []string) (vectors [][]float32, _ error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.embedded >= p.quota {
		return nil, errors.New("connection refused")
	}
	p.embedded += len(texts)
	for _, text := range texts {
		count := func(a, b string) float32 { return float32(strings.Count(text, a) + strings.Count(text, b)) }
		vectors = append(vectors, []float32{count("cat", "猫"), count("dog", "狗"), 0.3})
	}
	return vectors, nil
}

func animals(others int) files {
	src := files{"a.md": "A cat purrs.", "b.md": "A dog barks."}
	for i := range others {
		src[fmt.Sprint(i, ".md")] = fmt.Sprint("Stone ", i)
	}
	return src
}

var cat = knowledge.Query{Text: "猫", Limit: 1}

func TestVectorsFindOtherWordsAndFallBackToKeywords(t *testing.T) {
	model := newPets("one")
	f := newFixture(t, model)
	f.mirror(animals(3))
	f.findsBy(cat, "a.md")
	f.findsBy(knowledge.Query{Text: "猫", Mode: knowledge.Keyword})
	f.findsBy(knowledge.Query{Text: "barks", Limit: 1}, "b.md")

	model.quota = 0
	if r := f.search(knowledge.Query{Text: "purrs"}); r.Mode != knowledge.Keyword || len(r.Hits) != 1 || !strings.Contains(r.Notice, "unavailable") {
		t.Errorf("with the endpoint down: %+v", r)
	}
}

func TestEmbeddingResumesAndIsNotRepeated(t *testing.T) {
	model, src := newPets("one"), animals(48)
	model.quota = 1
	f := newFixture(t, model)
	if report := f.mirror(src); report.Added != 50 || !strings.Contains(report.Summary, "Vectors were not finished") {
		t.Errorf("report: %+v", report)
	}
	if r := f.search(cat); r.Mode != knowledge.Keyword || !strings.Contains(r.Notice, "not finished") {
		t.Errorf("before the vectors are done: %+v", r)
	}
	model.quota = math.MaxInt
	src["a.md"] += "\n\n## Night\n\nIt hunts."
	f.mirror(src)
	f.mirror(src)
	if model.embedded != 51 {
		t.Errorf("embedded %d texts for 51 passages", model.embedded)
	}
	f.findsBy(cat, "a.md")
}

func TestTheJobEmbedsForANewModel(t *testing.T) {
	old := newFixture(t, newPets("one"))
	old.mirror(animals(3))
	f := openFixture(t, old.config, newPets("two"))
	if r := f.search(cat); r.Mode != knowledge.Keyword {
		t.Fatalf("another model's vectors were used: %+v", r)
	}
	ctx, stop := context.WithTimeout(f.ctx, time.Minute)
	var wg sync.WaitGroup
	wg.Go(func() { _ = f.app.Work(ctx) })
	for f.search(cat).Mode != knowledge.Hybrid && ctx.Err() == nil {
		time.Sleep(5 * time.Millisecond)
	}
	stop()
	wg.Wait()
	f.findsBy(cat, "a.md")
}

func TestBuiltInVectorsAreMadeOnce(t *testing.T) {
	model := newPets("one")
	first := newFixture(t, model)
	for _, f := range []fixture{first, openFixture(t, first.config, model).in("other")} {
		f.Builtin(course, animals(3).fs())
		f.findsBy(cat, "a.md")
	}
	if model.embedded != 5+2 {
		t.Errorf("embedded %d texts for 5 passages and 2 queries", model.embedded)
	}
}

func TestEvaluateScoresEachMode(t *testing.T) {
	set := files{
		"corpus.jsonl":   `{"_id":"a","text":"cat"}` + "\n" + `{"_id":2,"title":"Dog","text":"dog barks"}` + "\n" + `{"_id":"c","text":"stone"}`,
		"queries.jsonl":  `{"_id":"q","text":"猫"}` + "\n" + `{"_id":"r","text":"dog"}` + "\n" + `{"_id":"unjudged","text":"stone"}`,
		"qrels/test.tsv": "query-id\tcorpus-id\tscore\r\nq\ta\t1\r\nr\t2\t1\r\nr\tgone\t2\r\n",
	}
	report, err := knowledge.Evaluate(t.Context(), set.fs(), newPets("one"))
	if err != nil {
		t.Fatal(err)
	}
	dog := 1 / (2 + 1/math.Log2(3))
	if math.Abs(report.Keyword.NDCG10-dog/2) > 1e-9 || report.Keyword.Recall5 != 0.25 || math.Abs(report.Hybrid.NDCG10-(1+dog)/2) > 1e-9 {
		t.Errorf("got\n%v", report)
	}
	delete(set, "corpus.jsonl")
	if _, err := knowledge.Evaluate(t.Context(), set.fs(), nil); err == nil || !strings.HasPrefix(err.Error(), "corpus.jsonl") {
		t.Errorf("without a corpus: %v", err)
	}
}
