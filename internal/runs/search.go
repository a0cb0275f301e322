package runs

import (
	"cmp"
	"context"
	"math"
	"slices"
	"strings"

	"github.com/kaopu-go/kaopu/core"
	"github.com/kaopu-go/kaopu/internal/journal"
	"github.com/kaopu-go/kaopu/text"
)

// SearchThreads returns the caller's conversations that hold each word of query, by their last use. It reads
// the journal until the page is full, so there is no index for an edit or an erasure to leave behind.
func (m *Manager) SearchThreads(ctx context.Context, agent, query string, page core.Page) ([]core.Thread, error) {
	words, limit := strings.Fields(text.Fold(query)), cmp.Or(max(page.Limit, 0), 50)
	if len(words) > 0 {
		page.Limit = math.MaxInt32
	}
	threads, err := m.Store.For(ctx).Threads(ctx, agent, page)
	found := []core.Thread{}
	for _, t := range threads {
		if len(found) == limit {
			break
		}
		if has, err := m.threadHolds(ctx, t.ID, missing(words, t.Title)); err != nil {
			return nil, err
		} else if has {
			found = append(found, t.Public())
		}
	}
	return found, err
}

// missing returns the folded words that are not in s.
func missing(words []string, s string) []string {
	folded := text.Fold(s)
	return slices.DeleteFunc(slices.Clone(words), func(word string) bool { return strings.Contains(folded, word) })
}

// threadHolds reports whether each word is in a message that the thread shows.
func (m *Manager) threadHolds(ctx context.Context, thread string, words []string) (bool, error) {
	if len(words) == 0 {
		return true, nil
	}
	conn := m.Store.For(ctx)
	chunks, err := conn.ThreadChunks(ctx, thread, 0)
	if err != nil {
		return false, err
	}
	past := journal.DecodeMessages(chunks)
	replaced, open := journal.Replaced(past, math.MaxInt32), conn.Opener(ctx)
	for _, run := range past {
		if replaced[run.Pos] {
			continue
		}
		var answer strings.Builder
		for i := range run.Records {
			if r := &run.Records[i]; r.Type == core.EventText {
				answer.WriteString(open.Text(r.Joined()))
			} else if r.Type == core.EventReset {
				answer.Reset()
			}
		}
		if words = missing(words, run.Start().Question+"\n"+answer.String()); len(words) == 0 {
			break
		}
	}
	return len(words) == 0, open.Err
}
