package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/netip"
	"runtime/debug"
	"strconv"
	"strings"
	"time"

	"github.com/skip2/go-qrcode"
	"github.com/spf13/cobra"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/admin"
	"github.com/kaopu-go/kaopu/mcp"
	"github.com/kaopu-go/kaopu/server"
	"github.com/kaopu-go/kaopu/server/agui"
	"github.com/kaopu-go/kaopu/server/aisdk"
	"github.com/kaopu-go/kaopu/server/openai"
	"github.com/kaopu-go/kaopu/web"
)

// mounts register the routes that every program serves besides the API.
var mounts = []func(context.Context, *kaopu.App) error{
	web.Install,
	mcp.Install,
	agui.Install,
	aisdk.Install,
	openai.Install,
}

const defaultAddress = "127.0.0.1:4747"

type serveFlags struct {
	addr, log string
	lan       bool
	keepDays  int
	uploadMiB int64
	config    server.Config
}

func serveCommand(s *session) *cobra.Command {
	var f serveFlags
	cmd := &cobra.Command{Use: "serve", Short: "Serve the app, Studio, the API and MCP, and print a sign-in link", Args: exactly(0),
		RunE: func(cmd *cobra.Command, _ []string) error { return s.serve(cmd.Context(), f) }}
	flags := cmd.Flags()
	flags.StringVar(&f.addr, "addr", defaultAddress, "where to listen")
	flags.BoolVar(&f.lan, "lan", false, "listen on every interface, and print a QR code for a phone")
	flags.StringVar(&f.config.URL, "url", "", "the address that people use, behind a proxy (default $KAOPU_URL)")
	flags.StringSliceVar(&f.config.Hosts, "host", nil, "other host names to answer to")
	flags.StringSliceVar(&f.config.Origins, "origin", nil, "other sites whose pages may call the API with a token (default $KAOPU_ORIGINS)")
	flags.IntVar(&f.keepDays, "keep-days", 0, "erase threads that go unused for this many days (default never)")
	flags.IntVar(&f.config.Limits.Rate, "max-rate", 0, "requests a second for each user (default 10000)")
	flags.IntVar(&f.config.Limits.Runs, "max-runs", 0, "runs under way for each user (default 2000)")
	flags.Int64Var(&f.uploadMiB, "max-upload", 0, "MiB in one import (default 256)")
	flags.StringVar(&f.log, "log", "info", "what to log: debug, info, warn or error")
	return cmd
}

func (s *session) serve(ctx context.Context, f serveFlags) error {
	if min(f.keepDays, f.config.Limits.Rate, f.config.Limits.Runs) < 0 || f.keepDays > 36500 || f.uploadMiB < 0 || f.uploadMiB > 1<<20 {
		return errors.New("--keep-days and the limits take a positive number of a sensible size")
	}
	host, port, err := net.SplitHostPort(f.addr)
	if err != nil {
		return fmt.Errorf("--addr is %q: write a host and a port, such as %s", f.addr, defaultAddress)
	}
	f.config.Hosts = append(f.config.Hosts, host)
	if f.lan {
		host = ""
	}
	// Listening first lets a taken port fail fast, and early clients wait their turn.
	listener, err := net.Listen("tcp", net.JoinHostPort(host, port))
	if err != nil {
		return fmt.Errorf("%w: choose another address with --addr", err)
	}
	defer listener.Close()
	f.config.URL = cmp.Or(f.config.URL, s.terminal.Getenv("KAOPU_URL"))
	if origins := s.terminal.Getenv("KAOPU_ORIGINS"); f.config.Origins == nil && origins != "" {
		f.config.Origins = strings.Split(origins, ",")
	}
	ctx, handler, err := s.openServer(ctx, f)
	if err != nil {
		return err
	}
	if err := s.announce(ctx, listener.Addr().(*net.TCPAddr).AddrPort(), f); err != nil {
		return err
	}
	stopped := make(chan error, 1)
	go func() { stopped <- handler.Serve(ctx, listener) }()
	debug.FreeOSMemory() // An idle server would keep the garbage of its start for minutes.
	select {
	case err := <-stopped:
		return err
	case <-ctx.Done():
		fmt.Fprintln(s.err, words.In(s.language(""), "stopping"))
		return <-stopped
	}
}

