package study

import (
	"context"
	"database/sql"

	"github.com/go-json-experiment/json"

	"github.com/kaopu-go/kaopu"
)

// mine restricts a statement to the caller's own rows.
const mine = " tenant = $tenant AND owner = $user "

// selectJSON decodes the one column of each row.
func selectJSON[T any](ctx context.Context, db kaopu.DB, query string, args ...any) ([]T, error) {
	return kaopu.Select(ctx, db, func(rows *sql.Rows, v *T) error {
		var body []byte
		if err := rows.Scan(&body); err != nil {
			return err
		}
		return json.Unmarshal(body, v)
	}, query, args...)
}

func nextSeq(table string) string {
	return "(SELECT COALESCE(MAX(seq), 0) + 1 FROM " + table + " WHERE" + mine + ")"
}

// startedPlans returns the caller's plans, the current one first.
func (s *Study) startedPlans(ctx context.Context) ([]Plan, error) {
	return selectJSON[Plan](ctx, s.db, "SELECT plan FROM study_plans WHERE"+mine+"ORDER BY seq DESC")
}

// startedPlan returns the plan with that id, or the current one for an empty id.
func (s *Study) startedPlan(ctx context.Context, id string) (Plan, bool, error) {
	plans, err := selectJSON[Plan](ctx, s.db, "SELECT plan FROM study_plans WHERE"+mine+"AND (id = $1 OR $1 = '') ORDER BY seq DESC LIMIT 1", id)
	if len(plans) == 0 {
		return Plan{}, false, err
	}
	return plans[0], true, err
}

// putPlan stores p as the current plan.
func putPlan(ctx context.Context, tx kaopu.Tx, p Plan) error {
	body, err := json.Marshal(p)
	if err != nil {
		return err
	}
	_, err = tx.Exec(ctx, `INSERT INTO study_plans (tenant, owner, id, plan, seq) VALUES ($tenant, $user, $1, $2, `+nextSeq("study_plans")+`)
		ON CONFLICT (tenant, owner, id) DO UPDATE SET plan = excluded.plan, seq = excluded.seq`, p.ID, string(body))
	return err
}

// cards returns the caller's cards that meet a condition, soonest due first.
func (s *Study) cards(ctx context.Context, condition string, args ...any) ([]card, error) {
	return selectJSON[card](ctx, s.db, "SELECT card FROM study_cards WHERE"+mine+"AND "+condition+" ORDER BY due, seq", args...)
}

func putCard(ctx context.Context, tx kaopu.Tx, c card) error {
	body, err := json.Marshal(c)
	if err != nil {
		return err
	}
	_, err = tx.Exec(ctx, `INSERT INTO study_cards (tenant, owner, exercise, card, due, seq) VALUES ($tenant, $user, $1, $2, $3, `+nextSeq("study_cards")+`)
		ON CONFLICT (tenant, owner, exercise) DO UPDATE SET card = excluded.card, due = excluded.due`, c.Item.Exercise.ID, string(body), c.Due)
	return err
}
