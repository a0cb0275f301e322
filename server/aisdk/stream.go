package aisdk

import (
	"cmp"
	"context"
	"slices"
	"strconv"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/core"
	"github.com/kaopu-go/kaopu/server/internal/frontend"
)

// A chunk is any of the stream's parts that are sent. Unused fields are left out.
type chunk struct {
	Type         string         `json:"type"`
	ID           string         `json:"id,omitempty"`
	MessageID    string         `json:"messageId,omitempty"`
	Delta        string         `json:"delta,omitempty"`
	ToolCallID   string         `json:"toolCallId,omitempty"`
	ToolName     string         `json:"toolName,omitempty"`
	Title        string         `json:"title,omitempty"`
	Input        kaopu.JSON     `json:"input,omitzero"`
	Output       *kaopu.Receipt `json:"output,omitzero"`
	ApprovalID   string         `json:"approvalId,omitempty"`
	SourceID     string         `json:"sourceId,omitempty"`
	MediaType    string         `json:"mediaType,omitempty"`
	Filename     string         `json:"filename,omitempty"`
	ErrorText    string         `json:"errorText,omitempty"`
	FinishReason string         `json:"finishReason,omitempty"`
	Metadata     *kaopu.Result  `json:"messageMetadata,omitzero"`
}

// A stream is the answer to one request.
type stream struct {
	app  *kaopu.App
	send func(chunk)
	// whole holds text back until its run has ended, for clients that cannot take any back.
	whole bool
	// drafts holds the ids of the drafts that the request has led to.
	drafts []string
}

// play streams a turn, or else carries out decisions.
func (s *stream) play(ctx context.Context, run *kaopu.Run, decisions []decision) error {
	finish := chunk{Type: "finish", FinishReason: "stop"}
	if run == nil { // Without an id, the client adds to the message that asked for the approvals.
		s.send(chunk{Type: "start"})
	} else {
		s.send(chunk{Type: "start", MessageID: run.ID})
		result, err := s.relay(ctx, run)
		if ctx.Err() != nil { // Hanging up is how useChat says stop.
			return run.Stop(context.WithoutCancel(ctx))
		}
		if err != nil {
			return err
		}
		if finish.Metadata = &result; result.Status == core.StatusStopped {
			s.send(chunk{Type: "abort"})
			return nil
		}
	}
	for _, d := range decisions {
		if err := s.decide(ctx, d); err != nil {
			return err
		}
	}
	if err := s.requestApprovals(ctx); err != nil {
		return err
	}
	s.send(finish)
	return nil
}

// relay sends a run as one step, so that resetting the step withdraws all of its text and nothing else.
func (s *stream) relay(ctx context.Context, run *kaopu.Run) (kaopu.Result, error) {
	s.send(chunk{Type: "start-step"})
	open := false
	write := func(text string) {
		if text == "" {
			return
		}
		if !open {
			s.send(chunk{Type: "text-start", ID: run.ID})
		}
		open = true
		s.send(chunk{Type: "text-delta", ID: run.ID, Delta: text})
	}
	for e, err := range run.Events(ctx, "") {
		switch {
		case err != nil:
			return kaopu.Result{}, err
		case e.Type == kaopu.EventText && !s.whole:
			write(e.Text)
		case e.Type == kaopu.EventReset && open:
			open = false
			s.send(chunk{Type: "reset-step"})
		}
	}
	result, err := run.Wait(ctx)
	if s.whole {
		write(result.Text)
	}
	if open {
		s.send(chunk{Type: "text-end", ID: run.ID})
	}
	for _, c := range result.Citations {
		s.send(chunk{Type: "source-document", SourceID: strconv.Itoa(c.Ref), MediaType: "text/plain", Title: cmp.Or(c.Title, c.Source, c.Passage), Filename: c.Source})
	}
	for _, d := range result.Drafts {
		s.drafts = append(s.drafts, d.ID)
	}
	s.send(chunk{Type: "finish-step"})
	return result, err
}

// decide carries out a decision, and gives its tool call the outcome.
func (s *stream) decide(ctx context.Context, d decision) (err error) {
	outcome := chunk{Type: "tool-output-denied", ToolCallID: d.draft}
	var receipt kaopu.Receipt
	if d.approved {
		receipt, err = s.app.Confirm(ctx, d.draft, d.hash)
		outcome.Type, outcome.Output = "tool-output-available", &receipt
	} else {
		_, err = s.app.Reject(ctx, d.draft)
	}
	if err != nil {
		refusal := frontend.Shown(ctx, s.app, err)
		if refusal.Code == kaopu.Stale && refusal.Draft != nil { // Another draft has taken its place.
			s.drafts = append(s.drafts, refusal.Draft.ID)
		}
		s.send(chunk{Type: "tool-output-error", ToolCallID: d.draft, ErrorText: refusal.Error()})
		return nil
	}
	if s.send(outcome); !d.approved {
		return nil
	}
	run, err := s.app.Run(ctx, receipt.Run)
	if err == nil {
		_, err = s.relay(ctx, run)
	}
	return err
}

// requestApprovals asks about each draft that still awaits the caller, in a last step. That step also
// keeps the client from sending the approvals of an earlier one again.
func (s *stream) requestApprovals(ctx context.Context) error {
	s.send(chunk{Type: "start-step"})
	for i, id := range s.drafts {
		d, err := s.app.Draft(ctx, id)
		if err != nil {
			return err
		}
		if d.AwaitsRequester() && slices.Index(s.drafts, id) == i {
			s.send(chunk{Type: "tool-input-available", ToolCallID: d.ID, ToolName: d.Action, Input: d.Content, Title: d.Wording(ctx)})
			s.send(chunk{Type: "tool-approval-request", ToolCallID: d.ID, ApprovalID: frontend.ApprovalID(d)})
		}
	}
	s.send(chunk{Type: "finish-step"})
	return nil
}
