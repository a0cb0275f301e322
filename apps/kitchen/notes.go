package kitchen

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/knowledge"
)

var notesKey = knowledge.Key{Kind: "notes", Name: "cooking"}

// A NoteQuery searches the household's cooking notes.
type NoteQuery struct {
	Query string `json:"query"`
	TopK  int    `json:"topK,omitzero" minimum:"1" maximum:"50"`
}

// NoteHits are passages of the notes, best first.
type NoteHits struct {
	Hits   []NoteHit `json:"hits"`
	Notice string    `json:"notice,omitempty"`
}

// A NoteHit is one passage. An answer cites it as "[Ref]".
type NoteHit struct {
	ID      string `json:"id"`
	Title   string `json:"title"`
	Topic   string `json:"topic"`
	Source  string `json:"source"`
	Excerpt string `json:"excerpt"`
	Ref     int    `json:"ref,omitzero"`
}

func (k *Kitchen) defineNotes() {
	k.searchNotes = &kaopu.Tool[NoteQuery, NoteHits]{
		Name:        "searchNotes",
		Description: "Search the cooking notes. Cite a hit as [ref].",
		Run: func(ctx context.Context, in NoteQuery) (NoteHits, error) {
			found, err := k.library.Search(ctx, knowledge.Query{
				Text: in.Query, In: notesKey, Prefer: kaopu.LanguageOf(in.Query), Limit: cmp.Or(in.TopK, defaultHits),
			})
			return NoteHits{Hits: citable(ctx, found.Hits), Notice: found.Notice}, err
		},
	}
}

func citable(ctx context.Context, hits []knowledge.Hit) []NoteHit {
	passages := kaopu.TurnOf(ctx).Retrieved(mapped(hits, func(h knowledge.Hit) kaopu.Passage { return h.Passage.Passage })...)
	notes := make([]NoteHit, len(hits))
	for i, h := range hits {
		notes[i] = NoteHit{ID: h.ID, Title: h.Title, Topic: h.Topic, Source: h.Source, Excerpt: h.Quote, Ref: passages[i].Ref}
	}
	return notes
}

func (k *Kitchen) importNotes(ctx context.Context, src kaopu.Import) (kaopu.ImportReport, error) {
	return k.library.Import(ctx, knowledge.Collection{Key: notesKey, Title: voiceOf(ctx).say("notes.title")}, src, knowledge.Add)
}

// evidence puts the passages that answer a question in the context. It returns none if the notes do not cover it.
func (k *Kitchen) evidence(ctx context.Context, question string) (NoteHits, error) {
	found, err := k.library.Evidence(ctx, knowledge.Query{Text: question, In: notesKey, Prefer: voiceOf(ctx).lang()})
	if err != nil || !found.Covered {
		return NoteHits{Notice: found.Notice}, err
	}
	// A model gets every passage. Code quotes only those about as good as the best.
	hits := citable(ctx, found.Hits)
	if i := slices.IndexFunc(found.Hits, func(h knowledge.Hit) bool { return h.Score < 0.8*found.Hits[0].Score }); i > 0 {
		hits = hits[:i]
	}
	return NoteHits{Hits: hits, Notice: found.Notice}, nil
}

// quoteNotes answers with the notes' own words, or says that they have none.
func quoteNotes(ctx context.Context, found NoteHits) string {
	v, turn := voiceOf(ctx), kaopu.TurnOf(ctx)
	var quotes []string
	for _, hit := range found.Hits[:min(len(found.Hits), 2)] {
		if turn.Cite(hit.Ref, hit.Excerpt) {
			quotes = append(quotes, v.say("notes.from", plain(hit.Title), plain(hit.Source), hit.Ref), "> "+strings.ReplaceAll(hit.Excerpt, "\n", "\n> "))
		}
	}
	if len(quotes) == 0 {
		turn.SetGap(kaopu.GapNotCovered)
		quotes = []string{v.say("notes.notCovered")}
	}
	return paragraphs(append(quotes, found.Notice)...)
}
