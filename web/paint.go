package web

import (
	"bytes"
	"context"
	"fmt"
	"html/template"
	"io/fs"
	"net/http"
	"path"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/civil"
	"github.com/kaopu-go/kaopu/core"
	"github.com/kaopu-go/kaopu/web/internal/markdown"
)

// A section is a Section whose files have been read.
type section struct {
	Section
	site *site
	// words holds the shell's phrases and the section's own, which are read from wordFiles.
	words     kaopu.Phrases
	wordFiles [][]byte
	// parsed is never executed, so that it can be cloned.
	parsed *template.Template

	mu   sync.Mutex
	idle []*painter
}

// A painter is a copy of a section's templates whose functions act for one
// request at a time.
type painter struct {
	section   *section
	templates *template.Template
	ctx       context.Context
}

func (s *site) load(declared Section) (*section, error) {
	sec := &section{Section: declared, site: s, wordFiles: [][]byte{appWords, studioWords}}
	sec.parsed = template.New("").Funcs((&painter{section: sec}).funcs()).Option("missingkey=error")
	_, err := sec.parsed.ParseFS(ownFiles, "ui/components.html")
	if err == nil && sec.Files != nil {
		err = fs.WalkDir(sec.Files, ".", sec.loadFile)
	}
	if err != nil {
		return nil, err
	}
	if sec.words, err = core.ParsePhrases(sec.wordFiles...); err != nil {
		return nil, fmt.Errorf("words.json: %w", err)
	}
	return sec, sec.check()
}

func (sec *section) loadFile(name string, entry fs.DirEntry, err error) error {
	switch {
	case err != nil || entry.IsDir():
	case path.Ext(name) == ".html":
		_, err = sec.parsed.ParseFS(sec.Files, name)
	case path.Base(name) == "words.json":
		var file []byte
		file, err = fs.ReadFile(sec.Files, name)
		sec.wordFiles = append(sec.wordFiles, file)
	case path.Ext(name) == ".css", path.Ext(name) == ".js":
		err = sec.site.assets.add(sec, name)
	}
	return err
}

// check finds at start-up the mistakes that would otherwise wait for a visitor.
func (sec *section) check() error {
	templates, glyphs := []string{}, []string{sec.Icon}
	for _, page := range sec.Pages {
		templates, glyphs = append(templates, page.Template), append(glyphs, page.Icon)
	}
	for _, card := range sec.Cards {
		if card.Data == nil {
			return fmt.Errorf("the card %q has no Data", card.Kind)
		}
		templates = append(templates, card.Template)
	}
	for _, card := range sec.Drafts {
		if (card.Template == "") != (card.Data == nil) {
			return fmt.Errorf("the draft card of %s needs both Template and Data, or neither", card.Action)
		}
		if card.Template != "" {
			templates = append(templates, card.Template)
		}
	}
	if sec.Glance.Template != "" {
		templates = append(templates, sec.Glance.Template)
	}
	for _, name := range templates {
		if name == "" || sec.parsed.Lookup(name) == nil {
			return fmt.Errorf("there is no template %q in Files", name)
		}
	}
	for _, name := range glyphs {
		if _, err := icon(name); name != "" && err != nil {
			return err
		}
	}
	return nil
}

// drawCard draws data with the section's card of that kind, if it has one.
func (sec *section) drawCard(ctx context.Context, kind string, data kaopu.JSON) (template.HTML, error) {
	at := slices.IndexFunc(sec.Cards, func(c Card) bool { return c.Kind == kind })
	if at < 0 {
		return "", nil
	}
	return sec.drawJSON(ctx, sec.Cards[at].Template, sec.Cards[at].Data, data)
}

func (sec *section) drawJSON(ctx context.Context, name string, decode func(context.Context, kaopu.JSON) (any, error), data kaopu.JSON) (template.HTML, error) {
	dot, err := decode(ctx, data)
	if dot == nil || err != nil {
		return "", err
	}
	return sec.draw(ctx, name, dot)
}

