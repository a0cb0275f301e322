package recipe

import (
	"cmp"
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"golang.org/x/net/html"

	"github.com/kaopu-go/kaopu/apps/kitchen/internal/amount"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/food"
)

// A node is a JSON-LD value: text, or an object with the schema.org properties that a recipe uses.
type node struct {
	literal string
	*object
}

type object struct {
	Type        nodes `json:"@type"`
	Graph       nodes `json:"@graph"`
	Literal     nodes `json:"@value"`
	MainEntity  nodes `json:"mainEntity"`
	Elements    nodes `json:"itemListElement"`
	Item        nodes `json:"item"`
	Name        nodes `json:"name"`
	Text        nodes `json:"text"`
	Value       nodes `json:"value"`
	MinValue    nodes `json:"minValue"`
	MaxValue    nodes `json:"maxValue"`
	Quantity    nodes `json:"requiredQuantity"`
	Amount      nodes `json:"amount"`
	UnitCode    nodes `json:"unitCode"`
	Cuisine     nodes `json:"recipeCuisine"`
	UnitText    nodes `json:"unitText"`
	Description nodes `json:"description"`
	Ingredients nodes `json:"recipeIngredient"`
	Superseded  nodes `json:"ingredients"`
	Steps       nodes `json:"recipeInstructions"`
	Yield       nodes `json:"recipeYield"`
	Category    nodes `json:"recipeCategory"`
	Keywords    nodes `json:"keywords"`
	Tools       nodes `json:"tool"`
	PrepTime    nodes `json:"prepTime"`
	CookTime    nodes `json:"cookTime"`
	TotalTime   nodes `json:"totalTime"`
}

// nodes is a property's values. JSON-LD writes one value with or without a list.
type nodes []node

func (ns *nodes) UnmarshalJSONFrom(dec *jsontext.Decoder) error {
	switch dec.PeekKind() {
	case '[':
		var lists []nodes
		err := json.UnmarshalDecode(dec, &lists)
		*ns = slices.Concat(lists...)
		return err
	case '{':
		*ns = nodes{{object: new(object)}}
		return json.UnmarshalDecode(dec, (*ns)[0].object)
	}
	token, err := dec.ReadToken()
	switch token.Kind() {
	case '"':
		*ns = nodes{{token.String(), noProperties}}
	case '0':
		// JSON has one way to write a number, so its 1.125 is never a thousand.
		n, _ := strconv.ParseFloat(token.String(), 32)
		*ns = nodes{{amount.Unambiguous(strconv.FormatFloat(n, 'f', -1, 32)), noProperties}}
	}
	return err
}

