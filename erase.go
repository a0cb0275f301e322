package kaopu

import (
	"context"
	"slices"
	"strings"

	"github.com/kaopu-go/kaopu/internal/store"
)

// erasedMark stands where a deleted preference's text was.
const erasedMark = "[deleted]"

// structural names the members whose values are never a preference's text, and
// the user's own message, which stays.
var structural = []string{"type", "kind", "name", "id", "key", "slot", "status", "state", "code", "draftId", "workflow", "backs",
	"at", "began", "hash", "action", "user", "tenant", "role", "tier", "language", "zone", "clock", "version", "gap", "question"}

// erasePreference takes p's text out of every run and draft in the tenant that
// had it, and drops the summaries of their threads. The runs that were about p
// leave the history, so that no later prompt or summary brings it back.
func erasePreference(ctx context.Context, conn store.Conn, p Preference) error {
	conn.Scrub()
	quoted := string(mustEncode(p.Text))
	replacer := strings.NewReplacer(p.Text, erasedMark, quoted[1:len(quoted)-1], erasedMark)
	redact := func(data string) (string, error) {
		redacted, err := mapStrings(JSON(data), func(name, value string) string {
			if slices.Contains(structural, name) {
				return value
			}
			return replacer.Replace(value)
		})
		return string(redacted), err
	}
	chunks, err := conn.Mentions(ctx, p.ID)
	if err != nil {
		return err
	}
	runs, about := map[string]bool{}, map[store.RunID]bool{}
	for _, chunk := range chunks {
		runs[chunk.RunID.String()] = true
		records, err := recordsOf([]store.Chunk{chunk})
		if err != nil {
			return err
		}
		about[chunk.RunID] = about[chunk.RunID] || slices.ContainsFunc(records, func(r record) bool {
			return r.Call != nil && strings.HasSuffix(r.Call.Name, "Preference") && strings.Contains(string(r.Call.Output), p.ID)
		})
	}
	for _, chunk := range chunks {
		records, err := recordsOf([]store.Chunk{chunk})
		if err != nil {
			return err
		}
		for _, r := range records {
			if r.Origin != nil && about[chunk.RunID] {
				r.Origin.Forgotten = true
			}
			if r.Model != nil { // Reasoning may put it in other words.
				r.Model.Reply.Opaque = nil
			}
		}
		if chunk, err = chunkOf(chunk.RunID, records); err == nil {
			chunk.Payload, err = redact(chunk.Payload)
		}
		if err == nil {
			err = conn.Redact(ctx, chunk)
		}
		if err != nil {
			return err
		}
	}
	return eraseFromDrafts(ctx, conn, p, runs, replacer, redact)
}

func eraseFromDrafts(ctx context.Context, conn store.Conn, p Preference, runs map[string]bool, replacer *strings.Replacer, redact func(string) (string, error)) error {
	// Any character that is special to LIKE or to JSON becomes a wildcard.
	pattern := strings.Map(func(r rune) rune {
		if strings.ContainsRune(`\_"`, r) {
			return '%'
		}
		return r
	}, p.Text)
	drafts, err := conn.DraftsWith(ctx, "%"+pattern+"%")
	if err != nil {
		return err
	}
	for _, d := range drafts {
		about := strings.Contains(d.Content+d.Result, p.ID)
		if !about && !runs[d.Run] {
			continue
		}
		d.Summary = replacer.Replace(d.Summary)
		if about && DraftState(d.State) == Pending {
			d.State = string(Superseded)
		}
		// What may still be committed must stay exactly what was shown.
		if state := DraftState(d.State); state != Pending && state != Committing {
			if d.Content, err = redact(d.Content); err != nil {
				return err
			}
		}
		if err := conn.RedactDraft(ctx, d); err != nil {
			return err
		}
	}
	return nil
}
