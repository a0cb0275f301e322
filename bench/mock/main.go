// Mock is a scripted chat-completions endpoint, so that every system is timed
// on the same work and the model costs next to nothing.
//
// It answers a user's message with a call of lookup, or of expert if there is one, and that
// call's result with pieces of text. It prints its address, and when its input closes, its counts.
package main

import (
	"flag"
	"fmt"
	"io"
	"log"
	"math/rand/v2"
	"net"
	"net/http"
	"os"
	"strconv"
	"strings"
	"sync/atomic"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

var (
	query  = flag.String("query", "workflow", "the argument of the call")
	result = flag.Int("result", 1024, "the fewest bytes in the call's result")
	text   = flag.String("answer", "Yes. ", "the answer, each of whose words is a piece")
	plain  = flag.Bool("plain", false, "send an answer in one write, and without each chunk's own padding")
	gap    = flag.Duration("gap", 0, "pause before each piece")

	calls, answers, promptBytes atomic.Int64
	// pieces holds the answer's words as JSON strings.
	pieces []string
)

func main() {
	flag.Parse()
	for _, word := range strings.Fields(*text) {
		pieces = append(pieces, strconv.Quote(word+" "))
	}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		log.Fatal(err)
	}
	http.HandleFunc("POST /v1/chat/completions", complete)
	go func() { log.Fatal(http.Serve(listener, nil)) }()
	fmt.Printf("http://%s/v1\n", listener.Addr())
	_, _ = io.Copy(io.Discard, os.Stdin)
	fmt.Println(calls.Load(), answers.Load(), promptBytes.Load())
}

func complete(w http.ResponseWriter, r *http.Request) {
	var request struct {
		Stream bool `json:"stream"`
		Tools  []struct {
			Function struct {
				Name string `json:"name"`
			} `json:"function"`
		} `json:"tools"`
		Messages []struct {
			Role    string         `json:"role"`
			Content jsontext.Value `json:"content"`
		} `json:"messages"`
	}
	body, err := io.ReadAll(r.Body)
	if err != nil || json.Unmarshal(body, &request) != nil || !request.Stream || len(request.Messages) == 0 {
		http.Error(w, `{"error":{"message":"expected a streaming chat request"}}`, http.StatusBadRequest)
		return
	}
	promptBytes.Add(int64(len(body)))
	w.Header().Set("Content-Type", "text/event-stream")
	name, arguments, least := "lookup", `{"query":`+strconv.Quote(*query)+`}`, *result
	if len(request.Tools) > 0 && request.Tools[0].Function.Name == "expert" {
		name, arguments, least = "expert", `{"task":"Explain it."}`, len(*text)
	}
	switch last := request.Messages[len(request.Messages)-1]; {
	case last.Role == "user" && len(request.Tools) > 0:
		call(w, calls.Add(1), name, arguments)
	case last.Role == "tool" && len(last.Content) >= least:
		answer(w, r, answers.Add(1))
	default:
		http.Error(w, `{"error":{"message":"expected a question with tools, or the tool's whole result"}}`, http.StatusBadRequest)
	}
}

const (
	head = `data: {"id":"chatcmpl-%s%d","object":"chat.completion.chunk","created":1,"model":"mock","choices":[{"index":0,"delta":`
	tail = `{},"finish_reason":%q}],"usage":{"prompt_tokens":100,"completion_tokens":100,"total_tokens":200}}` + "\n\ndata: [DONE]\n\n"
)

func call(w io.Writer, n int64, name, arguments string) {
	fmt.Fprintf(w, head+`{"role":"assistant","tool_calls":[{"index":0,"id":"call_%d","type":"function","function":{"name":%q,"arguments":%q}}]}}]}`+"\n\n",
		"c", n, n, name, arguments)
	fmt.Fprintf(w, head+tail, "c", n, "tool_calls")
}

func answer(w http.ResponseWriter, r *http.Request, n int64) {
	fmt.Fprintf(w, head+`{"role":"assistant","content":""}}]}`+"\n\n", "a", n)
	event := fmt.Appendf(nil, head+`{"content":`, "a", n)
	opening := len(event)
	for i := 0; i < len(pieces) && r.Context().Err() == nil; i++ {
		event = append(append(event[:opening], pieces[i]...), "}}]"...)
		if !*plain { // OpenAI pads each chunk, so that its size says nothing of its text.
			event = append(strconv.AppendUint(append(event, `,"obfuscation":"`...), rand.Uint64()>>rand.N(56), 16), '"')
			w.(http.Flusher).Flush()
			time.Sleep(*gap)
		}
		event = append(event, "}\n\n"...)
		_, _ = w.Write(event)
	}
	fmt.Fprintf(w, head+tail, "a", n, "stop")
}
