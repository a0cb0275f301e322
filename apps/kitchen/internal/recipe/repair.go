package recipe

import (
	"html"
	"strings"
)

// softBreak stands for a line break that a page has left inside a JSON string. It counts as a space, except in a
// list of ingredients that is one string.
const softBreak = "\u2028"

// repairJSON rewrites what pages put in their JSON-LD as one valid list: text that is entity-escaped, comments, CDATA
// marks, stray or missing commas, several values in a row, and line breaks, bare quotes and bad escapes in strings.
func repairJSON(source string) string {
	if quote := strings.IndexByte(source, '"'); quote < 0 || strings.Contains(source[:quote], "&") {
		source = html.UnescapeString(source)
	}
	source = strings.NewReplacer("<![CDATA[", "", "]]>", "").Replace(source)
	out, closers := []byte{'['}, []byte(nil)
	separate := func() {
		if last := out[len(out)-1]; last != '[' && last != '{' && last != ':' {
			out = append(out, ',')
		}
	}
	for rest := source; rest != ""; {
		switch c := rest[0]; {
		case strings.HasPrefix(rest, "/*"):
			_, rest, _ = strings.Cut(rest, "*/")
			continue
		case strings.HasPrefix(rest, "//") && (len(closers) > 0 || !strings.ContainsAny(rest[:min(len(rest), 4)], "{[")):
			_, rest, _ = strings.Cut(rest, "\n")
			continue
		case strings.HasPrefix(rest, "<!--") && len(closers) > 0:
			_, rest, _ = strings.Cut(rest, "-->")
			continue
		case c == '{' || c == '[':
			separate()
			out, closers = append(out, c), append(closers, c+2)
		case len(closers) == 0:
		case c == '}' || c == ']' || c == ',':
			if out[len(out)-1] == ':' {
				out = append(out, "null"...)
			}
			if c != ',' {
				out, closers = append(out, closers[len(closers)-1]), closers[:len(closers)-1]
			}
		case c == ':':
			out = append(out, c)
		case c == '"' || c == '\'':
			separate()
			out, rest = repairString(out, rest)
			continue
		case c > ' ' && c != ';':
			separate()
			out, rest = repairWord(out, rest)
			continue
		}
		rest = rest[1:]
	}
	for i := len(closers) - 1; i >= 0; i-- {
		out = append(out, closers[i])
	}
	return string(append(out, ']'))
}

var (
	// afterString is what can follow the quote that ends a string. Any other quote is text, such as the inches of a pan.
	afterString = pattern(`^\s*(?:$|[}\]]|:\s*(?:["'{\[\d,-]|true|false|null)|//|/\*|,\s*(?:$|["'{}\[\],]|//|/\*|<!--|\w+\s*:|\d+\s*[,\]]|null)|\n\s*")`)
	literalWord = pattern(`^(?:true|false|null|-?(?:0|[1-9]\d*)(?:\.\d+)?)$`)
)

// repairString appends the string that opens source, and returns the rest.
func repairString(out []byte, source string) (_ []byte, rest string) {
	const lookAhead = 200
	quote := source[0]
	out = append(out, '"')
	for i := 1; i < len(source); i++ {
		switch c := source[i]; {
		case c == quote && afterString().MatchString(source[i+1:min(len(source), i+lookAhead)]):
			return append(out, '"'), source[i+1:]
		case c == '"':
			out = append(out, `\"`...)
		case c == '\n':
			out = append(out, softBreak...)
		case c < ' ':
			out = append(out, ' ')
		case c != '\\':
			out = append(out, c)
		case i+1 < len(source) && strings.IndexByte(`"\/bfnrt`, source[i+1]) >= 0,
			i+5 < len(source) && source[i+1] == 'u' && strings.Trim(source[i+2:i+6], "0123456789abcdefABCDEF") == "":
			out = append(out, c, source[i+1])
			i++
		}
	}
	return append(out, '"'), ""
}

// repairWord appends a value or name that has no quotes, and returns the rest.
func repairWord(out []byte, source string) (_ []byte, rest string) {
	end := strings.IndexAny(source, ",:{}[]\"\n")
	if end < 0 {
		end = len(source)
	}
	word := strings.TrimSpace(source[:end])
	if literalWord().MatchString(word) {
		return append(out, word...), source[end:]
	}
	out, _ = repairString(out, `"`+strings.ReplaceAll(word, `\`, "")+`"`)
	return out, source[end:]
}
