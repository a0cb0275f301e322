package server

import (
	"bytes"
	"context"
	"crypto/rand"
	_ "embed"
	"html/template"
	"io"
	"maps"
	"net/http"
	"sync"

	"github.com/skip2/go-qrcode"

	"github.com/kaopu-go/kaopu"
)

// A Screen is one of the server's own pages: signing in, an invitation or an error.
// Its words are plain text, in its Language.
type Screen struct {
	Status         int
	Language       kaopu.Language
	Title, Message string
	// Button, if set, submits a form that posts to Action, or else to the page's own address.
	Button, Action string
	// NameLabel, if set, labels that form's required field "name".
	NameLabel string
	// CodeLabel, if set, labels that form's required field "code".
	CodeLabel string
	// Hidden holds that form's hidden fields. They let a repeat of it sign the same person in.
	Hidden map[string]string
	// Links are offered beside the form.
	Links []ScreenLink
}

// A ScreenLink leads from a [Screen] to a path of the server.
type ScreenLink struct{ Label, Path string }

// Screens draws each [Screen] as HTML, in place of the server's bare layout.
// Register it as a [kaopu.Extension]. The request may have no caller.
type Screens func(w io.Writer, r *http.Request, screen Screen) error

//go:embed screen.html
var screenSource string

var bareLayout = sync.OnceValue(func() *template.Template { return template.Must(template.New("").Parse(screenSource)) })

func (s *Server) show(w http.ResponseWriter, r *http.Request, screen Screen) {
	draw := func(w io.Writer, _ *http.Request, screen Screen) error { return bareLayout().Execute(w, screen) }
	for _, custom := range kaopu.Extensions[Screens](s.app) {
		draw = custom
	}
	screen.Language = Language(r.Context())
	if screen.Button != "" {
		hidden := map[string]string{"nonce": rand.Text()}
		maps.Copy(hidden, screen.Hidden)
		screen.Hidden = hidden
	}
	var page bytes.Buffer
	if err := draw(&page, r, screen); err != nil {
		p := problemOf(r, err)
		http.Error(w, p.Detail, p.Status)
		return
	}
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	w.WriteHeader(screen.Status)
	_, _ = page.WriteTo(w) // The client has gone.
}

func errorScreen(ctx context.Context, p problem) Screen {
	title := "refusedTitle"
	if p.Status == http.StatusNotFound {
		title = "notFoundTitle"
	}
	return Screen{Status: p.Status, Title: say(ctx, title), Message: p.Detail}
}

// QRCode returns a PNG of text as a QR code, such as of a link for a phone.
func QRCode(text string) ([]byte, error) { return qrcode.Encode(text, qrcode.Medium, -6) }
