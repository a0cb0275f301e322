package recipe

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/kaopu-go/kaopu/apps/kitchen/internal/amount"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/food"
)

// A node is a JSON value: text, or an object with properties. A number is its digits, true is "true", and false and
// null are no node.
type node struct {
	literal    string
	properties []property
}

// A property's name is in lower case, without underscores or a prefix, so "prepTime" and "prep_time" are one.
type property struct {
	name   string
	values nodes
}

// nodes is a property's values. JSON-LD writes one value with or without a list.
type nodes []node

func propertyName(name string) string {
	return strings.ReplaceAll(strings.ToLower(strings.TrimSpace(name[strings.LastIndexAny(name, ":/")+1:])), "_", "")
}

var lenientJSON = json.JoinOptions(jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))

// decodeJSON reads one JSON text within a file's budget.
func decodeJSON(source string, budget *jsonBudget) (nodes, error) {
	if err := budget.spend(source); err != nil {
		return nil, err
	}
	var top nodes
	err := json.Unmarshal([]byte(source), &top, lenientJSON)
	return top, err
}

// UnmarshalJSONFrom appends the next value, or the values of a list.
func (ns *nodes) UnmarshalJSONFrom(dec *jsontext.Decoder) error {
	token, err := dec.ReadToken()
	switch token.Kind() {
	case '[':
		for err == nil && dec.PeekKind() != ']' {
			err = ns.UnmarshalJSONFrom(dec)
		}
		if err == nil {
			_, err = dec.ReadToken()
		}
	case '{':
		var n node
		for err == nil && dec.PeekKind() != '}' {
			err = n.decodeProperty(dec)
		}
		if *ns = append(*ns, n.asList()...); err == nil {
			_, err = dec.ReadToken()
		}
	case '"', 't':
		*ns = append(*ns, node{literal: token.String()})
	case '0':
		// JSON has one way to write a number, so its 1.125 is never a thousand.
		n, _ := strconv.ParseFloat(token.String(), 32)
		*ns = append(*ns, node{literal: amount.Unambiguous(strconv.FormatFloat(n, 'f', -1, 32))})
	}
	return err
}

func (n *node) decodeProperty(dec *jsontext.Decoder) error {
	name, err := dec.ReadToken()
	if err != nil {
		return err
	}
	p := property{name: propertyName(name.String())}
	if p.name == exactProperty {
		var raw jsontext.Value
		raw, err = dec.ReadValue()
		p.values = nodes{{literal: string(raw)}}
	} else {
		err = p.values.UnmarshalJSONFrom(dec)
	}
	n.properties = append(n.properties, p)
	return err
}

// asList returns the values of an object whose names are all numbers, which is how PHP writes a list with gaps. Any other
// object is a list of itself.
func (n node) asList() (values nodes) {
	for _, p := range n.properties {
		if p.name == "" || strings.Trim(p.name, "0123456789") != "" {
			return nodes{n}
		}
		values = append(values, p.values...)
	}
	return values
}

// each calls visit for every node, before those that it contains.
func (ns nodes) each(visit func(*node)) {
	for i := range ns {
		visit(&ns[i])
		for _, p := range ns[i].properties {
			p.values.each(visit)
		}
	}
}

// resolve replaces each reference in a recipe with the node of that @id. A node is used once and is not itself resolved,
// so the data cannot grow or loop.
func (ns nodes) resolve() {
	byID := map[string]node{}
	var references []*node
	ns.each(func(n *node) {
		switch id := n.get("@id").first().literal; {
		case n.get("recipeingredient") != nil:
			for _, p := range n.properties {
				for i, value := range p.values {
					if len(value.properties) == 1 && value.has("@id") {
						references = append(references, &p.values[i])
					}
				}
			}
		case id != "" && len(n.properties) > 1 && !n.holds("recipeingredient"):
			byID[id] = *n
		}
	})
	for _, reference := range references {
		id := reference.get("@id").first().literal
		if target, ok := byID[id]; ok {
			*reference = target
			delete(byID, id)
		}
	}
}

// holds reports whether n has a property of that name at any depth.
func (n node) holds(name string) (found bool) {
	nodes{n}.each(func(inner *node) { found = found || inner.has(name) })
	return found
}

func (n node) has(name string) bool {
	return slices.ContainsFunc(n.properties, func(p property) bool { return p.name == name })
}

// get returns the values of the first of the names that has any.
func (n node) get(names ...string) nodes {
	for _, name := range names {
		var values nodes
		for _, p := range n.properties {
			if p.name == name {
				values = append(values, p.values...)
			}
		}
		if slices.ContainsFunc(values, func(v node) bool { return strings.TrimSpace(v.literal) != "" || len(v.properties) > 0 }) {
			return values
		}
	}
	return nil
}

func (n node) text(names ...string) string { return n.get(names...).text() }

func (ns nodes) first() node {
	if len(ns) == 0 {
		return node{}
	}
	return ns[0]
}

// lines returns the values as lines of plain text, with nested lists in order.
func (ns nodes) lines() []string {
	var lines []string
	for _, n := range ns {
		text, elements := plainText(n.literal), n.get("itemlistelement")
		if len(n.properties) > 0 {
			text = cmp.Or(n.text("@value", "text"), n.quantity())
		}
		if len(elements) > 0 && text != "" {
			text += ":"
		}
		for line := range strings.Lines(text) {
			if line = strings.Join(strings.Fields(food.Printable(line)), " "); line != "" {
				lines = append(lines, line)
			}
		}
		lines = append(append(lines, elements.lines()...), n.get("item").lines()...)
	}
	return lines
}

func (ns nodes) text() string { return strings.Join(ns.lines(), "\n") }

// unitCodes are the UN/CEFACT codes by which schema.org names units.
var unitCodes = map[string]string{
	"MGM": "mg", "GRM": "g", "KGM": "kg", "ONZ": "oz", "LBR": "lb",
	"MLT": "ml", "CMQ": "ml", "CLT": "cl", "DLT": "dl", "LTR": "l",
	"G25": "tsp", "G24": "tbsp", "G21": "cup", "OZA": "fl oz", "PT": "pint", "PTL": "pint", "QT": "quart", "QTL": "quart", "GLL": "gallon",
	"C62": "", "H87": "", "EA": "", "PCE": "", "NAR": "", "DZN": "dozen", "MIN": "minutes", "HUR": "hours",
}

// quantity words an object that may have a value, a unit and a name: "200 g oats".
func (n node) quantity() string {
	value := cmp.Or(n.text("value", "requiredquantity", "amount", "quantity"), strings.Trim(n.text("minvalue")+"-"+n.text("maxvalue"), "-"))
	unit, name := n.text("unittext", "unit"), n.text("name", "ingredient", "description")
	if code := strings.TrimPrefix(n.text("unitcode"), "UN:"); unit == "" && code != "" {
		var known bool
		if unit, known = unitCodes[strings.ToUpper(code)]; !known {
			// Some sites put the unit's own name there. Under any other code the number must not pass for a count.
			if _, known = amount.ParseUnit(code); !known {
				return name + " (" + value + " " + code + ")"
			}
			unit = code
		}
	}
	return strings.TrimSpace(value + " " + unit + " " + name)
}
