package memory

import (
	"cmp"
	"context"
	"errors"
	"regexp"
	"slices"
	"strings"

	"github.com/kaopu-go/kaopu/core"
	"github.com/kaopu-go/kaopu/internal/codec"
	"github.com/kaopu-go/kaopu/internal/journal"
	"github.com/kaopu-go/kaopu/internal/seal"
	"github.com/kaopu-go/kaopu/internal/store"
)

// Stored format 1 kept a preference's text plainly in every run and draft that used it, and
// listed in each run the ids of the preferences that it read. This file seals that text, once.
// Everything reads as it did, and deleting a preference then erases it there too.

// Upgrade seals the preferences in data of stored format 1. With other data it does nothing.
func Upgrade(ctx context.Context, db *store.DB) error {
	return db.Upgrade(ctx, "seal", func() error {
		u := upgrade{db: db, preferences: map[string]core.Preference{}}
		if err := u.makeKeys(ctx); err != nil {
			return err
		}
		for after := ""; ; {
			threads, err := db.System().AllThreads(ctx, after, 500)
			if err != nil || len(threads) == 0 {
				return cmp.Or(err, u.sealCommands(ctx))
			}
			for _, t := range threads {
				if err := u.sealThread(ctx, t); err != nil {
					return err
				}
				after = t.Thread
			}
		}
	})
}

type upgrade struct {
	db *store.DB
	// preferences holds every tenant's, by id, with their keys.
	preferences map[string]core.Preference
	owners      []store.Scope
}

func (u *upgrade) makeKeys(ctx context.Context) (err error) {
	if u.owners, err = u.db.System().PreferenceOwners(ctx); err != nil {
		return err
	}
	for _, owner := range u.owners {
		err := u.db.As(owner).Write(ctx, func(ctx context.Context, c store.Conn) error {
			all, err := c.Preferences(ctx, "")
			for _, p := range all {
				if !p.Mine || err != nil {
					continue
				}
				if p.Key, err = c.KeyFor(ctx, p.Text); err == nil {
					u.preferences[p.ID], err = p, c.PutPreference(ctx, p)
				}
			}
			return err
		})
		if err != nil {
			return err
		}
	}
	return nil
}

var (
	anID         = regexp.MustCompile(`\b[0-9a-z]{20}\b`)
	personalCall = regexp.MustCompile(`"name":"(?:remember|edit|forget|list)Preferences?"`)
	// The dinner assistant noted each food that it left out for a preference in this form.
	derivedFood = regexp.MustCompile(`"food":("(?:[^"\\]|\\.)+"),"scope":"preference"`)
)

// wordsIn finds what stored text took from the preferences whose ids it has. Their whole
// text counts only if it is about preferences, since "tomato" can also just be a tomato.
func (u *upgrade) wordsIn(stored string, aboutPreferences bool) words {
	found := words{}
	var used []core.Preference
	for _, id := range anID.FindAllString(stored, -1) {
		if p, ok := u.preferences[id]; ok {
			if used = append(used, p); aboutPreferences {
				found[p.Text] = p.Seal(p.Text)
			}
		}
	}
	for _, match := range derivedFood.FindAllStringSubmatch(stored, -1) {
		food, _ := codec.Decode[string](match[1]) // The pattern matches a JSON string.
		if seal.Has(food) || food == seal.Deleted {
			continue
		}
		// If its preference has been deleted, it is erased now.
		found[food] = seal.Deleted
		names := func(p core.Preference) bool { return strings.Contains(strings.ToLower(p.Text), strings.ToLower(food)) }
		if i := slices.IndexFunc(used, names); i >= 0 {
			found[food] = used[i].Seal(food)
		} else if len(used) > 0 && !u.namesDeleted(stored) {
			found[food] = used[0].Seal(food)
		}
	}
	return found
}

var idsRead = regexp.MustCompile(`"preferences":\[((?:"\w{20}",?)+)\]`)

