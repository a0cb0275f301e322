package web

import (
	"math"
	"testing"
)

func TestBarsStackWithinTheChartAndGapsAreLeftOut(t *testing.T) {
	chart := Chart{Labels: []string{"a", "b", "c"}, Series: []Series{{Values: []float64{3, math.NaN(), 1}}, {Values: []float64{4}}}}
	p := chart.plot()
	if len(p.Bars) != 3 || p.Rules[2].Text != "8" || p.Bars[1].Y != 12.5 || p.Bars[1].Y+p.Bars[1].Height != p.Bars[0].Y {
		t.Errorf("got the bars %+v under %+v", p.Bars, p.Rules)
	}
	chart.Lines = true
	if p := chart.plot(); len(p.Dots) != 3 || len(p.Strokes) != 0 || p.Rules[2].Text != "4" {
		t.Errorf("got the lines %+v under %+v", p.Strokes, p.Rules)
	}
}
