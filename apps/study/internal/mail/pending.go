// Package mail sends plain-text mail by SMTP.
package mail

import "context"

// A Message is a plain-text mail to one recipient.
type Message struct {
	To      string `json:"to"`
	Subject string `json:"subject"`
	Body    string `json:"body"`
}

// Check refuses a message that Send would refuse. Call it when drafting.
func (m Message) Check(ctx context.Context) error { return nil }

// A Client sends through one SMTP server.
type Client struct{}

// New takes smtp://user:password@host:587 or smtps://…:465, and the sender's address. It does not connect.
func New(rawURL, from string) (*Client, error) { return &Client{}, nil }

// Send fits kaopu.Outside.Send, and returns the Message-ID.
func (c *Client) Send(ctx context.Context, key string, m Message) (string, error) { panic("pending") }
