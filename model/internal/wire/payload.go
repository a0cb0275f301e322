package wire

import (
	"bytes"
	"context"
	"io"
	"net/http"
	"net/http/httptrace"
	"net/url"
	"sync/atomic"
)

// A payload is the body of a request, which net/http would keep for as long as the answer streams.
type payload struct {
	data   []byte
	reader bytes.Reader
	trace  httptrace.ClientTrace
	// sent is set once the transport has written all of reader, and copied if it has asked for the body again.
	sent, copied atomic.Bool
}

// request returns a POST of the payload.
func (p *payload) request(ctx context.Context, to *url.URL, header http.Header) *http.Request {
	p.reader.Reset(p.data)
	p.trace.WroteRequest = func(info httptrace.WroteRequestInfo) { p.sent.Store(info.Err == nil) }
	request := http.Request{Method: http.MethodPost, URL: to, Header: header, Body: io.NopCloser(&p.reader), ContentLength: int64(len(p.data)),
		GetBody: func() (io.ReadCloser, error) {
			p.copied.Store(true)
			return io.NopCloser(bytes.NewReader(p.data)), nil
		}}
	return request.WithContext(httptrace.WithClientTrace(ctx, &p.trace))
}

// release lets the data go after a round trip, unless the transport may still be reading it.
func (p *payload) release() {
	if p.sent.Load() && !p.copied.Load() {
		p.data = nil
		p.reader.Reset(nil)
	}
}