var (
	noProperties = new(object)
	lenientJSON  = json.JoinOptions(jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
)

// unitCodes are the UN/CEFACT codes by which schema.org names units.
var unitCodes = map[string]string{
	"MGM": "mg", "GRM": "g", "KGM": "kg", "ONZ": "oz", "LBR": "lb",
	"MLT": "ml", "CMQ": "ml", "CLT": "cl", "DLT": "dl", "LTR": "l",
	"G25": "tsp", "G24": "tbsp", "G21": "cup", "OZA": "fl oz", "PT": "pint", "PTL": "pint", "QT": "quart", "QTL": "quart", "GLL": "gallon",
	"C62": "", "H87": "", "EA": "", "PCE": "", "NAR": "", "DZN": "dozen", "MIN": "minutes", "HUR": "hours",
}

// quantity words an object that may have a value, a unit and a name: "200 g oats".
func (o *object) quantity() string {
	value := cmp.Or(o.Value.text(), o.Quantity.text(), o.Amount.text(), strings.Trim(o.MinValue.text()+"-"+o.MaxValue.text(), "-"))
	unit := o.UnitText.text()
	if code := strings.TrimPrefix(o.UnitCode.text(), "UN:"); unit == "" && code != "" {
		var known bool
		if unit, known = unitCodes[strings.ToUpper(code)]; !known {
			// Some sites put the unit's own name there. Under any other code the number must not pass for a count.
			if _, known = amount.ParseUnit(code); !known {
				return o.Name.text() + " (" + value + " " + code + ")"
			}
			unit = code
		}
	}
	return strings.TrimSpace(value + " " + unit + " " + o.Name.text())
}

// lines returns the values as lines of plain text, with nested lists in order.
func (ns nodes) lines() []string {
	var lines []string
	for _, n := range ns {
		text := plainText(n.literal)
		if n.object != noProperties {
			text = cmp.Or(n.Literal.text(), n.Text.text(), n.quantity())
		}
		if len(n.Elements) > 0 && text != "" {
			text += ":"
		}
		for line := range strings.Lines(text) {
			if line = strings.Join(strings.Fields(food.Printable(line)), " "); line != "" {
				lines = append(lines, line)
			}
		}
		lines = append(append(lines, n.Elements.lines()...), n.Item.lines()...)
	}
	return lines
}

func (ns nodes) text() string { return strings.Join(ns.lines(), "\n") }

// drafts returns the recipes among the values and in what they contain.
func (ns nodes) drafts() []draft {
	var drafts []draft
	for _, n := range ns {
		typed := slices.ContainsFunc(n.Type, func(t node) bool { return strings.HasSuffix(t.literal, "Recipe") })
		if !typed && len(n.Ingredients) == 0 {
			drafts = append(drafts, slices.Concat(n.Graph, n.MainEntity, n.Elements, n.Item).drafts()...)
			continue
		}
		var d draft
		if names := n.Name.lines(); len(names) > 0 {
			d.Title = names[0]
		}
		d.Steps, d.Tools, d.Notes = n.Steps.lines(), n.Tools.lines(), n.Description.lines()
		d.categories = splitTags(strings.Join(n.Category.lines(), ","))
		d.Tags = slices.Concat(d.categories, splitTags(strings.Join(append(n.Keywords.lines(), n.Cuisine.lines()...), ",")))
		d.Minutes, d.stages = minutesOf(n.TotalTime.text()), minutesOf(n.PrepTime.text())+minutesOf(n.CookTime.text())
		// Sites give ["12", "12 cookies"]: the fullest form tells what is counted.
		if yields := n.Yield.lines(); len(yields) > 0 {
			fullest := slices.MaxFunc(yields, func(a, b string) int { return len(a) - len(b) })
			if d.readYield(fullest); !strings.HasPrefix(fullest, yields[0]+" ") {
				d.readYield(yields[0])
			}
		}
		if len(n.Ingredients) == 0 {
			n.Ingredients = n.Superseded
		}
		d.listTexts(n.Ingredients.lines())
		drafts = append(drafts, d)
	}
	return drafts
}

func readJSONLD(source string, budget *jsonBudget) ([]draft, error) {
	// Pages break lines inside strings, which JSON forbids.
	source = strings.NewReplacer("\n", " ", "\t", " ").Replace(source)
	if err := budget.spend(source); err != nil {
		return nil, err
	}
	var top nodes
	if err := json.Unmarshal([]byte(source), &top, lenientJSON); err != nil {
		return nil, err
	}
	return top.drafts(), nil
}

// readPage returns the recipes in a page's JSON-LD. A broken script is an error only if no other has a recipe.
func readPage(source string, budget *jsonBudget) (drafts []draft, err error) {
	tokens := html.NewTokenizer(strings.NewReader(source))
	for tokens.Next() != html.ErrorToken {
		if !isScript(tokens) || tokens.Next() != html.TextToken {
			continue
		}
		found, broken := readJSONLD(string(tokens.Text()), budget)
		if errors.Is(broken, errTooMuchData) {
			return nil, broken
		}
		drafts, err = append(drafts, found...), cmp.Or(err, broken)
	}
	if len(drafts) > 0 {
		return drafts, nil
	}
	return nil, err
}

// maxTagBytes is the size past which a tag is not looked into.
const maxTagBytes = 4 << 10

// isScript reports whether the current token opens a script of JSON-LD.
func isScript(tokens *html.Tokenizer) bool {
	raw := tokens.Raw()
	return len(raw) < maxTagBytes && len(raw) > len("<script") && strings.EqualFold(string(raw[:len("<script")]), "<script") &&
		strings.Contains(html.UnescapeString(strings.ToLower(string(raw))), "ld+json")
}

// plainText drops tags and comments, and breaks lines where HTML does.
func plainText(source string) string {
	if !strings.ContainsAny(source, "<&") {
		return source
	}
	var text strings.Builder
	tokens := html.NewTokenizer(strings.NewReader(source))
	for kind := tokens.Next(); kind != html.ErrorToken; kind = tokens.Next() {
		if kind == html.TextToken {
			text.WriteString(html.UnescapeString(string(tokens.Text())))
			continue
		}
		switch name, _ := tokens.TagName(); string(name) {
		case "p", "br", "li", "div", "tr":
			text.WriteByte('\n')
		case "sup", "td", "th":
			// Otherwise "1<sup>1</sup>/<sub>2</sub>" would be 11/2.
			if kind == html.StartTagToken {
				text.WriteByte(' ')
			}
		}
	}
	// An unclosed "<" is text, as in "cook <two minutes".
	text.Write(tokens.Raw())
	return text.String()
}
