package reader

import (
	"archive/zip"
	"bytes"
	"cmp"
	"context"
	"encoding/xml"
	"errors"
	"io/fs"
	"net/url"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"golang.org/x/net/html"

	"github.com/kaopu-go/kaopu/knowledge/internal/document"
	"github.com/kaopu-go/kaopu/knowledge/internal/say"
	"github.com/kaopu-go/kaopu/text/markup"
)

// An epubPackage lists a book's files, and the order to read them in.
type epubPackage struct {
	Title string `xml:"metadata>title"`
	Items []struct {
		ID         string `xml:"id,attr"`
		Address    string `xml:"href,attr"`
		Type       string `xml:"media-type,attr"`
		Properties string `xml:"properties,attr"`
	} `xml:"manifest>item"`
	Spine []struct {
		Item string `xml:"idref,attr"`
	} `xml:"spine>itemref"`
}

// An epub is an open book. room is how many more bytes it may unpack.
type epub struct {
	*zip.Reader
	room int64
}

var errUnpacks = errors.New("the book unpacks to too much")

func (b *epub) read(name string) ([]byte, error) {
	info, err := fs.Stat(b, name)
	if err != nil {
		return nil, err
	}
	// Package zip fails on a file that is larger than it declares.
	if b.room -= info.Size(); b.room < 0 || info.Size() < 0 || info.Size() > maxText<<20 {
		return nil, errUnpacks
	}
	return fs.ReadFile(b, name)
}

func (b *epub) decode(name string, into any) error {
	const largest = 4 << 20
	data, err := b.read(name)
	if err == nil && len(data) > largest {
		err = errUnpacks
	}
	if err != nil {
		return err
	}
	return xml.Unmarshal(data, into)
}

// readEPUB makes a document of each file in a book's reading order, placed as its contents page says.
func (r *Reader) readEPUB(ctx context.Context, source string, data []byte) (docs []document.Document, _ error) {
	const free, growth, most, mostFiles, longestPath = 4 << 20, 30, 64 << 20, 20_000, 1024
	archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil || len(archive.File) > mostFiles || slices.ContainsFunc(archive.File, func(f *zip.File) bool { return len(f.Name) > longestPath }) {
		return nil, say.Invalid(ctx, "epub")
	}
	book := &epub{archive, min(free+growth*int64(len(data)), most)}
	var container struct {
		Root struct {
			Path string `xml:"full-path,attr"`
		} `xml:"rootfiles>rootfile"`
	}
	var pack epubPackage
	if book.decode("META-INF/container.xml", &container) != nil || book.decode(container.Root.Path, &pack) != nil {
		return nil, say.Invalid(ctx, "epub")
	}
	files, contents := map[string]string{}, ""
	for _, item := range pack.Items {
		name := resolve(path.Dir(container.Root.Path), item.Address)
		if strings.Contains(item.Properties, "nav") || contents == "" && strings.HasSuffix(item.Type, "dtbncx+xml") {
			contents = name
		} else if strings.Contains(item.Type, "html") {
			files[item.ID] = name
		}
	}
	entries := book.entries(ctx, contents)
	var entry document.Entry
	var problems error
	for _, item := range pack.Spine {
		name := files[item.Item]
		if delete(files, item.Item); name == "" {
			continue
		}
		// A file that the contents do not name goes on from the one before.
		if listed, ok := entries[name]; ok {
			entry = listed
		}
		parts, err := book.chapter(ctx, name)
		switch {
		case errors.Is(err, errUnpacks) || ctx.Err() != nil:
			return nil, say.Invalid(ctx, "expands")
		case err != nil:
			problems = cmp.Or(problems, say.Invalid(ctx, "epubPart", document.Label(name), err))
		}
		for _, d := range parts {
			r.attachFigures(&d, archive, path.Dir(name))
			if entry.Trail != nil && d.Within == "" {
				d.Title, d.Entries = cmp.Or(d.Title, entry.Trail[len(entry.Trail)-1]), []document.Entry{entry}
			}
			d.Source, d.ID, d.Within, d.Links = source, source+"#"+cmp.Or(d.ID, name), cmp.Or(document.Label(pack.Title), source), nil
			docs = append(docs, d)
		}
	}
	return docs, problems
}

var selfClosed = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`<(title|script|style|a|span|div|p|content)(\s[^<>]*)?/>`)
})

// asHTML closes the empty elements of XHTML that an HTML parser would leave open.
func asHTML(xhtml []byte) []byte { return selfClosed().ReplaceAll(xhtml, []byte("<$1$2></$1>")) }

func (b *epub) chapter(ctx context.Context, name string) ([]document.Document, error) {
	data, err := b.read(name)
	if err != nil {
		return nil, err
	}
	docs, err := textual(readHTML).read(ctx, name, asHTML(data))
	for i := range docs {
		docs[i].Entries = nil
	}
	return docs, err
}

// entries reads an EPUB 3 navigation page or an EPUB 2 NCX file, by the files that it leads
// to. A book reads well enough without one, so one that is damaged is ignored.
func (b *epub) entries(ctx context.Context, name string) map[string]document.Entry {
	const deepest = 4
	data, _ := b.read(name)
	root, err := markup.Parse(ctx, string(asHTML(data)))
	if err != nil {
		return nil
	}
	var list strings.Builder
	var visit func(parent *html.Node, depth int)
	visit = func(parent *html.Node, depth int) {
		for n := range parent.ChildNodes() {
			if n.Data != "li" && n.Data != "navpoint" || n.Type != html.ElementNode {
				visit(n, depth)
				continue
			}
			var title, address string
			for part := range n.ChildNodes() {
				if part.Data == "a" || part.Data == "span" || part.Data == "navlabel" {
					title = strings.NewReplacer("[", "(", "]", ")").Replace(document.Label(markup.Text(part)))
				}
				address = cmp.Or(address, markup.Attribute(part, "href"), markup.Attribute(part, "src"))
			}
			list.WriteString(strings.Repeat("  ", depth) + "- [" + title + "](" + strings.ReplaceAll(address, " ", "%20") + ")\n")
			if depth < deepest {
				visit(n, depth+1)
			}
		}
	}
	visit(cmp.Or(markup.Find(root, "nav"), root), 0)
	page := document.Document{Head: document.Head{Source: name}}
	page.SetEntries(list.String())
	entries := map[string]document.Entry{}
	for _, e := range slices.Backward(page.Entries) {
		entries[e.Source] = e
	}
	return entries
}

// resolve returns the path that an address in a file of some folder leads to, or "" if it leads elsewhere.
func resolve(folder, address string) string {
	u, err := url.Parse(address)
	if err != nil || u.Scheme != "" || u.Host != "" || !fs.ValidPath(path.Join(folder, u.Path)) {
		return ""
	}
	return path.Join(folder, u.Path)
}
