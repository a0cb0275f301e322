package index

import (
	"os"
	"strconv"
)

var Tune = map[string]float64{}
var Trace func(string)

func P(name string, def float64) float64 {
	if v, ok := Tune[name]; ok {
		return v
	}
	if v, err := strconv.ParseFloat(os.Getenv("P_"+name), 64); err == nil {
		return v
	}
	return def
}
