// Package softmax is multinomial logistic regression over named features. A fitted model is sorted text, so that it can
// be embedded, read in a diff and used with no time spent on loading.
package softmax

import (
	"math"
	"strconv"
	"strings"
)

// A Model has a line for each feature, in order: the feature, and then each label that it bears on with its weight in
// tenths. Tabs part the fields. The first line is that of the empty feature, which is in every example and lists every label.
type Model string

// Odds returns the chance of each label, given some distinct features. The chances add up to 1.
func (m Model) Odds(features []string) map[string]float64 {
	odds := map[string]float64{}
	for _, feature := range append([]string{""}, features...) {
		for field := range strings.FieldsSeq(m.row(feature)) {
			label, tenths, _ := strings.Cut(field, "=")
			weight, _ := strconv.Atoi(tenths)
			odds[label] += float64(weight) / 10
		}
	}
	sum := 0.0
	for label, score := range odds {
		odds[label] = math.Exp(score)
		sum += odds[label]
	}
	for label := range odds {
		odds[label] /= sum
	}
	return odds
}

// Knows reports whether a feature bears on any label.
func (m Model) Knows(feature string) bool { return m.row(feature) != "" }

// row returns the weights of a feature by binary search, or "".
func (m Model) row(feature string) string {
	for lines := string(m); lines != ""; {
		start := strings.LastIndexByte(lines[:len(lines)/2], '\n') + 1
		line, after, _ := strings.Cut(lines[start:], "\n")
		switch name, weights, _ := strings.Cut(line, "\t"); {
		case name == feature:
			return weights
		case name < feature:
			lines = after
		default:
			lines = lines[:start]
		}
	}
	return ""
}