// namesDeleted reports whether a stored run read a preference that is gone.
func (u *upgrade) namesDeleted(stored string) bool {
	return slices.ContainsFunc(idsRead.FindAllString(stored, -1), func(list string) bool {
		return slices.ContainsFunc(anID.FindAllString(list, -1), func(id string) bool { return u.preferences[id].ID == "" })
	})
}

// structural names the members whose values are never a preference's text, and the user's
// own message, which stays.
var structural = []string{"type", "kind", "name", "id", "key", "slot", "status", "state", "code", "draftId", "workflow", "backs", "scope",
	"at", "began", "hash", "action", "user", "tenant", "role", "tier", "language", "zone", "clock", "version", "gap", "question", "agent", "source"}

// sealJSON applies replace to the strings of stored JSON. What is not JSON stays as it is.
func sealJSON(stored string, replace func(string) string) string {
	data, err := codec.MapStrings(core.JSON(stored), func(name, value string) string {
		if slices.Contains(structural, name) {
			return value
		}
		return replace(value)
	})
	if err != nil {
		return stored
	}
	return string(data)
}

func sealDraft(d *store.Draft, replace func(string) string) {
	d.Content, d.Result, d.Summary = sealJSON(d.Content, replace), sealJSON(d.Result, replace), replace(d.Summary)
}

// sealThread goes through a thread in batches of runs, so that a long one takes little memory.
func (u *upgrade) sealThread(ctx context.Context, t store.Run) error {
	const batch = 100
	conn := u.db.As(t.Scope)
	for pos := 0; pos < t.Pos; pos += batch {
		chunks, err := conn.ChunksBetween(ctx, t.Thread, pos, pos+batch)
		if err != nil {
			return err
		}
		var changedChunks []store.Chunk
		var changedDrafts []store.Draft
		for own := range journal.ByRun(chunks) {
			drafts, changed, err := u.sealRun(ctx, conn, own)
			if err != nil {
				return err
			}
			if changed {
				changedChunks, changedDrafts = append(changedChunks, own...), append(changedDrafts, drafts...)
			}
		}
		if err := conn.Rewrite(ctx, changedChunks, changedDrafts); err != nil {
			return err
		}
	}
	return nil
}

var draftID = regexp.MustCompile(`"draftId":"(\w+)"`)

// sealRun changes the chunks of one run, and returns its drafts, changed too.
func (u *upgrade) sealRun(ctx context.Context, conn store.Conn, chunks []store.Chunk) (drafts []store.Draft, changed bool, _ error) {
	var stored string
	for _, chunk := range chunks {
		stored += chunk.Payload
	}
	found := u.wordsIn(stored, personalCall.MatchString(stored))
	if len(found) == 0 {
		return nil, false, nil
	}
	replace := found.replacer()
	for i := range chunks {
		records, err := journal.Decode(chunks[i : i+1])
		if err != nil {
			continue // A damaged run is never shown.
		}
		for n, r := range records {
			records[n].Personal = r.Type == core.EventToolResult && strings.Contains(r.Call.Name, "Preference")
		}
		if chunks[i], err = journal.Encode(chunks[i].RunID, records); err != nil {
			return nil, false, err
		}
		chunks[i].Payload = sealJSON(chunks[i].Payload, replace)
	}
	for _, match := range draftID.FindAllStringSubmatch(stored, -1) {
		d, err := conn.Draft(ctx, match[1])
		if errors.Is(err, store.ErrNotFound) {
			continue
		}
		if err != nil {
			return nil, false, err
		}
		sealDraft(&d, replace)
		drafts = append(drafts, d)
	}
	return drafts, true, nil
}

// sealCommands seals the drafts about preferences that no run made, such as a form's.
func (u *upgrade) sealCommands(ctx context.Context) error {
	for _, owner := range u.owners {
		conn := u.db.As(owner)
		drafts, err := conn.DraftsOfActions(ctx, "%Preference")
		for i, d := range drafts {
			if found := u.wordsIn(d.Content+d.Result, true); len(found) > 0 {
				sealDraft(&drafts[i], found.replacer())
			}
		}
		if err := cmp.Or(err, conn.Rewrite(ctx, nil, drafts)); err != nil {
			return err
		}
	}
	return nil
}
