package wire

import (
	"context"
	"errors"
	"io"
	"iter"
	"net/http"
	"time"

	"github.com/kaopu-go/kaopu"
)

// lingering is how long we wait for the end of a body whose answer is complete,
// which is what lets its connection be used again.
const lingering = 200 * time.Millisecond

// A Decoder turns one provider's events into an answer.
type Decoder interface {
	// Event takes an event's data, which it must not keep, and returns the text
	// to show. It reports last when no more events are wanted.
	Event(data []byte) (text string, last bool, err error)
	// Thinking reports whether the model has begun to think and not yet ended, which
	// it may do for minutes without an event.
	Thinking() bool
	// Whole takes the body of an endpoint that answered without streaming.
	Whole(data []byte) (text string, err error)
	// Finish returns any text held back and the reply, or an error if the
	// answer is incomplete.
	Finish() (text string, reply *kaopu.Reply, err error)
}

// A Call is one request for a streamed answer.
type Call struct {
	Path    string
	Header  http.Header
	Body    any
	Decoder Decoder
}

// Stream implements [kaopu.Model.Stream]. It calls prepare each time it is iterated.
func Stream(ctx context.Context, c *Config, prepare func() Call) iter.Seq2[kaopu.Chunk, error] {
	return func(yield func(kaopu.Chunk, error) bool) {
		call := prepare()
		decoder := call.Decoder
		response, err := Post(ctx, c, call.Path, call.Header, call.Body)
		if err != nil {
			yield(kaopu.Chunk{}, err)
			return
		}
		defer response.Close()
		show := func(text string) bool { return text == "" || yield(kaopu.Chunk{Text: text}, nil) }
		switch reply, err := response.answer(decoder, show); {
		case err != nil:
			yield(kaopu.Chunk{}, err)
		case reply != nil:
			yield(kaopu.Chunk{Reply: reply}, nil)
		}
	}
}

// answer returns neither a reply nor an error once show declines.
func (r *Response) answer(decoder Decoder, show func(string) bool) (*kaopu.Reply, error) {
	body := newEventReader(r)
	defer body.release()
	var broken error
	switch body.firstByte() {
	case '<':
		return nil, Fatalf(r.config, "answered with a web page. Check the base URL: it usually ends in /v1")
	case '{':
		data, err := io.ReadAll(body)
		if err != nil {
			return nil, r.readError(err)
		}
		if text, err := decoder.Whole(data); err != nil || !show(text) {
			return nil, err
		}
	default:
		for {
			data, err := body.next()
			if err != nil {
				if !errors.Is(err, io.EOF) {
					broken = r.readError(err)
				}
				break
			}
			text, last, err := decoder.Event(data)
			r.allowSilence(decoder.Thinking())
			if err != nil || !show(text) {
				return nil, err
			}
			if last {
				break
			}
		}
	}
	text, reply, err := decoder.Finish()
	// A connection that breaks after the answer is complete has lost nothing.
	if broken != nil && (err != nil || !errors.As(broken, new(*kaopu.ModelError))) {
		return nil, broken
	}
	if err != nil || !show(text) {
		return nil, err
	}
	r.patience = lingering
	_, _ = body.WriteTo(io.Discard)
	return reply, nil
}
