package main

import (
	"context"
	"database/sql"
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/civil"
)

const cent = kaopu.Unit / 100

type expense struct {
	Amount   kaopu.Money `json:"amount"`
	Category string      `json:"category" enum:"food,transport,home,other"`
	Day      civil.Date  `json:"day,omitzero" jsonschema:"YYYY-MM-DD. Default: today"`
	Note     string      `json:"note,omitempty"`
}

var addExpense = &kaopu.Action[expense, expense, expense]{Name: "addExpense",
	Description: "Drafts one expense. To correct a draft, call it again with the same note.",
	Claims:      []*kaopu.Claim{{Name: "entered", Made: kaopu.Wording(string(embedded("claims.txt")))}},
	Draft: func(ctx context.Context, e expense) (expense, error) {
		if e.Note = strings.Join(strings.Fields(e.Note), " "); e.Day.IsZero() {
			e.Day = today(ctx)
		}
		switch {
		case e.Amount <= 0 || e.Amount > 1_000_000*kaopu.Unit || e.Amount%cent != 0:
			return e, kaopu.Errorf(kaopu.Invalid, "%s", say(ctx, "badAmount"))
		case e.Day.After(today(ctx)):
			return e, kaopu.Errorf(kaopu.Invalid, "%s", say(ctx, "futureDay", e.Day))
		case utf8.RuneCountInString(e.Note) > 200:
			return e, kaopu.Errorf(kaopu.Invalid, "%s", say(ctx, "longNote"))
		}
		return e, nil
	},
	Summary: func(ctx context.Context, e expense) string {
		return strings.TrimSpace(fmt.Sprintf("%s · %s · %s %s", figure(e.Amount), say(ctx, e.Category), e.Day, e.Note))
	},
	Replaces: func(newer, older expense) bool { return newer.Note == older.Note },
	Commit: func(ctx context.Context, tx kaopu.Tx, e expense) (expense, error) {
		_, err := tx.Exec(ctx, `INSERT INTO expenses_entries VALUES ($tenant, $user, $1, $2, $3, $4)`,
			e.Day, e.Category, e.Amount, e.Note)
		return e, err
	}}

type period struct {
	From     civil.Date `json:"from,omitzero" jsonschema:"The first day, as YYYY-MM-DD. Default: the start of the month"`
	To       civil.Date `json:"to,omitzero" jsonschema:"The last day, as YYYY-MM-DD. Default: today"`
	Category string     `json:"category,omitempty" enum:"food,transport,home,other"`
}

type subtotal struct {
	Category string      `json:"category"`
	Amount   kaopu.Money `json:"amount"`
}

type totals struct {
	period
	Total      kaopu.Money `json:"total"`
	Categories []subtotal  `json:"categories"`
}

func totalsTool(db kaopu.DB) *kaopu.Tool[period, totals] {
	return &kaopu.Tool[period, totals]{Name: "totalExpenses", Description: "Totals a period's expenses, by category.",
		Run: func(ctx context.Context, p period) (out totals, err error) {
			if p.To.IsZero() {
				p.To = today(ctx)
			}
			if p.From.IsZero() {
				p.From = monthStart(p.To)
			}
			if p.From.After(p.To) {
				return out, kaopu.Errorf(kaopu.Invalid, "%s", say(ctx, "backwards"))
			}
			out.period = p
			out.Categories, err = kaopu.Select(ctx, db, func(r *sql.Rows, s *subtotal) error { return r.Scan(&s.Category, &s.Amount) },
				`SELECT category, CAST(SUM(amount) AS BIGINT) FROM expenses_entries
				 WHERE tenant = $tenant AND owner = $user AND day BETWEEN $1 AND $2 AND $3 IN ('', category)
				 GROUP BY category ORDER BY 2 DESC, 1`, p.From, p.To, p.Category)
			for _, s := range out.Categories {
				out.Total += s.Amount
			}
			return out, err
		}}
}

func today(ctx context.Context) civil.Date { return civil.DateOf(kaopu.CallerOf(ctx).Now()) }

func monthStart(d civil.Date) civil.Date { return d.AddDays(1 - d.Day) }

// figure writes an amount with two decimals.
func figure(m kaopu.Money) string { return fmt.Sprintf("%d.%02d", m/kaopu.Unit, m%kaopu.Unit/cent) }
