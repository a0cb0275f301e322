package knowledge_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/core"
	"github.com/kaopu-go/kaopu/internal/need"
	"github.com/kaopu-go/kaopu/knowledge"
	"github.com/kaopu-go/kaopu/model"
)

// configured returns the embedder that the environment names, or nil.
func configured(t *testing.T) core.Embedder {
	_, embedder, err := model.FromEnv(os.Getenv)
	if err != nil {
		t.Fatal(err)
	}
	return embedder
}

func TestRetrievalReachesItsTargets(t *testing.T) {
	corpus, embedder := need.Corpus(t), configured(t)
	for set, target := range map[string]float64{
		"cmrc2018": 0.984, "xquad-zh": 0.966, "xquad-en": 0.966, "capretrieval-zh": 0.78, "xquad-zh2en": 0.137,
	} {
		t.Run(set, func(t *testing.T) {
			r, err := knowledge.Evaluate(t.Context(), os.DirFS(filepath.Join(corpus, "retrieval", set)), embedder)
			if err != nil {
				t.Fatal(err)
			}
			t.Logf("\n%v", r)
			if r.Keyword.NDCG10 < target {
				t.Errorf("keyword search is below %v", target)
			}
			if r.Hybrid != nil && r.Hybrid.NDCG10 < max(r.Keyword.NDCG10, r.Vector.NDCG10)-0.01 {
				t.Error("hybrid search is worse than one of its parts")
			}
		})
	}
}

func TestQuestionsAreAnsweredFromTheRightFileOrRefused(t *testing.T) {
	corpus, f := need.Corpus(t), newFixture(t, configured(t))
	for name, dir := range map[string]string{
		"way-to-go-zh":           "courses/way-to-go-zh/content",
		"learn-go-with-tests-en": "courses/learn-go-with-tests-en/content",
		"howtocook-tips":         "recipes/howtocook/tips",
	} {
		into := knowledge.Collection{Key: knowledge.Key{Kind: "course", Name: name}}
		_, err := f.Import(f.ctx, into, kaopu.Import{FS: os.DirFS(filepath.Join(corpus, dir)), Path: "."}, knowledge.Mirror)
		f.check(err)
	}
	for _, set := range []string{"listed", "tuning", "held-out"} {
		t.Run(set, func(t *testing.T) {
			data, err := os.ReadFile("testdata/questions-" + set + ".jsonl")
			if err != nil {
				t.Fatal(err)
			}
			var covered, cited, others, refused float64
			for line := range strings.Lines(string(data)) {
				var q struct {
					Course string   `json:"course"`
					Text   string   `json:"text"`
					Files  []string `json:"files"`
				}
				if err := json.Unmarshal([]byte(line), &q); err != nil {
					t.Fatal(err)
				}
				e, err := f.Evidence(f.ctx, knowledge.Query{Text: q.Text, In: knowledge.Key{Kind: "course", Name: q.Course}})
				if err != nil {
					t.Fatal(err)
				}
				if len(q.Files) == 0 {
					if others++; !e.Covered {
						refused++
					}
				} else if covered++; e.Covered && slices.ContainsFunc(e.Hits, func(h knowledge.Hit) bool { return slices.Contains(q.Files, h.Source) }) {
					cited++
				}
			}
			t.Logf("a right file for %v of %v covered questions; %v of %v others refused", cited, covered, refused, others)
			if cited < 0.75*covered || refused < 0.85*others {
				t.Error("below 75% or 85%")
			}
		})
	}
}
