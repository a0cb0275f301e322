package core

import (
	"context"
	"strings"

	"github.com/kaopu-go/kaopu/internal/seal"
)

// A Constraint is something that the user requires. It is structured state, so
// no summary can lose it. The agent's own code decides when one ends.
type Constraint struct {
	// Kind is the agent's own word, such as "exclude" or "allergy".
	Kind  string `json:"kind"`
	Value string `json:"value"`
	// Scope is the agent's own word for how long it lasts, such as "meal", or [ThreadScope].
	Scope string `json:"scope,omitempty"`
}

// ThreadScope is the scope of a constraint that binds the whole thread, such as an allergy.
// It stays when an edit takes back the message that stated it.
const ThreadScope = "thread"

// A Preference is something that a user confirmed should be remembered. Others
// in the tenant see it only if it is shared.
type Preference struct {
	ID string `json:"id"`
	// Agent is the agent that it was told to. Empty means every agent.
	Agent  string `json:"agent,omitempty"`
	Text   string `json:"text"`
	Shared bool   `json:"shared"`
	// Mine reports that the caller owns it, and so can edit it.
	Mine bool `json:"mine"`
	// Owner is the user whose preference it is. It never reaches a model.
	Owner string `json:"-"`
	// Key is what Seal uses.
	Key seal.Key `json:"-"`
}

// A PreferenceReader tells users what an agent's code makes of a preference. Register it as an Extension, and its
// words appear in the preference's draft and on the Preferences page.
type PreferenceReader struct {
	Agent string
	// Explain returns a plain sentence or two about a preference's text. The runtime seals it.
	Explain func(ctx context.Context, text string) string
}

// Explain returns, unsealed, what the readers of the agents that see p make of it.
func (p Preference) Explain(ctx context.Context, readers []PreferenceReader) string {
	var said []string
	for _, r := range readers {
		if p.Agent == "" || p.Agent == r.Agent {
			said = append(said, r.Explain(ctx, p.Text))
		}
	}
	return strings.Join(said, " ")
}

// Seal returns a marker that stands for text derived from the preference, such as
// the food of an allergy. Put the marker wherever the text would go: in a tool's
// output, a draft, a card, state or an answer. The runtime puts the text back for
// each person or model that may see it, and "[deleted]" once the preference is gone.
// The same text always gives the same marker.
//
// Code within a run reads markers as they are, so compute with the preference's own
// Text, and seal only what goes out.
func (p Preference) Seal(text string) string { return p.Key.Seal(text) }
