package reader

import (
	"cmp"
	"context"
	"errors"
	"path"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/knowledge/internal/document"
	"github.com/kaopu-go/kaopu/knowledge/internal/say"
	"github.com/kaopu-go/kaopu/knowledge/internal/tidy"
	"github.com/kaopu-go/kaopu/text/frontmatter"
)

// fields are what an author says about a document, in front matter or JSON.
type fields map[string]string

// set takes valid_until, valid-until, "valid until" and ValidUntil for one name.
func (f fields) set(name, value string) {
	f[strings.ToLower(separators.Replace(name))] = strings.TrimSpace(value)
}

var separators = strings.NewReplacer("_", "", "-", "", " ", "")

// document makes a document of Markdown that f describes.
func (f fields) document(ctx context.Context, source, markdown string) (d document.Document, err error) {
	const longestName = 300
	if len(f["id"]) > longestName || len(f["version"]) > longestName {
		return d, say.Invalid(ctx, "longField", longestName)
	}
	d.Head = document.Head{
		Source: source, ID: f["id"], Title: document.Label(f["title"]), Topic: document.Label(f["topic"]),
		Version: f["version"], Language: language(cmp.Or(f["language"], f["lang"])),
	}
	if d.ValidFrom, err = day(ctx, "valid_from", f["validfrom"]); err != nil {
		return d, err
	}
	if d.ValidUntil, err = day(ctx, "valid_until", f["validuntil"]); err != nil {
		return d, err
	}
	if strings.Count(markdown, "\n") > maxLines {
		return d, say.Invalid(ctx, "manyLines", maxLines)
	}
	if tooDeep(markdown) {
		return d, say.Invalid(ctx, "nested")
	}
	if err := d.SetMarkdown(ctx, markdown); err != nil {
		return d, say.Invalid(ctx, "expands")
	}
	return d, nil
}

// written is document for Markdown that a person wrote, which may have HTML in it.
func (f fields) written(ctx context.Context, source, markdown string) (document.Document, error) {
	tidied, err := tidy.Markdown(ctx, markdown)
	if err != nil {
		return document.Document{}, markupError(ctx, err)
	}
	d, err := f.document(ctx, source, tidied)
	if err == nil && len(d.Links) > 0 {
		d.SetEntries(markdown)
	}
	return d, err
}

// tooDeep reports whether parsing would take more than linear time or too much
// memory. The parser visits every open block on each line, even an empty one.
func tooDeep(markdown string) bool {
	const deepest, mostVisits = 100, 5 * maxLines
	total, depth, visits := 0, 0, 0
	for line := range strings.Lines(markdown) {
		marks := line[:len(line)-len(strings.TrimLeft(line, "> \t-*+.)0123456789"))]
		opened := strings.Count(marks, ">")
		for _, bullet := range []string{"- ", "* ", "+ ", ". ", ") ", "\t"} {
			opened += strings.Count(marks, bullet)
		}
		indent := len(line) - len(strings.TrimLeft(line, " \t"))
		switch {
		case strings.ContainsAny(marks, ">-*+.)"):
			// An indented item can only be inside the blocks that are open already.
			depth = min(depth, indent/2+strings.Count(line[:indent], "\t")*2) + max(opened, 1)
		case indent == 0 && line != "\n" && depth < deepest/10:
			depth = 0
		}
		if total, visits = total+opened, visits+depth; opened > deepest || depth > 2*deepest || total > maxLines || visits > mostVisits {
			return true
		}
	}
	return false
}

func language(name string) kaopu.Language {
	code, _, _ := strings.Cut(strings.ToLower(strings.ReplaceAll(name, "_", "-")), "-")
	switch {
	case code == "chinese" || code == "cn" || strings.HasSuffix(code, "中文"):
		return kaopu.Chinese
	case code == "english" || code == "英文":
		return kaopu.English
	case len(code) == 2:
		return kaopu.Language(code)
	}
	return ""
}

