package kaopu

import (
	"cmp"
	"context"
	"database/sql"
	"strings"
	"unicode/utf8"

	"github.com/kaopu-go/kaopu/internal/store"
)

const (
	maxPreferences      = 100
	maxPreferenceLength = 300
)

// Preferences returns the caller's own preferences and those shared in the
// tenant, oldest first: for one agent, or for all if it is empty.
//
// They are changed through the actions rememberPreference, editPreference and
// forgetPreference, which exist once an agent that Remembers is registered.
func (a *App) Preferences(ctx context.Context, agent string) ([]Preference, error) {
	preferences, err := Select(ctx, a.DB(), func(rows *sql.Rows, p *Preference) error {
		return rows.Scan(&p.ID, &p.Agent, &p.Text, &p.Shared, &p.Mine)
	}, `SELECT id, agent, body, shared = 1, owner = $user FROM kaopu_preferences
		WHERE tenant = $tenant AND (owner = $user OR shared = 1) AND ($1 = '' OR agent IN ('', $1)) ORDER BY id`, agent)
	if len(preferences) > 0 { // Erasure finds the run by these ids.
		ids := make([]string, len(preferences))
		for i, p := range preferences {
			ids[i] = p.ID
		}
		TurnOf(ctx).change(memo{Preferences: ids})
	}
	return preferences, err
}

type preferenceList struct {
	Preferences []Preference `json:"preferences"`
}

type newPreference struct {
	Text   string `json:"text" jsonschema:"the preference, in the user's words"`
	Shared bool   `json:"shared,omitzero" jsonschema:"true only if the user asked to share it with the household"`
}

type preferenceEdit struct {
	ID     string `json:"id"`
	Text   string `json:"text,omitempty"`
	Shared *bool  `json:"shared,omitempty"`
}

type preferenceID struct {
	ID string `json:"id"`
}

// preferenceChange is the content of an edit or a deletion.
type preferenceChange struct {
	Preference
	Was Preference `json:"was"`
}

func (a *App) preferenceTools() []Callable {
	list := &Tool[struct{}, preferenceList]{Name: "listPreferences", Description: "Lists remembered preferences, with their ids.",
		Run: func(ctx context.Context, _ struct{}) (preferenceList, error) {
			preferences, err := a.Preferences(ctx, agentOf(ctx))
			return preferenceList{preferences}, err
		}}
	remember := &Action[newPreference, Preference, preferenceID]{Name: "rememberPreference",
		Description: "Drafts a lasting preference. Use it only when the user asks to remember something.",
		Draft: func(ctx context.Context, in newPreference) (Preference, error) {
			text, err := preferenceText(ctx, in.Text)
			return Preference{ID: store.NewID(), Agent: agentOf(ctx), Text: text, Shared: in.Shared, Mine: true}, err
		},
		Summary:  func(ctx context.Context, p Preference) string { return describePreference(ctx, phrases().Remember, p) },
		Replaces: func(newer, older Preference) bool { return newer.Text == older.Text },
		Commit:   a.remember}
	edit := &Action[preferenceEdit, preferenceChange, preferenceID]{Name: "editPreference",
		Description: "Drafts a change to a preference's text, or to whether it is shared.",
		Draft: func(ctx context.Context, in preferenceEdit) (preferenceChange, error) {
			was, err := a.ownPreference(ctx, in.ID)
			if err != nil {
				return preferenceChange{}, err
			}
			change := preferenceChange{was, was}
			change.Shared = *cmp.Or(in.Shared, &was.Shared)
			change.Text, err = preferenceText(ctx, cmp.Or(in.Text, was.Text))
			return change, err
		},
		Summary: func(ctx context.Context, c preferenceChange) string {
			return describePreference(ctx, phrases().Edit, c.Preference)
		},
		Replaces: func(newer, older preferenceChange) bool { return newer.ID == older.ID },
		Verify:   a.preferenceUnchanged,
		Commit: func(ctx context.Context, tx Tx, c preferenceChange) (preferenceID, error) {
			_, err := tx.Exec(ctx, `UPDATE kaopu_preferences SET body = $2, shared = $3 WHERE tenant = $tenant AND id = $1`,
				c.ID, c.Text, bit(c.Shared))
			if err == nil && !strings.Contains(c.Text, c.Was.Text) {
				err = erasePreference(ctx, tx.conn, c.Was)
			}
			return preferenceID{c.ID}, err
		}}
	forget := &Action[preferenceID, preferenceChange, preferenceID]{Name: "forgetPreference",
		Description: "Drafts the deletion of a preference.",
		Draft: func(ctx context.Context, in preferenceID) (preferenceChange, error) {
			was, err := a.ownPreference(ctx, in.ID)
			return preferenceChange{was, was}, err
		},
		Summary: func(ctx context.Context, c preferenceChange) string { return phrases().Forget.with(ctx, c.Text) },
		Verify:  a.preferenceUnchanged,
		Commit: func(ctx context.Context, tx Tx, c preferenceChange) (preferenceID, error) {
			if _, err := tx.Exec(ctx, `DELETE FROM kaopu_preferences WHERE tenant = $tenant AND id = $1`, c.ID); err != nil {
				return preferenceID{}, err
			}
			return preferenceID{c.ID}, erasePreference(ctx, tx.conn, c.Was)
		}}
	return []Callable{list, remember, edit, forget}
}

