package server

import (
	"context"
	"net"
	"net/http"
	"time"

	"github.com/kaopu-go/kaopu"
)

type quota struct{}

// Config is how a Server runs.
type Config struct {
	URL, Zone string
	Clock time.Time
}

// A Server is an App's HTTP handler.
type Server struct{ config Config }

// Accounts holds an App's people.
type Accounts struct{}

func New(ctx context.Context, app *kaopu.App, config Config) (*Server, error) { panic("pending") }
func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) { panic("pending") }
func (s *Server) Serve(ctx context.Context, l net.Listener) error { panic("pending") }
func WriteError(w http.ResponseWriter, r *http.Request, err error) { panic("pending") }
func StartRun(ctx context.Context, start func(context.Context) (*kaopu.Run, error)) (*kaopu.Run, error) { return start(ctx) }
func OpenAccounts(ctx context.Context, app *kaopu.App) (*Accounts, error) { panic("pending") }
func (a *Accounts) Ensure(ctx context.Context, c kaopu.Caller) (kaopu.Caller, error) { panic("pending") }
func (a *Accounts) SignInLink(ctx context.Context) (path string, err error) { panic("pending") }
func (a *Accounts) Capability(ctx context.Context, pattern string) (path string, err error) { panic("pending") }
func (a *Accounts) Token(ctx context.Context, name string, grant Grant) (string, error) { panic("pending") }
func (a *Accounts) Me(ctx context.Context) (Me, error) { panic("pending") }
func (a *Accounts) Members(ctx context.Context) ([]Member, error) { panic("pending") }
func (a *Accounts) Credentials(ctx context.Context) ([]Credential, error) { panic("pending") }

type Grant struct{ Debug bool }
type Me struct {
	User, Name, Zone string
	Language kaopu.Language
	Household Household
	Households []Household
	Tier kaopu.Tier
	Debug, Studio bool
}
type Household struct { ID, Name string; Role kaopu.Role }
type Member struct { User, Name string; Role kaopu.Role }
type Credential struct { ID, Name string; Kind CredentialKind; Created, Expires time.Time; Current bool }
