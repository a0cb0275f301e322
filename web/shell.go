package web

import (
	"cmp"
	"context"
	"html/template"
	"io"
	"net/http"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/core"
	"github.com/kaopu-go/kaopu/server"
)

// A frame is what surrounds a page.
type frame struct {
	Title, Section string
	// Path is the page's own, and Place names the part of the app that it is in.
	Path, Place string
	Content     template.HTML
	Assets      string
	Scripts     []string
	// Words holds the phrases that scripts need, as JSON.
	Words string
	// Shown names the person and household that the page is for. Scripts send it with each request.
	Shown string
	// Offline holds the paths of the pages that are kept on the device, parted by spaces.
	Offline string

	// Household is empty if it is the person's only one, and has not been named.
	Household string
	Studio    bool
	// Groups and Foot fill the sidebar, and Tabs the bar along a phone's bottom.
	Groups     []navGroup
	Foot, Tabs []navLink
}

type navGroup struct {
	Title, Icon string
	Links       []navLink
}

type navLink struct {
	Title, Path, Icon string
	Count             int
	Current           bool
}

// maxTabs is how many links fit along the bottom of a phone.
const maxTabs = 6

func (s *site) servePage(w http.ResponseWriter, r *http.Request, sec *section, page Page) error {
	content, err := sec.drawPage(r, page)
	if err != nil {
		return err
	}
	f := frame{Title: sec.words.Say(r.Context(), page.Title), Section: sec.Name, Path: r.URL.RequestURI(), Content: content}
	name := "sheet"
	if r.Header.Get("Kaopu-Part") != name {
		name = "shell"
		if err := s.surround(r, &f); err != nil {
			return err
		}
	}
	html, err := s.own.draw(r.Context(), name, f)
	if err == nil {
		markReader(w, r, page.Offline && name == "shell")
		writeHTML(w, r, html)
	}
	return err
}

// drawScreen draws the server's sign-in, invitation and error pages.
func (s *site) drawScreen(w io.Writer, r *http.Request, screen server.Screen) error {
	ctx := pageContext(r.Context(), false)
	content, err := s.own.draw(ctx, "screen.html", screen)
	if err != nil {
		return err
	}
	html, err := s.own.draw(ctx, "bare", frame{Title: screen.Title, Content: content, Assets: s.assets.prefix, Scripts: []string{"zones.js"}})
	if err != nil {
		return err
	}
	_, err = io.WriteString(w, string(html))
	return err
}

func (s *site) surround(r *http.Request, f *frame) error {
	ctx := r.Context()
	f.Assets, f.Scripts, f.Words, f.Studio = s.assets.prefix, s.assets.scripts, scriptWords(ctx), inStudio(ctx)
	f.Shown, f.Offline = server.Shown(kaopu.CallerOf(ctx)), s.offlinePaths()
	me, err := s.accounts.Me(ctx)
	if err != nil {
		return err
	}
	if me.Household.Name != me.Household.ID || len(me.Households) > 1 {
		f.Household = me.Household.Name
	}
	if f.Studio {
		s.studioNavigation(ctx, f)
	} else if err := s.appNavigation(ctx, f, me); err != nil {
		return err
	}
	current, group := f.markCurrent(r.URL.Path)
	f.Title, f.Tabs = cmp.Or(f.Title, group.Title, current), f.tabsFor(group)
	if f.Place = group.Title; f.Studio {
		f.Place = "Studio"
	}
	return nil
}

func (s *site) appNavigation(ctx context.Context, f *frame, me server.Me) error {
	f.Groups = []navGroup{{Links: []navLink{{Title: words.Say(ctx, "home"), Path: "/", Icon: "home"}}}}
	for _, entry := range s.assistants(ctx) {
		group := navGroup{Title: entry.Title, Icon: entry.Icon, Links: entry.section.links(ctx, false)}
		if entry.section == s.own {
			group.Links = nil
		}
		if entry.Agent != nil {
			group.Links = slices.Insert(group.Links, 0, navLink{Title: words.Say(ctx, "chat"), Path: "/chat/" + entry.Agent.Name, Icon: "chat"})
		}
		f.Groups = append(f.Groups, group)
	}
	waiting, err := s.countWaiting(ctx)
	f.Foot = s.own.links(ctx, false)
	f.Foot[0].Count = waiting
	if !s.remembers(ctx) {
		f.Foot = slices.DeleteFunc(f.Foot, func(link navLink) bool { return link.Path == "/preferences" })
	}
	if me.Studio {
		f.Foot = append(f.Foot, navLink{Title: "Studio", Path: "/studio", Icon: "tool"})
	}
	return err
}

