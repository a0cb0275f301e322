package memory

import (
	"cmp"
	"context"
	"strings"
	"unicode/utf8"

	"github.com/kaopu-go/kaopu/core"
	"github.com/kaopu-go/kaopu/internal/codec"
	"github.com/kaopu-go/kaopu/internal/say"
	"github.com/kaopu-go/kaopu/internal/seal"
	"github.com/kaopu-go/kaopu/internal/store"
)

const (
	maxPreferences      = 100
	maxPreferenceLength = 300
)

// Preferences holds the rules of the caller's preferences. Their text is stored plainly in
// one place. Everything that these methods return for a draft or an output has it sealed.
type Preferences struct {
	Store *store.DB
	// Readers returns the registered readers, which say what a preference means to an agent's code.
	Readers func() []core.PreferenceReader
}

// A Listing is the output of listPreferences.
type Listing struct {
	Preferences []Listed `json:"preferences"`
}

// Listed is a preference, with what the code of the agents that see it makes of it.
type Listed struct {
	core.Preference
	Understood string `json:"understood,omitempty"`
}

// NewPreference is the input of rememberPreference.
type NewPreference struct {
	Text   string `json:"text"`
	Shared bool   `json:"shared,omitzero"`
}

// An Edit is the input of editPreference.
type Edit struct {
	ID     string `json:"id"`
	Text   string `json:"text,omitempty"`
	Shared *bool  `json:"shared,omitempty"`
}

// A Ref names a preference.
type Ref struct {
	ID string `json:"id"`
}

// A Change is the content of a draft that edits or forgets a preference.
type Change struct {
	core.Preference
	Was core.Preference `json:"was"`
}

// sealed returns p as it goes into drafts and outputs.
func sealed(p core.Preference) core.Preference {
	return core.Preference{ID: p.ID, Agent: p.Agent, Text: p.Seal(p.Text), Shared: p.Shared, Mine: p.Mine}
}

// List returns the preferences that an agent sees.
func (m Preferences) List(ctx context.Context, agent string) (Listing, error) {
	all, err := m.Store.For(ctx).Preferences(ctx, agent)
	listed := make([]Listed, len(all))
	for i, p := range all {
		listed[i].Preference = sealed(p)
		if understood := p.Explain(ctx, m.Readers()); understood != "" {
			listed[i].Understood = p.Seal(understood)
		}
	}
	return Listing{listed}, err
}

// Conceal seals the "text" of a call's input, so that the journal never holds it plainly.
// It leaves input that is not valid as it is, for the call to refuse.
func (m Preferences) Conceal(ctx context.Context, input core.JSON) (_ core.JSON, failure error) {
	concealed, err := codec.MapStrings(input, func(name, value string) string {
		if name != "text" {
			return value
		}
		text, key, err := m.keyed(ctx, value)
		if err != nil {
			if core.CodeOf(err) != core.Invalid {
				failure = err
			}
			return value
		}
		return key.Seal(text)
	})
	if err != nil {
		return input, nil
	}
	return concealed, failure
}

// keyed checks a preference's text, which may be sealed, and returns it plainly with its key.
func (m Preferences) keyed(ctx context.Context, text string) (string, seal.Key, error) {
	conn := m.Store.For(ctx)
	open := conn.Opener(ctx)
	switch erased := open.Erased(text); {
	case open.Err != nil:
		return "", seal.Key{}, open.Err
	case erased:
		return "", seal.Key{}, say.Error(ctx, core.Stale, "preferenceChanged")
	}
	if text = say.OneLine(open.Text(text)); text == "" || utf8.RuneCountInString(text) > maxPreferenceLength {
		return "", seal.Key{}, say.Error(ctx, core.Invalid, "preferenceLength", maxPreferenceLength)
	}
	key, err := conn.KeyFor(ctx, text)
	return text, key, err
}

// DraftNew returns the content of a draft that remembers something for an agent.
func (m Preferences) DraftNew(ctx context.Context, agent string, in NewPreference) (core.Preference, error) {
	text, key, err := m.keyed(ctx, in.Text)
	return core.Preference{ID: store.NewID(), Agent: agent, Text: key.Seal(text), Shared: in.Shared, Mine: true}, err
}

