package cli

import "testing"

func TestWithdrawnTextIsMeasuredAsATerminalWrapsIt(t *testing.T) {
	for text, want := range map[string]int{
		"short": 0, "0123456789": 0, "0123456789x": 1, "0123456789\nx": 1, "a\n\n": 2,
		"明天吃什么": 0, "a明天吃什么": 1, "cafe\u0301 noir!": 0, "\tabc": 1,
	} {
		if got := rowsBelowFirst(text, 10); got != want {
			t.Errorf("%q: got %d, want %d", text, got, want)
		}
	}
}
