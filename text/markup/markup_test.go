package markup_test

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/kaopu-go/kaopu/text/markup"
)

func TestUnclosedFormattingIsNotCopiedIntoLaterParagraphs(t *testing.T) {
	page := "<p>"
	for i := range 400 {
		page += fmt.Sprintf("<B id=%d>", i)
	}
	root, err := markup.Parse(t.Context(), page+strings.Repeat("<p>x", 1000))
	if err != nil {
		t.Fatal(err)
	}
	if nodes := len(slices.Collect(root.Descendants())); nodes > 2500 {
		t.Errorf("got %d nodes", nodes)
	}
}

func TestNamesTextAndAttributesAreAsWritten(t *testing.T) {
	root, err := markup.Parse(t.Context(), `<script>if (a<b || "<i>") {}</script><A title="<b>">x</A>y`)
	if err != nil {
		t.Fatal(err)
	}
	link := markup.Find(root, "a")
	if got := markup.Text(root) + markup.Attribute(link, "title") + markup.Text(link); got != `if (a<b || "<i>") {}xy<b>x` {
		t.Errorf("got %q", got)
	}
}

func TestParsingStopsAtItsLimitsAndWhenCancelled(t *testing.T) {
	for page, want := range map[string]error{strings.Repeat("<div>", 600): markup.ErrTooDeep, strings.Repeat("<p>", markup.MaxTags+1): markup.ErrTooManyTags} {
		if _, err := markup.Parse(t.Context(), page); !errors.Is(err, want) {
			t.Errorf("got %v, want %v", err, want)
		}
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := markup.Parse(ctx, "<p>x"); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}
