package cli

import (
	"context"
	"fmt"
	"os"
	"strings"

	"golang.org/x/term"

	"github.com/kaopu-go/kaopu"
)

// stream prints a run's answer, and leaves out text that the run withdraws. A terminal
// shows the text as it comes, and erases it on a reset. A pipe or a file cannot take
// text back, so it gets the answer when the run ends.
func (s *session) stream(ctx context.Context, run *kaopu.Run, lang kaopu.Language) error {
	var answer strings.Builder
	_, _, live := s.screenSize()
	for e, err := range run.Events(ctx, "") {
		switch {
		case err != nil:
			return err
		case e.Type == kaopu.EventText:
			answer.WriteString(e.Text)
			if live {
				fmt.Fprint(s.out, e.Text)
			}
		case e.Type == kaopu.EventReset && answer.Len() > 0:
			if live {
				s.erase(answer.String(), lang)
			}
			answer.Reset()
		}
	}
	if !live {
		fmt.Fprint(s.out, answer.String())
	}
	if answer.Len() > 0 && !strings.HasSuffix(answer.String(), "\n") {
		fmt.Fprintln(s.out)
	}
	return nil
}

// screenSize returns false unless standard output is a terminal that can move its cursor.
func (s *session) screenSize() (columns, rows int, ok bool) {
	file, ok := s.terminal.Out.(*os.File)
	if !ok || s.terminal.Getenv("TERM") == "dumb" {
		return 0, 0, false
	}
	columns, rows, err := term.GetSize(int(file.Fd()))
	return columns, rows, err == nil && columns > 0
}

// erase takes the text that was just printed off the screen. If some has scrolled out
// of reach, it says that the text was withdrawn.
func (s *session) erase(text string, lang kaopu.Language) {
	columns, rows, _ := s.screenSize()
	up := rowsBelowFirst(text, columns)
	fmt.Fprint(s.terminal.Out, "\r"+strings.Repeat("\x1b[A", min(up, rows))+"\x1b[J")
	if up >= rows {
		fmt.Fprintf(s.out, "%s\n\n", words.In(lang, "restarted"))
	}
}

// rowsBelowFirst counts how far down the cursor moves when text is printed from the start of a row.
func rowsBelowFirst(text string, columns int) (rows int) {
	column := 0
	for _, r := range text {
		switch width := runeCells(r); {
		case r == '\n':
			rows, column = rows+1, 0
		case r == '\t':
			column = max(column, min(column/8*8+8, columns-1))
		case column+width > columns:
			rows, column = rows+1, width
		default:
			column += width
		}
	}
	return rows
}
