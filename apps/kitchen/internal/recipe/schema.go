package recipe

import (
	"cmp"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"golang.org/x/net/html"

	"github.com/kaopu-go/kaopu/apps/kitchen/internal/food"
)

// A node is a JSON-LD value: text, or an object with the schema.org properties that a recipe uses.
type node struct {
	literal string

	Type        nodes `json:"@type"`
	Graph       nodes `json:"@graph"`
	Literal     nodes `json:"@value"`
	MainEntity  nodes `json:"mainEntity"`
	Elements    nodes `json:"itemListElement"`
	Item        nodes `json:"item"`
	Name        nodes `json:"name"`
	Text        nodes `json:"text"`
	Value       nodes `json:"value"`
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
		*ns = make(nodes, 1)
		return json.UnmarshalDecode(dec, &(*ns)[0])
	}
	token, err := dec.ReadToken()
	if kind := token.Kind(); err == nil && (kind == '"' || kind == '0') {
		*ns = nodes{{literal: token.String()}}
	}
	return err
}

// lines returns the values as lines of plain text, with nested lists in order.
func (ns nodes) lines() []string {
	var lines []string
	for _, n := range ns {
		text := cmp.Or(plainText(n.literal), n.Literal.text(), n.Text.text(), strings.TrimSpace(n.Value.text()+" "+n.UnitText.text()+" "+n.Name.text()))
		if len(n.Elements) > 0 && text != "" {
			text += ":"
		}
		for line := range strings.Lines(text) {
			if line = strings.Join(strings.Fields(food.Printable(line)), " "); line != "" {
				lines = append(lines, line)
			}
		}
		lines = slices.Concat(lines, n.Elements.lines(), n.Item.lines())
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
		d.Tags = slices.Concat(d.categories, splitTags(strings.Join(n.Keywords.lines(), ",")))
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

func readJSONLD(source string) ([]draft, error) {
	// Pages break lines inside strings, which JSON forbids.
	source = strings.NewReplacer("\n", " ", "\t", " ").Replace(source)
	var top nodes
	if err := json.Unmarshal([]byte(source), &top, jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true)); err != nil {
		return nil, err
	}
	return top.drafts(), nil
}

// readPage returns the recipes in a page's JSON-LD. A broken script is an error only if no other has a recipe.
func readPage(source string) (drafts []draft, err error) {
	tokens := html.NewTokenizer(strings.NewReader(source))
	for tokens.Next() != html.ErrorToken {
		tag := tokens.Token()
		holdsData := slices.ContainsFunc(tag.Attr, func(a html.Attribute) bool {
			return a.Key == "type" && strings.Contains(strings.ToLower(a.Val), "ld+json")
		})
		if tag.Data != "script" || !holdsData || tokens.Next() != html.TextToken {
			continue
		}
		found, broken := readJSONLD(string(tokens.Text()))
		drafts, err = append(drafts, found...), cmp.Or(err, broken)
	}
	if len(drafts) > 0 {
		return drafts, nil
	}
	return nil, err
}

// plainText drops tags and comments, and breaks lines where HTML does.
func plainText(source string) string {
	if !strings.ContainsAny(source, "<&") {
		return source
	}
	var text strings.Builder
	tokens := html.NewTokenizer(strings.NewReader(source))
	for kind := tokens.Next(); kind != html.ErrorToken; kind = tokens.Next() {
		token := tokens.Token()
		if kind == html.TextToken {
			text.WriteString(html.UnescapeString(token.Data))
		} else if slices.Contains([]string{"p", "br", "li", "div", "tr"}, token.Data) {
			text.WriteByte('\n')
		}
	}
	// An unclosed "<" is text, as in "cook <two minutes".
	text.Write(tokens.Raw())
	return text.String()
}
