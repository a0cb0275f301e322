package document

import (
	"context"
	"errors"
	"iter"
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

var errRepeats = errors.New("the passages repeat too much")

// SetMarkdown gives d the passages of a text and, if d has no title, that of
// its first heading. A section that only links to other files is left out,
// unless the whole document is a table of contents.
//
// Each passage repeats its headings, and perhaps an introduction. SetMarkdown
// fails if that makes the passages far larger than the text, or if ctx ends.
func (d *Document) SetMarkdown(ctx context.Context, markdown string) error {
	const free, growth, most = 16 << 10, 12, 64 << 20
	room := min(free+growth*len(markdown), most)
	add := func(p Passage) error {
		if room -= d.sizeOf(p); room < 0 {
			return errRepeats
		}
		d.add(p)
		return ctx.Err()
	}
	links, listing := localLinks(markdown)
	d.Contents = listing && len(links) >= 3
	if d.Contents || FrontPage(d.Source) {
		for _, link := range links {
			d.Links = append(d.Links, path.Join(path.Dir(d.Source), link))
		}
	}

	all := headQuestions(markdown, blocks(markdown))
	var trail []block
	// regions has the open regions, each with the trail from before it.
	type open struct {
		kind  string
		trail []block
	}
	var regions []open
	for len(all) > 0 {
		switch h := all[0]; {
		case h.kind == region && h.title != "":
			regions, all = append(regions, open{h.title, slices.Clone(trail)}), all[1:]
			continue
		case h.kind == region:
			if n := len(regions) - 1; n >= 0 {
				trail, regions = regions[n].trail, regions[:n]
			}
			all = all[1:]
			continue
		case h.kind == heading:
			all = all[1:]
			trail = slices.DeleteFunc(trail, func(b block) bool { return b.level >= h.level })
			if d.Title == "" && (h.level == 1 || len(d.Passages) == 0 && len(regions) == 0) {
				d.Title = h.title
			}
			if h.title != d.Title && h.title != "" {
				trail = append(trail, h)
				if len(all) == 0 || all[0].kind == heading && all[0].level <= h.level {
					// Nothing stands under it, so it is a statement in its own right.
					if err := add(Passage{Headings: titles(trail[:len(trail)-1]), Text: h.title}); err != nil {
						return err
					}
				}
			}
			continue
		}
		n := slices.IndexFunc(all, func(b block) bool { return b.kind == heading || b.kind == region })
		if n < 0 {
			n = len(all)
		}
		var kind string
		if len(regions) > 0 {
			kind = regions[len(regions)-1].kind
		}
		headings := titles(trail)
		for p := range section(markdown, all[:n], kind) {
			p.Headings = headings
			if _, navigation := localLinks(p.Text); navigation && !d.Contents {
				room -= len(p.Text)
			} else if err := add(p); err != nil {
				return err
			}
			if room < 0 {
				return errRepeats
			}
		}
		all = all[n:]
	}
	return nil
}

// section returns the passages of the blocks under one heading, in a region of some kind or in none.
func section(markdown string, all []block, kind string) iter.Seq[Passage] {
	return func(yield func(Passage) bool) {
		role := Role(kind)
		switch whole := group(all).span(); {
		case kind == Exercise && whole.size() <= 2*longestGroup:
			yield(exercise(whole.in(markdown)))
			return
		case kind == Exercise:
			role = Questions
		case kind == Box:
			role = Teaching
		}
		for text := range pack(markdown, groups(markdown, all)) {
			if !yield(Passage{Text: text, Role: role}) {
				return
			}
		}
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
	text, marks := takeMarks(p.Text)
	if p.Text, p.Marks = text, append(p.Marks, marks...); showsWords(p.Text) || strings.HasPrefix(p.Text, "![") && len(p.Headings)+len(d.Passages) > 0 {
		d.Passages = append(d.Passages, p)
	}
}

// showsWords reports whether Markdown has a letter or digit outside the addresses of its links. Most have one before any link.
func showsWords(markdown string) bool {
	before, _, _ := strings.Cut(markdown, "[")
	return strings.ContainsFunc(before, isWordy) || strings.ContainsFunc(Visible(markdown), isWordy)
}

func isWordy(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }

// pack puts a section's groups together into passages.
func pack(markdown string, section []group) iter.Seq[string] {
	return func(yield func(string) bool) {
		var run []span
		flush := func() bool {
			for _, s := range join(run) {
				if !yield(s.in(markdown)) {
					return false
				}
			}
			run = nil
			return true
		}
		for _, g := range section {
			if g.span().size() <= longestGroup {
				run = append(run, g.span())
			} else if !flush() || !cut(markdown, g, yield) {
				return
			}
		}
		flush()
	}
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
// a table's header or the fence of code. It reports whether yield took every part.
func cut(markdown string, g group, yield func(string) bool) bool {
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
		case b.kind == table:
			parts = rows(markdown, body)
		default:
			parts = lines(markdown, body, usualPassage)
		}
		for _, s := range join(parts) {
			if !yield(lead + head + s.in(markdown) + tail) {
				return false
			}
		}
	}
	return true
}

// frame separates a block's body from what each part of it must repeat.
func frame(markdown string, b block) (head, tail string, body span) {
	text := b.in(markdown)
	first := strings.SplitAfterN(text, "\n", 3)
	if len(first) < 3 || len(first[0])+len(first[1]) > longestGroup {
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

// rows cuts a table's body between rows only, unless one is too long for a passage.
func rows(text string, s span) (out []span) {
	for row := range strings.Lines(text[s.start:s.end]) {
		out = append(out, lines(text, span{s.start, s.start + len(row)}, longestGroup)...)
		s.start += len(row)
	}
	return out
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
