package web

import (
	"context"
	"html/template"
	"net/http"
	"slices"

	"github.com/kaopu-go/kaopu"
)

type homePage struct {
	Greeting   string
	Assistants []homeTile
	Waiting    int
	Recent     []recentThread
}

type homeTile struct {
	assistant
	Section string
	Glance  template.HTML
	Links   []navLink
}

type recentThread struct {
	kaopu.Thread
	Icon string
}

func (s *site) homePage(r *http.Request) (any, error) {
	ctx := r.Context()
	page := homePage{Greeting: greeting(kaopu.CallerOf(ctx).Now().Hour())}
	icons := map[string]string{}
	for _, a := range s.assistants(ctx) {
		tile := homeTile{assistant: a, Section: a.section.Name}
		if a.Agent != nil {
			icons[a.Agent.Name] = a.Icon
		} else {
			tile.Links = a.section.links(ctx, false)
		}
		if a.section.Glance.Template != "" {
			var err error
			if tile.Glance, err = a.section.drawPage(r, a.section.Glance); err != nil {
				tile.Glance = s.undrawn(ctx, "the glance of "+a.section.Name, err)
			}
		}
		page.Assistants = append(page.Assistants, tile)
	}
	waiting, err := s.app.Drafts(ctx, kaopu.Pending, maxWaiting)
	if err != nil {
		return nil, err
	}
	page.Waiting = len(waiting)
	threads, err := s.app.Threads(ctx, "", kaopu.Page{Limit: 5})
	for _, thread := range threads {
		if icon, registered := icons[thread.Agent]; registered {
			page.Recent = append(page.Recent, recentThread{thread, icon})
		}
	}
	return page, err
}

func greeting(hour int) string {
	switch {
	case hour >= 5 && hour < 12:
		return "home.morning"
	case hour >= 12 && hour < 18:
		return "home.afternoon"
	}
	return "home.evening"
}

// remembers reports whether any agent keeps preferences.
func (s *site) remembers(ctx context.Context) bool {
	_, ok := s.tool(ctx, "listPreferences")
	return ok
}

type preferencesPage struct {
	Mine, Others []preference
	Remembers    bool
}

type preference struct {
	kaopu.Preference
	// For is the title of the one agent that it was told to.
	For string
}

func (s *site) preferencesPage(r *http.Request) (any, error) {
	ctx := r.Context()
	page := preferencesPage{Remembers: s.remembers(ctx)}
	all, err := s.app.Preferences(ctx, "")
	assistants := s.assistants(ctx)
	for _, p := range slices.Backward(all) {
		row := preference{Preference: p}
		for _, a := range assistants {
			if a.Agent != nil && a.Agent.Name == p.Agent {
				row.For = a.Title
			}
		}
		if p.Mine {
			page.Mine = append(page.Mine, row)
		} else {
			page.Others = append(page.Others, row)
		}
	}
	return page, err
}
