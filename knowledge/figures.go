package knowledge

import (
	"context"
	"database/sql"
	"errors"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/knowledge/internal/index"
	"github.com/kaopu-go/kaopu/knowledge/internal/reader"
	"github.com/kaopu-go/kaopu/knowledge/internal/say"
)

// Figure returns the picture whose id is the Value of a [Figure] mark, or NotFound. Its
// media type is that of PNG, JPEG, GIF or WebP, as judged from the picture itself.
func (l *Library) Figure(ctx context.Context, id string) (picture []byte, mediaType string, err error) {
	err = l.app.DB().QueryRow(ctx, "SELECT picture FROM knowledge_figures WHERE tenant = $tenant AND id = $1 LIMIT 1", id).Scan(&picture)
	if errors.Is(err, sql.ErrNoRows) {
		err = say.Error(ctx, kaopu.NotFound, "noFigure")
	}
	return picture, reader.FigureType(picture), err
}

// writeFigures stores a document's pictures in place of those that it had.
func writeFigures(ctx context.Context, tx kaopu.Tx, key Key, d index.Stored, existed bool) (err error) {
	if existed {
		_, err = tx.Exec(ctx, "DELETE FROM knowledge_figures WHERE "+inCollection+" AND document = $3", key.Kind, key.Name, d.Key)
	}
	for id, picture := range d.Figures {
		if err == nil {
			_, err = tx.Exec(ctx, "INSERT INTO knowledge_figures (tenant, kind, name, document, id, picture) VALUES ($tenant, $1, $2, $3, $4, $5)",
				key.Kind, key.Name, d.Key, id, picture)
		}
	}
	return err
}
