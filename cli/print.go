package cli

import (
	"bytes"
	_ "embed"
	"fmt"
	"io"
	"regexp"
	"strings"
	"unicode"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"golang.org/x/text/width"

	"github.com/kaopu-go/kaopu"
)

//go:embed words.json
var wordFile []byte

var words = kaopu.MustPhrases(wordFile)

// plain drops control characters, with which a model or an imported file could
// drive the terminal or overwrite a draft on the screen.
type plain struct{ w io.Writer }

func (p plain) Write(text []byte) (int, error) {
	_, err := p.w.Write(bytes.Map(func(r rune) rune {
		if unicode.IsControl(r) && r != '\n' && r != '\t' {
			return -1
		}
		return r
	}, text))
	return len(text), err
}

func printJSON[T any](w io.Writer, value T) error {
	data, err := json.Marshal(value, jsontext.WithIndent("  "), jsontext.AllowInvalidUTF8(true))
	if err == nil {
		_, err = w.Write(append(data, '\n'))
	}
	return err
}

// printTable aligns columns, counting a Chinese character as two cells.
func printTable(w io.Writer, rows [][]string) {
	widths := map[int]int{}
	for _, row := range rows {
		for i, cell := range row {
			widths[i] = max(widths[i], cells(cell))
		}
	}
	for _, row := range rows {
		var line strings.Builder
		for i, cell := range row {
			line.WriteString(cell + strings.Repeat(" ", widths[i]-cells(cell)+2))
		}
		fmt.Fprintln(w, strings.TrimRight(line.String(), " "))
	}
}

func cells(text string) (n int) {
	for _, r := range text {
		n += runeCells(r)
	}
	return n
}

// runeCells returns how many of a terminal's cells r takes.
func runeCells(r rune) int {
	if unicode.In(r, unicode.Cc, unicode.Cf, unicode.Mn, unicode.Me) {
		return 0
	}
	if kind := width.LookupRune(r).Kind(); kind == width.EastAsianWide || kind == width.EastAsianFullwidth {
		return 2
	}
	return 1
}

func firstLine(text string) string {
	line, _, _ := strings.Cut(strings.TrimSpace(text), "\n")
	return line
}

var safeWord = regexp.MustCompile(`^[\pL\pN_./:@+-]+$`)

// commandLine returns a command that the user can paste, with the same data, person and settings.
func (s *session) commandLine(args ...string) string {
	for _, flag := range [][3]string{{"--data", s.data, ""}, {"--user", s.user, defaultUser}, {"--tenant", s.tenant, "home"},
		{"--tier", s.tier, ""}, {"--tz", s.zone, ""}, {"--lang", s.lang, ""}, {"--now", s.now, ""}} {
		if flag[1] != flag[2] {
			args = append(args, flag[0], flag[1])
		}
	}
	line := s.program.Name
	for _, arg := range args {
		if !safeWord.MatchString(arg) {
			arg = "'" + strings.ReplaceAll(arg, "'", `'\''`) + "'"
		}
		line += " " + arg
	}
	return line
}
