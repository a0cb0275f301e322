// Package shopping keeps the shopping list: what the saved meals need, less what is at home, and what members add.
package shopping

// Everything stands for every line of the list in Remove, Bought, Tick or Untick.
const Everything = "all"

// A Request is the input of changeShopping. Its parts take effect together, removals first.
type Request struct {
	// Add holds anything to buy, food or not, each with its amount if it has one: "2 lemons", "洗衣液".
	Add []string `json:"add,omitempty"`
	// Remove takes things off the list. What a saved meal needs comes back if that need changes.
	Remove []string `json:"remove,omitempty"`
	// Bought takes the list's amounts, unless it gives others.
	Bought []string `json:"bought,omitempty" model:"rare" jsonschema:"moves these items, or all, from the list to the pantry"`
	Tick   []string `json:"tick,omitempty" model:"rare" jsonschema:"marks items as bought, and leaves the pantry alone"`
	Untick []string `json:"untick,omitempty" model:"rare"`
	Units  string   `json:"units,omitempty" enum:"metric,us,jin" model:"rare" jsonschema:"those that the household shops in"`
	// Correct withdraws the thread's last pending changeShopping draft, so the request must hold all that still stands.
	Correct bool `json:"correct,omitzero" model:"rare" jsonschema:"replaces the last pending draft of this tool"`
}
