package recipe

import (
	"html"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
)

// The search of a page's code tries so many objects, each within so many bytes of its ingredients.
const maxCodeTries, maxCodeReach = 30, 128 << 10

// ingredientsKey finds the name of a list of ingredients, with the escapes that it has inside a string or an attribute.
var ingredientsKey = pattern(`^ngredient(?:s|Groups|Sections)?(?:(\\{0,3})"|(&quot;|&#34;)):`)

// draftsInCode returns the recipes that a page holds as JSON for its scripts: bare, inside a string or in an attribute. No code is run.
func draftsInCode(page []byte, budget *jsonBudget) (drafts []draft) {
	tries := 0
	code := string(page)
	for at := 0; tries < maxCodeTries; at++ {
		next := strings.Index(code[at:], "ngredient")
		if at += next; next < 0 {
			break
		}
		key := ingredientsKey().FindStringSubmatch(code[at:min(len(code), at+30)])
		if key == nil {
			continue
		}
		before, after := code[max(at-maxCodeReach, 0):at], code[at:min(len(code), at+maxCodeReach)]
		for escapes := len(key[1]); escapes > 0; escapes /= 2 {
			before, after = unescapeCode.Replace(before), unescapeCode.Replace(after)
		}
		if key[2] != "" {
			before, after = html.UnescapeString(before), html.UnescapeString(after)
		}
		tries++
		object, _ := jsontext.NewDecoder(strings.NewReader(before[max(openBrace(before), 0):]+after), lenientJSON).ReadValue()
		if top, err := decodeJSON(string(object), budget); err == nil {
			drafts = append(drafts, top.drafts()...)
		}
	}
	return drafts
}

var unescapeCode = strings.NewReplacer(`\\`, `\`, `\"`, `"`)

// openBrace returns the place of the last brace that is still open at the end of s, or -1.
func openBrace(s string) int {
	for i, depth := len(s)-1, 0; i >= 0; i-- {
		switch s[i] {
		case '}':
			depth++
		case '{':
			if depth--; depth < 0 {
				return i
			}
		}
	}
	return -1
}
