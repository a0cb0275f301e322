package pantry

import (
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/list"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/stock"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/wording"
	"github.com/kaopu-go/kaopu/civil"
	"github.com/kaopu-go/kaopu/core"
)

// LotText words a lot in the language of its name, so that food and unit read as one phrase.
func LotText(lot stock.Lot) string {
	return lot.Amount.InHalves().Of(lot.Food, core.LanguageOf(lot.Food))
}

// Words returns the contents as an answer.
func (c Contents) Words(s wording.Speaker) string {
	items := wording.Bullets(list.Map(c.Items, func(item Item) string { return item.Words(s) }))
	expiring := c.Query.Expiring && len(c.Query.Foods) == 0
	switch {
	case c.Status == NotSetUp:
		return s.Say("pantry.notSetUp") + s.Say("pantry.howToFill")
	case expiring && items == "":
		return s.Say("pantry.noneSoon", soonDays)
	case expiring:
		return wording.Paragraphs(s.Say("pantry.soon", soonDays), items)
	case items == "" && len(c.Absent) == 0:
		return s.Say("pantry.empty")
	case items == "":
		return absentWords(s, c.Absent)
	}
	return wording.Paragraphs(s.Say("pantry.has"), items, absentWords(s, c.Absent))
}

func absentWords(s wording.Speaker, foods []string) string {
	if len(foods) == 0 {
		return ""
	}
	return s.Say("pantry.lacks", wording.Plain(s.List(foods)))
}

// Words returns the item with its place, expiry and what is reserved of it.
func (item Item) Words(s wording.Speaker) string {
	var remarks []string
	if item.Place != "" {
		remarks = append(remarks, wording.Plain(item.Place))
	}
	if item.Expired {
		remarks = append(remarks, s.Say("pantry.expired", *item.Expires))
	} else if item.Expires != nil {
		remarks = append(remarks, s.Say("pantry.expires", *item.Expires))
	}
	if item.Reserved != "" {
		remarks = append(remarks, s.Say("pantry.reserved", wording.Plain(item.Reserved)))
	}
	return s.Aside(wording.Plain(item.Text), remarks...)
}

// Caveat says why a shopping list holds everything, if it does.
func (status Status) Caveat(s wording.Speaker) string {
	switch status {
	case NotSetUp:
		return s.Say("pantry.notSetUp") + s.Say("pantry.listsAll")
	case Unavailable:
		return s.Say("pantry.unavailable") + s.Say("pantry.listsAll")
	}
	return ""
}

// Lines words each change of an update.
func (u Update) Lines(s wording.Speaker) (lines []string) {
	described := func(lot stock.Lot) string { return itemOf(lot, lot.Amount, civil.Date{}).Words(s) }
	for _, d := range u.Take {
		if lang := core.LanguageOf(d.Food); d.Left.Known() {
			lines = append(lines, s.Say("pantry.reduce", wording.Plain(d.Food), wording.Plain(d.Amount.InHalves().Words(lang)), wording.Plain(d.Left.InHalves().Words(lang))))
		} else {
			lines = append(lines, s.Say("pantry.remove", described(d.Lot)))
		}
	}
	for _, e := range u.Edit {
		lines = append(lines, described(e.Was)+" → "+described(e.Now))
	}
	for _, lot := range u.Add {
		lines = append(lines, s.Say("pantry.add", described(lot)))
	}
	return lines
}

func (u Update) words(s wording.Speaker) string {
	return wording.Paragraphs(s.Say("pantry.update"), wording.Bullets(u.Lines(s)), absentWords(s, u.Absent))
}

// Taken returns the part of its lot that a deduction takes.
func (d Deduction) Taken() stock.Lot {
	if rest, ok := d.Amount.Sub(d.Left, nil); ok {
		d.Amount = rest
	}
	return d.Lot
}

// TakenWords words what a deduction takes, as an undo would word it, and what is left.
func (d Deduction) TakenWords(s wording.Speaker) string {
	if !d.Left.Positive() {
		return s.Aside(LotText(d.Lot), s.Say("cooked.noneLeft"))
	}
	return s.Aside(LotText(d.Taken()), s.Say("cooked.left", d.Left.InHalves().Words(core.LanguageOf(d.Food))))
}
