package recall

import (
	"cmp"
	"context"
	"database/sql"
	"math"
	"slices"
	"strings"

	"github.com/kaopu-go/kaopu/internal/say"
	"github.com/kaopu-go/kaopu/internal/store"
	"github.com/kaopu-go/kaopu/knowledge/internal/embedding"
	"github.com/kaopu-go/kaopu/knowledge/internal/terms"
)

// excerptRunes is how much of a question or an answer a hit has.
const excerptRunes = 500

// A candidate is a turn, with how it matches a query.
type candidate struct {
	store.RunID
	title string
	// counts says how often it has each of the query's terms, and size is the length of all its own.
	counts []int
	size   int
	// compared reports that it has a vector, from which similarity comes.
	compared            bool
	keyword, similarity float64
	score               float64
}

// Search ranks the caller's turns, except those that an edit has replaced. An empty query finds nothing.
func (x *Index) Search(ctx context.Context, q Query) (Results, error) {
	conn, analyzer, results := x.app.Engine().Store.For(ctx), new(terms.Analyzer), Results{Hits: []Hit{}}
	if q.Text = say.Clip(strings.TrimSpace(q.Text), 1000); q.Text == "" {
		return results, nil
	}
	if err := catchUp(ctx, conn, analyzer); err != nil {
		return results, err
	}
	var vector []byte
	var model string
	if x.embedder != nil && !q.Keyword {
		var err error
		model = x.embedder.Name()
		if vector, err = x.embed(ctx, conn, q.Text); err != nil {
			x.app.Logger().WarnContext(ctx, "earlier threads were searched by keyword only", "error", err)
		}
	}
	sought := soughtIn(analyzer.Question(q.Text))
	all, err := candidates(ctx, conn, q, sought, model, vector)
	if err != nil {
		return results, err
	}
	results.Partial = model != "" && slices.ContainsFunc(all, func(c candidate) bool { return !c.compared })
	for _, c := range best(all, sought, min(cmp.Or(max(q.Limit, 0), 5), 100)) {
		s, err := read(ctx, conn, c.RunID)
		if err != nil {
			return results, err
		}
		if !s.at.IsZero() { // Its thread is still there.
			results.Hits = append(results.Hits, Hit{Thread: c.Thread, Run: c.RunID.String(), Title: c.title, At: s.at,
				Question: excerpt(analyzer, s.question, sought), Answer: excerpt(analyzer, s.answer, sought)})
		}
	}
	return results, nil
}

// soughtIn returns the indexed terms of a question, each between spaces. Words such as "the" count
// only if there are no others, and an ideograph by itself only if it is in no pair that counts.
func soughtIn(q terms.Question) []string {
	var telling, rest []string
	filler := func(u terms.Unit) bool { return u.Class == terms.Filler }
	paired := func(i int) bool { return i >= 0 && i < len(q.Units) && q.Units[i].Ideograph && !filler(q.Units[i]) }
	for _, term := range q.Terms {
		if term.Kind == terms.Near {
			continue
		}
		weak := term.Kind == terms.Char && (paired(term.From-1) || paired(term.To)) || slices.ContainsFunc(q.Units[term.From:term.To], filler)
		for _, form := range term.Forms {
			if weak {
				rest = append(rest, " "+form+" ")
			} else {
				telling = append(telling, " "+form+" ")
			}
		}
	}
	if telling == nil {
		telling = rest
	}
	slices.Sort(telling)
	return slices.Compact(telling)
}

// candidates reads through the caller's turns, and keeps of each only how it matches.
func candidates(ctx context.Context, conn store.Conn, q Query, sought []string, model string, vector []byte) ([]candidate, error) {
	return store.Select(ctx, conn, func(rows *sql.Rows, c *candidate) error {
		var indexed string
		var own []byte
		if err := rows.Scan(&c.Thread, &c.Pos, &c.title, &indexed, &own); err != nil {
			return err
		}
		c.size, c.counts = len(indexed), make([]int, len(sought))
		for i, term := range sought {
			c.counts[i] = strings.Count(indexed, term)
		}
		if c.compared = len(own) > 0 && len(own) == len(vector); c.compared {
			c.similarity = float64(embedding.Dot(own, vector) / embedding.Length(own)) // The query's own length changes no rank.
		}
		return nil
	}, `SELECT x.thread, x.pos, t.title, x.terms, CASE WHEN x.model = $1 THEN x.vector END
		FROM kaopu_recall x JOIN kaopu_threads t ON t.id = x.thread JOIN kaopu_runs r ON r.thread = x.thread AND r.pos = x.pos
		WHERE x.tenant = $tenant AND x.owner = $user AND x.terms <> '' AND r.replaced = 0 AND x.thread <> $2 AND ($3 = '' OR t.agent = $3)
		ORDER BY r.created DESC, x.pos DESC`, model, q.Except, q.Agent)
}

// best ranks by BM25 and by similarity, and fuses the two by reciprocal rank. Of equals, the newer comes first.
func best(all []candidate, sought []string, limit int) []candidate {
	const k1, b, fusion = 1.2, 0.75, 60
	n, total, having := float64(len(all)), 0, make([]float64, len(sought))
	for _, c := range all {
		total += c.size
		for i, count := range c.counts {
			having[i] += float64(min(count, 1))
		}
	}
	for i := range all {
		c := &all[i]
		for term, count := range c.counts {
			rarity, tf := math.Log(1+(n-having[term]+0.5)/(having[term]+0.5)), float64(count)
			c.keyword += rarity * tf * (k1 + 1) / (tf + k1*(1-b+b*float64(c.size)*n/float64(total)))
		}
	}
	// rank sorts by a measure, and returns the candidates that have any of it.
	rank := func(measure func(candidate) float64) []candidate {
		slices.SortStableFunc(all, func(a, b candidate) int { return cmp.Compare(measure(b), measure(a)) })
		if none := slices.IndexFunc(all, func(c candidate) bool { return measure(c) <= 0 }); none >= 0 {
			return all[:none]
		}
		return all
	}
	for _, measure := range []func(candidate) float64{func(c candidate) float64 { return c.similarity }, func(c candidate) float64 { return c.keyword }} {
		for i := range rank(measure) {
			all[i].score += 1 / float64(fusion+i)
		}
	}
	found := rank(func(c candidate) float64 { return c.score })
	return found[:min(len(found), limit)]
}

// excerpt returns the stretch of text that has the most of the sought terms.
func excerpt(analyzer *terms.Analyzer, text string, sought []string) string {
	runes, start, most := []rune(text), 0, 0
	for from := 0; len(runes) > excerptRunes && from < len(runes); from += excerptRunes / 2 {
		indexed, _ := analyzer.Join(string(runes[from:min(from+excerptRunes, len(runes))]))
		found := len(slices.DeleteFunc(slices.Clone(sought), func(term string) bool { return !strings.Contains(" "+indexed+" ", term) }))
		if found > most {
			start, most = from, found
		}
	}
	if start == 0 {
		return say.Clip(text, excerptRunes)
	}
	return "…" + say.Clip(string(runes[start:]), excerptRunes)
}
