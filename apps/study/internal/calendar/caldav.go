package calendar

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptrace"
	"net/netip"
	"net/url"
	"slices"
	"sync/atomic"
	"time"

	ics "github.com/arran4/golang-ical"

	"github.com/kaopu-go/kaopu"
)

const maxReply = 1 << 20

// A Client writes to one CalDAV calendar. It follows no redirect, so its
// credentials go to that address alone, and they are in none of its errors.
type Client struct {
	collection     *url.URL
	user, password string
	http           *http.Client
}

// New returns a client for the calendar collection at rawURL, which must be
// https unless it is on this machine. If user is empty, the URL's own user and
// password are used. It does not connect.
func New(rawURL, user, password string) (*Client, error) {
	u, err := url.Parse(rawURL)
	if err != nil || u.Hostname() == "" || u.Scheme != "https" && u.Scheme != "http" {
		return nil, kaopu.Errorf(kaopu.Invalid, "the calendar's address must look like https://host/user/calendar/")
	}
	if ip, _ := netip.ParseAddr(u.Hostname()); u.Scheme == "http" && !ip.IsLoopback() && u.Hostname() != "localhost" {
		return nil, kaopu.Errorf(kaopu.Invalid, "the calendar's address must start with https://, or the password would travel in clear text")
	}
	if user == "" {
		user = u.User.Username()
		password, _ = u.User.Password()
	}
	u.User = nil
	return &Client{u, user, password, &http.Client{
		Timeout:       30 * time.Second,
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}}, nil
}

// String returns the calendar's address without credentials, for a draft.
func (c *Client) String() string {
	return c.collection.Scheme + "://" + c.collection.Host + c.collection.Path
}

// Write stores each event under a name made from its key, so writing again
// adds nothing. As [kaopu.Outside] requires, a [*kaopu.Error] means that
// nothing was written; after any other error some events may be there.
// It then removes the events with the obsolete keys, if they are there.
func (c *Client) Write(ctx context.Context, events []Event, obsolete ...string) error {
	now := time.Now()
	if _, err := ICS(events, now); err != nil {
		return err
	}
	for i, e := range events {
		body, err := ICS([]Event{e}, now)
		if err != nil {
			return err
		}
		var connected atomic.Bool
		trace := &httptrace.ClientTrace{GotConn: func(httptrace.GotConnInfo) { connected.Store(true) }}
		status, _, err := c.do(httptrace.WithClientTrace(ctx, trace), http.MethodPut, e, body)
		switch {
		case err == nil && status/100 == 2:
		case i == 0 && (!connected.Load() || status/100 == 3 || status/100 == 4):
			return c.refusal(ctx, status, err)
		case err != nil:
			return fmt.Errorf("calendar %s: event %d of %d: %w", c, i+1, len(events), err)
		default:
			return fmt.Errorf("calendar %s: event %d of %d: HTTP %d", c, i+1, len(events), status)
		}
	}
	for _, key := range obsolete {
		status, _, err := c.do(ctx, http.MethodDelete, Event{Key: key}, nil)
		if err != nil {
			return fmt.Errorf("calendar %s: removing an event: %w", c, err)
		}
		if status/100 != 2 && !absent(status) {
			return fmt.Errorf("calendar %s: removing an event: HTTP %d", c, status)
		}
	}
	return nil
}

func absent(status int) bool { return status == http.StatusNotFound || status == http.StatusGone }

var (
	notWritten  = kaopu.Text{ZH: "没有写入日历 %s：%s（%v）", EN: "nothing was written to the calendar %s: %s (%v)"}
	unreachable = kaopu.Text{ZH: "无法连接服务器", EN: "the server could not be reached"}
	redirected  = kaopu.Text{ZH: "该地址会跳转，请改用日历的最终地址", EN: "the address redirects, so set the calendar's final address"}
	denied      = kaopu.Text{ZH: "请检查用户名、密码和写入权限", EN: "check the user name, the password and the right to write"}
	noCalendar  = kaopu.Text{ZH: "该地址没有可写入的日历", EN: "there is no calendar at that address"}
	declined    = kaopu.Text{ZH: "服务器拒绝了请求", EN: "the server refused the request"}
)

func (c *Client) refusal(ctx context.Context, status int, cause error) error {
	reason := declined
	switch {
	case status == 0:
		reason = unreachable
	case status/100 == 3:
		reason = redirected
	case status == http.StatusUnauthorized, status == http.StatusForbidden:
		reason = denied
	case status == http.StatusNotFound, status == http.StatusMethodNotAllowed, status == http.StatusConflict:
		reason = noCalendar
	}
	if cause == nil {
		cause = fmt.Errorf("HTTP %d", status)
	}
	return kaopu.Errorf(kaopu.Unavailable, notWritten.For(ctx), c, reason.For(ctx), cause)
}

// Has reports whether every event is in the calendar, with its date and title,
// and none with an obsolete key. An error means that the calendar could not say.
func (c *Client) Has(ctx context.Context, events []Event, obsolete ...string) (bool, error) {
	for _, key := range obsolete {
		if status, _, err := c.do(ctx, http.MethodGet, Event{Key: key}, nil); err != nil || !absent(status) {
			return false, err
		}
	}
	for _, e := range events {
		status, body, err := c.do(ctx, http.MethodGet, e, nil)
		switch {
		case err != nil:
			return false, fmt.Errorf("calendar %s: %w", c, err)
		case absent(status):
			return false, nil
		case status != http.StatusOK:
			return false, fmt.Errorf("calendar %s: HTTP %d", c, status)
		}
		stored, err := ics.ParseCalendar(bytes.NewReader(body))
		if err != nil {
			return false, fmt.Errorf("calendar %s: the reply is not iCalendar", c)
		}
		if !slices.ContainsFunc(stored.Events(), e.matches) {
			return false, nil
		}
	}
	return true, nil
}

func (e Event) matches(stored *ics.VEvent) bool {
	day, err := stored.GetAllDayStartAt()
	title := stored.GetProperty(ics.ComponentPropertySummary)
	return err == nil && day.Format(time.DateOnly) == e.Date && title != nil && title.Value == printable(e.Title)
}

func (c *Client) do(ctx context.Context, method string, e Event, body []byte) (status int, reply []byte, err error) {
	req, err := http.NewRequestWithContext(ctx, method, c.collection.JoinPath(e.uid()+".ics").String(), bytes.NewReader(body))
	if err != nil {
		return 0, nil, errors.Unwrap(err)
	}
	if body != nil {
		req.Header.Set("Content-Type", ContentType)
	}
	if c.user != "" {
		req.SetBasicAuth(c.user, c.password)
	}
	resp, err := c.http.Do(req)
	if err != nil {
		// The wrapper quotes the URL, whose query may hold a token.
		return 0, nil, errors.Unwrap(err)
	}
	defer resp.Body.Close()
	reply, err = io.ReadAll(io.LimitReader(resp.Body, maxReply))
	return resp.StatusCode, reply, err
}