func (sec *section) drawPage(r *http.Request, page Page) (_ template.HTML, err error) {
	var dot any
	if page.Data != nil {
		if dot, err = page.Data(r); err != nil {
			return "", err
		}
	}
	return sec.draw(r.Context(), page.Template, dot)
}

// draw executes one of the section's templates for the caller of ctx.
func (sec *section) draw(ctx context.Context, name string, dot any) (template.HTML, error) {
	p, err := sec.borrow()
	if err != nil {
		return "", err
	}
	p.ctx = ctx
	var out bytes.Buffer
	err = p.templates.ExecuteTemplate(&out, name, dot)
	p.ctx = nil
	sec.mu.Lock()
	defer sec.mu.Unlock()
	sec.idle = append(sec.idle, p)
	return template.HTML(out.String()), err
}

func (sec *section) borrow() (*painter, error) {
	sec.mu.Lock()
	defer sec.mu.Unlock()
	if last := len(sec.idle) - 1; last >= 0 {
		p := sec.idle[last]
		sec.idle = sec.idle[:last]
		return p, nil
	}
	templates, err := sec.parsed.Clone()
	if err != nil {
		return nil, err
	}
	p := &painter{section: sec, templates: templates}
	templates.Funcs(p.funcs())
	return p, nil
}

func (p *painter) funcs() template.FuncMap {
	funcs := template.FuncMap{
		"t":        p.translate,
		"text":     func(text kaopu.Text) string { return text.For(p.ctx) },
		"caller":   func() kaopu.Caller { return kaopu.CallerOf(p.ctx) },
		"canWrite": func() bool { return kaopu.CallerOf(p.ctx).Role != kaopu.RoleViewer },
		"today":    func() civil.Date { return today(p.ctx) },
		"date":     p.dated(sayDate),
		"weekday":  p.dated(sayWeekday),
		"day":      p.dated(sayDay),
		"moment":   func(t time.Time) string { return sayMoment(p.ctx, t) },
		"duration": sayDuration,
		"markdown": func(text string) template.HTML { return markdown.HTML(text, nil) },
		"add":      func(a, b int) int { return a + b },
		"join":     func(items []string) string { return strings.Join(items, words.Say(p.ctx, "comma")) },
		"json":     indented,
		"icon":     icon,
		"chart":    func(c Chart) (template.HTML, error) { return p.component("chart", c.plot()) },
		"draft":    func(d kaopu.Draft) (template.HTML, error) { return p.section.site.drawDraft(p.ctx, d) },
		"question": func(q core.Question) (template.HTML, error) { return p.section.site.drawQuestion(p.ctx, q) },
		"role":     func(role core.Role) string { return roleName(p.ctx, role) },
		"upload": func(importer, accept string, into ...string) (template.HTML, error) {
			return p.component("upload", struct{ Importer, Accept, Into string }{importer, accept, strings.Join(into, "")})
		},
	}
	for name, fn := range p.section.Funcs {
		funcs[name] = fn
	}
	return funcs
}

func (p *painter) translate(key string, args ...any) (string, error) {
	if !p.section.words.Has(key) {
		return "", fmt.Errorf("words.json has no key %q", key)
	}
	return p.section.words.Say(p.ctx, key, args...), nil
}

func (p *painter) dated(word func(context.Context, civil.Date) string) func(any) (string, error) {
	return func(value any) (string, error) {
		date, err := dateOf(p.ctx, value)
		if err != nil {
			return "", err
		}
		return word(p.ctx, date), nil
	}
}

func (p *painter) component(name string, dot any) (template.HTML, error) {
	var out bytes.Buffer
	err := p.templates.ExecuteTemplate(&out, name, dot)
	return template.HTML(out.String()), err
}

// indented lays JSON out for reading. What is not JSON is shown as it is.
func indented(value kaopu.JSON) string {
	laidOut := value.Clone()
	if err := laidOut.Indent(jsontext.WithIndent("  ")); err != nil {
		return string(value)
	}
	return string(laidOut)
}
