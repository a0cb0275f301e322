package document

import (
	"net/url"
	"path"
	"slices"
	"strings"
	"unicode"
)

// Sizes are in bytes, of which Chinese and English take about as many to say
// the same thing.
const (
	// usualPassage is the size up to which groups are put together.
	usualPassage = 1500
	// longestGroup is the size up to which a group is never cut.
	longestGroup = 6000
)

// SetMarkdown gives d the passages of a text and, if d has no title, that of
// its first heading. A section that only links to other files is left out,
// unless the whole document is a table of contents.
func (d *Document) SetMarkdown(markdown string) {
	links, listing := localLinks(markdown)
	d.Contents = listing && len(links) >= 3
	if d.Contents || FrontPage(d.Source) {
		for _, link := range links {
			d.Links = append(d.Links, path.Join(path.Dir(d.Source), link))
		}
	}

	all := blocks(markdown)
	var trail []block
	for len(all) > 0 {
		if h := all[0]; h.kind == heading {
			all = all[1:]
			trail = slices.DeleteFunc(trail, func(b block) bool { return b.level >= h.level })
			if d.Title == "" && (h.level == 1 || len(d.Passages) == 0) {
				d.Title = h.title
			}
			if h.title != d.Title && h.title != "" {
				trail = append(trail, h)
				if len(all) == 0 || all[0].kind == heading && all[0].level <= h.level {
					// Nothing stands under it, so it is a statement in its own right.
					d.add(Passage{Headings: titles(trail[:len(trail)-1]), Text: h.title})
				}
			}
			continue
		}
		n := slices.IndexFunc(all, func(b block) bool { return b.kind == heading })
		if n < 0 {
			n = len(all)
		}
		for _, text := range pack(markdown, groups(markdown, all[:n])) {
			if _, navigation := localLinks(text); d.Contents || !navigation {
				d.add(Passage{Headings: titles(trail), Text: text})
			}
		}
		all = all[n:]
	}
}

func titles(headings []block) (out []string) {
	for _, h := range headings {
		out = append(out, h.title)
	}
	return out
}

// AddPage adds the passages of one page of plain text.
func (d *Document) AddPage(page int, headings []string, text string) {
	for _, s := range join(sentences(text, span{0, len(text)}, usualPassage)) {
		d.add(Passage{Headings: headings, Page: page, Text: s.in(text)})
	}
}

func (d *Document) add(p Passage) {
	if strings.ContainsFunc(Visible(p.Text), isWordy) {
		d.Passages = append(d.Passages, p)
	}
}

func isWordy(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }

// pack puts a section's groups together into passages.
func pack(markdown string, section []group) []string {
	var texts []string
	var run []span
	flush := func() {
		for _, s := range join(run) {
			texts = append(texts, s.in(markdown))
		}
		run = nil
	}
	for _, g := range section {
		if g.span().size() <= longestGroup {
			run = append(run, g.span())
			continue
		}
		flush()
		texts = append(texts, cut(markdown, g)...)
	}
	flush()
	return texts
}

// join merges adjacent spans up to the usual size. A short last one is not left alone.
func join(spans []span) []span {
	var out []span
	for _, s := range spans {
		if n := len(out) - 1; n >= 0 && (s.end-out[n].start <= usualPassage || spans[len(spans)-1].end-s.start < usualPassage/5) {
			out[n].end = s.end
		} else {
			out = append(out, s)
		}
	}
	return out
}

// cut divides a group that is too long. Each part repeats the introduction, and
// a table's header or the fence of code.
func cut(markdown string, g group) []string {
	var texts []string
	lead := ""
	if len(g) > 1 && g[0].kind == prose && g[0].size() <= usualPassage {
		lead, g = g[0].in(markdown)+"\n\n", g[1:]
	}
	for _, b := range g {
		head, tail, body := frame(markdown, b)
		var parts []span
		switch {
		case b.items != nil:
			for _, item := range b.itemSpans() {
				parts = append(parts, lines(markdown, item, longestGroup)...)
			}
		case b.kind == prose:
			parts = sentences(markdown, body, usualPassage)
		default:
			parts = lines(markdown, body, usualPassage)
		}
		for _, s := range join(parts) {
			texts = append(texts, lead+head+s.in(markdown)+tail)
		}
	}
	return texts
}

// frame separates a block's body from what each part of it must repeat.
func frame(markdown string, b block) (head, tail string, body span) {
	text := b.in(markdown)
	first := strings.SplitAfterN(text, "\n", 3)
	if len(first) < 3 || len(first[0])+len(first[1]) > usualPassage {
		return "", "", b.span
	}
	if b.kind == table {
		head = first[0] + first[1]
	} else if fence := first[0][:len(first[0])-len(strings.TrimLeft(first[0], "`~"))]; b.kind == code && fence != "" {
		head, tail, text = first[0], "\n"+fence, strings.TrimSuffix(text, fence)
	}
	return head, tail, span{b.start + len(head), b.start + len(text)}
}

func (b block) itemSpans() []span {
	spans := make([]span, len(b.items))
	end := b.end
	for i, start := range slices.Backward(b.items) {
		spans[i] = span{min(max(start, b.start), end), end}
		end = spans[i].start
	}
	return spans
}

// lines cuts a span into pieces of at most limit bytes, between lines if it can.
func lines(text string, s span, limit int) []span {
	var out []span
	for s.size() > limit {
		n := breakBefore(text[s.start:s.end], limit)
		out = append(out, span{s.start, s.start + n})
		s.start += n
	}
	return append(out, s)
}

// localLinks returns the other files that a text links to, and whether it is
// little more than a list of them.
func localLinks(markdown string) (files []string, listing bool) {
	if !strings.Contains(markdown, "](") {
		return nil, false
	}
	const labelSize = 40
	listed, other := 0, 0
	for line := range strings.Lines(markdown) {
		before, rest := len(files), len(line)
		if strings.Contains(line, "](") {
			for _, m := range linkPattern().FindAllStringSubmatch(line, -1) {
				if u, err := url.Parse(m[2]); err == nil && m[0][0] != '!' && u.Scheme == "" && u.Host == "" && u.Path != "" {
					files, rest = append(files, u.Path), rest-len(m[0])
				}
			}
		}
		if len(files) > before && rest < labelSize {
			listed += len(line)
		} else if line[0] != '#' {
			other += len(strings.TrimSpace(line))
		}
	}
	return files, len(files) > 1 && listed > 3*other
}
