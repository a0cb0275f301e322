package fetch

import (
	"compress/gzip"
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"strings"
	"sync/atomic"
	"testing"
	"time"
)

// This test only calls a function. It connects to nothing.
func TestOnlyPublicAddressesAreAllowed(t *testing.T) {
	for want, addresses := range map[bool]string{
		true: "1.1.1.1 93.184.216.34 172.32.0.1 100.128.0.1 2606:4700::1111 ::ffff:8.8.8.8 64:ff9b::808:808",
		false: "127.0.0.1 127.9.9.9 0.0.0.0 0.1.2.3 10.0.0.1 172.16.0.1 192.168.1.1 169.254.169.254 100.100.100.200 168.63.129.16 192.0.0.192 " +
			"198.18.0.1 224.0.0.1 240.0.0.1 255.255.255.255 :: ::1 ::127.0.0.1 ::ffff:127.0.0.1 ::ffff:10.0.0.1 fe80::1 fe80::1%eth0 2606:4700::1%eth0 " +
			"fc00::1 fd00:ec2::254 fec0::1 ff02::1 64:ff9b::7f00:1 64:ff9b:1::1 2002:7f00:1::1 2001::1 2001:db8::1",
	} {
		for address := range strings.FieldsSeq(addresses) {
			if got := Public(netip.MustParseAddr(address)); got != want {
				t.Errorf("Public(%s) = %v", address, got)
			}
		}
	}
}

// counting starts a server on loopback that counts its requests.
func counting(t *testing.T) (*httptest.Server, *atomic.Int32) {
	var requests atomic.Int32
	server := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { requests.Add(1) }))
	t.Cleanup(server.Close)
	return server, &requests
}

func TestAServerOnThisMachineIsNeverReached(t *testing.T) {
	server, requests := counting(t)
	if _, err := Get(t.Context(), server.URL, 100); !errors.Is(err, ErrNotPublic) || requests.Load() > 0 {
		t.Errorf("got %v after %d requests", err, requests.Load())
	}
}

func TestAFetchKeepsToItsLimits(t *testing.T) {
	other, requests := counting(t)
	mux := http.NewServeMux()
	mux.HandleFunc("/page", func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, "soup") })
	mux.Handle("/moved", http.RedirectHandler("/page", http.StatusFound))
	mux.Handle("/loop", http.RedirectHandler("/loop", http.StatusFound))
	mux.Handle("/away", http.RedirectHandler(other.URL, http.StatusFound))
	mux.Handle("/scheme", http.RedirectHandler(strings.Replace(other.URL, "http", "ftp", 1), http.StatusFound))
	mux.HandleFunc("/packed", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Encoding", "gzip")
		packed := gzip.NewWriter(w)
		_, _ = packed.Write(make([]byte, 20_000))
		_ = packed.Close()
	})
	mux.HandleFunc("/stalls", func(w http.ResponseWriter, r *http.Request) {
		_ = http.NewResponseController(w).Flush()
		<-r.Context().Done()
	})
	site := httptest.NewServer(mux)
	defer site.Close()
	f := fetcher{func(to netip.AddrPort) bool { return to.String() == site.Listener.Addr().String() }, time.Minute}

	if page, err := f.get(t.Context(), site.URL+"/moved", 100); err != nil || string(page.Content) != "soup" || page.URL.Path != "/page" {
		t.Errorf("got %+v, %v", page, err)
	}
	for address, want := range map[string]error{
		site.URL + "/away": ErrNotPublic, site.URL + "/scheme": ErrAddress, site.URL + "/loop": errRedirects, site.URL + "/packed": ErrTooLarge,
		site.URL + "/missing": StatusError(404), strings.Replace(site.URL, "//", "//me:secret@", 1): ErrAddress, "soup": ErrAddress,
	} {
		if _, err := f.get(t.Context(), address, 100); !errors.Is(err, want) {
			t.Errorf("%s: got %v, want %v", address, err, want)
		}
	}
	if requests.Load() > 0 {
		t.Error("a redirect reached a server that is not allowed")
	}
	f.timeout = 20 * time.Millisecond
	if _, err := f.get(t.Context(), site.URL+"/stalls", 100); !errors.Is(err, ErrTooSlow) {
		t.Errorf("got %v, want %v", err, ErrTooSlow)
	}
}
