package web

import (
	"fmt"
	"math"
	"strconv"
	"unicode/utf8"
)

// A plot is a Chart laid out in percentages, so that it fills any width while its
// text keeps its size.
type plot struct {
	Chart
	Rules, Ticks []plotLabel
	Bars, Dots   []plotMark
	Strokes      []plotStroke
}

type plotLabel struct {
	At   percent
	Text string
}

type plotMark struct {
	X, Y, Width, Height percent
	Colour              int
	Text                string
}

type plotStroke struct {
	X1, Y1, X2, Y2 percent
	Colour         int
}

type percent float64

func (p percent) String() string { return strconv.FormatFloat(float64(p), 'f', 2, 64) + "%" }

// tickRoom is how many characters of labels fit under a chart on a phone.
const tickRoom = 42

func (c Chart) plot() plot {
	p := plot{Chart: c}
	if len(c.Labels) == 0 {
		return p
	}
	top := c.top()
	for i := range 3 {
		p.Rules = append(p.Rules, plotLabel{percent(100 - 50*i), compact(top * float64(i) / 2)})
	}
	slot := 100 / percent(len(c.Labels))
	widest := 1
	for _, label := range c.Labels {
		widest = max(widest, utf8.RuneCountInString(label))
	}
	every := 1 + len(c.Labels)*(widest+2)/tickRoom
	for i, label := range c.Labels {
		x := slot * (percent(i) + 0.5)
		if (len(c.Labels)-1-i)%every == 0 {
			p.Ticks = append(p.Ticks, plotLabel{x, label})
		}
		p.addColumn(i, x, slot, top)
	}
	return p
}

func (p *plot) addColumn(i int, x, slot percent, top float64) {
	floor, width := percent(100), min(slot*0.62, 7)
	for s, series := range p.Series {
		value, ok := series.at(i)
		if !ok {
			continue
		}
		height := percent(100 * value / top)
		mark := plotMark{X: x, Y: 100 - height, Colour: s % 4, Text: fmt.Sprintf("%s · %s %s%s", p.Labels[i], series.Name, compact(value), p.Unit)}
		if p.Lines {
			p.Dots = append(p.Dots, mark)
			if previous, ok := series.at(i - 1); ok {
				p.Strokes = append(p.Strokes, plotStroke{x - slot, percent(100 - 100*previous/top), x, mark.Y, mark.Colour})
			}
		} else if value > 0 {
			floor -= height
			mark.X, mark.Y, mark.Width, mark.Height = x-width/2, floor, width, height
			p.Bars = append(p.Bars, mark)
		}
	}
}

func (s Series) at(i int) (value float64, ok bool) {
	if i < 0 || i >= len(s.Values) || math.IsNaN(s.Values[i]) || math.IsInf(s.Values[i], 0) {
		return 0, false
	}
	return max(s.Values[i], 0), true
}

// top returns a round number that no column passes, and whose half is round too.
func (c Chart) top() float64 {
	highest := 0.0
	for i := range c.Labels {
		sum := 0.0
		for _, series := range c.Series {
			value, _ := series.at(i)
			if c.Lines {
				sum = 0
			}
			sum += value
			highest = max(highest, sum)
		}
	}
	if highest == 0 || highest == 1 {
		return 2
	}
	unit := math.Pow(10, math.Floor(math.Log10(highest)))
	for _, multiple := range []float64{1, 2, 4, 6, 8} {
		if multiple*unit >= highest {
			return multiple * unit
		}
	}
	return 10 * unit
}

// compact writes a number to three digits, in thousands or millions if it is large.
func compact(value float64) string {
	suffix := ""
	if value >= 1e6 {
		value, suffix = value/1e6, "M"
	} else if value >= 1e4 {
		value, suffix = value/1e3, "k"
	}
	if value < 100 {
		value, _ = strconv.ParseFloat(strconv.FormatFloat(value, 'g', 3, 64), 64)
		return strconv.FormatFloat(value, 'f', -1, 64) + suffix
	}
	return strconv.FormatFloat(value, 'f', 0, 64) + suffix
}
