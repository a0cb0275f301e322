package eval

import (
	"bytes"
	"context"
	"maps"
	"math"
	"slices"

	"github.com/go-json-experiment/json"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/admin"
	"github.com/kaopu-go/kaopu/core"
)

// An export is the part of [kaopu.App.Export] that is data, not conversation.
type export struct {
	Preferences []kaopu.Preference      `json:"preferences,omitempty"`
	Tables      map[string][]kaopu.JSON `json:"tables"`
}

func exportOf(ctx context.Context, app *kaopu.App) (data export, err error) {
	var out bytes.Buffer
	if err = admin.Export(ctx, app, &out); err == nil {
		err = json.Unmarshal(out.Bytes(), &data, lenient)
	}
	return data, err
}

// A snapshot is the caller's data, read from storage.
type snapshot struct {
	rows      map[string][]kaopu.JSON
	committed []kaopu.Draft
}

func snapshotOf(ctx context.Context, app *kaopu.App) (s snapshot, err error) {
	data, err := exportOf(ctx, app)
	if err != nil {
		return s, err
	}
	s.rows = map[string][]kaopu.JSON{"preferences": itemsOf(kaopu.JSON(valueOf(data.Preferences)))}
	maps.Copy(s.rows, data.Tables)
	s.committed, err = app.Drafts(ctx, core.DraftFilter{State: kaopu.Committed, Limit: math.MaxInt32})
	return s, err
}

// effects are what a step wrote.
type effects struct {
	// Committed names the actions that got a receipt, oldest first.
	Committed []string `json:"committed"`
	// Tables holds the tables that changed. A changed row is removed and added.
	Tables map[string]change `json:"tables"`
}

type change struct {
	Added   []kaopu.JSON `json:"added"`
	Removed []kaopu.JSON `json:"removed"`
}

func (s snapshot) since(before snapshot) effects {
	e := effects{Tables: map[string]change{}}
	for _, d := range slices.Backward(s.committed) {
		if !slices.ContainsFunc(before.committed, func(old kaopu.Draft) bool { return old.ID == d.ID }) {
			e.Committed = append(e.Committed, d.Action)
		}
	}
	for table, rows := range s.rows {
		if c := (change{without(rows, before.rows[table]), without(before.rows[table], rows)}); len(c.Added)+len(c.Removed) > 0 {
			e.Tables[table] = c
		}
	}
	return e
}

// without returns the rows that are left when each of others has cancelled one.
func without(rows, others []kaopu.JSON) (left []kaopu.JSON) {
	count := map[string]int{}
	for _, row := range others {
		count[canonical(row)]++
	}
	for _, row := range rows {
		key := canonical(row)
		if count[key]--; count[key] < 0 {
			left = append(left, kaopu.JSON(key))
		}
	}
	return left
}

type wantedEffects struct {
	none      bool
	Committed pattern `json:"committed"`
	Tables    pattern `json:"tables"`
}

func (w *wantedEffects) UnmarshalJSON(data []byte) error {
	if w.none = string(data) == `"none"`; w.none {
		return nil
	}
	type fields wantedEffects
	return json.Unmarshal(data, (*fields)(w), json.RejectUnknownMembers(true))
}

func scoreEffects(_ context.Context, got Observation, want wantedEffects) error {
	e := got.effects
	if want.none && len(e.Committed)+len(e.Tables) > 0 {
		return WrongTool.Errorf("something was written: the actions %v, and the tables %v", e.Committed, slices.Sorted(maps.Keys(e.Tables)))
	}
	if m := want.Committed.match(kaopu.JSON(valueOf(e.Committed)), "committed"); m != nil {
		return WrongTool.Errorf("%w", m)
	}
	if m := want.Tables.match(kaopu.JSON(valueOf(e.Tables)), "tables"); m != nil {
		return WrongArguments.Errorf("%w", m)
	}
	return nil
}
