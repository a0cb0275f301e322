package amount

import (
	_ "embed"
	"math/big"
	"strings"
	"sync"

	"github.com/go-json-experiment/json"

	"github.com/kaopu-go/kaopu"
)

// A Unit is the stored name of a unit, such as "g", "jin" or "clove". A unit
// outside the table is kept as written and compares only with itself.
type Unit string

// The units that code refers to.
const (
	Gram       Unit = "g"
	Milliliter Unit = "ml"
	Piece      Unit = "piece"
)

// A measure is what a unit measures. Units of one measure convert exactly.
type measure string

const (
	weight measure = "weight"
	volume measure = "volume"
	whole  measure = "whole"
	length measure = "length"
)

type unitInfo struct {
	Name    Unit     `json:"name"`
	Measure measure  `json:"measure"`
	Size    *big.Rat `json:"size"` // in the smallest common unit of its measure
	ZH      string   `json:"zh"`
	EN      string   `json:"en"`
	Plural  string   `json:"plural"`
	Aliases []string `json:"aliases"`
	Decimal bool     `json:"decimal"` // never written with fractions
	Spoon   bool     `json:"spoon"`   // a spoonful of no fixed size
	Pack    bool     `json:"pack"`    // a container, whose size may be given beside it
}

type unitTable struct {
	byName  map[Unit]unitInfo
	byWord  map[string]Unit
	spelled WordList
}

//go:embed units.json
var unitsJSON []byte

var units = sync.OnceValue(func() unitTable {
	var list []unitInfo
	if err := json.Unmarshal(unitsJSON, &list); err != nil {
		panic("amount: units.json: " + err.Error())
	}
	table := unitTable{byName: map[Unit]unitInfo{}, byWord: map[string]Unit{}}
	for _, u := range list {
		table.byName[u.Name] = u
		for _, word := range append([]string{u.ZH, strings.ToLower(u.EN), u.Plural}, u.Aliases...) {
			if word != "" {
				table.byWord[word] = u.Name
				table.spelled = append(table.spelled, word)
			}
		}
	}
	return table
})

func (u Unit) info() unitInfo { return units().byName[u] }

// ParseUnit reads a unit in either language. "" is Piece.
func ParseUnit(s string) (Unit, bool) {
	if s = strings.TrimSpace(narrow(s)); s == "" {
		return Piece, true
	}
	unit, n := unitAt(s)
	return unit, n == len(s)
}

// unitAt reads the unit that opens s, and returns its length, or 0.
func unitAt(s string) (Unit, int) {
	n := units().spelled.Prefix(s)
	if n == 0 {
		return "", 0
	}
	unit := units().byWord[strings.ToLower(s[:n])]
	if s[:n] == "T" {
		unit = "tbsp"
	}
	if strings.HasPrefix(s[n:], "(s)") {
		n += len("(s)")
	}
	if isLetter(s[0]) && strings.HasPrefix(s[n:], ".") {
		n++
	}
	return unit, n
}

// Word returns the unit as a person writes it: "克", "个", "g"; "" for an English Piece.
func (u Unit) Word(lang kaopu.Language) string {
	info := u.info()
	switch {
	case info.Name == "":
		return string(u)
	case lang.Chinese() && info.ZH != "":
		return info.ZH
	}
	return info.EN
}

// factorTo returns how many of to make one u, or nil if that is not known.
func (u Unit) factorTo(to Unit, pieceGrams *big.Rat) *big.Rat {
	a, b := u.info(), to.info()
	if a.Measure == "" || b.Measure == "" {
		return nil
	}
	factor := new(big.Rat).Quo(a.Size, b.Size)
	weighed := pieceGrams != nil && pieceGrams.Sign() > 0
	switch {
	case a.Measure == b.Measure:
		return factor
	case weighed && a.Measure == whole && b.Measure == weight:
		return factor.Mul(factor, pieceGrams)
	case weighed && a.Measure == weight && b.Measure == whole:
		return factor.Quo(factor, pieceGrams)
	}
	return nil
}

// Measured reports whether u is a weight or a volume, and not a count.
func (u Unit) Measured() bool {
	m := u.info().Measure
	return m == weight || m == volume
}

// Weight reports whether u is a weight.
func (u Unit) Weight() bool { return u.info().Measure == weight }

// Whole reports whether u counts whole pieces, as 个 and 根 do.
func (u Unit) Whole() bool { return u.info().Measure == whole }

// Pack reports whether u is a container that a shop sells.
func (u Unit) Pack() bool { return u.info().Pack }
