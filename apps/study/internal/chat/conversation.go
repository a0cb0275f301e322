package chat

import (
	"context"
	"slices"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/apps/study/internal/focus"
)

// The tools that belong to the conversation itself.
const (
	DeclineTool   = "decline"
	SmallTalkTool = "smallTalk"
	WithdrawTool  = "withdrawStudyDraft"
)

// A Missing is what a request needs and the assistant lacks.
type Missing string

// What can be missing: an answer in the course, or an action that is not offered.
const (
	NoAnswer   Missing = "answer"
	NoCalendar Missing = "calendar"
	NoMail     Missing = "mail"
	NoMockExam Missing = "mockExam"
)

// A Refusal is the input of the tool decline.
type Refusal struct {
	Missing Missing `json:"missing" enum:"answer,calendar,mail,mockExam"`
}

// A Withdrawal counts the drafts that were withdrawn.
type Withdrawal struct {
	Drafts int `json:"drafts"`
}

func (c *chat) addConversationTools() {
	show(c, &kaopu.Tool[Refusal, Refusal]{
		Name:        DeclineTool,
		Description: "Say that the course has no answer, or that a tool is not offered.",
		Run:         func(_ context.Context, in Refusal) (Refusal, error) { return in, nil },
	}, nil, c.presentRefusal)
	show(c, &kaopu.Tool[struct{}, Withdrawal]{
		Name:        WithdrawTool,
		Description: "Withdraw the latest pending draft.",
		Run:         withdraw,
	}, nil, func(ctx context.Context, _ *reply, _ struct{}, w Withdrawal) (string, error) {
		if w.Drafts == 0 {
			return words.Say(ctx, "draft.none"), nil
		}
		return words.Say(ctx, "draft.withdrawn"), nil
	})
	c.tools = append(c.tools, &kaopu.Tool[struct{}, struct{}]{
		Name:        SmallTalkTool,
		Description: "Call before mere chat, advice on the plan, or an answer from the status.",
		Run:         func(context.Context, struct{}) (struct{}, error) { return struct{}{}, nil },
		Brief:       func(context.Context, struct{}) string { return "Reply briefly. Teach nothing from memory." },
	})
}

// Pending returns the thread's latest pending draft, or the zero Draft.
func Pending(ctx context.Context) (kaopu.Draft, error) {
	drafts, err := kaopu.TurnOf(ctx).Drafts(ctx)
	for _, d := range slices.Backward(drafts) {
		if d.State == kaopu.Pending {
			return d, nil
		}
	}
	return kaopu.Draft{}, err
}

func withdraw(ctx context.Context, _ struct{}) (Withdrawal, error) {
	d, err := Pending(ctx)
	if d.ID == "" {
		return Withdrawal{}, err
	}
	return Withdrawal{Drafts: 1}, kaopu.TurnOf(ctx).Withdraw(ctx, d.ID)
}

func (c *chat) presentRefusal(ctx context.Context, r *reply, in, _ Refusal) (string, error) {
	configured := map[Missing]bool{NoCalendar: c.Outside.AddPlanToCalendar != nil, NoMail: c.Outside.MailProgress != nil, NoMockExam: c.Outside.CreateMockExam != nil}
	switch {
	case in.Missing == NoAnswer:
		return c.notCovered(ctx, r)
	case configured[in.Missing]:
		return words.Say(ctx, "forbidden"), nil
	}
	r.gap = kaopu.GapUnavailable
	return words.Say(ctx, "missing."+string(in.Missing)), nil
}

// presentDraft says what to check in a draft.
func presentDraft(ctx context.Context, r *reply, d kaopu.Draft) string {
	if r.drafted = true; d.Action == "answerExercise" {
		r.focus = focus.Quiz
	}
	if key := "drafted." + d.Action; words.Has(key) {
		return words.Say(ctx, key)
	}
	return ""
}
