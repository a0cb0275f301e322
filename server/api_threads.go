package server

import (
	"context"
	"errors"
	"net/http"
	"slices"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/core"
)

// A Conversation is a thread with its messages, drafts and receipts, oldest first.
type Conversation struct {
	core.Thread
	Messages []Message       `json:"messages"`
	Drafts   []kaopu.Draft   `json:"drafts"`
	Receipts []kaopu.Receipt `json:"receipts"`
	Earlier  string          `json:"earlier,omitempty" doc:"Set if there may be earlier messages: pass it as after."`
}

// A Message is a user's question, or what one run said.
type Message struct {
	Role  core.Speaker `json:"role" enum:"user,assistant"`
	Text  string       `json:"text"`
	Run   string       `json:"run"`
	At    time.Time    `json:"at"`
	Files []kaopu.File `json:"files,omitempty"`
	// The rest are set in the assistant's messages.
	Status    core.Status     `json:"status,omitempty"`
	Citations []core.Citation `json:"citations,omitempty"`
	Cards     []core.Card     `json:"cards,omitempty"`
	Error     *kaopu.Error    `json:"error,omitempty"`
}

type threadList struct {
	Threads []core.Thread `json:"threads"`
}

type renaming struct {
	Title string `json:"title"`
}

type draftList struct {
	Drafts []kaopu.Draft `json:"drafts"`
}

type preferenceList struct {
	Preferences []kaopu.Preference `json:"preferences"`
}

type confirmation struct {
	Hash string `json:"hash" doc:"The hash of the draft that the person saw."`
}

type preferenceChange struct {
	Text   string `json:"text,omitempty"`
	Shared *bool  `json:"shared,omitempty" doc:"Whether the household sees it."`
}

var decisionReplies = []reply{jsonReply[kaopu.Receipt](http.StatusOK), jsonReply[kaopu.Draft](http.StatusAccepted)}

// writeDecision answers with a receipt, or with the draft while its outcome is open.
func writeDecision(w http.ResponseWriter, receipt kaopu.Receipt, err error) error {
	if e, ok := errors.AsType[*kaopu.Error](err); ok && e.Code == core.Unsettled && e.Draft != nil {
		return writeJSON(w, http.StatusAccepted, e.Draft)
	}
	if err != nil {
		return err
	}
	return writeJSON(w, http.StatusOK, receipt)
}

