package agui

import (
	"cmp"
	"context"
	"errors"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/server/internal/frontend"
)

// An interrupt asks the person to decide on a draft.
type interrupt struct {
	// ID names the draft and its hash, so an answer is about that exact content.
	ID             string     `json:"id"`
	Reason         string     `json:"reason"`
	Message        string     `json:"message"`
	ResponseSchema kaopu.JSON `json:"responseSchema"`
	ExpiresAt      time.Time  `json:"expiresAt"`
	Metadata       struct {
		Hash  string      `json:"hash"`
		Draft kaopu.Draft `json:"draft"`
	} `json:"metadata"`
}

const responseSchema = `{"type":"object","properties":{"approved":{"type":"boolean"},"hash":{"type":"string"}},"required":["approved"]}`

func interruptOf(ctx context.Context, d kaopu.Draft) interrupt {
	i := interrupt{ID: frontend.ApprovalID(d), Reason: "confirmation", Message: d.Wording(ctx),
		ResponseSchema: kaopu.JSON(responseSchema), ExpiresAt: d.Expires}
	i.Metadata.Hash, i.Metadata.Draft = d.Hash, d
	return i
}

// An answer is a ResumeEntry.
type answer struct {
	InterruptID string     `json:"interruptId"`
	Status      string     `json:"status"`
	Payload     kaopu.JSON `json:"payload"`
}

// A decision is an answer that has been checked. One with no Approved leaves the
// draft pending, so that the next message can revise it.
type decision struct {
	draft    string
	Approved *bool  `json:"approved"`
	Hash     string `json:"hash"`
}

// decisions checks all of the input's answers, before any is carried out.
func (s *stream) decisions(ctx context.Context, thread string) ([]decision, error) {
	decisions := make([]decision, len(s.input.Resume))
	for i, a := range s.input.Resume {
		if a.Status == "cancelled" {
			continue
		}
		d := &decisions[i]
		if a.Status != "resolved" || json.Unmarshal(a.Payload, d) != nil || d.Approved == nil {
			return nil, kaopu.Errorf(kaopu.Invalid, `a resume entry is "cancelled", or "resolved" with the payload {"approved": true or false}`)
		}
		id, hash, err := frontend.Approval(ctx, s.app, thread, a.InterruptID)
		if err != nil {
			return nil, err
		}
		d.draft, d.Hash = id, cmp.Or(d.Hash, hash)
	}
	return decisions, nil
}

// decide carries out a decision, and tells the client its outcome.
func (s *stream) decide(ctx context.Context, d decision) error {
	if d.Approved == nil {
		return nil
	}
	if !*d.Approved {
		draft, err := s.app.Reject(ctx, d.draft)
		if err == nil {
			s.say(draft.Reason)
		}
		return err
	}
	receipt, err := s.app.Confirm(ctx, d.draft, d.Hash)
	if refusal, ok := errors.AsType[*kaopu.Error](err); ok && refusal.Code == kaopu.Stale && refusal.Draft != nil {
		s.say(refusal.Message)
		s.drafts = append(s.drafts, refusal.Draft.ID)
		return nil
	}
	if err != nil {
		return err
	}
	run, err := s.app.Run(ctx, receipt.Run)
	if err == nil {
		_, err = s.relay(ctx, run)
	}
	return err
}
