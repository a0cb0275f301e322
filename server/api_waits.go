package server

import (
	"context"
	"net/http"

	"github.com/danielgtaylor/huma/v2"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/core"
)

type questionList struct {
	Questions []core.Question `json:"questions"`
}

func objectBody(description string) *huma.RequestBody {
	return &huma.RequestBody{Description: description, Content: callBody.Content}
}

// addWaits adds the routes that bring what drafts and workflows wait for: approvals, answers and signals.
func (a *api) addWaits() {
	a.tag = "Drafts"
	handle(a, operation{id: "listInbox", pattern: "GET /api/inbox", summary: "List other people's drafts that your role decides, newest first"},
		func(ctx context.Context, in *struct {
			State core.DraftState `query:"state" enum:"pending,committing,committed,rejected,superseded,failed,unknown" default:"pending"`
			After string          `query:"after" doc:"The last draft of the page before."`
			Limit int             `query:"limit" minimum:"1" maximum:"500" default:"100"`
		}) (draftList, error) {
			drafts, err := a.app.Drafts(ctx, core.DraftFilter{State: in.State, Inbox: true, After: in.After, Limit: in.Limit})
			return draftList{drafts}, err
		})

	a.tag = "Runs"
	done := []reply{{status: http.StatusNoContent}}
	handle(a, operation{id: "listQuestions", pattern: "GET /api/questions", summary: "List the questions that wait for your answer, newest first"},
		func(ctx context.Context, _ *none) (questionList, error) {
			questions, err := a.app.Questions(ctx)
			return questionList{questions}, err
		})
	serve(a, operation{id: "answer", pattern: "POST /api/questions/{id}/answer", summary: "Answer a workflow's question, once",
		body: objectBody("The answer, whose schema is in the question."), replies: done},
		func(w http.ResponseWriter, r *http.Request, in *byID) error {
			return deliver(w, r, func(ctx context.Context, answer kaopu.JSON) error { return a.app.Answer(ctx, in.ID, answer) })
		})
	serve(a, operation{id: "signal", pattern: "POST /api/signals/{name}/{subject}", summary: "Tell workflows that something has happened, once",
		body: objectBody("The signal's payload."), replies: done},
		func(w http.ResponseWriter, r *http.Request, in *struct {
			Name    string `path:"name"`
			Subject string `path:"subject" doc:"What it is about, such as a parcel's number."`
		}) error {
			return deliver(w, r, func(ctx context.Context, payload kaopu.JSON) error {
				return a.app.Signal(ctx, in.Name, in.Subject, payload)
			})
		})
}

// deliver gives a request's body to take, and answers with no content.
func deliver(w http.ResponseWriter, r *http.Request, take func(context.Context, kaopu.JSON) error) error {
	ctx, body, err := readInput(r)
	if err == nil {
		err = take(ctx, body)
	}
	if err == nil {
		w.WriteHeader(http.StatusNoContent)
	}
	return err
}
