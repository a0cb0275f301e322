package pantry

import (
	"context"
	"database/sql"
	"errors"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/amount"
)

// Units returns the system that the household shops in, or "" if it has not chosen one.
func (p *Pantry) Units(ctx context.Context) (amount.System, error) {
	var units string
	err := p.app.DB().QueryRow(ctx, `SELECT value FROM kitchen_settings WHERE tenant = $tenant AND name = 'units'`).Scan(&units)
	if errors.Is(err, sql.ErrNoRows) {
		return "", nil
	}
	return amount.System(units), err
}

// SetUnits stores the household's choice.
func SetUnits(ctx context.Context, tx kaopu.Tx, units amount.System) error {
	_, err := tx.Exec(ctx, `INSERT INTO kitchen_settings (tenant, name, value) VALUES ($tenant, 'units', $1)
		ON CONFLICT (tenant, name) DO UPDATE SET value = excluded.value`, string(units))
	return err
}
