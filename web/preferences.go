package web

import (
	"context"
	"net/http"
	"slices"

	"github.com/go-json-experiment/json"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/core"
	"github.com/kaopu-go/kaopu/server"
)

// remembers reports whether any agent keeps preferences.
func (s *site) remembers(ctx context.Context) bool {
	_, ok := s.tool(ctx, "listPreferences")
	return ok
}

type preferencesPage struct {
	Mine, Others []preference
	Remembers    bool
	// Household is named only for a person who is in several.
	Household string
}

type preference struct {
	kaopu.Preference
	// For is the title of the one agent that it was told to.
	For string
	// Understood says what the assistants' code makes of it.
	Understood string
}

// Version changes with the preference's text, or with whether it is shared.
func (p preference) Version() string { return versionOf(p.Text, p.Shared) }

func (s *site) preferencesPage(r *http.Request) (any, error) {
	ctx := r.Context()
	page := preferencesPage{Remembers: s.remembers(ctx)}
	me, err := s.accounts.Me(ctx)
	if err != nil {
		return nil, err
	}
	if len(me.Households) > 1 {
		page.Household = me.Household.Name
	}
	all, err := s.app.Preferences(ctx, "")
	assistants := s.assistants(ctx)
	for _, p := range slices.Backward(all) {
		row := preference{Preference: p, Understood: p.Explain(ctx, kaopu.Extensions[core.PreferenceReader](s.app))}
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

// A preferenceEdit is the input of the actions that edit and forget a preference.
type preferenceEdit struct {
	ID     string `json:"id"`
	Text   string `json:"text,omitempty"`
	Shared *bool  `json:"shared,omitzero"`
}

func (s *site) mountPreferences() {
	for path, action := range map[string]string{"/preferences/edit": "editPreference", "/preferences/forget": "forgetPreference"} {
		s.form(path, server.SignedIn, func(r *http.Request) (outcome, error) { return s.changePreference(r, action) })
	}
}

// changePreference runs an action on a preference, unless that has changed since the form was drawn.
func (s *site) changePreference(r *http.Request, action string) (outcome, error) {
	in, err := Input[preferenceEdit](r)
	if err != nil {
		return outcome{}, err
	}
	all, err := s.app.Preferences(r.Context(), "")
	if err != nil {
		return outcome{}, err
	}
	var current preference
	if at := slices.IndexFunc(all, func(p kaopu.Preference) bool { return p.ID == in.ID }); at >= 0 {
		current.Preference = all[at]
	}
	if err := checkVersion(r, current.Version()); err != nil {
		return outcome{}, err
	}
	input, err := json.Marshal(in)
	if err != nil {
		return outcome{}, err
	}
	receipt, err := s.app.Submit(keyed(r), action, input)
	return outcome{Output: receipt.Result, Saved: true}, err
}
