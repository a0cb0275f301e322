// Package pantry keeps what a household has at home.
package pantry

// A Query is the input of readPantry. The zero Query reads everything.
type Query struct {
	// Foods keeps only the lots of these foods.
	Foods []string `json:"foods,omitempty"`
	// Expiring keeps only what has expired or soon will.
	Expiring bool `json:"expiring,omitzero" model:"-"`
}

// A Request is the input of updatePantry.
type Request struct {
	Changes []Change `json:"changes"`
	// Correct withdraws the thread's last pending updatePantry draft, so Changes must hold all that still stands.
	Correct bool `json:"correct,omitzero" model:"rare" jsonschema:"replaces the last pending draft of this tool"`
}

// The operations of a [Change].
const (
	Add     = "add"     // some was bought
	Use     = "use"     // some was used or thrown away; all of it, without Amount or Fraction
	Set     = "set"     // the amount, expiry or place is now this; what is left out stays
	Expired = "expired" // what has expired is thrown away: of Food, or of every food
)

// A Change is one change to the pantry.
type Change struct {
	Op   string `json:"op" enum:"add,use,set,expired"`
	Food string `json:"food,omitempty"`
	// Expires is YYYY-MM-DD or the user's own words.
	Expires string `json:"expires,omitempty"`
	// Amount has its unit: "6", "1.5 kg", "两盒".
	Amount   string `json:"amount,omitempty"`
	Fraction string `json:"fraction,omitempty" model:"rare" jsonschema:"such as 1/2: the share that was used, or for set the share that is left"`
	Place    string `json:"place,omitempty" model:"rare"`
}
