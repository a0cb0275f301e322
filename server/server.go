package server

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/kaopu-go/kaopu"
)

// Config is how a [Server] runs. The zero value suits a server on loopback.
type Config struct {
	// URL is where people reach the server, such as "https://kaopu.example.com"
	// behind a proxy. Links start with it, and https makes cookies Secure.
	URL string
	// Hosts are the names that the server answers to, besides the URL's, localhost
	// and IP addresses. Refusing the rest prevents DNS rebinding.
	Hosts []string
	// Origins are the other sites whose pages may call the API with a token, such as
	// "https://chat.example.com". Cookies from them are ignored.
	Origins []string
	// Authenticate maps the program's own authentication to a caller, who may use
	// Studio if they are an owner with Debug. For a request that has none it returns
	// the zero Caller, and the server looks for its own tokens and cookies.
	Authenticate func(r *http.Request) (kaopu.Caller, error)
	// Operator is the user who runs the installation, and so may choose its model. Empty means nobody.
	Operator string
	// Zone is the time zone of callers whose account and browser give none. Empty means the machine's.
	Zone string
	// Clock fixes every caller's business time.
	Clock  time.Time
	Limits Limits
	// Grace is how long [Server.Serve] lets open requests finish. Zero means 20 seconds.
	Grace time.Duration
}

// A Server is an App's HTTP handler. It keeps nothing but its counts for
// [Limits] in memory, so any replica can answer any request.
type Server struct {
	app      *kaopu.App
	config   Config
	accounts *Accounts
	mux      *http.ServeMux
	routes   []Route
	origins  *http.CrossOriginProtection
	quotas   quotas
	// closing ends when the server begins to shut down.
	closing context.Context
	close   context.CancelFunc
}

// New returns the server of an App, with the [Route]s that are registered by now.
func New(ctx context.Context, app *kaopu.App, config Config) (*Server, error) {
	accounts, err := OpenAccounts(ctx, app)
	if err != nil {
		return nil, err
	}
	s := &Server{app: app, accounts: accounts, mux: http.NewServeMux(), origins: http.NewCrossOriginProtection(),
		quotas: quotas{of: map[string]*quota{}}}
	if config.URL != "" {
		u, err := url.Parse(strings.ToLower(strings.TrimSuffix(config.URL, "/")))
		if err != nil || u.Scheme != "http" && u.Scheme != "https" || u.User != nil || u.Path != "" || s.origins.AddTrustedOrigin(u.String()) != nil {
			return nil, fmt.Errorf("the server's URL is %q: write a scheme and a host with no path, such as https://kaopu.example.com", config.URL)
		}
		config.URL, config.Hosts = u.String(), append(slices.Clip(config.Hosts), u.Hostname())
	}
	if _, err := time.LoadLocation(config.Zone); err != nil {
		return nil, refuse(ctx, kaopu.Invalid, "badZone", config.Zone)
	}
	if config.Origins, err = parseOrigins(config.Origins); err != nil {
		return nil, err
	}
	config.Limits = config.Limits.orDefaults()
	config.Grace = cmp.Or(config.Grace, 20*time.Second)
	s.config = config
	s.closing, s.close = context.WithCancel(context.Background())

	s.addAPI()
	s.addSignIn()
	for _, route := range kaopu.Extensions[Route](app) {
		if err := s.extend(route); err != nil {
			return nil, err
		}
	}
	return s, nil
}

// Routes lists everything that the server answers, its own API included.
func (s *Server) Routes() []Route { return slices.Clone(s.routes) }

func (s *Server) mount(route Route) {
	s.mux.Handle(route.Pattern, s.guard(route))
	s.routes = append(s.routes, route)
}

// extend mounts a route that the App registered.
func (s *Server) extend(route Route) (err error) {
	defer func() {
		if p := recover(); p != nil { // As ServeMux reports a bad or conflicting pattern.
			err = fmt.Errorf("route %q: %v", route.Pattern, p)
		}
	}()
	handler := route.Handler
	switch {
	case handler == nil || route.Access < SignedIn || route.Access > Public:
		return fmt.Errorf("route %q: it needs a Handler and one of the kinds of Access", route.Pattern)
	case route.Access == Capability && !isCapabilityPattern(route.Pattern):
		return fmt.Errorf(`route %q: a capability's pattern is like "GET /feeds/{key}/meals.ics"`, route.Pattern)
	}
	route.Handler = http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Method == http.MethodGet { // It may be a stream that never ends.
			ctx, cancel := context.WithCancel(r.Context())
			defer cancel()
			defer context.AfterFunc(s.closing, cancel)()
			r = r.WithContext(ctx)
		}
		handler.ServeHTTP(w, r)
	})
	s.mount(route)
	return nil
}

// bodyTime is how long a request that is not an upload may take to arrive.
const bodyTime = 30 * time.Second

// Serve answers on l, and does the App's background work, until ctx ends. Then it
// lets open requests finish for [Config.Grace], and returns nil. A program that
// uses the Server as a handler instead calls [kaopu.App.Work] itself.
func (s *Server) Serve(ctx context.Context, l net.Listener) error {
	var unused sync.Map // Browsers open connections ahead of need, and Shutdown would wait for them.
	server := &http.Server{Handler: s, ReadHeaderTimeout: 10 * time.Second, ReadTimeout: bodyTime, IdleTimeout: 2 * time.Minute,
		MaxHeaderBytes: 64 << 10, ErrorLog: slog.NewLogLogger(s.app.Logger().Handler(), slog.LevelError),
		ConnState: func(c net.Conn, state http.ConnState) {
			if state == http.StateNew {
				unused.Store(c, nil)
			} else {
				unused.Delete(c)
			}
		}}
	server.RegisterOnShutdown(func() {
		s.close()
		for c := range unused.Range {
			_ = c.(net.Conn).SetReadDeadline(time.Now().Add(100 * time.Millisecond)) // It is closed already.
		}
	})
	group, ctx := errgroup.WithContext(ctx)
	group.Go(func() error { return s.app.Work(ctx) })
	group.Go(func() error {
		if err := server.Serve(l); !errors.Is(err, http.ErrServerClosed) {
			return err
		}
		return nil
	})
	<-ctx.Done()
	grace, cancel := context.WithTimeout(context.WithoutCancel(ctx), s.config.Grace)
	defer cancel()
	if server.Shutdown(grace) != nil {
		server.Close()
	}
	return group.Wait()
}
