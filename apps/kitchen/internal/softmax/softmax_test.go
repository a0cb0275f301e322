package softmax

import (
	"fmt"
	"math"
	"testing"
)

func TestAFittedModelIsSureOnlyOfWhatItHasSeen(t *testing.T) {
	var examples []Example
	for i := range 200 {
		noise := fmt.Sprint("noise ", i%7)
		examples = append(examples, Example{[]string{"red", noise}, "stop"}, Example{[]string{"绿", noise, fmt.Sprint("once ", i)}, "go"})
	}
	m := Fit(examples)
	if m != Fit(examples) {
		t.Error("the same examples gave another model")
	}
	if stop, goes := m.Odds([]string{"red", "unseen"})["stop"], m.Odds([]string{"绿"})["go"]; stop < 0.8 || goes < 0.8 {
		t.Errorf("the chances are %v and %v", stop, goes)
	}
	if odds := m.Odds([]string{"amber"}); math.Abs(odds["stop"]-0.5) > 0.2 || math.Abs(odds["stop"]+odds["go"]-1) > 1e-9 {
		t.Errorf("with nothing to go by, the chances are %v", odds)
	}
	if !m.Knows("red") || m.Knows("once 1") || m.Knows("re") {
		t.Errorf("the model has the wrong features:\n%s", m)
	}
}

func TestEveryRowIsFound(t *testing.T) {
	m := Model("\ta=0\n")
	for i := range 50 {
		m += Model(fmt.Sprintf("f%02d\ta=%d\n", i, i))
		for j := range 50 {
			if got, want := m.row(fmt.Sprintf("f%02d", j)), map[bool]string{true: fmt.Sprint("a=", j)}[j <= i]; got != want {
				t.Fatalf("row %d of %d is %q", j, i+1, got)
			}
		}
	}
}
