package reader_test

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/kaopu-go/kaopu/knowledge/internal/reader"
)

// A costlyFile is small, and would take a naive reader far more time or memory than its size.
type costlyFile struct{ name, content, refusal string }

func costlyFiles(t testing.TB) []costlyFile {
	repeat := strings.Repeat
	numbered := func(format string, n int) string {
		var all strings.Builder
		for i := range n {
			fmt.Fprintf(&all, format, i)
		}
		return all.String()
	}
	stairs := ""
	for i := range 90 {
		stairs += repeat("  ", i) + "- a\n"
	}
	return []costlyFile{
		{"quotes.html", repeat("<blockquote>", 400) + repeat("<p>hello world</p>", 20_000), "nested"},
		{"lists.html", repeat("<ul><li>", 200) + repeat("<p>hello world", 20_000), "nested"},
		{"deep.html", repeat("<div>", 50_000), "nested"},
		{"ragged.html", "<table><tr>" + repeat("<td>x", 5000) + repeat("<tr><td>y", 5000), "256 columns"},
		{"spans.html", "<table><tr>" + repeat("<td colspan=99 rowspan=99>x", 500), "256 columns"},
		{"tall-span.html", "<table><tr><td>a<td colspan=200 rowspan=0>" + repeat("x ", 50_000) + repeat("<tr>", 50_000), "expands"},
		{"tables.html", repeat("<table><tr><td>a<td>", 120) + repeat("x ", 150_000), "expands"},
		{"unclosed.html", "<p>" + numbered("<b id=%d>", 400) + repeat("<p>x", 50_000), ""},
		{"pieces.html", repeat("<b>a</b>a<!---->", 25_000), ""},
		{"attributes.html", "<p " + numbered("a%d ", 50_000) + ">x" + numbered("<html b%d>", 20_000), "nested"},
		{"roots.html", "<math>" + repeat("<msqrt>", 500) + repeat("1", 300_000), "expands"},
		{"blank-lines.md", stairs + repeat("\n", 390_000), "nested"},
		{"lazy-lines.md", repeat("> ", 90) + repeat("a\n", 190_000), "nested"},
		{"introduction.md", repeat("word ", 290) + ":\n\n" + repeat("```\na\n```\n", 40_000), "expands"},
		{"headings.md", "# t\n## " + repeat("a", 290) + "\n### " + repeat("b", 290) + "\n" + repeat("#### c\nd\n", 40_000), "expands"},
		{"brackets.md", repeat("[a](", 50_000) + repeat("[", 200_000), ""},
		{"stars.md", "完。" + repeat("*", 400_000), ""},
		{"title.json", `[{"content":"a","title":"` + repeat("<a **", 80_000) + `"}]`, ""},
		{"bomb.docx", word(t, "document", repeat("<a/>", 2_500_000)), "expands"},
		{"deep.docx", word(t, "document", "<p><pPr>"+repeat("<a>", 100_000)), "nested"},
		{"span.docx", word(t, "document", `<tbl><tr><tc><tcPr><gridSpan val="1000000"/></tcPr></tc><tc/></tr></tbl>`), "256 columns"},
	}
}

func TestACostlyFileIsReadOrRefusedInLittleMemory(t *testing.T) {
	for _, f := range costlyFiles(t) {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		_, problem := read(t, &reader.Reader{}, f.name, f.content)
		runtime.ReadMemStats(&after)
		if !strings.Contains(problem, f.refusal) || (problem == "") != (f.refusal == "") {
			t.Errorf("%s: got %q, want %q", f.name, problem, f.refusal)
		}
		if allocated := (after.TotalAlloc - before.TotalAlloc) >> 20; allocated > 200 {
			t.Errorf("%s allocated %d MiB", f.name, allocated)
		}
	}
}

func TestReadingEndsWithItsContext(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	for name, content := range map[string]string{"a.md": "a", "a.html": "<p>a", "a.json": `[{"content":"a"}]`, "a.docx": word(t, "document", "<p>{a}</p>")} {
		var r reader.Reader
		if docs, err := r.Read(ctx, fstest.MapFS{name: {Data: []byte(content)}}, name); docs != nil || !errors.Is(err, context.Canceled) {
			t.Errorf("%s: got %v, %v", name, docs, err)
		}
	}
}

func BenchmarkCostlyFiles(b *testing.B) {
	for _, f := range costlyFiles(b) {
		b.Run(f.name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				read(b, &reader.Reader{}, f.name, f.content)
			}
		})
	}
}
