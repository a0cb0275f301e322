package wire

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"sync"
)

// An eventReader reads server-sent events whose lines end in LF or CRLF, without
// allocating. A general library's copies of each event were a third of all that
// a turn allocated.
type eventReader struct {
	*bufio.Reader
	body       burstReader
	data, long []byte
}

var eventReaders = sync.Pool{New: func() any { return &eventReader{Reader: bufio.NewReaderSize(nil, ownBuffer)} }}

func newEventReader(body io.Reader) *eventReader {
	r := eventReaders.Get().(*eventReader)
	r.body.source = body
	r.Reset(&r.body)
	return r
}

func (r *eventReader) release() {
	r.body = burstReader{}
	if cap(r.data)+cap(r.long) <= 64<<10 {
		eventReaders.Put(r)
	}
}

// firstByte skips white space and a byte order mark. It tells a JSON body from
// an event stream, which endpoints' Content-Type headers do not reliably do.
func (r *eventReader) firstByte() byte {
	for {
		next, _, err := r.ReadRune()
		if err != nil {
			return 0
		}
		if next > ' ' && next != '\ufeff' {
			_ = r.UnreadRune()
			return byte(min(next, 0xff))
		}
	}
}

// next returns the data of the next event that is not a keep-alive, valid until
// the next call. The end of the body also ends an event.
func (r *eventReader) next() ([]byte, error) {
	r.data = r.data[:0]
	keepAlive := false
	for {
		line, err := r.line()
		if err != nil && !errors.Is(err, io.EOF) {
			return nil, err
		}
		if value, ok := bytes.CutPrefix(line, []byte("data:")); ok {
			r.data = append(append(r.data, value...), '\n')
		} else if value, ok := bytes.CutPrefix(line, []byte("event:")); ok {
			value = bytes.TrimSpace(value)
			keepAlive = string(value) == "ping" || string(value) == "keepalive"
		}
		if len(line) > 0 && err == nil {
			continue
		}
		if data := bytes.TrimSpace(r.data); len(data) > 0 && !keepAlive {
			return data, nil
		}
		if err != nil {
			return nil, err
		}
		r.data, keepAlive = r.data[:0], false
	}
}

func (r *eventReader) line() ([]byte, error) {
	line, err := r.ReadSlice('\n')
	if err != nil {
		r.long = append(r.long[:0], line...)
		for errors.Is(err, bufio.ErrBufferFull) {
			line, err = r.ReadSlice('\n')
			r.long = append(r.long, line...)
		}
		line = r.long
	}
	return bytes.TrimSuffix(bytes.TrimSuffix(line, []byte("\n")), []byte("\r")), err
}
