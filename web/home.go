package web

import (
	"context"
	"html/template"
	"net/http"
	"slices"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/core"
	"github.com/kaopu-go/kaopu/server"
)

type homePage struct {
	Greeting   string
	Assistants []homeTile
	Waiting    int
	Recent     []recentThread
	// NeedsRecoveryCode reports someone who would have no way back in after losing this browser.
	NeedsRecoveryCode bool
}

type homeTile struct {
	assistant
	Section string
	Glance  template.HTML
	Links   []navLink
}

type recentThread struct {
	core.Thread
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
	var err error
	if page.Waiting, err = s.countWaiting(ctx); err != nil {
		return nil, err
	}
	if page.NeedsRecoveryCode, err = s.needsRecoveryCode(ctx); err != nil {
		return nil, err
	}
	threads, err := s.app.Threads(ctx, core.ThreadFilter{Page: core.Page{Limit: 5}})
	for _, thread := range threads {
		if icon, registered := icons[thread.Agent]; registered {
			page.Recent = append(page.Recent, recentThread{thread, icon})
		}
	}
	return page, err
}

// needsRecoveryCode is false for an owner with Studio, who can get a link from the server's terminal.
func (s *site) needsRecoveryCode(ctx context.Context) (bool, error) {
	me, err := s.accounts.Me(ctx)
	if err != nil || me.Studio {
		return false, err
	}
	credentials, err := s.accounts.Credentials(ctx)
	return signedInHere(credentials) && !slices.ContainsFunc(credentials, func(c server.Credential) bool { return c.Kind == server.RecoveryKind }), err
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
