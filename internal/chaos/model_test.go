//go:build unix

package chaos

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/go-json-experiment/json"
)

const (
	// question makes a draft that adds one egg, so that a doubled effect shows.
	question = "I bought 1 egg"
	answer   = "One. Two. Three. Four. Five. Six. Seven. Eight. Nine. Ten."
)

// A model is a chat endpoint that drafts the egg, and then streams the answer.
type model struct {
	*httptest.Server
	// gap is the pause before each piece.
	gap   time.Duration
	stall atomic.Pointer[stall]
}

// A stall holds one process's answers half way, until release is closed.
type stall struct {
	process string
	release chan struct{}
}

func newModel(t testing.TB) *model {
	m := &model{gap: 2 * time.Millisecond}
	m.Server = httptest.NewServer(m)
	t.Cleanup(m.Close)
	return m
}

func (m *model) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	var request struct {
		Model    string `json:"model"`
		Messages []struct {
			Role string `json:"role"`
		} `json:"messages"`
	}
	if json.UnmarshalRead(r.Body, &request) != nil {
		return // Its sender was killed.
	}
	w.Header().Set("Content-Type", "text/event-stream")
	send := func(choice string) {
		time.Sleep(m.gap)
		fmt.Fprintf(w, "data: {\"choices\":[{%s}]}\n\n", choice)
		w.(http.Flusher).Flush()
	}
	if request.Messages[len(request.Messages)-1].Role != "tool" {
		send(fmt.Sprintf(`"delta":{"tool_calls":[{"index":0,"id":"c","function":{"name":"updatePantry","arguments":%q}}]},"finish_reason":"tool_calls"`,
			`{"changes":[{"op":"add","food":"egg","amount":"1"}],"moreToDo":true}`))
	} else {
		for i, piece := range strings.SplitAfter(answer, " ") {
			if s := m.stall.Load(); i == 5 && s != nil && s.process == request.Model {
				select {
				case <-s.release:
				case <-r.Context().Done():
				}
			}
			send(fmt.Sprintf(`"delta":{"content":%q}`, piece))
		}
		send(`"delta":{},"finish_reason":"stop"`)
	}
	fmt.Fprint(w, "data: [DONE]\n\n")
}
