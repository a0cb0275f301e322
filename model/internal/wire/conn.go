package wire

import (
	"context"
	"io"
	"net"
	"net/http"
	"sync"
	"time"
)

// A stream mostly waits for a few hundred bytes, so it owns only small buffers, and borrows a large one for a burst.
const (
	ownBuffer      = 512
	borrowedBuffer = 32 << 10
)

var pool = sync.OnceValue(func() *http.Transport {
	dialer := &net.Dialer{Timeout: 15 * time.Second}
	return &http.Transport{
		Proxy: http.ProxyFromEnvironment,
		DialContext: func(ctx context.Context, network, address string) (net.Conn, error) {
			conn, err := dialer.DialContext(ctx, network, address)
			if err != nil {
				return nil, err
			}
			return &burstConn{conn, burstReader{source: conn}}, nil
		},
		TLSHandshakeTimeout: 15 * time.Second,
		ForceAttemptHTTP2:   true,
		HTTP2:               &http.HTTP2Config{SendPingTimeout: 30 * time.Second},
		// A burst of calls opens more connections than it comes to use, and each idle one keeps two goroutines.
		MaxIdleConnsPerHost: 128,
		IdleConnTimeout:     60 * time.Second,
		DisableCompression:  true,
		ReadBufferSize:      2 * ownBuffer, // A response's trailer must fit.
		WriteBufferSize:     ownBuffer,
	}
})

// A burstConn borrows a buffer for each burst that it reads or writes.
type burstConn struct {
	net.Conn
	reader burstReader
}

func (c *burstConn) Read(p []byte) (int, error) { return c.reader.Read(p) }

func (c *burstConn) ReadFrom(r io.Reader) (int64, error) {
	buffer := borrowed.Get().(*[borrowedBuffer]byte)
	defer borrowed.Put(buffer)
	return io.CopyBuffer(struct{ io.Writer }{c.Conn}, r, buffer[:])
}

var borrowed = sync.Pool{New: func() any { return new([borrowedBuffer]byte) }}

// A burstReader reads ahead only while its source has more than its caller takes. It is for one goroutine at a time.
type burstReader struct {
	source io.Reader
	// more is set if the last read of the source filled its buffer.
	more bool
	// unread lies in buffer, and err follows it.
	buffer *[borrowedBuffer]byte
	unread []byte
	err    error
}

func (r *burstReader) Read(p []byte) (n int, err error) {
	if r.buffer == nil {
		if !r.more || len(p) >= borrowedBuffer {
			n, err = r.source.Read(p)
			r.more = n == len(p)
			return n, err
		}
		r.buffer = borrowed.Get().(*[borrowedBuffer]byte)
		n, r.err = r.source.Read(r.buffer[:])
		r.unread, r.more = r.buffer[:n], n == borrowedBuffer
	}
	n = copy(p, r.unread)
	if r.unread = r.unread[n:]; len(r.unread) > 0 {
		return n, nil
	}
	borrowed.Put(r.buffer)
	r.buffer, r.unread = nil, nil
	return n, r.err
}
