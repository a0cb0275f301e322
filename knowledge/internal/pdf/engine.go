// Package pdf reads the text of PDF files in reading order, with PDFium running in WebAssembly.
package pdf

import (
	"bytes"
	"context"
	"errors"
	"io"
	"runtime"
	"strings"
	"time"

	"github.com/klippa-app/go-pdfium"
	pdferrors "github.com/klippa-app/go-pdfium/errors"
	"github.com/klippa-app/go-pdfium/webassembly"
	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"
	"github.com/tetratelabs/wazero/experimental"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/knowledge/internal/document"
	"github.com/kaopu-go/kaopu/knowledge/internal/say"
)

const (
	maxPages = 5000
	// maxEngines is how many instances of PDFium may read one file. Together they stay within maxMemory.
	maxEngines = 4
	// A file may take baseTime and timePerMegabyte of its size, up to maxTime.
	baseTime, timePerMegabyte, maxTime = 15 * time.Second, time.Minute, 2 * time.Minute
	// PDFium may use baseMemory and memoryPerByte of the file's size, up to maxMemory.
	baseMemory, memoryPerByte, maxMemory = 64 << 20, 24, 512 << 20
	// A file may hold baseText characters and objects, and textPerByte of its size, up to maxText.
	baseText, textPerByte, maxText = 100_000, 10, 16 << 20
)

// A Reader starts PDFium on first use, with no access to files. Close it afterwards.
type Reader struct {
	// Cache is a folder that keeps the compiled engine.
	Cache string

	pool     pdfium.Pool
	compiled wazero.CompilationCache
	// stop interrupts the engine for good.
	stop context.CancelFunc
	// memoryLimit applies to each next instance. No two files share one.
	memoryLimit int
}

func (r *Reader) start(ctx context.Context) (err error) {
	if r.compiled, err = wazero.NewCompilationCacheWithDir(r.Cache); err != nil {
		return err
	}
	ctx, r.stop = context.WithCancel(ctx)
	ctx = experimental.WithCompilationWorkers(ctx, runtime.GOMAXPROCS(0))
	ctx = experimental.WithMemoryAllocator(ctx, experimental.MemoryAllocatorFunc(func(_, _ uint64) experimental.LinearMemory {
		return &memory{limit: uint64(r.memoryLimit)}
	}))
	pool, err := webassembly.Init(webassembly.Config{
		Context: ctx, MaxTotal: maxEngines, FSConfig: wazero.NewFSConfig(), Stdout: io.Discard, Stderr: io.Discard,
		RuntimeConfig: wazero.NewRuntimeConfig().
			WithCoreFeatures(api.CoreFeaturesV2 | experimental.CoreFeaturesExceptionHandling).
			WithCompilationCache(r.compiled).WithCloseOnContextDone(true),
	})
	if err != nil {
		r.stop()
		return errors.Join(err, r.compiled.Close(ctx))
	}
	r.pool = pool
	return nil
}

// A memory is PDFium's heap. It starts with enough for most files, and then
// grows to its limit in one step, so that it is copied at most once.
type memory struct {
	bytes []byte
	limit uint64
}

func (m *memory) Reallocate(size uint64) []byte {
	const usual = 32 << 20
	if size > m.limit {
		return nil
	}
	if size > uint64(cap(m.bytes)) {
		capacity := m.limit
		if size <= usual {
			capacity = usual
		}
		m.bytes = append(make([]byte, 0, capacity), m.bytes...)
	}
	m.bytes = m.bytes[:size]
	return m.bytes
}

func (m *memory) Free() { m.bytes = nil }

// Close frees the engine, if it was started. The Reader can be used again.
func (r *Reader) Close() {
	if r.pool != nil {
		_ = r.pool.Close()
		_ = r.compiled.Close(context.Background())
		r.stop()
		r.pool = nil
	}
}

// Read returns a file's document. Its error tells the user what was left out,
// and comes with the document if that was only some pages.
func (r *Reader) Read(ctx context.Context, source string, data []byte) (docs []document.Document, err error) {
	if !bytes.Contains(data[:min(len(data), 1024)], []byte("%PDF-")) {
		return nil, say.Invalid(ctx, "pdf", pdferrors.ErrFormat)
	}
	r.memoryLimit = min(baseMemory+memoryPerByte*len(data), maxMemory)
	if r.pool == nil {
		if err := r.start(ctx); err != nil {
			return nil, say.Invalid(ctx, "unreadable", err)
		}
	}
	allowed := min(baseTime+time.Duration(len(data)>>10)*timePerMegabyte>>10, maxTime).Round(time.Second)
	timer := time.AfterFunc(allowed, r.stop)
	j := &job{pool: r.pool, data: data, allowed: allowed, engines: min(runtime.GOMAXPROCS(0), maxEngines, maxMemory/r.memoryLimit)}
	docs, err = j.read(ctx, source)
	switch {
	case !timer.Stop() || errors.Is(err, errSlow):
		r.Close()
		return nil, say.Invalid(ctx, "pdfSlow", allowed)
	case errors.Is(err, errExpands):
		return nil, say.Invalid(ctx, "expands")
	case errors.Is(err, pdferrors.ErrPassword):
		return nil, say.Invalid(ctx, "pdfPassword")
	case kaopu.CodeOf(err) == kaopu.Internal:
		r.Close()
		cause, _, _ := strings.Cut(err.Error(), "\n")
		return nil, say.Invalid(ctx, "pdf", cause)
	}
	return docs, err
}
