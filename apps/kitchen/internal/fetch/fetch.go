// Package fetch gets a page from the public web on a user's behalf. It never connects to the server's own machine or
// network, whatever a name resolves to and wherever a redirect points.
package fetch

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"syscall"
	"time"
)

// The limits on one fetch, with its redirects.
const (
	MaxSeconds   = 15
	maxRedirects = 5
	maxAddress   = 2000
)

// The reasons for which a fetch is refused.
var (
	ErrAddress   = errors.New("not an http or https address")
	ErrNotPublic = errors.New("not a public address")
	ErrTooLarge  = errors.New("too large")
	ErrTooSlow   = errors.New("too slow")
	errRedirects = errors.New("too many redirects")
)

// A StatusError is an answer other than 200.
type StatusError int

func (e StatusError) Error() string { return fmt.Sprintf("status %d", int(e)) }

// A Page is what was fetched. URL is where the redirects ended.
type Page struct {
	URL         *url.URL
	ContentType string
	Content     []byte
}

// Get fetches an address. It fails if the content, once decompressed, has more than limit bytes.
func Get(ctx context.Context, address string, limit int64) (Page, error) {
	return fetcher{func(to netip.AddrPort) bool { return Public(to.Addr()) }, MaxSeconds * time.Second}.get(ctx, address, limit)
}

var (
	globalIPv6 = netip.MustParsePrefix("2000::/3")
	// nat64 holds an IPv4 address in its last four bytes.
	nat64 = netip.MustParsePrefix("64:ff9b::/96")
	// special are the ranges of IANA's special-purpose registries that netip has no method for, and Azure's host address.
	special = prefixes("0.0.0.0/8", "100.64.0.0/10", "168.63.129.16/32", "192.0.0.0/24", "192.0.2.0/24", "192.88.99.0/24", "198.18.0.0/15",
		"198.51.100.0/24", "203.0.113.0/24", "240.0.0.0/4", "2001::/23", "2001:db8::/32", "2002::/16", "3fff::/20")
)

func prefixes(texts ...string) (all []netip.Prefix) {
	for _, text := range texts {
		all = append(all, netip.MustParsePrefix(text))
	}
	return all
}

// Public reports whether an address is one of the public internet.
func Public(addr netip.Addr) bool {
	if addr = addr.Unmap(); nat64.Contains(addr) {
		addr = netip.AddrFrom4([4]byte(addr.AsSlice()[12:]))
	}
	return addr.IsGlobalUnicast() && !addr.IsPrivate() && (addr.Is4() || globalIPv6.Contains(addr)) &&
		!slices.ContainsFunc(special, func(p netip.Prefix) bool { return p.Contains(addr) })
}

type fetcher struct {
	allowed func(netip.AddrPort) bool
	timeout time.Duration
}

func checkAddress(u *url.URL) error {
	if u.Scheme != "http" && u.Scheme != "https" || u.Hostname() == "" || u.User != nil {
		return ErrAddress
	}
	return nil
}

// client checks each connection once its name is resolved and before a packet is sent. It uses no proxy, since the
// check would then see only the proxy's address.
func (f fetcher) client() *http.Client {
	dialer := &net.Dialer{Control: func(_, address string, _ syscall.RawConn) error {
		if to, err := netip.ParseAddrPort(address); err != nil || !f.allowed(to) {
			return ErrNotPublic
		}
		return nil
	}}
	return &http.Client{
		Transport: &http.Transport{DialContext: dialer.DialContext, DisableKeepAlives: true, ForceAttemptHTTP2: true, MaxResponseHeaderBytes: 64 << 10},
		CheckRedirect: func(next *http.Request, earlier []*http.Request) error {
			if len(earlier) > maxRedirects {
				return errRedirects
			}
			return checkAddress(next.URL)
		},
	}
}

func (f fetcher) get(ctx context.Context, address string, limit int64) (page Page, err error) {
	ctx, cancel := context.WithTimeoutCause(ctx, f.timeout, ErrTooSlow)
	defer cancel()
	defer func() {
		if err != nil && ctx.Err() != nil {
			err = context.Cause(ctx)
		}
	}()
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil || len(address) > maxAddress || checkAddress(request.URL) != nil {
		return Page{}, ErrAddress
	}
	request.Header.Set("User-Agent", "Mozilla/5.0 (compatible; Kaopu recipe import)")
	request.Header.Set("Accept", "text/html, application/ld+json, image/jpeg, image/webp, image/png, */*;q=0.5")
	response, err := f.client().Do(request)
	if err != nil {
		return Page{}, err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return Page{}, StatusError(response.StatusCode)
	}
	content, err := io.ReadAll(io.LimitReader(response.Body, limit+1))
	if err == nil && int64(len(content)) > limit {
		return Page{}, ErrTooLarge
	}
	return Page{response.Request.URL, response.Header.Get("Content-Type"), content}, err
}
