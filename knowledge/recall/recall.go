// Package recall searches a user's own earlier conversations: by keyword, in Chinese and
// English, and also by meaning if it has an embedder. It links none of package knowledge's readers.
package recall

import (
	"context"
	"embed"
	"time"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/core"
	"github.com/kaopu-go/kaopu/internal/runs"
)

//go:embed migrations
var migrations embed.FS

// toolName is the name under which an agent searches.
const toolName = "searchThreads"

// An Index finds turns in the threads of the caller of a context, and never in anyone else's.
// Each search first takes in the turns that have ended since the last, so a turn costs nothing more.
type Index struct {
	app      *kaopu.App
	embedder core.Embedder
	tool     *kaopu.Tool[request, Results]
}

// Open registers the index's table. Call it once for an App. The embedder may be nil; if it is
// not, it is sent the messages and answers of each user who searches.
func Open(ctx context.Context, app *kaopu.App, embedder core.Embedder) (*Index, error) {
	x := &Index{app: app, embedder: embedder}
	x.tool = &kaopu.Tool[request, Results]{Name: toolName, Run: x.run,
		Description: "Searches the user's earlier conversations, for something that they or you said there. What it finds may be out of date."}
	return x, app.Register(ctx, &kaopu.Tables{Name: "kaopu_recall", Migrations: migrations, Secrets: []string{"kaopu_recall.terms", "kaopu_recall.vector"}})
}

// Tool returns searchThreads, with which an agent searches every thread of its user's but the one that it is in.
func (x *Index) Tool() kaopu.Callable { return x.tool }

type request struct {
	Query string `json:"query" jsonschema:"A few words about the subject, in the language that was used"`
	TopK  int    `json:"topK,omitempty" minimum:"1" maximum:"20"`
}

func (x *Index) run(ctx context.Context, in request) (Results, error) {
	q := Query{Text: in.Query, Limit: in.TopK}
	if s := runs.ScopeOf(ctx); s != nil {
		q.Except = s.X.Run.Thread
	}
	return x.Search(ctx, q)
}

// A Query asks for turns.
type Query struct {
	// Text is plain words, never syntax. Only its first 1,000 characters count.
	Text string
	// Agent keeps the conversations with one agent, and Except leaves out one thread.
	Agent, Except string
	// Limit defaults to 5, and is at most 100.
	Limit int
	// Keyword leaves out the search by meaning, which always finds something.
	Keyword bool
}

// Results are what a search found.
type Results struct {
	// Hits has the best first, and is never nil.
	Hits []Hit `json:"hits"`
	// Partial reports that the search by meaning failed, or has yet to cover the older turns.
	Partial bool `json:"partial,omitzero"`
}

// A Hit is one turn. Text that was sealed reads as deleted in it.
type Hit struct {
	Thread string    `json:"thread"`
	Run    string    `json:"run"`
	Title  string    `json:"title"`
	At     time.Time `json:"at"`
	// Question and Answer are cut to the part that bears most on the query.
	Question string `json:"question"`
	Answer   string `json:"answer"`
}