func (s *site) studioNavigation(ctx context.Context, f *frame) {
	var links []navLink
	for _, sec := range s.sections {
		links = append(links, sec.links(ctx, true)...)
	}
	chats := navGroup{Title: words.Say(ctx, "studio.try")}
	for _, entry := range s.assistants(ctx) {
		if entry.Agent != nil {
			chats.Links = append(chats.Links, navLink{Title: entry.Title, Path: "/studio/chat/" + entry.Agent.Name, Icon: entry.Icon})
		}
	}
	f.Groups = []navGroup{{Links: links}, chats}
	f.Foot = []navLink{{Title: words.Say(ctx, "studio.leave"), Path: "/", Icon: "left"}}
}

func (sec *section) links(ctx context.Context, studio bool) (links []navLink) {
	for _, page := range sec.Pages {
		if page.Icon != "" && page.Studio == studio {
			at, _ := sec.place(page.Path, studio)
			links = append(links, navLink{Title: sec.words.Say(ctx, page.Title), Path: at, Icon: page.Icon})
		}
	}
	return links
}

// markCurrent marks the link with the longest path that starts the given one.
func (f *frame) markCurrent(path string) (title string, within navGroup) {
	current := &navLink{}
	for _, group := range append(slices.Clone(f.Groups), navGroup{Links: f.Foot}) {
		for i := range group.Links {
			link := &group.Links[i]
			if (path == link.Path || strings.HasPrefix(path, link.Path+"/")) && len(link.Path) > len(current.Path) {
				current, within = link, group
			}
		}
	}
	current.Current = true
	return current.Title, within
}

// tabsFor returns an assistant's own links while one of them is open, and
// otherwise a way into each assistant.
func (f *frame) tabsFor(open navGroup) []navLink {
	tabs := slices.Clone(f.Groups[0].Links)
	switch {
	case f.Studio:
	case open.Title != "":
		tabs = append(tabs, open.Links...)
		if len(tabs) > maxTabs {
			tabs = open.Links
		}
	default:
		for _, group := range f.Groups[1:min(len(f.Groups), maxTabs-2)] {
			tabs = append(tabs, navLink{Title: group.Title, Path: group.Links[0].Path, Icon: group.Icon})
		}
		tabs = append(tabs, f.Foot[0])
	}
	return tabs[:min(len(tabs), maxTabs)]
}

// An assistant is an agent, a section with pages, or both.
type assistant struct {
	Title, About, Icon string
	Agent              *core.AgentInfo
	section            *section
}

func (s *site) assistants(ctx context.Context) (all []assistant) {
	agents := s.app.Catalog(ctx).Agents
	for i, agent := range agents {
		sec := s.section(agent.Name)
		all = append(all, assistant{Title: cmp.Or(agent.Title.For(ctx), agent.Name), Agent: &agents[i], section: sec,
			About: cmp.Or(sec.words.Say(ctx, sec.About), agent.Description), Icon: cmp.Or(sec.Icon, "spark")})
	}
	for _, sec := range s.sections[1:] {
		listed := slices.ContainsFunc(all, func(a assistant) bool { return a.section == sec })
		if !listed && len(sec.links(ctx, false)) > 0 {
			all = append(all, assistant{Title: sec.words.Say(ctx, sec.Name), About: sec.words.Say(ctx, sec.About), Icon: cmp.Or(sec.Icon, "grid"), section: sec})
		}
	}
	return all
}

func (s *site) assistant(ctx context.Context, agent string) (assistant, error) {
	for _, a := range s.assistants(ctx) {
		if a.Agent != nil && a.Agent.Name == agent {
			return a, nil
		}
	}
	return assistant{}, words.Errorf(ctx, kaopu.NotFound, "error.missing")
}

func scriptWords(ctx context.Context) string {
	phrases := map[string]string{}
	for _, key := range words.Keys() {
		if name, ok := strings.CutPrefix(key, "js."); ok {
			phrases[name] = words.Say(ctx, key)
		}
	}
	encoded, _ := json.Marshal(phrases, json.Deterministic(true)) // Strings encode.
	return string(encoded)
}