func day(ctx context.Context, name, value string) (string, error) {
	if value == "" {
		return "", nil
	}
	date, _, _ := strings.Cut(strings.Replace(value, "T", " ", 1), " ")
	for _, layout := range []string{"2006-1-2", "2006/1/2", "2006.1.2", "2006年1月2日"} {
		if t, err := time.Parse(layout, date); err == nil {
			return t.Format(time.DateOnly), nil
		}
	}
	return "", say.Invalid(ctx, "date", name, value)
}

func readMarkdown(ctx context.Context, source, text string) ([]document.Document, error) {
	header, body, err := frontmatter.Read(text)
	if err != nil {
		return nil, say.Invalid(ctx, "frontMatter", err)
	}
	f := fields{}
	for _, field := range header {
		f.set(field.Name, field.Value)
	}
	return single(f.written(ctx, source, body))
}

// single returns the one document of a file or, if that is a book, its chapters.
func single(d document.Document, err error) ([]document.Document, error) {
	if err != nil {
		return nil, err
	}
	return d.Chapters(), nil
}

// readList reads a JSON list of documents whose content is Markdown.
func readList(ctx context.Context, source, text string) ([]document.Document, error) {
	const named = 5
	if text = strings.TrimSpace(text); text == "" {
		return nil, nil
	}
	var docs []document.Document
	var problems []error
	count := 0
	decoder := jsontext.NewDecoder(strings.NewReader(text))
	if first, err := decoder.ReadToken(); err != nil || first.Kind() != '[' {
		return nil, say.Invalid(ctx, "json", say.For(ctx, "noList"))
	}
	for ; decoder.PeekKind() != ']'; count++ {
		if ctx.Err() != nil {
			return nil, ctx.Err()
		}
		if count == maxEntries {
			return nil, say.Invalid(ctx, "manyEntries", maxEntries)
		}
		var entry map[string]jsontext.Value
		if err := json.UnmarshalDecode(decoder, &entry); err != nil {
			return nil, say.Invalid(ctx, "json", err)
		}
		if d, err := readEntry(ctx, source, entry); err == nil {
			docs = append(docs, d)
		} else if len(problems) < named {
			problems = append(problems, say.Invalid(ctx, "entry", count+1, err))
		}
	}
	if _, err := decoder.ReadToken(); err != nil || decoder.InputOffset() < int64(len(text)) {
		return nil, say.Invalid(ctx, "json", cmp.Or(err, say.Invalid(ctx, "noList")))
	}
	if more := count - len(docs) - named; more > 0 {
		problems = append(problems, say.Invalid(ctx, "more", more))
	}
	return docs, errors.Join(problems...)
}

func readEntry(ctx context.Context, source string, entry map[string]jsontext.Value) (document.Document, error) {
	f := fields{}
	for name, value := range entry {
		f.set(name, Scalar(value))
	}
	d, err := f.written(ctx, source, plainLines(f["content"]))
	if err == nil && len(d.Passages) == 0 {
		err = say.Invalid(ctx, "noContent")
	}
	return d, err
}

// Scalar returns a JSON string or number as text, and "" for any other value.
func Scalar(value jsontext.Value) (text string) {
	if value.Kind() == '0' {
		return string(value)
	}
	if json.Unmarshal(value, &text) != nil {
		return ""
	}
	return strings.ReplaceAll(text, "\x00", "")
}

// Upgrade cleans the markup of a Markdown document that was stored before passages had
// roles, and gives them roles. They keep their ids. It changes no document that was stored since.
func Upgrade(ctx context.Context, d *document.Document) error {
	if d.Tidy {
		return nil
	}
	for i, p := range d.Passages {
		if ext := path.Ext(d.Source); ext == ".md" || ext == ".markdown" {
			// A passage that cannot be tidied is still shown, as it was before.
			if tidied, err := tidy.Fragment(ctx, p.Text); err == nil {
				d.Passages[i].SetText(tidied)
			}
		}
	}
	d.AssignRoles()
	return ctx.Err()
}
