package web

import (
	"cmp"
	"context"
	"errors"
	"html/template"
	"net/http"
	"slices"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/core"
	"github.com/kaopu-go/kaopu/server"
	"github.com/kaopu-go/kaopu/web/internal/markdown"
)

// maxWaiting is how many pending drafts are counted and shown at once.
const maxWaiting = 50

// A draftCard is a draft as it stands. Its state comes from the draft alone.
type draftCard struct {
	kaopu.Draft
	Title, Section, Page string
	Body                 template.HTML
	// Own reports that the reader asked for it.
	Own bool
	// Asker names the requester for an approver, and Decider names the approver who decided.
	Asker, Decider string
}

// roleName words a built-in role. A program's own roles keep their names.
func roleName(ctx context.Context, role core.Role) string {
	if key := "role." + string(role); words.Has(key) {
		return words.Say(ctx, key)
	}
	return string(role)
}

// nameOf returns a member's name, or else the id that the program's own sign-in gave them.
func (s *site) nameOf(ctx context.Context, user string) string {
	members, _ := s.accounts.Members(ctx) // The id will do.
	if at := slices.IndexFunc(members, func(m server.Member) bool { return m.User == user }); at >= 0 {
		return members[at].Name
	}
	return user
}

// Tone is the class of the badge that shows a draft's state.
func (c draftCard) Tone() string {
	switch c.State {
	case kaopu.Committed:
		return "ok"
	case kaopu.Pending, core.Committing:
		return "info"
	case core.Unknown:
		return "warn"
	case core.Failed:
		return "bad"
	}
	return ""
}

func (s *site) mountDrafts() {
	s.handle("GET /ui/drafts/{id}", server.SignedIn, func(w http.ResponseWriter, r *http.Request) error {
		draft, err := s.app.Draft(r.Context(), r.PathValue("id"))
		if err != nil {
			return err
		}
		html, err := s.drawDraft(r.Context(), draft)
		if err == nil {
			writeHTML(w, r, html)
		}
		return err
	})
	s.form("/ui/drafts/{id}", server.SignedIn, s.decide)
	s.post("/ui/questions/{id}", server.SignedIn, s.answer)
}

// decide confirms or rejects a draft, and draws it as it then stands, with any
// fresh draft that replaces it.
func (s *site) decide(r *http.Request) (out outcome, err error) {
	ctx, id := r.Context(), r.PathValue("id")
	switch r.PostFormValue("decision") {
	case "confirm":
		_, err = s.app.Confirm(ctx, id, r.PostFormValue("hash"))
		out.Saved = err == nil
	case "reject":
		_, err = s.app.Reject(ctx, id)
	default:
		return out, words.Errorf(ctx, kaopu.Invalid, "error.form")
	}
	refusal, refused := errors.AsType[*kaopu.Error](err)
	if err != nil && (!refused || refusal.Code == kaopu.Internal) {
		return out, err
	}
	draft, err := s.app.Draft(ctx, id)
	if err != nil {
		return out, err
	}
	if refused && (draft.State == kaopu.Pending || refusal.Code == kaopu.Conflict && draft.State == core.Committing) {
		return out, refusal
	}
	drafts := []kaopu.Draft{draft}
	if refused && refusal.Draft != nil && refusal.Draft.ID != id {
		drafts = append(drafts, *refusal.Draft)
	}
	out.HTML, err = s.drawDrafts(ctx, drafts)
	return out, err
}

func (s *site) drawDrafts(ctx context.Context, drafts []kaopu.Draft) (all template.HTML, _ error) {
	for _, draft := range drafts {
		html, err := s.drawDraft(ctx, draft)
		if err != nil {
			return "", err
		}
		all += html
	}
	return all, nil
}

func (s *site) drawDraft(ctx context.Context, draft kaopu.Draft) (template.HTML, error) {
	sec, declared := s.draftCardOf(draft.Action)
	card := draftCard{Draft: draft, Title: sec.words.Say(ctx, declared.Title), Section: sec.Name, Page: declared.Page}
	if card.Own = draft.Requester == kaopu.CallerOf(ctx).User; !card.Own {
		card.Asker, card.Page = s.nameOf(ctx, draft.Requester), ""
	}
	if draft.Receipt != nil && draft.Approver != "" {
		card.Decider = s.nameOf(ctx, draft.Receipt.By)
	} else if draft.RejectedBy != "" {
		card.Decider = s.nameOf(ctx, draft.RejectedBy)
	}
	if declared.Template != "" {
		var err error
		if card.Body, err = sec.drawJSON(ctx, declared.Template, declared.Data, draft.Content); err != nil {
			s.app.Logger().WarnContext(ctx, "cannot draw a draft, so its summary is shown", "action", draft.Action, "error", err)
			card.Body = ""
		}
	}
	if card.Body == "" && draft.Summary != "" {
		card.Body = `<div class="prose">` + markdown.Whole(draft.Summary) + `</div>`
	}
	if report := s.app.Report(ctx, draft); report != "" {
		card.Body = `<div class="prose">` + markdown.Whole(report) + `</div>`
	}
	return s.own.draw(ctx, "draft", card)
}

// draftCardOf returns how an action's drafts are drawn. Its title is never empty.
func (s *site) draftCardOf(action string) (*section, DraftCard) {
	for _, sec := range s.sections {
		if at := slices.IndexFunc(sec.Drafts, func(c DraftCard) bool { return c.Action == action }); at >= 0 {
			card := sec.Drafts[at]
			card.Title = cmp.Or(card.Title, "draft")
			return sec, card
		}
	}
	return s.own, DraftCard{Title: "draft"}
}
