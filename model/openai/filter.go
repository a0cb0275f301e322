package openai

import "strings"

const space = " \t\r\n"

// A textFilter removes what is in a model's text but is not its answer: the
// reasoning that some servers leave there, and tool results that a small model
// echoes or makes up in its chat template's markup.
type textFilter struct{ reasoning, results blockFilter }

func newTextFilter() textFilter {
	return textFilter{blockFilter{open: "<think>", close: "</think>"}, blockFilter{open: "<tool_response>", close: "</tool_response>"}}
}

func (f *textFilter) write(piece string) string { return f.results.write(f.reasoning.write(piece)) }

func (f *textFilter) flush(truncated bool) string {
	return f.results.write(f.reasoning.flush(truncated)) + f.results.flush(truncated)
}

// A blockFilter removes the blocks between two tags, however the text is split. A
// tag that follows a backquote is only a mention, and so is one in the middle of a
// complete answer that is never closed.
type blockFilter struct {
	open, close string
	// held is what may yet turn out to start a block, or else the open block.
	held   []byte
	inside bool
	// last is the last byte shown; zero before the answer has begun.
	last byte
	// trim drops the white space after a block that preceded the answer.
	trim bool
}

// write takes a piece and returns what can be shown now.
func (f *blockFilter) write(piece string) string {
	if piece == "" {
		return ""
	}
	if f.last != 0 && len(f.held) == 0 && strings.IndexByte(piece, '<') < 0 {
		return f.show(piece)
	}
	var shown strings.Builder
	for piece != "" {
		var text string
		if f.inside {
			piece = f.skip(piece)
		} else {
			text, piece = f.scan(piece)
		}
		shown.WriteString(text)
	}
	return shown.String()
}

// skip holds piece as part of the open block, and returns what follows the block.
func (f *blockFilter) skip(piece string) (rest string) {
	tail := string(f.held[max(len(f.held)-len(f.close), 0):])
	_, rest, closed := strings.Cut(tail+piece, f.close)
	if closed {
		f.held, f.inside, f.trim = f.held[:0], false, f.last == 0
	} else {
		f.held = append(f.held, piece...)
	}
	return rest
}

// scan returns the text up to the next opening tag, and what follows the tag.
func (f *blockFilter) scan(piece string) (text, rest string) {
	piece, f.held = string(f.held)+piece, f.held[:0]
	if f.trim {
		piece = strings.TrimLeft(piece, space)
	}
	// A chat template may have opened the block itself, so that the answer starts by closing it.
	if start := strings.TrimLeft(piece, space); f.last == 0 && strings.HasPrefix(start, f.close) {
		f.trim = true
		return "", start[len(f.close):]
	} else if f.last == 0 && strings.HasPrefix(f.close, start) {
		f.held = append(f.held, piece...)
		return "", ""
	}
	text, rest, opened := strings.Cut(piece, f.open)
	if i := strings.LastIndexByte(text, '<'); !opened && i >= 0 && strings.HasPrefix(f.open, text[i:]) {
		text = text[:i]
	}
	if f.last == 0 && strings.Trim(text, space) == "" {
		text = ""
	}
	f.show(text)
	switch {
	case !opened:
		f.held = append(f.held, piece[len(text):]...)
	case f.last == '`':
		text += f.show(f.open)
	default:
		f.held, f.inside = append(f.held, f.open...), true
	}
	return text, rest
}

func (f *blockFilter) show(text string) string {
	if text != "" {
		f.last, f.trim = max(text[len(text)-1], 1), false
	}
	return text
}

// flush returns what was held back and turned out to be text.
func (f *blockFilter) flush(truncated bool) string {
	if f.inside && (f.last == 0 || truncated) {
		return ""
	}
	return string(f.held)
}
