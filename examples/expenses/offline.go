package main

import (
	"cmp"
	"context"
	"encoding/json"
	"regexp"
	"strings"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/civil"
)

var number = regexp.MustCompile(`-?\d+(\.\d+)?`)

// reply answers when no model is set. It asks rather than guess a period or an amount.
func reply(ctx context.Context, req *kaopu.Request) (string, []kaopu.ToolCall) {
	turn := kaopu.TurnOf(ctx)
	if calls := turn.Calls(); len(calls) > 0 {
		return outcome(ctx, calls[0]), nil
	}
	p, rest := cutPeriod(req.Question, today(ctx))
	for _, category := range []string{"home", "transport", "food"} {
		if says(rest, category) {
			p.Category = category
		}
	}
	amount, err := kaopu.ParseMoney(strings.Join(number.FindAllString(rest, -1), " "))
	switch question := says(rest, "question"); {
	case question && !p.From.IsZero():
		return "", []kaopu.ToolCall{kaopu.Calling("totalExpenses", p)}
	case question:
		turn.SetGap(kaopu.GapNeedsAnswer)
		return say(ctx, "whichDays"), nil
	case err != nil || p.From != p.To:
		turn.SetGap(kaopu.GapNeedsAnswer)
		return say(ctx, "help"), nil
	}
	base := expense{Category: "other", Note: number.ReplaceAllString(rest, "")}
	if says(rest, "correction") {
		base = cmp.Or(pending(ctx), base)
	}
	return "", []kaopu.ToolCall{kaopu.Calling("addExpense",
		expense{Amount: amount, Category: cmp.Or(p.Category, base.Category), Day: cmp.Or(p.From, base.Day), Note: base.Note})}
}

func says(text, key string) bool { return wording[key].MatchString(strings.ToLower(text)) }

// cutPeriod returns the days that text names, if any, and the rest of it.
func cutPeriod(text string, today civil.Date) (p period, rest string) {
	switch lastMonth := monthStart(today).AddDays(-1); {
	case says(text, "thisWeek"):
		return period{From: today.Monday(), To: today}, text
	case says(text, "thisMonth"):
		return period{From: monthStart(today), To: today}, text
	case says(text, "lastMonth"):
		return period{From: monthStart(lastMonth), To: lastMonth}, text
	}
	found := civil.FindDates(text, today)
	if len(found) != 1 {
		return p, text
	}
	m := found[0]
	if says(text[m.Start:m.End], "weekday") && m.From.After(today) { // FindDates looks ahead.
		m.From, m.To = m.From.AddDays(-7), m.To.AddDays(-7)
	}
	return period{From: m.From, To: m.To}, text[:m.Start] + " " + text[m.End:]
}

// pending returns the thread's latest draft if it still waits, or else the zero expense.
func pending(ctx context.Context) (e expense) {
	drafts, err := kaopu.TurnOf(ctx).Drafts(ctx)
	if n := len(drafts); err != nil || n == 0 || drafts[n-1].State != kaopu.Pending || json.Unmarshal(drafts[n-1].Content, &e) != nil {
		return expense{}
	}
	return e
}

func outcome(ctx context.Context, call kaopu.Call) string {
	if call.Error != "" {
		return call.Error
	}
	if call.Name == "addExpense" {
		return say(ctx, "drafted")
	}
	var t totals
	if err := json.Unmarshal(call.Output, &t); err != nil {
		return err.Error()
	}
	text := say(ctx, "spent", t.From, t.To, figure(t.Total)) + "\n"
	for _, s := range t.Categories {
		text += "\n- " + say(ctx, s.Category) + " " + figure(s.Amount)
	}
	return text
}
