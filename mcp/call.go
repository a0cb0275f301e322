package mcp

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"regexp"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/kaopu-go/kaopu"
)

// An output is what a remote tool returned.
type output struct {
	Text string     `json:"text"`
	Data kaopu.JSON `json:"data,omitzero"`
}

// maxOutput bounds the text and the data of an output, in bytes.
const maxOutput = 256 << 10

// call calls a remote tool once. Its error is a [kaopu.Error] if the call had no
// effect or the tool reported a failure. Any other error leaves that open.
func (l *link) call(ctx context.Context, params *sdk.CallToolParams) (output, error) {
	result, sent, err := l.send(ctx, params)
	if errors.Is(err, sdk.ErrSessionMissing) { // A server that was restarted refuses the old session.
		result, sent, err = l.send(ctx, params)
	}
	refusal, _ := errors.AsType[*jsonrpc.Error](err)
	dialing, _ := errors.AsType[*net.OpError](err)
	switch {
	case err == nil && result.IsError:
		return output{}, kaopu.Errorf(kaopu.Invalid, "%s: %s", l.Name, clip(outputOf(result).Text, 2000))
	case err == nil:
		return outputOf(result), nil
	case sent && refusal != nil && (refusal.Code == jsonrpc.CodeInvalidParams || refusal.Code == jsonrpc.CodeMethodNotFound):
		return output{}, kaopu.Errorf(kaopu.Invalid, "%s: %s", l.Name, clip(refusal.Message, 2000))
	case !sent || dialing != nil && dialing.Op == "dial":
		return output{}, l.explain(ctx, err)
	}
	return output{}, unanswered{l.explain(ctx, err)}
}

// unanswered is the failure of a call that may have had its effect. It does not unwrap,
// because a [kaopu.Error] would tell the runtime that nothing was written.
type unanswered struct{ why *kaopu.Error }

func (u unanswered) Error() string { return u.why.Error() }

// send reports whether the request may have reached the server.
func (l *link) send(ctx context.Context, params *sdk.CallToolParams) (result *sdk.CallToolResult, sent bool, err error) {
	c, err := l.acquire(ctx)
	if err != nil {
		return nil, false, err
	}
	defer c.calls.Done()
	ctx, cancel := context.WithTimeoutCause(ctx, l.Timeout, errTimeout)
	defer cancel()
	type outcome struct {
		result *sdk.CallToolResult
		err    error
	}
	done := make(chan outcome, 1)
	go func() { // Writing to a program that has stopped reading heeds no context.
		result, err := c.session.CallTool(ctx, params)
		done <- outcome{result, err}
	}()
	select {
	case o := <-done:
		result, err = o.result, o.err
	case <-ctx.Done():
		err = ctx.Err()
	}
	if err != nil && ctx.Err() != nil {
		err = context.Cause(ctx)
	}
	_, refused := errors.AsType[*jsonrpc.Error](err)
	broken := errors.Is(err, sdk.ErrConnectionClosed) || errors.Is(err, sdk.ErrSessionMissing) || err != nil && !refused && ctx.Err() == nil
	if broken || errors.Is(err, errTimeout) {
		c.retire()
	}
	return result, true, err
}

// explain words a failure to reach the server. The cause may quote the server's own
// output, so it goes in the Detail, and without any URL, which may hold a key.
func (l *link) explain(ctx context.Context, err error) *kaopu.Error {
	if errors.Is(err, errTimeout) {
		return &kaopu.Error{Code: kaopu.Unavailable, Message: words.Say(ctx, "noAnswer", l.Name, l.Timeout)}
	}
	cause := regexp.MustCompile(`"?https?://\S+`).ReplaceAllString(err.Error(), "its URL:")
	return &kaopu.Error{Code: kaopu.Unavailable, Message: words.Say(ctx, "unreachable", l.Name), Detail: clip(cause, 300)}
}

// outputOf keeps a result's text and data, and names what a model cannot be given.
func outputOf(result *sdk.CallToolResult) (out output) {
	var parts []string
	for _, content := range result.Content {
		switch c := content.(type) {
		case *sdk.TextContent:
			parts = append(parts, c.Text)
		case *sdk.ResourceLink:
			parts = append(parts, fmt.Sprintf("%s: %s", c.Name, c.URI))
		case *sdk.ImageContent:
			parts = append(parts, "["+c.MIMEType+" left out]")
		case *sdk.AudioContent:
			parts = append(parts, "["+c.MIMEType+" left out]")
		case *sdk.EmbeddedResource:
			if c.Resource != nil {
				parts = append(parts, cmp.Or(c.Resource.Text, "["+c.Resource.URI+" left out]"))
			}
		}
	}
	if result.StructuredContent != nil {
		data, _ := json.Marshal(result.StructuredContent, json.Deterministic(true)) // It was decoded from JSON.
		if len(parts) == 0 {
			parts = append(parts, string(data))
		}
		if len(data) <= maxOutput {
			out.Data = data
		}
	}
	out.Text = clip(strings.Join(parts, "\n"), maxOutput)
	return out
}

// clip cuts text to about n bytes, and says so.
func clip(text string, n int) string {
	if len(text) <= n {
		return text
	}
	return fmt.Sprintf("%s… [%d more bytes left out]", strings.ToValidUTF8(text[:n], ""), len(text)-n)
}
