package eval

import (
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/go-json-experiment/json"

	"github.com/kaopu-go/kaopu/text"
)

// A signal is something to look for in text: a phrase, a /regular expression/, or
// a list of them of which one will do. Case and character width do not count, and
// a phrase does not begin or end inside a Latin word or a number.
type signal struct {
	written string
	re      *regexp.Regexp
}

var wordCharacter = regexp.MustCompile(`^\w$`)

func (s *signal) UnmarshalJSON(data []byte) (err error) {
	var forms []string
	if json.Unmarshal(data, &forms) != nil {
		forms = []string{string(data)} // A number is its own text.
		if json.Unmarshal(data, &forms[0]) != nil && json.Unmarshal(data, new(float64)) != nil {
			return errors.New("a signal is a phrase, a /regular expression/ or a list of them")
		}
	}
	var parts []string
	for _, form := range forms {
		parts = append(parts, "(?:"+expression(form)+")")
	}
	s.written = strings.Join(forms, " or ")
	if s.re, err = regexp.Compile("(?im)" + strings.Join(parts, "|")); err == nil && s.re.MatchString("") {
		err = fmt.Errorf("%q is found in any text", s.written)
	}
	return err
}

func isExpression(form string) bool {
	return len(form) > 2 && form[0] == '/' && form[len(form)-1] == '/'
}

func expression(form string) string {
	if isExpression(form) {
		// Text is folded to narrow characters, and a folded "？" must stay a letter.
		return wide.ReplaceAllStringFunc(form[1:len(form)-1], func(s string) string { return regexp.QuoteMeta(text.FoldForms(s)) })
	}
	form = strings.TrimSpace(text.FoldForms(form))
	if form == "" {
		return ""
	}
	edge := func(character string) string {
		if wordCharacter.MatchString(character) {
			return `\b`
		}
		return ""
	}
	return edge(form[:1]) + strings.Join(strings.Fields(regexp.QuoteMeta(form)), `\s+`) + edge(form[len(form)-1:])
}

var wide = regexp.MustCompile(`[^\x00-\x7f]`)

// find returns the first text that matches, or "".
func (s signal) find(said string) string { return s.re.FindString(text.FoldForms(said)) }

func (s signal) in(text string) bool { return s.find(text) != "" }

func (s signal) String() string { return fmt.Sprintf("%q", s.written) }

// missingFrom returns the signals that text lacks.
func missingFrom(text string, signals []signal) (missing []signal) {
	for _, s := range signals {
		if !s.in(text) {
			missing = append(missing, s)
		}
	}
	return missing
}
