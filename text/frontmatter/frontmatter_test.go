package frontmatter_test

import (
	"fmt"
	"testing"

	"github.com/kaopu-go/kaopu/text/frontmatter"
)

func TestRead(t *testing.T) {
	for _, c := range []struct {
		source, fields, body string
		fails                bool
	}{
		{"---\nValid_Until: 2027-01-05\nversion: 1.10\nid:\n---\nText", "[{valid until 2027-01-05 [2027-01-05]} {version 1.10 [1.10]} {id  []}]", "Text", false},
		{"\ufeff---\r\n标题: 汤\r\n---\r\nText", "[{标题 汤 [汤]}]", "Text", false},
		{"---\nitems:\n- egg\n- {amount: 2, name: leeks}\n- salt: 1 g\n...\n", "[{items  [egg 2 leeks salt: 1 g]}]", "", false},
		{"---\nJust a line.\n---\nText", "[]", "---\nJust a line.\n---\nText", false},
		{"---\ntitle: [open\n---\nText", "[]", "title: [open\n\nText", true},
		{"---\ntitle：汤\n---\nText", "[]", "title：汤\n\nText", true},
	} {
		fields, body, err := frontmatter.Read(c.source)
		if fmt.Sprint(fields) != c.fields || body != c.body || (err != nil) != c.fails {
			t.Errorf("Read(%q) = %v, %q, %v", c.source, fields, body, err)
		}
	}
}
