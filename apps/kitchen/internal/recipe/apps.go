package recipe

import (
	"slices"
	"strings"

	"github.com/kaopu-go/kaopu/apps/kitchen/internal/amount"
)

// appIngredient words an ingredient that Mealie or Tandoor has stored in parts, after any heading that it opens.
func (n node) appIngredient() []string {
	note := strings.Join(n.get("note").lines(), " ")
	if n.text("isheader") != "" {
		return []string{note + ":"}
	}
	var lines []string
	if title := n.text("title"); title != "" {
		lines = append(lines, title+":")
	}
	name, count, unit := n.text("food", "referencedrecipe"), n.text("quantity", "amount"), n.text("unit")
	if name == "" {
		name, note = note, ""
		// Mealie keeps an unparsed line in the note, and gives it a quantity of 1 that it does not show.
		if unit == "" && (n.text("disableamount") != "" || count == "1" || amount.ParseLine(name).Amount.Known()) {
			count = ""
		}
	}
	if count == "0" || n.text("noamount") != "" {
		count, unit = "", ""
	}
	// Tandoor's own parser leaves the "(907 g)" of "2 lb (907 g) beef" in the food's name.
	line := strings.Join(strings.Fields(count+" "+unit+" "+name), " ")
	if note != "" {
		line += " (" + strings.TrimSuffix(strings.TrimPrefix(note, "("), ")") + ")"
	}
	return append(lines, line)
}

func (n node) isTandoor() bool {
	return n.has("name") && slices.ContainsFunc(n.get("steps"), func(step node) bool { return step.has("instruction") && step.has("ingredients") })
}

// readTandoor reads a recipe whose ingredients stand under its steps.
func (d *draft) readTandoor(n node) {
	var lines []string
	for _, step := range n.get("steps") {
		ingredients := ingredientLines(step.get("ingredients"))
		if name := step.text("name"); name != "" {
			d.Steps, lines = append(d.Steps, name+":"), append(lines, name+":")
		}
		d.Steps, lines = append(d.Steps, step.get("instruction").lines()...), append(lines, ingredients...)
	}
	d.listTexts(lines)
	// Tandoor writes 1 where nobody has given the servings.
	if yield := strings.TrimSpace(n.text("servings") + " " + n.text("servingstext")); yield != "1" {
		d.readYields([]string{yield})
	}
}
