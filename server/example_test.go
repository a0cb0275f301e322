package server_test

import (
	"context"
	"fmt"
	"log"
	"net"
	"net/http"
	"os"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/kaoputest"
	"github.com/kaopu-go/kaopu/server"
	"github.com/kaopu-go/kaopu/server/client"
)

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

// A program serves its agent and a route of its own, and a client calls both.
func Example() {
	ctx, stop := context.WithCancel(context.Background())
	defer stop()
	dir, err := os.MkdirTemp("", "example")
	check(err)
	defer os.RemoveAll(dir)

	tenant := server.Route{Pattern: "GET /api/tenant", Handler: http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		fmt.Fprintf(w, "%q", kaopu.CallerOf(r.Context()).Tenant)
	})}
	app, err := kaopu.Open(ctx, kaopu.Config{Dir: dir, Models: kaopu.Models{Default: kaoputest.Script(kaoputest.Say("Hello, ", "Ann.\n"))}},
		&kaopu.Agent{Name: "greeter", Instructions: "Greet."}, &kaopu.Extension{Value: tenant})
	check(err)
	defer app.Close()

	handler, err := server.New(ctx, app, server.Config{})
	check(err)
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	check(err)
	go func() { check(handler.Serve(ctx, listener)) }()

	accounts, err := server.OpenAccounts(ctx, app)
	check(err)
	ann, err := accounts.Ensure(ctx, kaopu.Caller{User: "ann", Tenant: "home"})
	check(err)
	token, err := accounts.Token(kaopu.WithCaller(ctx, ann), "example", server.Grant{})
	check(err)

	c := &client.Client{URL: "http://" + listener.Addr().String(), Token: token}
	for event, err := range c.Stream(ctx, kaopu.Ask{Agent: "greeter", Text: "I am Ann."}) {
		check(err)
		fmt.Print(event.Text)
	}
	fmt.Println(client.Do[string](ctx, c, http.MethodGet, "/api/tenant", nil))
	// Output:
	// Hello, Ann.
	// home <nil>
}