// openServer opens the App with everything mounted.
func (s *session) openServer(ctx context.Context, f serveFlags) (context.Context, *server.Server, error) {
	caller, err := s.caller()
	if err != nil {
		return nil, nil, err
	}
	config, env, err := s.settings()
	if err != nil {
		return nil, nil, err
	}
	var level slog.Level
	if level.UnmarshalText([]byte(f.log)) != nil {
		return nil, nil, fmt.Errorf("--log is %q: use debug, info, warn or error", f.log)
	}
	config.Logger = slog.New(slog.NewTextHandler(s.terminal.Err, &slog.HandlerOptions{Level: level}))
	config.Grace = 5 * time.Second // Runs that a client waits for have had the server's grace already.
	if err := s.install(ctx, config, env); err != nil {
		return nil, nil, err
	}
	if err := s.mountEvals(ctx); err != nil {
		return nil, nil, err
	}
	for _, mount := range mounts {
		if err := mount(ctx, s.app); err != nil {
			return nil, nil, err
		}
	}
	if f.keepDays > 0 {
		if err := s.app.Register(ctx, admin.Retention(s.app, time.Duration(f.keepDays)*24*time.Hour)); err != nil {
			return nil, nil, err
		}
	}
	f.config.Zone, f.config.Clock, f.config.Limits.Upload = caller.Zone, caller.Clock, f.uploadMiB<<20
	f.config.Authenticate, f.config.Operator = s.program.Authenticate, s.user
	handler, err := server.New(ctx, s.app, f.config)
	if err != nil {
		return nil, nil, err
	}
	caller.Zone = "" // It is the server's default, not the account's own.
	return kaopu.WithCaller(ctx, caller), handler, nil
}

// announce prints where the server is, and how to sign in.
func (s *session) announce(ctx context.Context, at netip.AddrPort, f serveFlags) error {
	ip, lang := at.Addr().Unmap(), s.language("")
	if ip.IsUnspecified() {
		ip = netip.AddrFrom4([4]byte{127, 0, 0, 1})
	}
	urlOf := func(ip netip.Addr) string {
		return "http://" + net.JoinHostPort(ip.String(), strconv.Itoa(int(at.Port())))
	}
	announced := struct {
		URL    string `json:"url"`
		SignIn string `json:"signIn"`
		Phone  string `json:"phone,omitempty"`
	}{URL: cmp.Or(f.config.URL, urlOf(ip))}
	ctx, found, err := s.serveAccount(ctx)
	if err != nil {
		return err
	}
	link := func(base string) (string, error) {
		if !found {
			return strings.TrimSuffix(base, "/") + "/signin", nil
		}
		return s.signInLink(ctx, base)
	}
	if announced.SignIn, err = link(announced.URL); err != nil {
		return err
	}
	if f.lan {
		if ip, err = lanAddress(); err != nil {
			return err
		}
		if announced.Phone, err = link(urlOf(ip)); err != nil {
			return err
		}
	}
	if s.json {
		return printJSON(s.terminal.Out, announced)
	}
	again := []string{"signin"}
	if announced.URL != "http://"+defaultAddress {
		again = append(again, "--url", announced.URL)
	}
	how := words.In(lang, "openLink", s.commandLine(again...))
	if !found {
		how = words.In(lang, "noAccount", s.user, s.program.Name+" "+strings.Join(again, " ")+" --user USER")
	}
	fmt.Fprintf(s.out, "%s\n\n    %s\n\n", how, announced.SignIn)
	if f.lan {
		fmt.Fprintln(s.out, words.In(lang, "scanLink"))
		if err := s.printQR(announced.Phone); err != nil {
			return err
		}
		fmt.Fprintf(s.out, "    %s\n\n%s\n", announced.Phone, words.In(lang, "plainHTTP"))
	}
	fmt.Fprintln(s.out, words.In(lang, "serving", announced.URL))
	return nil
}

func (s *session) printQR(text string) error {
	code, err := qrcode.New(text, qrcode.Low)
	if err == nil {
		fmt.Fprintln(s.out, code.ToSmallString(false))
	}
	return err
}

// lanAddress returns the address by which a phone most likely reaches this machine:
// a home router's range comes before those of VPNs and containers.
func lanAddress() (best netip.Addr, _ error) {
	addresses, err := net.InterfaceAddrs()
	if err != nil {
		return best, err
	}
	for _, address := range addresses {
		prefix, err := netip.ParsePrefix(address.String())
		ip := prefix.Addr()
		switch {
		case err != nil || !ip.Is4() || !ip.IsGlobalUnicast():
		case netip.MustParsePrefix("192.168.0.0/16").Contains(ip):
			return ip, nil
		case !best.IsValid() || ip.IsPrivate() && !best.IsPrivate():
			best = ip
		}
	}
	if !best.IsValid() {
		return best, errors.New("--lan needs a network, and this machine has no IPv4 address on one")
	}
	return best, nil
}
