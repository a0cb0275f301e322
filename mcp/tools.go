package mcp

import (
	"context"
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf16"

	"github.com/go-json-experiment/json/jsontext"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/kaopu-go/kaopu"
)

// A remoteTool is a tool as its server lists it.
type remoteTool struct {
	Name        string     `json:"name"`
	Description string     `json:"description"`
	Schema      kaopu.JSON `json:"schema"`
}

// A remoteCall is the content of a draft: exactly what would be sent.
type remoteCall struct {
	Server    string     `json:"server"`
	Tool      string     `json:"tool"`
	Arguments kaopu.JSON `json:"arguments"`
}

// callable returns a remote tool as a tool or, unless it is listed as read-only,
// as an action.
func (l *link) callable(t remoteTool) kaopu.Callable {
	allow := func(c kaopu.Caller) bool {
		return l.Tenants == nil || slices.Contains(l.Tenants, c.Tenant) || slices.Contains(l.Tenants, "*")
	}
	if slices.Contains(l.ReadOnly, t.Name) {
		return &kaopu.Tool[kaopu.JSON, output]{Name: l.localName(t.Name), Description: t.Description, Schema: t.Schema, Allow: allow,
			Run: func(ctx context.Context, in kaopu.JSON) (output, error) {
				out, err := l.call(ctx, &sdk.CallToolParams{Name: t.Name, Arguments: in})
				if lost, ok := errors.AsType[unanswered](err); ok {
					err = lost.why
				}
				return out, err
			},
			Brief: func(_ context.Context, out output) string { return out.Text },
		}
	}
	fingerprint := l.fingerprint()
	return &kaopu.Action[kaopu.JSON, remoteCall, output]{Name: l.localName(t.Name), Description: t.Description, Schema: t.Schema, Allow: allow,
		// A draft made for one server is never sent to another of the same name.
		Version: int(binary.BigEndian.Uint32(fingerprint[:]) >> 1),
		Draft: func(_ context.Context, in kaopu.JSON) (remoteCall, error) {
			return remoteCall{l.Name, t.Name, in}, nil
		},
		Summary: summarize,
		Outside: &kaopu.Outside[remoteCall, output]{Send: func(ctx context.Context, key string, c remoteCall) (output, error) {
			return l.call(ctx, &sdk.CallToolParams{Name: c.Tool, Arguments: c.Arguments, Meta: sdk.Meta{"kaopu/idempotencyKey": key}})
		}},
	}
}

// summarize shows the arguments whole, with invisible characters spelled out. No
// line of indented JSON can end the code block.
func summarize(ctx context.Context, c remoteCall) string {
	arguments := c.Arguments.Clone()
	_ = arguments.Format(jsontext.WithIndent("  ")) // They passed the schema check.
	var shown strings.Builder
	for _, r := range string(arguments) {
		if r == '\n' || unicode.IsGraphic(r) {
			shown.WriteRune(r)
			continue
		}
		for _, unit := range utf16.AppendRune(nil, r) {
			fmt.Fprintf(&shown, `\u%04x`, unit)
		}
	}
	return words.Say(ctx, "call", c.Server, toolSafe(c.Tool)) + "\n\n```json\n" + shown.String() + "\n```"
}

// localName returns a name that every provider accepts. One that had to be changed
// ends in a hash of the original, so that it stays unique.
func (r Remote) localName(tool string) string {
	name := r.Name + "_" + toolSafe(tool)
	if toolSafe(tool) == tool && len(name) <= 64 {
		return name
	}
	hash := sha256.Sum256([]byte(tool))
	return fmt.Sprintf("%.57s_%x", name, hash[:3])
}

func toolSafe(name string) string {
	return strings.Map(func(r rune) rune {
		if r == '-' || r < unicode.MaxASCII && (unicode.IsLetter(r) || unicode.IsDigit(r)) {
			return r
		}
		return '_'
	}, name)
}