func (a *api) addThreads() {
	a.tag = "Threads"
	handle(a, operation{id: "listThreads", pattern: "GET /api/threads", summary: "List your conversations, by their last use"},
		func(ctx context.Context, in *struct {
			Agent  string    `query:"agent"`
			Query  string    `query:"q" doc:"Keeps those whose title and messages hold each of these words."`
			Key    string    `query:"key" doc:"Gives only the thread with this threadKey, or 404."`
			Before time.Time `query:"before"`
			Limit  int       `query:"limit" minimum:"1" maximum:"500" default:"50"`
		}) (threadList, error) {
			threads, err := a.app.Threads(ctx, core.ThreadFilter{Agent: in.Agent, Query: in.Query, Key: in.Key, Page: core.Page{Before: in.Before, Limit: in.Limit}})
			return threadList{threads}, err
		})
	handle(a, operation{id: "getThread", pattern: "GET /api/threads/{id}", summary: "Get a thread's messages, drafts and receipts"},
		func(ctx context.Context, in *struct {
			ID    string `path:"id"`
			After string `query:"after"`
			Limit int    `query:"limit" minimum:"1" maximum:"1000" default:"1000" doc:"How many of its latest runs to read."`
		}) (Conversation, error) {
			return a.conversation(ctx, core.RunFilter{Thread: in.ID, After: in.After, Page: core.Page{Limit: in.Limit}})
		})
	handle(a, operation{id: "renameThread", pattern: "PATCH /api/threads/{id}", summary: "Rename a thread"},
		func(ctx context.Context, in *struct {
			ID   string `path:"id"`
			Body renaming
		}) (core.Thread, error) {
			return a.app.RenameThread(ctx, in.ID, in.Body.Title)
		})
	handle(a, operation{id: "deleteThread", pattern: "DELETE /api/threads/{id}", summary: "Erase a thread"},
		func(ctx context.Context, in *byID) (none, error) { return none{}, a.app.DeleteThread(ctx, in.ID) })
	a.addFiles()

	a.tag = "Drafts"
	handle(a, operation{id: "listDrafts", pattern: "GET /api/drafts", summary: "List your drafts, newest first"},
		func(ctx context.Context, in *struct {
			State core.DraftState `query:"state" enum:"pending,committing,committed,rejected,superseded,failed,unknown" default:"pending"`
			Limit int             `query:"limit" minimum:"1" maximum:"500" default:"100"`
		}) (draftList, error) {
			drafts, err := a.app.Drafts(ctx, core.DraftFilter{State: in.State, Limit: in.Limit})
			return draftList{drafts}, err
		})
	handle(a, operation{id: "getDraft", pattern: "GET /api/drafts/{id}", summary: "Get a draft as it stands"},
		func(ctx context.Context, in *byID) (kaopu.Draft, error) { return a.app.Draft(ctx, in.ID) })
	serve(a, operation{id: "confirm", pattern: "POST /api/drafts/{id}/confirm", summary: "Commit a draft, once", replies: decisionReplies},
		func(w http.ResponseWriter, r *http.Request, in *struct {
			ID   string `path:"id"`
			Body confirmation
		}) error {
			receipt, err := a.app.Confirm(r.Context(), in.ID, in.Body.Hash)
			return writeDecision(w, receipt, err)
		})
	handle(a, operation{id: "reject", pattern: "POST /api/drafts/{id}/reject", summary: "Decline a draft"},
		func(ctx context.Context, in *byID) (kaopu.Draft, error) { return a.app.Reject(ctx, in.ID) })

	a.tag = "Preferences"
	handle(a, operation{id: "listPreferences", pattern: "GET /api/preferences", summary: "List your preferences, and those shared with you"},
		func(ctx context.Context, in *struct {
			Agent string `query:"agent"`
		}) (preferenceList, error) {
			preferences, err := a.app.Preferences(ctx, in.Agent)
			return preferenceList{preferences}, err
		})
	handle(a, operation{id: "rememberPreference", pattern: "POST /api/preferences", summary: "Remember a preference"},
		func(ctx context.Context, in *struct{ Body preferenceChange }) (kaopu.Receipt, error) {
			return a.changePreference(ctx, "rememberPreference", "", in.Body)
		})
	handle(a, operation{id: "editPreference", pattern: "PATCH /api/preferences/{id}", summary: "Reword or share a preference"},
		func(ctx context.Context, in *struct {
			ID   string `path:"id"`
			Body preferenceChange
		}) (kaopu.Receipt, error) {
			return a.changePreference(ctx, "editPreference", in.ID, in.Body)
		})
	handle(a, operation{id: "forgetPreference", pattern: "DELETE /api/preferences/{id}", summary: "Erase a preference"},
		func(ctx context.Context, in *byID) (kaopu.Receipt, error) {
			return a.changePreference(ctx, "forgetPreference", in.ID, preferenceChange{})
		})
}

func (a *api) changePreference(ctx context.Context, action, id string, change preferenceChange) (kaopu.Receipt, error) {
	input, err := json.Marshal(struct {
		ID string `json:"id,omitempty"`
		preferenceChange
	}{id, change}, jsonOptions)
	if err != nil {
		return kaopu.Receipt{}, err
	}
	return a.app.Submit(ctx, action, input)
}

func (a *api) conversation(ctx context.Context, page core.RunFilter) (c Conversation, err error) {
	if c.Thread, err = a.app.Thread(ctx, page.Thread); err != nil {
		return c, err
	}
	runs, err := a.app.Runs(ctx, page)
	if len(runs) == page.Limit {
		c.Earlier = runs[len(runs)-1].Run
	}
	listed := map[string]bool{} // A draft shows in the run that made it, and in its decision.
	for _, run := range slices.Backward(runs) {
		if run.Question != "" && !run.Replaced {
			c.Messages = append(c.Messages, Message{Role: core.FromUser, Text: run.Question, Files: run.Files, Run: run.Run, At: run.At})
		}
		if (run.Question != "" || run.Text != "") && !run.Replaced {
			c.Messages = append(c.Messages, Message{Role: core.FromAssistant, Text: run.Text, Run: run.Run, At: run.At,
				Status: run.Status, Citations: run.Citations, Cards: run.Cards, Error: run.Error})
		}
		for _, draft := range run.Drafts {
			if !listed["draft "+draft.ID] {
				listed["draft "+draft.ID], c.Drafts = true, append(c.Drafts, draft)
			}
		}
		for _, receipt := range run.Receipts {
			if !listed["receipt "+receipt.ID] {
				listed["receipt "+receipt.ID], c.Receipts = true, append(c.Receipts, receipt)
			}
		}
	}
	return c, err
}
