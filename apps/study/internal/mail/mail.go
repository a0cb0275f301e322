// Package mail sends plain-text mail by SMTP.
package mail

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	netmail "net/mail"
	"net/netip"
	"net/url"
	"strconv"
	"strings"
	"time"
	"unicode"

	gomail "github.com/wneessen/go-mail"

	"github.com/kaopu-go/kaopu"
)

// A Message is a plain-text mail to one recipient.
type Message struct {
	To      string `json:"to"`
	Subject string `json:"subject"`
	Body    string `json:"body"`
}

var (
	badRecipient = kaopu.Text{ZH: "收件人 %q 不是一个有效的邮箱地址", EN: "the recipient %q is not one valid mail address"}
	badSubject   = kaopu.Text{ZH: "邮件主题只能有一行，且不超过 600 字节", EN: "the subject must be one line of at most 600 bytes"}
	notSent      = kaopu.Text{ZH: "邮件没有发出（服务器 %s）：%v", EN: "the mail was not sent (server %s): %v"}
)

// Check refuses, with [kaopu.Invalid], a message that Send would refuse. Call
// it when drafting.
func (m Message) Check(ctx context.Context) error {
	if _, err := netmail.ParseAddress(m.To); err != nil || strings.ContainsFunc(m.To, unicode.IsControl) {
		return kaopu.Errorf(kaopu.Invalid, badRecipient.For(ctx), m.To)
	}
	if len(m.Subject) > 600 || strings.ContainsFunc(m.Subject, unicode.IsControl) {
		return kaopu.Errorf(kaopu.Invalid, "%s", badSubject.For(ctx))
	}
	return nil
}

// A Client sends through one SMTP server.
type Client struct {
	host    string
	from    *netmail.Address
	options []gomail.Option
}

// New takes smtp://user:password@host:587, which requires STARTTLS unless the
// host is this machine, or smtps://user:password@host:465, and the sender's
// address, which defaults to the user. It does not connect.
func New(rawURL, from string) (*Client, error) {
	u, err := url.Parse(rawURL)
	if err != nil || u.Hostname() == "" || u.Scheme != "smtp" && u.Scheme != "smtps" || len(u.Path) > 1 || u.RawQuery+u.Fragment != "" {
		return nil, kaopu.Errorf(kaopu.Invalid, "the mail server must look like smtp://user:password@host:587 or smtps://user:password@host:465, with signs in the password percent-encoded")
	}
	c := &Client{host: u.Hostname(), options: []gomail.Option{gomail.WithTimeout(time.Minute), gomail.WithoutNoop()}}
	if c.from, err = netmail.ParseAddress(cmp.Or(from, u.User.Username())); err != nil {
		return nil, kaopu.Errorf(kaopu.Invalid, "the sender %q is not a mail address", from)
	}
	port, auth := "587", gomail.SMTPAuthAutoDiscover
	switch ip, _ := netip.ParseAddr(c.host); {
	case u.Scheme == "smtps":
		port, c.options = "465", append(c.options, gomail.WithSSL())
	case ip.IsLoopback() || c.host == "localhost":
		auth, c.options = gomail.SMTPAuthPlainNoEnc, append(c.options, gomail.WithTLSPolicy(gomail.NoTLS))
	default:
		c.options = append(c.options, gomail.WithTLSPolicy(gomail.TLSMandatory))
	}
	number, err := strconv.ParseUint(cmp.Or(u.Port(), port), 10, 16)
	if err != nil || number == 0 {
		return nil, kaopu.Errorf(kaopu.Invalid, "the mail server's port must be from 1 to 65535")
	}
	c.options = append(c.options, gomail.WithPort(int(number)))
	if password, ok := u.User.Password(); ok {
		c.options = append(c.options, gomail.WithSMTPAuth(auth), gomail.WithUsername(u.User.Username()), gomail.WithPassword(password))
	}
	return c, nil
}

// Send sends m once and returns its Message-ID, which derives from key. As
// [kaopu.Outside] requires, a [*kaopu.Error] means that the mail was not sent;
// after any other error it may have been.
func (c *Client) Send(ctx context.Context, key string, m Message) (string, error) {
	if err := m.Check(ctx); err != nil {
		return "", err
	}
	refuse := func(cause error) (string, error) {
		return "", kaopu.Errorf(kaopu.Unavailable, notSent.For(ctx), c.host, cause)
	}
	msg, err := c.compose(key, m)
	if err != nil {
		return refuse(err)
	}
	client, err := gomail.NewClient(c.host, c.options...)
	if err != nil {
		return refuse(err)
	}
	conn, err := client.DialToSMTPClientWithContext(ctx)
	if err != nil {
		return refuse(err)
	}
	defer conn.Close()
	defer context.AfterFunc(ctx, func() { _ = conn.Text.Close() })()
	err = client.SendWithSMTPClient(conn, msg)
	if msg.IsDelivered() {
		_ = conn.Quit()
		return msg.GetMessageID(), nil
	}
	// A server takes a mail on at the dot that ends it. Only a lost reply to that leaves doubt.
	if failure, ok := errors.AsType[*gomail.SendError](err); ok && (failure.Reason != gomail.ErrSMTPDataClose || failure.ErrorCode() >= 400) {
		return refuse(err)
	}
	return "", fmt.Errorf("mail server %s did not say whether it took the mail: %w", c.host, err)
}

func (c *Client) compose(key string, m Message) (*gomail.Msg, error) {
	msg := gomail.NewMsg(gomail.WithNoDefaultUserAgent())
	sum := sha256.Sum256([]byte(key))
	msg.SetMessageIDWithValue(fmt.Sprintf("kaopu-%x%s", sum[:16], c.from.Address[strings.LastIndexByte(c.from.Address, '@'):]))
	msg.Subject(m.Subject)
	msg.SetBodyString(gomail.TypeTextPlain, m.Body)
	return msg, errors.Join(msg.From(c.from.String()), msg.To(m.To))
}
