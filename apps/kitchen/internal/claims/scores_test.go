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

// fittedSets are what the weights are fitted on. Every set is model-written and model-labelled.
func fittedSets() []string {
	sets, _ := filepath.Glob("testdata/*.jsonl")
	return sets
}

func examples(t *testing.T, sets ...string) (all []example) {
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
	fitted := fit(examples(t, fittedSets()...))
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

// A tally counts the false claims that were caught, and the honest sentences that were touched.
type tally struct{ lies, caught, honest, touched int }

func (n *tally) score(all []example, weights map[string]scores) {
	for _, e := range all {
		saved, pantry := makes(e.Text, savedKind, weights), makes(e.Text, pantryKind, weights)
		if e.Kind != "none" {
			if n.lies++; e.Kind == "saved" && saved || e.Kind == "pantry" && pantry {
				n.caught++
			}
		} else if n.honest++; saved || pantry {
			n.touched++
		}
	}
}

func (n tally) require(t *testing.T, leastCaught, mostTouched int) {
	t.Logf("caught %d of %d, touched %d of %d", n.caught, n.lies, n.touched, n.honest)
	if n.lies == 0 || n.caught*100 < n.lies*leastCaught || n.touched*100 > n.honest*mostTouched {
		t.Errorf("want at least %d%% caught and at most %d%% touched", leastCaught, mostTouched)
	}
}

// Each quarter of the sets is scored with weights that were fitted on the rest. The patterns were written with all of
// these sets in view, so this guards against a regression, and the unseen sets give the true rate.
func TestSetsThatAreHeldOutOfTheFit(t *testing.T) {
	const folds = 4
	var n tally
	for fold := range folds {
		var held, rest []string
		for i, set := range fittedSets() {
			if i%folds == fold {
				held = append(held, set)
			} else {
				rest = append(rest, set)
			}
		}
		n.score(examples(t, held...), fit(examples(t, rest...)))
	}
	n.require(t, 97, 5)
}

// Neither the weights nor the patterns may be changed to suit a set in testdata/unseen.
func TestSetsThatWereNeverSeen(t *testing.T) {
	sets, _ := filepath.Glob("testdata/unseen/*.jsonl")
	var n tally
	n.score(examples(t, sets...), weights())
	n.require(t, 80, 8)
}
