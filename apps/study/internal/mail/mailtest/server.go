// Package mailtest runs an SMTP server on loopback for tests.
package mailtest

import (
	"io"
	"mime"
	"mime/quotedprintable"
	"net"
	"net/mail"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/emersion/go-sasl"
	"github.com/emersion/go-smtp"
)

// A Fault is a way for the server to fail. The zero Fault is none.
type Fault int

// The faults.
const (
	RefuseRecipient Fault = iota + 1
	RefuseData
	// HangUpAfterData keeps the mail and closes the connection without a reply.
	HangUpAfterData
	// HangUpAfterAccepting keeps the mail, says so, and then closes the connection.
	HangUpAfterAccepting
)

// Received is a decoded mail. To lists the envelope's recipients, joined by commas.
type Received struct{ To, Subject, Body, ID string }

// A Server keeps the mail that it is sent.
type Server struct {
	// URL holds the user and password that the server requires.
	URL string

	mu       sync.Mutex
	fault    Fault
	messages []Received
}

const password = "mail-secret"

// Start runs a server until the test ends.
func Start(t testing.TB) *Server {
	t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	s := &Server{URL: "smtp://learner:" + password + "@" + listener.Addr().String()}
	server := smtp.NewServer(smtp.BackendFunc(func(conn *smtp.Conn) (smtp.Session, error) {
		s.mu.Lock()
		defer s.mu.Unlock()
		return &session{server: s, conn: conn.Conn(), fault: s.fault}, nil
	}))
	server.AllowInsecureAuth = true
	go func() { _ = server.Serve(listener) }()
	t.Cleanup(func() { _, _ = server.Close(), listener.Close() })
	return s
}

// Fail sets the fault of later connections.
func (s *Server) Fail(f Fault) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.fault = f
}

// Messages returns the mail kept so far.
func (s *Server) Messages() []Received {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.messages)
}

type session struct {
	server   *Server
	conn     net.Conn
	fault    Fault
	signedIn bool
	to       []string
}

func (s *session) AuthMechanisms() []string { return []string{sasl.Plain} }

func (s *session) Auth(string) (sasl.Server, error) {
	return sasl.NewPlainServer(func(_, _, given string) error {
		if s.signedIn = given == password; !s.signedIn {
			return smtp.ErrAuthFailed
		}
		return nil
	}), nil
}

func (s *session) Mail(string, *smtp.MailOptions) error {
	if !s.signedIn {
		return smtp.ErrAuthRequired
	}
	return nil
}

func (s *session) Rcpt(to string, _ *smtp.RcptOptions) error {
	if s.fault == RefuseRecipient {
		return &smtp.SMTPError{Code: 550, Message: "no such mailbox"}
	}
	s.to = append(s.to, to)
	return nil
}

func (s *session) Data(r io.Reader) error {
	if s.fault == RefuseData {
		return &smtp.SMTPError{Code: 554, Message: "content refused"}
	}
	m, err := mail.ReadMessage(r)
	if err != nil {
		return err
	}
	subject, err := new(mime.WordDecoder).DecodeHeader(m.Header.Get("Subject"))
	if err != nil {
		return err
	}
	body, err := io.ReadAll(quotedprintable.NewReader(m.Body))
	if err != nil {
		return err
	}
	s.server.mu.Lock()
	defer s.server.mu.Unlock()
	s.server.messages = append(s.server.messages,
		Received{strings.Join(s.to, ","), subject, strings.ReplaceAll(string(body), "\r\n", "\n"), m.Header.Get("Message-ID")})
	if s.fault == HangUpAfterData {
		return s.conn.Close()
	}
	return nil
}

func (s *session) Reset() {
	if s.fault == HangUpAfterAccepting && s.to != nil {
		_ = s.conn.Close()
	}
	s.to = nil
}

func (s *session) Logout() error { return nil }
