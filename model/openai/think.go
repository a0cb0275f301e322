package openai

import "strings"

const (
	thinkOpen  = "<think>"
	thinkClose = "</think>"
	space      = " \t\r\n"
)

// A thinkFilter removes the <think> blocks that some servers leave in the text,
// however the text is split. A tag that follows a backquote is only a mention,
// and so is one in the middle of a complete answer that is never closed.
type thinkFilter struct {
	// held is what may yet turn out to start a block, or else the open block.
	held   []byte
	inside bool
	// last is the last byte shown; zero before the answer has begun.
	last byte
	// trim drops the white space after a block that preceded the answer.
	trim bool
}

// write takes a piece and returns what can be shown now.
func (f *thinkFilter) write(piece string) string {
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
func (f *thinkFilter) skip(piece string) (rest string) {
	tail := string(f.held[max(len(f.held)-len(thinkClose), 0):])
	_, rest, closed := strings.Cut(tail+piece, thinkClose)
	if closed {
		f.held, f.inside, f.trim = f.held[:0], false, f.last == 0
	} else {
		f.held = append(f.held, piece...)
	}
	return rest
}

// scan returns the text up to the next opening tag, and what follows the tag.
func (f *thinkFilter) scan(piece string) (text, rest string) {
	piece, f.held = string(f.held)+piece, f.held[:0]
	if f.trim {
		piece = strings.TrimLeft(piece, space)
	}
	text, rest, opened := strings.Cut(piece, thinkOpen)
	if i := strings.LastIndexByte(text, '<'); !opened && i >= 0 && strings.HasPrefix(thinkOpen, text[i:]) {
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
		text += f.show(thinkOpen)
	default:
		f.held, f.inside = append(f.held, thinkOpen...), true
	}
	return text, rest
}

func (f *thinkFilter) show(text string) string {
	if text != "" {
		f.last, f.trim = max(text[len(text)-1], 1), false
	}
	return text
}

// flush returns what was held back and turned out to be text.
func (f *thinkFilter) flush(truncated bool) string {
	if f.inside && (f.last == 0 || truncated) {
		return ""
	}
	return string(f.held)
}
