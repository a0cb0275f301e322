package web

import (
	"cmp"
	"context"
	"fmt"
	"io/fs"
	"mime"
	"net/http"
	"path"
	"slices"
	"strings"

	lru "github.com/hashicorp/golang-lru/v2"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/server"
)

// A site is the pages of one App.
type site struct {
	app      *kaopu.App
	accounts *server.Accounts
	assets   assets
	// own holds the shell, the chat, the shared pages and Studio. It is the first
	// of sections.
	own      *section
	sections []*section
	routes   []kaopu.Part
	// staleChecks is by draft id.
	staleChecks *lru.Cache[string, staleCheck]
}

// Install registers the pages as routes of the server. Call it after every
// [Section] has been registered, and before the server is made. It reports a
// template or a words.json that cannot be read.
func Install(ctx context.Context, app *kaopu.App) error {
	accounts, err := server.OpenAccounts(ctx, app)
	if err != nil {
		return err
	}
	staleChecks, err := lru.New[string, staleCheck](10_000)
	if err != nil {
		return err
	}
	s := &site{app: app, accounts: accounts, staleChecks: staleChecks, assets: assets{files: map[string][]byte{}}}
	for _, declared := range slices.Concat([]Section{s.ownSection()}, kaopu.Extensions[Section](app)) {
		if s.own != nil && (declared.Name == "" || s.section(declared.Name) != s.own) {
			return fmt.Errorf("web: each section needs a name of its own, and %q is not one", declared.Name)
		}
		sec, err := s.load(declared)
		if err != nil {
			return fmt.Errorf("web: section %q: %w", declared.Name, err)
		}
		s.own, s.sections = cmp.Or(s.own, sec), append(s.sections, sec)
		s.mount(sec)
	}
	if err := s.assets.seal(); err != nil {
		return err
	}
	s.routes = append(s.routes, &kaopu.Extension{Value: server.Screens(s.drawScreen)},
		&kaopu.Extension{Value: server.Route{Pattern: "GET /assets/", Handler: &s.assets, Access: server.Public}})
	s.mountInstall()
	s.mountForms()
	s.mountChat()
	s.mountDrafts()
	s.mountAccount()
	s.mountModel()
	s.mountPreferences()
	return app.Register(ctx, s.routes...)
}

func (s *site) ownSection() Section {
	files, _ := fs.Sub(ownFiles, "ui") // The name is valid.
	own := Section{Files: files, Funcs: studioFuncs, Pages: []Page{
		{Path: "{$}", Title: "home", Template: "home.html", Data: s.homePage},
		{Path: "chat/{agent}", Template: "chat.html", Data: s.chatPage},
		{Path: "chat/{agent}/{thread}", Template: "chat.html", Data: s.chatPage},
		{Path: "ui/threads/{agent}", Title: "chat.history", Template: "threads.html", Data: s.threadsPage},
		{Path: "ui/runs/{run}/passages/{ref}", Title: "chat.source", Template: "passage.html", Data: s.passagePage},
		{Path: "drafts", Title: "drafts", Icon: "inbox", Template: "drafts.html", Data: s.draftsPage},
		{Path: "drafts/{id}", Title: "drafts", Template: "drafts.html", Data: s.draftPage},
		{Path: "preferences", Title: "preferences", Icon: "heart", Template: "preferences.html", Data: s.preferencesPage},
		{Path: "household", Title: "household", Icon: "people", Template: "household.html", Data: s.householdPage},
		{Path: "settings", Title: "settings", Icon: "settings", Template: "settings.html", Data: s.settingsPage},
	}, Drafts: []DraftCard{
		{Action: "rememberPreference", Title: "preferences.remember", Page: "/preferences"},
		{Action: "editPreference", Title: "preferences.change", Page: "/preferences"},
		{Action: "forgetPreference", Title: "preferences.forget", Page: "/preferences"},
	}}
	s.addStudio(&own)
	return own
}

// section returns the section with that name, or else the site's own.
func (s *site) section(name string) *section {
	if at := slices.IndexFunc(s.sections, func(sec *section) bool { return sec.Name == name }); at >= 0 {
		return s.sections[at]
	}
	return s.own
}

// place returns the full path of one of the section's paths, and who may use it.
func (sec *section) place(relative string, studio bool) (string, server.Access) {
	if studio {
		return path.Join("/studio", relative), server.Studio
	}
	return path.Join("/", sec.Name, relative), server.Page
}

func (s *site) mount(sec *section) {
	for _, page := range sec.Pages {
		at, access := sec.place(page.Path, page.Studio)
		s.handle("GET "+at, access, func(w http.ResponseWriter, r *http.Request) error { return s.servePage(w, r, sec, page) })
	}
	for _, download := range sec.Downloads {
		at, access := sec.place(download.Path, false)
		s.handle("GET "+at, access, download.serve)
	}
	for _, post := range sec.Posts {
		at, access := sec.place(post.Path, post.Studio)
		if !post.Studio {
			access = server.SignedIn
		}
		s.post(at, access, post.Do)
	}
}

// handle adds a route. Its caller always has a Language, and has Debug only in
// Studio.
func (s *site) handle(pattern string, access server.Access, serve func(http.ResponseWriter, *http.Request) error) {
	handler := http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if err := serve(w, r.WithContext(pageContext(r.Context(), access == server.Studio))); err != nil {
			server.WriteError(w, r, err)
		}
	})
	s.routes = append(s.routes, &kaopu.Extension{Value: server.Route{Pattern: pattern, Handler: handler, Access: access,
		Form: strings.HasPrefix(pattern, "POST "), Message: strings.HasSuffix(pattern, askPath)}})
}

type chosenKey struct{}

// pageContext returns the context in which pages are drawn: in the reader's language,
// and with Debug only in Studio.
func pageContext(ctx context.Context, studio bool) context.Context {
	caller := kaopu.CallerOf(ctx)
	ctx = context.WithValue(ctx, chosenKey{}, caller.Language)
	caller.Language, caller.Debug = server.Language(ctx), studio
	return kaopu.WithCaller(ctx, caller)
}

// chosenLanguage is empty if the person left their language to the browser.
func chosenLanguage(ctx context.Context) kaopu.Language {
	language, _ := ctx.Value(chosenKey{}).(kaopu.Language)
	return language
}

func inStudio(ctx context.Context) bool { return kaopu.CallerOf(ctx).Debug }

// root starts the paths that both the app and Studio have.
func root(ctx context.Context) string {
	if inStudio(ctx) {
		return "/studio"
	}
	return ""
}

func (d Download) serve(w http.ResponseWriter, r *http.Request) error {
	file, err := d.File(r)
	if err != nil {
		return err
	}
	w.Header().Set("Content-Type", cmp.Or(file.ContentType, "application/octet-stream"))
	w.Header().Set("Content-Disposition", mime.FormatMediaType("attachment", map[string]string{"filename": strings.ToValidUTF8(file.Name, "")}))
	_, _ = w.Write(file.Content) // The browser has gone.
	return nil
}
