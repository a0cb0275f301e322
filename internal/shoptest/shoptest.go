// Package shoptest is a small App for testing protocols: a shop that quotes, takes
// orders and restocks.
package shoptest

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/core"
	"github.com/kaopu-go/kaopu/kaoputest"
	"github.com/kaopu-go/kaopu/server"
)

// An Item is the input of each of the shop's parts.
type Item struct {
	Name string `json:"name"`
}

// A Quote is the output of the tool "quote", and the content of an "order" draft.
type Quote struct {
	Name  string `json:"name"`
	Price int64  `json:"price"`
}

// A Basket is the output of the skill "basket".
type Basket struct {
	Draft kaopu.Draft `json:"draft"`
	Note  string      `json:"note"`
}

// A Shop has the agent "shop", the tools "quote" and "linger", the action "order",
// the skill "basket", and the workflow "restock", which waits for a decision.
type Shop struct {
	App   *kaopu.App
	Model *kaoputest.Model
	// Orders counts commits. Changing Price makes pending drafts stale.
	Orders, Price atomic.Int64
	// Lingering gets a value when "linger" starts. It returns only when it is stopped.
	Lingering chan struct{}
}

// Open opens a shop whose model gives these replies.
func Open(t testing.TB, replies ...kaoputest.Reply) *Shop {
	s := &Shop{Model: kaoputest.Script(replies...), Lingering: make(chan struct{}, 1)}
	s.App = kaoputest.Open(t, kaoputest.Config(t, s.Model), s.Parts()...)
	return s
}

// Parts returns the shop's parts, for an App of another configuration.
func (s *Shop) Parts() []kaopu.Part {
	price := func(_ context.Context, in Item) (Quote, error) {
		if in.Name == "broken" {
			return Quote{}, errors.New("dial tcp db.internal: connection refused")
		}
		return Quote{in.Name, s.Price.Load()}, nil
	}
	quote := &kaopu.Tool[Item, Quote]{Name: "quote", Description: "Reads an item's price.", Run: price}
	linger := &kaopu.Tool[struct{}, string]{Name: "linger", Description: "Never answers.",
		Run: func(ctx context.Context, _ struct{}) (string, error) {
			s.Lingering <- struct{}{}
			<-ctx.Done()
			return "", ctx.Err()
		}}
	order := &kaopu.Action[Item, Quote, string]{Name: "order", Description: "Orders an item.", Draft: price,
		Summary:  func(_ context.Context, q Quote) string { return fmt.Sprintf("Order %s for %d", q.Name, q.Price) },
		Replaces: func(Quote, Quote) bool { return true },
		Verify: func(_ context.Context, q Quote) error {
			if q.Price != s.Price.Load() {
				return kaopu.Errorf(kaopu.Stale, "The price has changed.")
			}
			return nil
		},
		Redraft: func(ctx context.Context, q Quote) (Quote, error) { return price(ctx, Item{q.Name}) },
		Commit: func(_ context.Context, _ kaopu.Tx, q Quote) (string, error) {
			s.Orders.Add(1)
			return "ordered " + q.Name, nil
		}}
	propose := func(ctx context.Context, in Item) (kaopu.Draft, error) {
		return kaopu.Do(ctx, "propose", func(ctx context.Context) (kaopu.Draft, error) {
			if _, err := quote.Call(ctx, in); err != nil {
				return kaopu.Draft{}, err
			}
			return order.Propose(ctx, in)
		})
	}
	basket := &kaopu.Skill[Item, Basket]{Workflow: kaopu.Workflow[Item, Basket]{Name: "basket", Description: "Fills a basket.",
		Steps: []kaopu.Step{{Name: "propose"}},
		Run: func(ctx context.Context, in Item) (Basket, error) {
			draft, err := propose(ctx, in)
			return Basket{draft, "one item"}, err
		}}}
	restock := &kaopu.Workflow[Item, core.DraftState]{Name: "restock", Description: "Orders an item, and waits for the decision.",
		Steps: []kaopu.Step{{Name: "propose"}, {Name: "decide"}},
		Run: func(ctx context.Context, in Item) (core.DraftState, error) {
			draft, err := propose(ctx, in)
			if err == nil {
				draft, err = kaopu.Await(ctx, "decide", draft.ID)
			}
			return draft.State, err
		}}
	return []kaopu.Part{restock, &kaopu.Agent{Name: "shop", Instructions: "Serve the customer.", Tools: []kaopu.Callable{quote, linger, order, basket}}}
}

// Serve mounts protocols, serves the shop on loopback and returns its URL. A bearer
// token is the name of a user of the tenant "home": "viewer" has that role, and
// "debug" has Debug. If open is set, a request with no token is from "me".
func (s *Shop) Serve(t testing.TB, open bool, mounts ...func(context.Context, *kaopu.App) error) string {
	t.Helper()
	for _, mount := range mounts {
		if err := mount(t.Context(), s.App); err != nil {
			t.Fatal(err)
		}
	}
	handler, err := server.New(t.Context(), s.App, server.Config{Authenticate: func(r *http.Request) (kaopu.Caller, error) {
		user := strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer ")
		if open && user == "" {
			user = "me"
		}
		caller := kaopu.Caller{User: user, Tenant: "home", Debug: user == "debug"}
		if user == "viewer" {
			caller.Role = kaopu.RoleViewer
		}
		return caller, nil
	}})
	if err != nil {
		t.Fatal(err)
	}
	site := httptest.NewServer(handler)
	t.Cleanup(site.Close)
	return site.URL
}
