package mcp

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"fmt"
	"io"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/kaopu-go/kaopu"
)

const (
	// maxLine is the longest message, in bytes. A longer one ends the connection.
	maxLine = 4 << 20
	// drainTime is how long the calls under way get once the input has ended.
	drainTime = 5 * time.Second
)

// lines is the server's end of stdio. Unlike the SDK's transport, it answers a bad
// line and goes on, and it answers the calls that came before the input's end.
type lines struct {
	Stdio
	incoming chan jsonrpc.Message
	// err is set before incoming is closed.
	err    error
	closed chan struct{}
	close  sync.Once
	// answered gets a value after each response.
	answered chan struct{}

	mu sync.Mutex // Guards Out too.
	// owed counts the calls that have no response yet.
	owed int
}

func (l *lines) Connect(context.Context) (sdk.Connection, error) {
	l.incoming, l.closed, l.answered = make(chan jsonrpc.Message), make(chan struct{}), make(chan struct{}, 1)
	go l.scan()
	return l, nil
}

func (l *lines) scan() {
	defer close(l.incoming)
	scanner := bufio.NewScanner(l.In)
	scanner.Buffer(nil, maxLine)
	for scanner.Scan() {
		line := bytes.TrimSpace(scanner.Bytes())
		if len(line) == 0 {
			continue
		}
		message, err := jsonrpc.DecodeMessage(bytes.Clone(line))
		if err != nil {
			l.refuse(line)
			continue
		}
		if request, ok := message.(*jsonrpc.Request); ok && request.IsCall() {
			l.owe(1)
		}
		select {
		case l.incoming <- message:
		case <-l.closed:
			return
		}
	}
	l.err = cmp.Or(scanner.Err(), io.EOF)
	for limit := time.After(drainTime); l.owe(0) > 0; {
		select {
		case <-l.answered:
		case <-limit:
			return
		}
	}
}

// owe changes the count of unanswered calls, and returns it.
func (l *lines) owe(calls int) int {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.owed += calls
	return l.owed
}

func (l *lines) refuse(line []byte) {
	code := jsonrpc.CodeParseError
	if kaopu.JSON(line).IsValid() {
		code = jsonrpc.CodeInvalidRequest
	}
	// A client that has gone is noticed at the input.
	_ = l.put(fmt.Appendf(nil, `{"jsonrpc":"2.0","id":null,"error":{"code":%d,"message":"each line must be one JSON-RPC 2.0 message"}}`, code))
}

func (l *lines) put(line []byte) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	_, err := l.Out.Write(append(line, '\n'))
	return err
}

func (l *lines) Read(ctx context.Context) (jsonrpc.Message, error) {
	select {
	case message, ok := <-l.incoming:
		if !ok {
			return nil, cmp.Or(l.err, io.EOF)
		}
		return message, nil
	case <-l.closed:
		return nil, io.EOF
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

func (l *lines) Write(_ context.Context, message jsonrpc.Message) error {
	line, err := jsonrpc.EncodeMessage(message)
	if err == nil {
		err = l.put(line)
	}
	if _, ok := message.(*jsonrpc.Response); ok {
		l.owe(-1)
		select {
		case l.answered <- struct{}{}:
		default:
		}
	}
	return err
}

func (l *lines) Close() error {
	l.close.Do(func() { close(l.closed) })
	return nil
}

func (l *lines) SessionID() string { return "" }
