// Package calendartest runs a real Radicale on loopback for tests.
package calendartest

import (
	"io"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/kaopu-go/kaopu/internal/need"
)

// A Server has one empty calendar, at URL.
type Server struct{ URL, User, Password string }

// Start runs radicale until the test ends, or skips the test if it is not installed.
func Start(t testing.TB) *Server {
	t.Helper()
	program, dir := need.Program(t, "radicale"), t.TempDir()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	addr := listener.Addr().String()
	must(t, listener.Close())
	s := &Server{URL: "http://" + addr + "/learner/study/", User: "learner", Password: "calendar-secret"}
	users := filepath.Join(dir, "users")
	must(t, os.WriteFile(users, []byte(s.User+":"+s.Password+"\n"), 0o600))
	cmd := exec.CommandContext(t.Context(), program, "--config", "", "--server-hosts", addr,
		"--storage-filesystem-folder", filepath.Join(dir, "data"), "--auth-type", "htpasswd",
		"--auth-htpasswd-filename", users, "--auth-htpasswd-encryption", "plain", "--auth-delay", "0")
	must(t, cmd.Start())
	t.Cleanup(func() { _ = cmd.Wait() })
	for deadline := time.Now().Add(time.Minute); ; time.Sleep(50 * time.Millisecond) {
		status, _, err := s.do("MKCALENDAR")
		if status == http.StatusCreated {
			return s
		}
		if err == nil || time.Now().After(deadline) {
			t.Fatalf("radicale made no calendar: HTTP %d, %v", status, err)
		}
	}
}

// Events returns the iCalendar text of each stored event, with its lines unfolded.
func (s *Server) Events(t testing.TB) []string {
	t.Helper()
	status, body, err := s.do(http.MethodGet)
	if err != nil || status != http.StatusOK {
		t.Fatalf("reading the calendar: HTTP %d, %v", status, err)
	}
	return strings.Split(strings.ReplaceAll(body, "\r\n ", ""), "\r\nBEGIN:VEVENT")[1:]
}

func (s *Server) do(method string) (int, string, error) {
	req, err := http.NewRequest(method, s.URL, nil)
	if err != nil {
		return 0, "", err
	}
	req.SetBasicAuth(s.User, s.Password)
	resp, err := http.DefaultClient.Do(req)
	if err != nil {
		return 0, "", err
	}
	defer resp.Body.Close()
	body, err := io.ReadAll(resp.Body)
	return resp.StatusCode, string(body), err
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
