package main

import (
	"bytes"
	"flag"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/kaopu-go/kaopu"
)

var record = flag.String("record", "", "record the streams anew from the chat endpoint at this URL, which ends in /v1")

// replay sets the shell's model to one that gives the streams recorded for the test, in order.
func (s *shell) replay() {
	prefix := filepath.Join("testdata", "smollm2", filepath.Base(s.Name()))
	var calls atomic.Int32
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		path := fmt.Sprintf("%s.%d.sse", prefix, calls.Add(1))
		w.Header().Set("Content-Type", "text/event-stream")
		if *record != "" {
			if err := recordStream(w, r, path); err != nil {
				s.Error(err)
			}
		} else if stream, err := os.ReadFile(path); err == nil {
			_, _ = w.Write(stream) // The client reports a cut stream.
		} else {
			http.Error(w, "the turn makes more model calls than were recorded", http.StatusBadRequest)
		}
	}))
	s.Cleanup(func() {
		if server.Close(); calls.Load() == 0 {
			s.Error("the model was never called")
		}
	})
	s.env["KAOPU_MODEL"], s.env["KAOPU_BASE_URL"], s.env["KAOPU_MODEL_CONTEXT"] = "compatible/smollm2", server.URL+"/v1", "8192"
	s.env["KAOPU_MODEL_MAX_TOKENS"] = "200"
}

func recordStream(w io.Writer, r *http.Request, path string) error {
	response, err := http.Post(*record+"/chat/completions", "application/json", r.Body)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	var stream bytes.Buffer
	if _, err := io.Copy(io.MultiWriter(&stream, w), response.Body); err != nil {
		return err
	}
	return os.WriteFile(path, stream.Bytes(), 0o644)
}

// ask takes a turn, and logs it for whoever records.
func (s *shell) ask(args ...string) kaopu.Result {
	s.Helper()
	result := printed[kaopu.Result](s, append([]string{"ask"}, args...)...)
	for _, call := range result.Calls {
		s.Logf("%s %s (by code: %t) %s", call.Name, call.Input, call.ByCode, call.Error)
	}
	s.Logf("%s\n%s", args[1], result.Text)
	return result
}

// Whatever the model does, the facts are right.
func TestWithARealModel(t *testing.T) {
	for name, scenario := range map[string]func(*shell){
		"dinner-zh": func(s *shell) {
			// The model gets the meal wrong, which the draft shows. The exclusion holds, and nothing is saved.
			result := s.ask("kitchen", dinner)
			if len(result.Drafts) != 1 || len(s.meals()) != 0 || !strings.Contains(result.Text, "不含：花生") || !strings.Contains(result.Text, "早餐") {
				s.Errorf("it gives %d drafts, and says: %s", len(result.Drafts), result.Text)
			}
		},
		"pantry": func(s *shell) {
			if result := s.ask("kitchen", "What do we have at home?"); len(result.Drafts) != 0 || strings.Contains(result.Text, "is empty") {
				s.Errorf("it gives %d drafts, and says: %s", len(result.Drafts), result.Text)
			}
		},
		"question": func(s *shell) {
			result := s.ask("study", "What is a tool in Mastra?")
			if len(result.Citations) == 0 || strings.Count(result.Text, "```")%2 != 0 {
				s.Errorf("nothing is cited, or a code block is left open: %s", result.Text)
			}
		},
		"question-zh": func(s *shell) {
			if len(s.ask("study", "Agent 和 Workflow 有什么区别？").Citations) == 0 {
				s.Error("nothing is cited")
			}
		},
	} {
		t.Run(name, func(t *testing.T) {
			s := newShell(t)
			s.run("import", "pantry", s.file("pantry.csv", pantry))
			s.replay()
			scenario(s)
		})
	}
}
