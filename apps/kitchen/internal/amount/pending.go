package amount

import (
	"math/big"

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

// ParseUnit reads a unit in either language. "" is Piece.
func ParseUnit(s string) (Unit, bool) { panic("pending") }

// Word returns the unit as a person writes it: "克", "个", "g"; "" for an English Piece.
func (u Unit) Word(lang kaopu.Language) string { panic("pending") }

func (u Unit) factorTo(Unit, *big.Rat) *big.Rat { panic("pending") }

// Parse reads text that is an amount and nothing else: "1.5", "一斤半", "1 1/2 cups".
func Parse(s string) (Amount, bool) { panic("pending") }

// Words returns a as a cook writes it: "半个", "1 1/2 cups", "167 克". Unknown is "".
func (a Amount) Words(lang kaopu.Language) string { panic("pending") }

// Of words a with a food: "鸡蛋 3 个", "3 tomatoes", "200 g beef".
func (a Amount) Of(food string, lang kaopu.Language) string { panic("pending") }

// ToBuy rounds a up to what a shop sells: whole pieces, packs and grams.
func (a Amount) ToBuy() Amount { panic("pending") }

// A Line is one food with its amount.
type Line struct {
	// Name is the food without its amount and remarks.
	Name   string `json:"name"`
	Amount Amount `json:"amount,omitzero"`
	// Also is the same quantity in another unit, as in "1 根（约 300g）".
	Also Amount `json:"also,omitzero"`
	// Note is the rest of the line: "切片", "finely chopped", "适量".
	Note     string `json:"note,omitempty"`
	Optional bool   `json:"optional,omitzero"`
	// Alternatives are foods that can stand in for Name.
	Alternatives []string `json:"alternatives,omitempty"`
}

// ParseLine reads one ingredient line, with the name first or last.
func ParseLine(s string) Line { panic("pending") }

// ParseList reads a phrase that names several foods: "6个鸡蛋和一斤五花肉".
func ParseList(s string) []Line { panic("pending") }
