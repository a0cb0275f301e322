// Package notes keeps a household's cooking notes, which answers cite.
package notes

import (
	"cmp"
	"context"
	"embed"
	"slices"
	"strings"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/list"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/wording"
	"github.com/kaopu-go/kaopu/core"
	"github.com/kaopu-go/kaopu/knowledge"
)

const defaultHits = 5

var (
	key        = knowledge.Key{Kind: "notes", Name: "cooking"}
	starterKey = knowledge.Key{Kind: "notes", Name: "starter"}
)

// The starter notes, on substitutions and food safety, are model-written. A household's own come before them.
//
//go:embed starter
var starterFiles embed.FS

// Notes are the cooking notes of the caller's household, with their tools and action.
type Notes struct {
	library *knowledge.Library

	SearchTool   *kaopu.Tool[Query, Hits]
	ListTool     *kaopu.Tool[struct{}, Files]
	RemoveAction *kaopu.Action[RemoveRequest, File, File]
}

// A Query searches the notes.
type Query struct {
	Query string `json:"query"`
	TopK  int    `json:"topK,omitzero" minimum:"1" maximum:"50" model:"-"`
}

// Hits are passages of the notes, best first.
type Hits struct {
	Hits   []Hit  `json:"hits"`
	Notice string `json:"notice,omitempty"`
}

// A Hit is one passage. An answer cites it as "[Ref]".
type Hit struct {
	ID      string `json:"id"`
	Title   string `json:"title"`
	Topic   string `json:"topic"`
	Source  string `json:"source"`
	Excerpt string `json:"excerpt"`
	Ref     int    `json:"ref,omitzero"`
}

// Files are the imported notes.
type Files struct {
	Notes []File `json:"notes"`
}

// A File is one imported note. Its ID changes with its content.
type File struct {
	ID     string `json:"id"`
	Title  string `json:"title"`
	Source string `json:"source"`
}

// A RemoveRequest names a note of listNotes.
type RemoveRequest struct {
	ID string `json:"id"`
}

// New returns the notes, which are kept in library.
func New(library *knowledge.Library) *Notes {
	n := &Notes{library: library}
	library.Builtin(knowledge.Collection{Key: starterKey, Title: "Starter notes"}, starterFiles)
	n.SearchTool = &kaopu.Tool[Query, Hits]{
		Name: "searchNotes", Description: "Search before giving cooking advice. Cite as [1], with conditions.",
		Run: n.search,
	}
	n.ListTool = &kaopu.Tool[struct{}, Files]{
		Name: "listNotes", Description: "List the imported cooking notes.",
		Run: func(ctx context.Context, _ struct{}) (Files, error) {
			files, err := n.Files(ctx)
			return Files{files}, err
		},
	}
	n.RemoveAction = &kaopu.Action[RemoveRequest, File, File]{
		Name: "removeNote", Description: "Draft removing a cooking note.",
		Draft: func(ctx context.Context, in RemoveRequest) (File, error) { return n.file(ctx, in.ID) },
		Summary: func(ctx context.Context, f File) string {
			return wording.For(ctx).Say("notes.remove", wording.Plain(f.Title), wording.Plain(f.Source))
		},
		Verify: func(ctx context.Context, f File) error {
			_, err := n.file(ctx, f.ID)
			return err
		},
		Commit: func(ctx context.Context, tx kaopu.Tx, f File) (File, error) {
			return f, library.RemoveFile(ctx, tx, key, f.ID)
		},
	}
	return n
}

// search ranks the household's passages. If they do not cover the query and the starter notes do, those go first.
func (n *Notes) search(ctx context.Context, in Query) (Hits, error) {
	q := knowledge.Query{Text: in.Query, In: key, Prefer: core.LanguageOf(in.Query), Limit: cmp.Or(in.TopK, defaultHits)}
	found, err := n.library.Search(ctx, q)
	if err != nil {
		return Hits{}, err
	}
	best, err := n.evidence(ctx, q)
	if best.Covered && best.Hits[0].Collection == starterKey {
		found.Hits = slices.Concat(best.Hits, found.Hits)
	}
	return Hits{Hits: citable(ctx, found.Hits[:min(len(found.Hits), q.Limit)]), Notice: found.Notice}, err
}

// evidence returns what the household's notes say on a question, or if they do not cover it what the starter notes say.
func (n *Notes) evidence(ctx context.Context, q knowledge.Query) (knowledge.Evidence, error) {
	q.In = key
	own, err := n.library.Evidence(ctx, q)
	if err != nil || own.Covered {
		return own, err
	}
	q.In = starterKey
	starter, err := n.library.Evidence(ctx, q)
	starter.Notice = own.Notice
	return starter, err
}

// Files lists the imported notes, also those that have expired or been superseded.
func (n *Notes) Files(ctx context.Context) ([]File, error) {
	files, err := n.library.Files(ctx, key)
	return list.Map(files, func(f knowledge.File) File { return File{f.ID, f.Title, f.Source} }), err
}

func (n *Notes) file(ctx context.Context, id string) (File, error) {
	files, err := n.Files(ctx)
	if i := slices.IndexFunc(files, func(f File) bool { return f.ID == id }); i >= 0 {
		return files[i], err
	}
	return File{}, cmp.Or(err, wording.For(ctx).Refuse(kaopu.Stale, "stale.shown"))
}

// Import adds files to the notes.
func (n *Notes) Import(ctx context.Context, src kaopu.Import) (kaopu.ImportReport, error) {
	return n.library.Import(ctx, knowledge.Collection{Key: key, Title: wording.For(ctx).Say("notes.title")}, src, knowledge.Add)
}

func citable(ctx context.Context, found []knowledge.Hit) []Hit {
	passages := kaopu.TurnOf(ctx).Retrieved(list.Map(found, func(h knowledge.Hit) kaopu.Passage { return h.Passage.Passage })...)
	hits := make([]Hit, len(found))
	for i, h := range found {
		hits[i] = Hit{ID: h.ID, Title: h.Title, Topic: h.Topic, Source: h.Source, Excerpt: h.Quote, Ref: passages[i].Ref}
	}
	return hits
}

// Answer quotes and cites the passages that best answer a question. If the notes do not cover it, Answer says so and
// sets the turn's gap.
func (n *Notes) Answer(ctx context.Context, question string) (answer string, covered bool, err error) {
	const mostQuotes, nearlyAsGood = 2, 0.8
	s, turn := wording.For(ctx), kaopu.TurnOf(ctx)
	found, err := n.evidence(ctx, knowledge.Query{Text: question, Prefer: s.Lang})
	if err != nil {
		return "", false, err
	}
	best := list.Filter(found.Hits, func(h knowledge.Hit) bool { return found.Covered && h.Score >= nearlyAsGood*found.Hits[0].Score })
	var quotes []string
	for _, hit := range citable(ctx, best[:min(len(best), mostQuotes)]) {
		if turn.Cite(hit.Ref, hit.Excerpt) {
			quotes = append(quotes, s.Say("notes.from", wording.Plain(hit.Title), wording.Plain(hit.Source), hit.Ref), "> "+strings.ReplaceAll(hit.Excerpt, "\n", "\n> "))
		}
	}
	if len(quotes) == 0 {
		turn.SetGap(kaopu.GapNotCovered)
		return wording.Paragraphs(s.Say("notes.notCovered"), found.Notice), false, nil
	}
	return wording.Paragraphs(append(quotes, found.Notice)...), true, nil
}