// Remember stores p, or updates the caller's preference that has the same text.
func (m Preferences) Remember(ctx context.Context, p core.Preference) (_ Ref, err error) {
	if p.Text, p.Key, err = m.keyed(ctx, p.Text); err != nil {
		return Ref{}, err
	}
	conn := m.Store.For(ctx)
	known, err := conn.Preferences(ctx, "")
	if err != nil {
		return Ref{}, err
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
		return Ref{}, say.Error(ctx, core.Invalid, "preferenceCount", maxPreferences)
	}
	return Ref{p.ID}, conn.PutPreference(ctx, p)
}

// DraftChange returns the content of a draft that edits a preference. With only an id, it changes nothing.
func (m Preferences) DraftChange(ctx context.Context, in Edit) (Change, error) {
	was, err := m.own(ctx, in.ID)
	if err != nil {
		return Change{}, err
	}
	now := was
	now.Shared = *cmp.Or(in.Shared, &was.Shared)
	if in.Text != "" {
		now.Text, now.Key, err = m.keyed(ctx, in.Text)
	}
	// A viewer changes nothing for others, so can only take back what they shared.
	if core.CallerOf(ctx).Role == core.RoleViewer && now.Shared && now != was {
		return Change{}, say.Error(ctx, core.Forbidden, "forbidden", "editPreference")
	}
	return Change{sealed(now), sealed(was)}, err
}

// Unchanged returns a Stale error if the preference is no longer what the draft showed.
func (m Preferences) Unchanged(ctx context.Context, c Change) error {
	current, err := m.own(ctx, c.ID)
	if core.CodeOf(err) == core.NotFound || err == nil && sealed(current) != c.Was {
		return say.Error(ctx, core.Stale, "preferenceChanged")
	}
	return err
}

// Edit commits a change. Unless the new text holds all of the old, the old is erased.
func (m Preferences) Edit(ctx context.Context, c Change) (Ref, error) {
	was, err := m.own(ctx, c.ID)
	if err != nil {
		return Ref{}, err
	}
	p := c.Preference
	if p.Text, p.Key, err = m.keyed(ctx, p.Text); err != nil {
		return Ref{}, err
	}
	conn := m.Store.For(ctx)
	switch err = conn.PutPreference(ctx, p); {
	case err == nil && !strings.Contains(p.Text, was.Text):
		err = erase(ctx, conn, was)
	case err == nil && was.Shared && !p.Shared:
		err = conn.DropSummaries(ctx, true)
	}
	return Ref{p.ID}, err
}

// Forget deletes a preference, and erases it from wherever it is sealed.
func (m Preferences) Forget(ctx context.Context, c Change) (Ref, error) {
	was, err := m.own(ctx, c.ID)
	if err != nil {
		return Ref{}, err
	}
	conn := m.Store.For(ctx)
	if err := conn.DeletePreference(ctx, was.ID); err != nil {
		return Ref{}, err
	}
	return Ref{was.ID}, erase(ctx, conn, was)
}

// erase deletes p's keys, and the summaries that may put it in other words. It reads no history.
func erase(ctx context.Context, conn store.Conn, p core.Preference) error {
	if err := conn.DeleteKeys(ctx, p); err != nil {
		return err
	}
	return conn.DropSummaries(ctx, p.Shared)
}

func (m Preferences) own(ctx context.Context, id string) (core.Preference, error) {
	all, err := m.Store.For(ctx).Preferences(ctx, "")
	for _, p := range all {
		if p.ID == id && p.Mine {
			return p, nil
		}
	}
	return core.Preference{}, cmp.Or(err, say.Error(ctx, core.NotFound, "noPreference", id))
}

// Describe words a preference with the phrase of that key, and says what agents make of it and who can see it.
func (m Preferences) Describe(ctx context.Context, key string, p core.Preference) string {
	audience := "private"
	if p.Shared {
		audience = "shared"
	}
	parts := []string{say.Text(ctx, key, p.Text)}
	// A text that cannot be opened cannot be committed either, so it needs no explanation.
	if text, sealer, err := m.keyed(ctx, p.Text); err == nil {
		if explained := (core.Preference{Agent: p.Agent, Text: text}).Explain(ctx, m.Readers()); explained != "" {
			parts = append(parts, sealer.Seal(explained))
		}
	}
	return strings.Join(append(parts, say.Text(ctx, audience)), "\n\n")
}
