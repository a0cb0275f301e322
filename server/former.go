package server

import (
	"net/http"

	"github.com/kaopu-go/kaopu"
)

// These pages are for someone who has left their last household, or was removed from
// it. They cannot open the app, but their conversations and preferences are still theirs.
const (
	formerExportPath = signInPath + "/account/export"
	formerErasePath  = signInPath + "/account/erase"
)

func (s *Server) showFormer(w http.ResponseWriter, r *http.Request, current identity) {
	ctx := r.Context()
	s.show(w, r, Screen{Status: http.StatusOK, Title: say(ctx, "formerTitle"), Message: say(ctx, "formerHow"),
		Button: say(ctx, "signOut"), Action: "/signout", Hidden: map[string]string{userField: current.caller.User},
		Links: []ScreenLink{{say(ctx, "formerExport"), formerExportPath}, {say(ctx, "formerErase"), formerErasePath}}})
}

func (s *Server) exportFormer(w http.ResponseWriter, r *http.Request, current identity) error {
	if !current.former {
		goHome(w, r)
		return nil
	}
	serveExport(w, r.WithContext(kaopu.WithCaller(r.Context(), current.caller)), s.accounts.Export)
	return nil
}

func (s *Server) askToEraseFormer(w http.ResponseWriter, r *http.Request, current identity) error {
	if !current.former {
		goHome(w, r)
		return nil
	}
	ctx := r.Context()
	s.show(w, r, Screen{Status: http.StatusOK, Title: say(ctx, "formerErase"), Message: say(ctx, "formerEraseAsk"), Button: say(ctx, "formerErase"),
		Hidden: map[string]string{userField: current.caller.User}, Links: []ScreenLink{{say(ctx, "cancel"), signInPath}}})
	return nil
}

func (s *Server) eraseFormer(w http.ResponseWriter, r *http.Request, current identity) error {
	if current.former {
		if err := checkShownUser(r, current); err != nil {
			return err
		}
		if err := s.accounts.DeleteAccount(kaopu.WithCaller(r.Context(), current.caller)); err != nil {
			return err
		}
	}
	goHome(w, r)
	return nil
}
