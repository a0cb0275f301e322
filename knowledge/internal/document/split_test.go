package document

import (
	"context"
	"flag"
	"strings"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"
)

func split(markdown string) Document {
	var d Document
	if err := d.SetMarkdown(context.Background(), markdown); err != nil {
		panic(err)
	}
	return d
}

func TestPassagesFollowHeadingsButNotCommentsInCode(t *testing.T) {
	d := split("Meat\n====\n\nintro\n\n## **冷藏**\n\n### 步骤\n\n```sh\n# not a heading\n\nls\n```\n\n## Links\n\n- [Back](a.md)\n- Next: [On](b.md)\n")
	if len(d.Passages) != 2 || d.Title != "Meat" || d.Passages[0].Text != "intro" ||
		strings.Join(d.Passages[1].Headings, "/") != "冷藏/步骤" || d.Passages[1].Text != "```sh\n# not a heading\n\nls\n```" {
		t.Errorf("got %+v", d)
	}
}

func TestEachPartOfALongBlockRepeatsWhatIntroducesIt(t *testing.T) {
	for _, c := range []struct{ head, line, tail string }{
		{"If frozen:\n\n", "1. Wait a while.\n", ""},
		{"Times:\n\n| a | b |\n|---|---|\n", "| soft | 6 |\n", ""},
		{"Run:\n\n```go\n", "step(1)\n", "```"},
	} {
		count := 0
		for _, p := range split(c.head + strings.Repeat(c.line, 1000) + c.tail).Passages {
			count += strings.Count(p.Text+"\n", c.line)
			if !strings.HasPrefix(p.Text, c.head+c.line) || !strings.HasSuffix(p.Text, c.tail) || len(p.Text) > longestGroup {
				t.Errorf("got %q", p.Text)
			}
		}
		if count != 1000 {
			t.Errorf("%d of 1000 lines %q", count, c.line)
		}
	}
}

func TestNoTextIsLostAndQuotesAreVerbatim(t *testing.T) {
	if err := flag.Set("rapid.seed", "1"); err != nil {
		t.Fatal(err)
	}
	piece := rapid.SampledFrom([]string{
		"\n", "\n\n", "\n- x", "\n1. ", "\n> ", "\n```\n", "\n\t", "  ", "\n\n| a |\n|---|\n", "\n\n***\n\n", "\n\n<div>", "：", "。", ". ", "Q", "Q Q",
		strings.Repeat("字", 700), strings.Repeat("word ", 500), strings.Repeat("句子。", 300),
	})
	rapid.Check(t, func(t *rapid.T) {
		markdown := "# Title\n\n" + strings.Join(rapid.SliceOfN(piece, 0, 40).Draw(t, "pieces"), "")
		all := ""
		for _, p := range split(markdown).Passages {
			all += p.Text + strings.Join(p.Headings, "")
			quote := Quote(p.Text, func(s string) uint64 { return uint64(strings.Count(s, "Q")) }, func(set uint64) float64 { return float64(set) })
			if !utf8.ValidString(p.Text) || len(p.Text) > 2*longestGroup || quote == "" || !strings.Contains(p.Text, quote) {
				t.Fatalf("passage %q has quote %q", p.Text, quote)
			}
		}
		for _, mark := range []string{"Q", "字", "word"} {
			if strings.Count(all, mark) < strings.Count(markdown, mark) {
				t.Fatalf("lost a %s", mark)
			}
		}
	})
}
