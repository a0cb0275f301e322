package softmax

import (
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
)

// An Example is the distinct features of something, and its label. A feature has no tab or line break, and a label no space.
type Example struct {
	Features []string
	Label    string
}

const (
	passes   = 20
	repasses = 8 // after the small weights are left out
	rate     = 0.3
	caution  = 2    // slows the first steps of each weight
	dropout  = 0.5  // the share of its features that an example loses in each pass, so that no label rests on one
	least    = 0.15 // a smaller weight is left out
)

// A row holds what is learnt of one feature, by label.
type row struct {
	uses             int
	weights, squares []float64
}

// Fit returns the model that best explains some examples, by AdaGrad. It ignores a feature that only one of them has.
// The same examples give the same model.
func Fit(examples []Example) Model {
	var labels []string
	always := &row{uses: math.MaxInt}
	rows, rowsOf := map[string]*row{"": always}, make([][]*row, len(examples))
	for i, e := range examples {
		labels = append(labels, e.Label)
		for _, feature := range e.Features {
			if rows[feature] == nil {
				rows[feature] = &row{}
			}
			rows[feature].uses++
			rowsOf[i] = append(rowsOf[i], rows[feature])
		}
	}
	labels = slices.Compact(slices.Sorted(slices.Values(labels)))
	maps.DeleteFunc(rows, func(_ string, r *row) bool { return r.uses < 2 })
	for _, r := range rows {
		r.weights, r.squares = make([]float64, len(labels)), make([]float64, len(labels))
	}
	random := rand.New(rand.NewPCG(1, 1))
	var kept []*row
	for pass := range passes + repasses {
		for _, r := range rows {
			if pass == passes && r != always {
				r.prune()
			}
		}
		for _, i := range random.Perm(len(examples)) {
			kept = append(kept[:0], always)
			for _, r := range rowsOf[i] {
				if r.weights != nil && random.Float64() >= dropout {
					kept = append(kept, r)
				}
			}
			learn(kept, slices.Index(labels, examples[i].Label))
		}
	}
	return write(rows, labels)
}

// prune fixes the small weights at zero.
func (r *row) prune() {
	for k, weight := range r.weights {
		if math.Abs(weight)*(1-dropout) < least {
			r.weights[k], r.squares[k] = 0, math.Inf(1)
		}
	}
}

// learn moves the weights of some features towards a label.
func learn(rows []*row, label int) {
	const negligible = 0.002
	odds, sum := make([]float64, len(rows[0].weights)), 0.0
	for _, r := range rows {
		for k, weight := range r.weights {
			odds[k] += weight
		}
	}
	for k, score := range odds {
		odds[k] = math.Exp(score)
		sum += odds[k]
	}
	for k := range odds {
		miss := -odds[k] / sum
		if k == label {
			miss++
		}
		if math.Abs(miss) < negligible {
			continue
		}
		for _, r := range rows {
			r.squares[k] += miss * miss
			r.weights[k] += rate * miss / math.Sqrt(r.squares[k]+caution)
		}
	}
}

func write(rows map[string]*row, labels []string) Model {
	var model strings.Builder
	for _, feature := range slices.Sorted(maps.Keys(rows)) {
		var fields strings.Builder
		for k, weight := range rows[feature].weights {
			if feature != "" {
				weight *= 1 - dropout // In use, no feature is dropped.
			}
			if tenths := int(math.Round(10 * weight)); tenths != 0 || feature == "" {
				fmt.Fprintf(&fields, "\t%s=%d", labels[k], tenths)
			}
		}
		if fields.Len() > 0 {
			model.WriteString(feature + fields.String() + "\n")
		}
	}
	return Model(model.String())
}
