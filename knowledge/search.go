package knowledge

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"sync/atomic"
	"time"
	"unicode/utf8"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/knowledge/internal/document"
	"github.com/kaopu-go/kaopu/knowledge/internal/embedding"
	"github.com/kaopu-go/kaopu/knowledge/internal/index"
	"github.com/kaopu-go/kaopu/knowledge/internal/say"
)

const (
	defaultLimit, maxLimit = 5, 100
	maxQueryChars          = 1000
	// embedWait is how long a search waits for the embedding endpoint, and
	// embedRest how long it is left alone after that was in vain.
	embedWait, embedRest = 10 * time.Second, 30 * time.Second
)

// Search ranks passages. An empty query finds nothing.
func (l *Library) Search(ctx context.Context, q Query) (Results, error) {
	limit := cmp.Or(q.Limit, defaultLimit)
	if limit < 0 || limit > maxLimit {
		return Results{}, kaopu.Errorf(kaopu.Invalid, "the limit is %d, and must be from 1 to %d", limit, maxLimit)
	}
	return l.rank(ctx, q, false, func(v *index.View, q index.Query) ([]index.Hit, error) { return v.Search(q, limit) })
}

// Evidence finds the best passages for a question as a person would put it. It
// can tell whether they are about the question, but not whether they answer it:
// show them as quotes, or give them to a model.
func (l *Library) Evidence(ctx context.Context, q Query) (Evidence, error) {
	var found index.Evidence
	results, err := l.rank(ctx, q, true, func(v *index.View, q index.Query) (hits []index.Hit, err error) {
		found, err = v.Evidence(q)
		return found.Hits, err
	})
	for _, slip := range found.Slips {
		if found.Covered {
			results.Notice = strings.TrimSpace(results.Notice + " " + say.For(ctx, "respelled", slip.Typed))
		}
	}
	return Evidence{results, found.Covered, found.Near, found.Missing}, err
}

func (l *Library) rank(ctx context.Context, q Query, judging bool, find func(*index.View, index.Query) ([]index.Hit, error)) (Results, error) {
	mode := cmp.Or(q.Mode, Hybrid)
	if mode != Keyword && mode != Vector && mode != Hybrid {
		return Results{}, kaopu.Errorf(kaopu.Invalid, "the mode is %q, and must be keyword, vector or hybrid", mode)
	}
	trimmed := strings.TrimSpace(q.Text)
	text := []rune(trimmed[:min(len(trimmed), maxQueryChars*utf8.UTFMax)])
	query := index.Query{
		Filter: index.Filter{Collection: document.Collection(q.In), Day: today(ctx), Topic: document.Clip(q.Topic, maxQueryChars), Language: q.Language, Prefer: q.Prefer,
			Only: index.IDs(q.Only), Except: index.IDs(q.Except), Teaching: index.IDs(q.Teaching)},
		Text: string(text[:min(len(text), maxQueryChars)]),
	}
	results := Results{Hits: []Hit{}, Mode: Keyword}
	if query.Text == "" {
		return results, nil
	}
	if mode != Keyword && l.embedder != nil {
		var err error
		if results.Notice, err = l.addSimilarity(ctx, &query, judging); err != nil {
			return Results{}, err
		}
		if query.Similar != nil {
			results.Mode, query.VectorOnly = mode, mode == Vector
		}
	}
	var hits []index.Hit
	err := l.read(ctx, func(v *index.View) (err error) {
		hits, err = find(v, query)
		return err
	})
	if err != nil {
		return Results{}, err
	}
	for _, h := range hits {
		results.Hits = append(results.Hits, Hit{publish(h.Found), h.Score, h.Quote})
	}
	return results, nil
}

// addSimilarity sets q.Similar, and also q.Strays if judging coverage. If vectors cannot be
// used, it returns a notice for the user instead.
func (l *Library) addSimilarity(ctx context.Context, q *index.Query, judging bool) (notice string, err error) {
	all, err := l.states(ctx)
	if err != nil {
		return "", err
	}
	var sets []*vectorSet
	var builtins []state
	for _, h := range all {
		switch {
		case !q.Selects(document.Collection(h.Key)):
		case h.builtin != nil:
			builtins = append(builtins, h)
		default:
			set, err := l.vectorsOf(ctx, h)
			if set == nil {
				return say.For(ctx, "embedPending"), err
			}
			sets = append(sets, set)
		}
	}
	if len(sets)+len(builtins) == 0 {
		return "", nil
	}

	asked := []vector{{text: document.Clip(q.Text, embedBytes)}}
	err = l.outage.try(ctx, func(ctx context.Context) error { return l.fill(ctx, asked) })
	for _, h := range builtins {
		if err == nil {
			var set *vectorSet
			set, err = l.builtinVectors(ctx, h)
			sets = append(sets, set)
		}
	}
	others := &vectorSet{}
	if err == nil && judging {
		others, err = l.strayVectors(ctx)
	}
	if err == nil {
		err = checkDimensions(append(sets, others), len(asked[0].Parts))
	}
	if err != nil {
		l.app.Logger().Warn("searching by keyword only", "model", l.embedder.Name(), "error", err)
		return say.For(ctx, "embedDown"), ctx.Err()
	}
	q.Similar = similarity(sets, asked[0].Parts)
	for _, v := range others.vectors {
		q.Strays = append(q.Strays, similarity(sets, v.Parts))
	}
	return "", nil
}

func similarity(sets []*vectorSet, parts []byte) index.Similarity {
	return func(visit func(string, float32)) {
		size := embedding.Length(parts)
		for _, set := range sets {
			for _, v := range set.vectors {
				visit(v.Passage, embedding.Dot(v.Parts, parts)/v.length/size)
			}
		}
	}
}

func checkDimensions(sets []*vectorSet, want int) error {
	for _, set := range sets {
		for _, v := range set.vectors {
			if len(v.Parts) != want {
				return fmt.Errorf("it now gives %d dimensions, but stored vectors of that name have %d", want, len(v.Parts))
			}
		}
	}
	return nil
}

// An outage is a circuit breaker. After the endpoint fails slowly, searches skip it for a while.
type outage struct{ until atomic.Int64 }

func (o *outage) try(ctx context.Context, call func(context.Context) error) error {
	start := time.Now()
	if start.UnixNano() < o.until.Load() {
		return fmt.Errorf("it failed less than %v ago", embedRest)
	}
	limited, cancel := context.WithTimeout(ctx, embedWait)
	defer cancel()
	err := call(limited)
	if err != nil && ctx.Err() == nil && time.Since(start) > time.Second {
		o.until.Store(time.Now().Add(embedRest).UnixNano())
	}
	return err
}
