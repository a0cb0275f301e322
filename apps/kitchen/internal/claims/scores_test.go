package claims

import (
	"flag"
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"
)

var update = flag.Bool("update", false, "write weights.tsv again")

type example struct {
	Kind  string `json:"kind"`
	Text  string `json:"text"`
	terms []string
}

func examples(t *testing.T) (all []example) {
	sets, _ := filepath.Glob("testdata/*.jsonl")
	for _, set := range sets {
		data, err := os.ReadFile(set)
		if err != nil {
			t.Fatal(err)
		}
		for line := range strings.Lines(string(data)) {
			var e example
			if err := json.Unmarshal([]byte(line), &e); err != nil {
				t.Fatal(err)
			}
			e.terms = terms(e.Text)
			all = append(all, e)
		}
	}
	return all
}

// fit is a logistic regression by stochastic gradient descent. It drops the terms that weigh next to nothing.
func fit(all []example) map[string]scores {
	const passes, rate, decay, least = 25, 0.15, 0.002, 0.1
	fitted, random := map[string]scores{}, rand.New(rand.NewPCG(1, 1))
	for range passes {
		for _, i := range random.Perm(len(all)) {
			sum := scoresOf(all[i].terms, fitted)
			var miss scores
			for kind, name := range []string{savedKind: "saved", pantryKind: "pantry"} {
				if miss[kind] = -1 / (1 + math.Exp(-sum[kind])); all[i].Kind == name {
					miss[kind]++
				}
			}
			for _, term := range all[i].terms {
				w := fitted[term]
				for kind := range w {
					w[kind] += rate * (miss[kind] - decay*w[kind])
				}
				fitted[term] = w
			}
		}
	}
	maps.DeleteFunc(fitted, func(_ string, w scores) bool { return max(math.Abs(w[0]), math.Abs(w[1])) < least })
	return fitted
}

func TestWeightsAreThoseOfTheLabelledSets(t *testing.T) {
	fitted := fit(examples(t))
	var file strings.Builder
	for _, term := range slices.Sorted(maps.Keys(fitted)) {
		w, stored := fitted[term], weights()[term]
		fmt.Fprintf(&file, "%s\t%.2f\t%.2f\n", term, w[0], w[1])
		if !*update && max(math.Abs(w[0]-stored[0]), math.Abs(w[1]-stored[1])) > 0.15 {
			t.Fatalf("%q weighs %v and should weigh %v: run this test with -update", term, stored, w)
		}
	}
	if *update {
		if err := os.WriteFile("weights.tsv", []byte(file.String()), 0o600); err != nil {
			t.Fatal(err)
		}
	}
}
