package knowledge

import (
	"context"
	"database/sql"
	"errors"
	"slices"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/knowledge/internal/document"
	"github.com/kaopu-go/kaopu/knowledge/internal/index"
)

// Follow is [Library.Passage] for a link that may be old. If an import has changed the
// passage, it returns the one that now opens its section or, failing that, its document.
func (l *Library) Follow(ctx context.Context, id string) (Passage, error) {
	p, notFound := l.Passage(ctx, id)
	if kaopu.CodeOf(notFound) != kaopu.NotFound {
		return p, notFound
	}
	var key Key
	var source, title, section string
	err := l.app.DB().QueryRow(ctx, "SELECT kind, name, source, title, section FROM knowledge_moves WHERE tenant = $tenant AND passage = $1", id).
		Scan(&key.Kind, &key.Name, &source, &title, &section)
	if errors.Is(err, sql.ErrNoRows) {
		return p, notFound
	}
	var docs []Document
	if err == nil {
		docs, err = l.Outline(ctx, key)
	}
	if err != nil {
		return p, err
	}
	inFile := func(d Document) bool { return document.Hash(d.Source) == source }
	titled := func(d Document) bool { return document.Hash(d.Title) == title }
	for _, fits := range []func(Document) bool{func(d Document) bool { return inFile(d) && titled(d) }, inFile, titled} {
		if i := slices.IndexFunc(docs, fits); i >= 0 {
			if err := l.Read(ctx, &docs[i]); err != nil {
				return p, err
			}
			at := slices.IndexFunc(docs[i].Passages, func(p Passage) bool { return document.Hash(p.Heading) == section })
			return docs[i].Passages[max(at, 0)], nil
		}
	}
	return p, notFound
}

// recordMoves remembers where the passages stood that a batch is about to change or remove.
func (l *Library) recordMoves(ctx context.Context, tx kaopu.Tx, p *plan, b batch) error {
	keys, kept := slices.Clone(b.deletes), map[string]bool{}
	for _, d := range b.puts {
		if _, existed := p.byKey[d.Key]; existed {
			keys = append(keys, d.Key)
			for _, passage := range d.Passages {
				kept[passage.ID] = true
			}
		}
	}
	var failed error
	err := l.eachStored(ctx, p.into.Key, keys, func(d index.Stored) {
		for _, passage := range d.Passages {
			if old := publish(index.Found{Entry: &index.Entry{Head: d.Head}, Passage: passage}); !kept[old.ID] && failed == nil {
				_, failed = tx.Exec(ctx, `INSERT INTO knowledge_moves (tenant, kind, name, passage, source, title, section)
					VALUES ($tenant, $1, $2, $3, $4, $5, $6) ON CONFLICT DO NOTHING`,
					p.into.Kind, p.into.Name, old.ID, document.Hash(d.Source), document.Hash(d.Title), document.Hash(old.Heading))
			}
		}
	})
	return errors.Join(err, failed)
}
