package wire

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"math/rand/v2"
	"strings"
	"testing"
	"testing/iotest"
)

func TestABurstReaderPassesOnEveryByteAndTheErrorAfterThem(t *testing.T) {
	for _, size := range []int{0, 1, ownBuffer, ownBuffer + 1, ownBuffer + borrowedBuffer, 3*borrowedBuffer + 7} {
		data := make([]byte, size)
		_, _ = rand.NewChaCha8([32]byte{}).Read(data)
		for _, shape := range []func(io.Reader) io.Reader{iotest.DataErrReader, iotest.HalfReader, iotest.OneByteReader} {
			source := io.MultiReader(bytes.NewReader(data), iotest.ErrReader(io.ErrClosedPipe))
			got, err := io.ReadAll(&burstReader{source: shape(source)})
			if !bytes.Equal(got, data) || !errors.Is(err, io.ErrClosedPipe) {
				t.Errorf("of %d bytes it gave %d, and then %v", size, len(got), err)
			}
		}
	}
}

func TestABurstReaderHoldsNoBufferWhileItsStreamIsQuiet(t *testing.T) {
	const pieces = 200
	burst := &burstReader{source: strings.NewReader(strings.Repeat("a piece of text\n", pieces))}
	lines, borrowed := bufio.NewReaderSize(burst, ownBuffer), false
	for range pieces {
		if _, err := lines.ReadSlice('\n'); err != nil {
			t.Fatal(err)
		}
		borrowed = borrowed || burst.buffer != nil
	}
	if !borrowed || burst.buffer != nil || burst.more {
		t.Errorf("it borrowed: %v; it still holds a buffer: %v; its next wait will: %v", borrowed, burst.buffer != nil, burst.more)
	}
}
