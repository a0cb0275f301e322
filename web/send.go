package web

import (
	"compress/gzip"
	"html/template"
	"io"
	"net/http"
	"strings"
	"sync"
)

// compressFrom is the size in bytes from which HTML is sent compressed.
const compressFrom = 8 << 10

var compressors = sync.Pool{New: func() any {
	z, _ := gzip.NewWriterLevel(nil, gzip.BestSpeed) // The level is valid.
	return z
}}

// writeHTML sends a page or a part of one. A failed write means that the browser has gone.
func writeHTML(w http.ResponseWriter, r *http.Request, html template.HTML) {
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	w.Header().Add("Vary", "Accept-Encoding")
	// If another site could put guesses in a compressed page, its size would tell which are right (BREACH).
	site := r.Header.Get("Sec-Fetch-Site")
	if len(html) < compressFrom || site != "same-origin" && site != "none" || !strings.Contains(r.Header.Get("Accept-Encoding"), "gzip") {
		_, _ = io.WriteString(w, string(html))
		return
	}
	w.Header().Set("Content-Encoding", "gzip")
	z := compressors.Get().(*gzip.Writer)
	defer compressors.Put(z)
	z.Reset(w)
	_, _ = io.WriteString(z, string(html))
	_ = z.Close()
}
