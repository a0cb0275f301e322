package web

import (
	"cmp"
	"context"
	"errors"
	"html/template"
	"net/http"
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/google/jsonschema-go/jsonschema"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/core"
	"github.com/kaopu-go/kaopu/server"
	"github.com/kaopu-go/kaopu/web/internal/form"
)

// An outcome answers a form.
type outcome struct {
	Output kaopu.JSON `json:"output,omitzero"`
	// Saved reports that there is a receipt.
	Saved bool `json:"saved"`
	// Open reports that a command is not done yet: it awaits approval or another system. HTML has its draft.
	Open bool `json:"open,omitzero"`
	// HTML holds the card that the form asked for, and any drafts.
	HTML template.HTML `json:"html"`
}

func (s *site) mountForms() {
	s.form("/ui/actions/{name}", server.SignedIn, s.submit)
	s.form("/ui/tools/{name}", server.SignedIn, s.call)
}

// form adds a route that answers a form, and draws its output with the card that
// the request names.
func (s *site) form(path string, access server.Access, do func(*http.Request) (outcome, error)) {
	s.handle("POST "+path, access, func(w http.ResponseWriter, r *http.Request) error {
		out, err := do(r)
		if err != nil {
			return err
		}
		if kind := r.Header.Get("Kaopu-Card"); kind != "" && !out.Open {
			out.HTML = s.card(r.Context(), s.section(r.Header.Get("Kaopu-Section")), core.Card{Kind: kind, Data: out.Output}) + out.HTML
		}
		w.Header().Set("Content-Type", "application/json")
		return json.MarshalWrite(w, out)
	})
}

func (s *site) post(path string, access server.Access, do func(*http.Request) (any, error)) {
	s.form(path, access, func(r *http.Request) (out outcome, err error) {
		output, err := do(r)
		if err == nil {
			out.Output, err = json.Marshal(output)
		}
		return out, err
	})
}

// card draws a card or, if that fails, says so in its place: the rest of a
// conversation, or a write that was made, must still be shown.
func (s *site) card(ctx context.Context, sec *section, card core.Card) template.HTML {
	html, err := sec.drawCard(ctx, card.Kind, card.Data)
	if err != nil {
		return s.undrawn(ctx, "the card "+card.Kind, err)
	}
	return html
}

func (s *site) undrawn(ctx context.Context, what string, err error) template.HTML {
	if ctx.Err() == nil {
		s.app.Logger().ErrorContext(ctx, "cannot draw "+what, "error", err)
	}
	return template.HTML(`<p class="notice warn">` + template.HTMLEscapeString(words.Say(ctx, "error.card")) + `</p>`)
}

func (s *site) submit(r *http.Request) (outcome, error) {
	tool, input, err := s.toolInput(r)
	if err != nil {
		return outcome{}, err
	}
	receipt, err := s.app.Submit(keyed(r), tool, input)
	if open, ok := errors.AsType[*kaopu.Error](err); ok && open.Code == core.Unsettled && open.Draft != nil {
		html, err := s.drawDraft(r.Context(), *open.Draft)
		return outcome{HTML: html, Open: true}, err
	}
	return outcome{Output: receipt.Result, Saved: true}, err
}

func (s *site) call(r *http.Request) (outcome, error) {
	tool, input, err := s.toolInput(r)
	if err != nil {
		return outcome{}, err
	}
	run, err := s.start(r, tool, input)
	if err != nil {
		return outcome{}, err
	}
	result, err := run.Wait(r.Context())
	if err != nil {
		return outcome{}, err
	}
	html, err := s.drawDrafts(r.Context(), result.Drafts)
	for _, question := range result.Questions {
		drawn, drawErr := s.drawQuestion(r.Context(), question)
		html, err = html+drawn, cmp.Or(err, drawErr)
	}
	return outcome{Output: result.Output, HTML: html}, err
}

func (s *site) start(r *http.Request, tool string, input kaopu.JSON) (*kaopu.Run, error) {
	return server.StartRun(keyed(r), func(ctx context.Context) (*kaopu.Run, error) { return s.app.Call(ctx, tool, input) })
}

// keyed returns a context in which a retried request has one effect.
func keyed(r *http.Request) context.Context {
	return kaopu.WithKey(r.Context(), r.Header.Get("Idempotency-Key"))
}

// toolInput reads a form as the input of the tool that the path names.
func (s *site) toolInput(r *http.Request) (name string, input kaopu.JSON, err error) {
	tool, schema, err := s.toolSchema(r)
	if err != nil {
		return "", nil, err
	}
	values, err := formOf(r)
	if err != nil {
		return "", nil, err
	}
	input, err = form.Encode(schema, values)
	return tool.Name, input, explain(r.Context(), err)
}

func (s *site) toolSchema(r *http.Request) (core.ToolInfo, *jsonschema.Schema, error) {
	tool, ok := s.tool(r.Context(), r.PathValue("name"))
	if !ok && kaopu.CallerOf(r.Context()).Role == core.RoleViewer {
		return tool, nil, words.Errorf(r.Context(), kaopu.NotFound, "error.viewer")
	} else if !ok {
		return tool, nil, words.Errorf(r.Context(), kaopu.NotFound, "error.tool", r.PathValue("name"))
	}
	schema, err := form.Parse(tool.Input)
	return tool, schema, err
}

func (s *site) tool(ctx context.Context, name string) (core.ToolInfo, bool) {
	tools := s.app.Catalog(ctx).Tools
	if at := slices.IndexFunc(tools, func(tool core.ToolInfo) bool { return tool.Name == name }); at >= 0 {
		return tools[at], true
	}
	return core.ToolInfo{}, false
}
