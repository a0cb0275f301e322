// Package web gives any App its pages: chat, drafts, preferences, household and
// Studio. An app adds its own pages and chat cards by registering a [Section].
// docs/app.md lists the template functions, form attributes and CSS classes.
//
// Pages are drawn on the server, and show what tools and receipts give them.
package web

import (
	"context"
	"html/template"
	"io/fs"
	"net/http"

	"github.com/go-json-experiment/json"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/web/internal/form"
)

// A Section is one app's share of the interface. Register it before [Install],
// which is when its files are first read:
//
//	app.Register(ctx, &kaopu.Extension{Value: web.Section{Name: "notes", Files: files, Pages: pages}})
type Section struct {
	// Name starts the section's paths. If an agent has the same name, the pages
	// are listed under that agent, and the cards are drawn in its chat.
	Name string
	// Icon names the section's icon. About says in a line what it is for. Like
	// every title here, About is a key of words.json, or else the text itself.
	Icon, About string
	// Files holds, in any folder, the templates (*.html, named by their base
	// name), words.json, and *.css and *.js files, which every page then loads.
	Files fs.FS
	// Funcs adds to the template functions.
	Funcs     template.FuncMap
	Pages     []Page
	Downloads []Download
	Posts     []Post
	Cards     []Card
	Drafts    []DraftCard
	// Glance optionally draws a few lines about today on the home page, under the
	// agent's name. Only its Template and Data are used.
	Glance Page
	// Trim optionally edits a finished answer before it is drawn, to leave out
	// text or a card that another card repeats. It may change only Text and Cards.
	Trim func(ctx context.Context, answer *kaopu.Result)
	// Source optionally returns the path of a page that shows a cited passage in
	// its document, or "". The passage itself opens without it.
	Source func(ctx context.Context, passage kaopu.Passage) string
}

// A Page is a template that is drawn inside the shell.
type Page struct {
	// Path follows "/" and the section's name, and may have the wildcards of
	// [http.ServeMux], as in "recipes/{id}".
	Path  string
	Title string
	// Icon puts the page in the navigation. A page without one is reached by a
	// link, and highlights the entry whose path starts its own.
	Icon     string
	Template string
	// Data returns the template's dot, and must change nothing. The request's
	// caller always has a Language. An error is shown as a page, with its message
	// if it is a [kaopu.Error].
	Data func(r *http.Request) (any, error)
	// Offline keeps the page's latest copy on the reader's device, to be read with no
	// signal, until they sign out or someone else signs in. Its Path has no wildcard.
	Offline bool
	// Studio puts the page in Studio: Path follows "/studio/", only owners get in,
	// and the caller has Debug.
	// A Studio page whose Path ends in "{run}" is offered on every agent's run.
	Studio bool
}

// A Download is a file that a link fetches.
type Download struct {
	// Path is as for a [Page].
	Path string
	File func(r *http.Request) (File, error)
}

// A Post handles a form that is no action, tool or message. What changes an app's
// data should be an action instead, which leaves a receipt.
type Post struct {
	// Path and Studio are as for a [Page].
	Path   string
	Studio bool
	// Do reads the form with [Input], and returns the output, which must have a
	// JSON form. A viewer reaches it too.
	Do func(r *http.Request) (any, error)
}

// A File is what a [Download] sends.
type File struct {
	Name, ContentType string
	Content           []byte
}

// A Card draws what code attached to an answer with [kaopu.Turn.Card], or the
// output of a form that names the card. A kind without a Card is not drawn.
type Card struct {
	Kind     string
	Template string
	// Data turns the JSON into the template's dot; see [Decode]. It runs each time
	// the card is drawn, so it can add what holds now. A nil dot draws nothing.
	Data func(ctx context.Context, data kaopu.JSON) (any, error)
}

// A DraftCard draws the content of an action's drafts, in place of their Summary.
// The state, the price and the buttons around it come from the draft alone.
type DraftCard struct {
	Action string
	Title  string
	// Template and Data are as for a [Card]. Without them the Summary is shown.
	Template string
	Data     func(ctx context.Context, content kaopu.JSON) (any, error)
	// Page is the path of a page that shows the result. Once there is a receipt,
	// the card links to it.
	Page string
	// Stale optionally reports that a pending draft can no longer be confirmed as it is.
	// The Drafts page then leaves it out, and so does its count on other pages within a minute. See [StaleBy].
	Stale func(ctx context.Context, content kaopu.JSON) bool
}

// StaleBy returns a [DraftCard.Stale] that asks an action's Verify, outside any transaction.
func StaleBy[Content any](verify func(context.Context, Content) error) func(context.Context, kaopu.JSON) bool {
	return func(ctx context.Context, data kaopu.JSON) bool {
		var content Content
		return verify != nil && json.Unmarshal(data, &content) == nil && kaopu.CodeOf(verify(ctx, content)) == kaopu.Stale
	}
}

// Decode is the Data of a card whose dot is a T.
func Decode[T any](_ context.Context, data kaopu.JSON) (any, error) {
	var value T
	err := json.Unmarshal(data, &value)
	return value, err
}

// FromTool returns the Data of a page whose dot is a tool's output. The tool's
// input comes from [Input].
func FromTool[In, Out any](tool *kaopu.Tool[In, Out]) func(*http.Request) (any, error) {
	return func(r *http.Request) (any, error) {
		in, err := Input[In](r)
		if err != nil {
			return nil, err
		}
		return tool.Call(r.Context(), in)
	}
}

// Input reads a request's form, query parameters and path wildcards into the fields
// of T that have those JSON names, by the rules of a form. The rest stay zero.
func Input[T any](r *http.Request) (in T, err error) {
	schema, err := form.SchemaFor[T]()
	if err != nil {
		return in, err
	}
	values, err := formOf(r)
	if err != nil {
		return in, err
	}
	for name := range schema.Properties {
		if value := r.PathValue(name); value != "" {
			values.Set(name, value)
		}
	}
	encoded, err := form.Encode(schema, values)
	if err != nil {
		return in, explain(r.Context(), err)
	}
	if err := json.Unmarshal(encoded, &in); err != nil {
		return in, words.Errorf(r.Context(), kaopu.Invalid, "error.form")
	}
	return in, nil
}

// A Chart is what the template function "chart" draws, as SVG.
type Chart struct {
	// Title describes the chart to someone who cannot see it.
	Title string
	// Labels run along the bottom, one for each value of a series.
	Labels []string
	// Series are stacked bars or, with Lines, lines. There are four colours.
	Series []Series
	Lines  bool
	// Unit follows each number, as in " ms" or "%".
	Unit string
}

// A Series is a named row of values that are not negative. NaN is a gap.
type Series struct {
	Name   string
	Values []float64
}