// remember stores p, or updates the caller's preference that has the same text.
func (a *App) remember(ctx context.Context, tx Tx, p Preference) (preferenceID, error) {
	known, err := a.Preferences(ctx, "")
	if err != nil {
		return preferenceID{}, err
	}
	own := 0
	for _, other := range known {
		if other.Mine && other.Text == p.Text && other.Agent == p.Agent {
			p.ID, p.Shared = other.ID, p.Shared || other.Shared
		} else if other.Mine {
			own++
		}
	}
	if own >= maxPreferences {
		return preferenceID{}, phrases().PreferenceCount.errorf(ctx, Invalid, maxPreferences)
	}
	_, err = tx.Exec(ctx, `INSERT INTO kaopu_preferences VALUES ($tenant, $1, $user, $2, $3, $4)
		ON CONFLICT (tenant, id) DO UPDATE SET shared = excluded.shared`, p.ID, p.Agent, p.Text, bit(p.Shared))
	return preferenceID{p.ID}, err
}

func (a *App) ownPreference(ctx context.Context, id string) (Preference, error) {
	preferences, err := a.Preferences(ctx, "")
	for _, p := range preferences {
		if p.ID == id && p.Mine {
			return p, nil
		}
	}
	return Preference{}, cmp.Or(err, phrases().NoPreference.errorf(ctx, NotFound, id))
}

func (a *App) preferenceUnchanged(ctx context.Context, c preferenceChange) error {
	current, err := a.ownPreference(ctx, c.ID)
	if CodeOf(err) == NotFound || err == nil && current != c.Was {
		return phrases().PreferenceChanged.errorf(ctx, Stale)
	}
	return err
}

func preferenceText(ctx context.Context, text string) (string, error) {
	text = oneLine(text)
	if text == "" || utf8.RuneCountInString(text) > maxPreferenceLength {
		return "", phrases().PreferenceLength.errorf(ctx, Invalid, maxPreferenceLength)
	}
	return text, nil
}

func describePreference(ctx context.Context, phrase Text, p Preference) string {
	audience := phrases().Private
	if p.Shared {
		audience = phrases().Shared
	}
	return phrase.with(ctx, p.Text) + "\n\n" + audience.For(ctx)
}

// agentOf returns the name of the agent whose turn ctx is in, if any.
func agentOf(ctx context.Context) string {
	if s := scopeOf(ctx); s != nil && s.x.start().Kind == KindAgent {
		return s.x.start().Name
	}
	return ""
}

func bit(b bool) int {
	if b {
		return 1
	}
	return 0
}
