package core

import (
	"cmp"
	"context"
	"sync"
	"time"
	_ "time/tzdata"
) // Time zones work on machines that have no zone files.

// A Caller is the person that a call acts for. The CLI or authentication sets
// it; nothing that a model says can change it.
type Caller struct {
	User   string `json:"user"`
	Tenant string `json:"tenant"`
	// Role is the user's standing in the tenant. Empty means RoleMember.
	Role Role `json:"role,omitempty"`
	Tier Tier `json:"tier,omitempty"`
	// Language is the language of answers. If empty, a model answers in the user's own.
	Language Language `json:"language,omitempty"`
	// Zone is an IANA time zone. Empty means the machine's.
	Zone string `json:"zone,omitempty"`
	// Debug lets the caller see tool calls, tool results and model calls.
	Debug bool `json:"debug,omitzero"`
	// Clock fixes business time. Leases and draft expiry always use real time.
	Clock time.Time `json:"clock,omitzero"`
	// Attributes are the program's own facts about the caller, such as a customer number, in
	// at most 4 KiB. They are stored with each run, so keep secrets out. No model is sent them.
	Attributes map[string]string `json:"attributes,omitempty"`
}

// maxAttributes is the size of a caller's attributes, in bytes.
const maxAttributes = 4 << 10

// Check returns an [Invalid] error for an unknown zone or language, or attributes that are too long.
func (c Caller) Check() error {
	size := 0
	for name, value := range c.Attributes {
		size += len(name) + len(value)
	}
	if size > maxAttributes {
		return Errorf(Invalid, "the caller's attributes have %d bytes, and the limit is %d", size, maxAttributes)
	}
	_, zoneErr := c.Location()
	_, languageErr := ParseLanguage(string(c.Language))
	return cmp.Or(zoneErr, languageErr)
}

// A Role is a user's standing in a tenant.
type Role string

// The roles. A viewer can ask and read, but can neither draft nor commit.
const (
	RoleOwner  Role = "owner"
	RoleMember Role = "member"
	RoleViewer Role = "viewer"
)

// A Tier is a level of service. It selects tools through their Allow function
// and a model through the agent's Model function. Programs can define their own.
type Tier string

// The tiers that the built-in assistants know.
const (
	TierBasic    Tier = "basic"
	TierStandard Tier = ""
	TierPro      Tier = "pro"
)

type callerKey struct{}

// WithCaller returns a context that acts for c.
func WithCaller(ctx context.Context, c Caller) context.Context {
	return context.WithValue(ctx, callerKey{}, c)
}

// CallerOf returns the caller of ctx, or the zero Caller, which storage refuses.
func CallerOf(ctx context.Context) Caller {
	c, _ := ctx.Value(callerKey{}).(Caller)
	return c
}

// Now returns business time in the caller's zone.
func (c Caller) Now() time.Time {
	now := c.Clock
	if now.IsZero() {
		now = time.Now()
	}
	zone, _ := c.Location()
	return now.In(zone)
}

var zones sync.Map // IANA name to *time.Location

// Location returns the caller's time zone, or the machine's and an [Invalid] error.
func (c Caller) Location() (*time.Location, error) {
	if c.Zone == "" {
		return time.Local, nil
	}
	if zone, ok := zones.Load(c.Zone); ok {
		return zone.(*time.Location), nil
	}
	zone, err := time.LoadLocation(c.Zone)
	if err != nil {
		return time.Local, Errorf(Invalid, "unknown time zone %q: use an IANA name such as Asia/Shanghai", c.Zone)
	}
	zones.Store(c.Zone, zone)
	return zone, nil
}

type idempotencyKey struct{}

// WithKey returns a context whose next request is idempotent. See kaopu.WithKey.
func WithKey(ctx context.Context, key string) context.Context {
	return context.WithValue(ctx, idempotencyKey{}, key)
}

// KeyOf returns the idempotency key of ctx, or "".
func KeyOf(ctx context.Context) string {
	key, _ := ctx.Value(idempotencyKey{}).(string)
	return key
}
