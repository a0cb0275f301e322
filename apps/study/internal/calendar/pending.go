package calendar

import "context"

// A Client writes to one CalDAV calendar.
type Client struct{}

// New returns a client for the calendar collection at rawURL. It does not connect.
func New(rawURL, user, password string) (*Client, error) { return &Client{}, nil }

// String returns the calendar's address without credentials, for a draft.
func (c *Client) String() string { return "" }

// Write fits kaopu.Outside.Send: a *kaopu.Error means that nothing was written.
func (c *Client) Write(ctx context.Context, events []Event) error { panic("pending") }

// Has fits kaopu.Outside.Lookup: whether all the events are there as given.
func (c *Client) Has(ctx context.Context, events []Event) (bool, error) { panic("pending") }
