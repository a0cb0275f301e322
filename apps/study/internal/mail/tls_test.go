package mail

import (
	"strings"
	"testing"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/apps/study/internal/mail/mailtest"
)

func TestAnotherMachineMustOfferTLS(t *testing.T) {
	s := mailtest.Start(t)
	c, err := New(strings.Replace(s.URL, "127.0.0.1", "mail.example", 1), "me@example.com")
	if err != nil {
		t.Fatal(err)
	}
	c.host = "127.0.0.1" // The settings for another machine, aimed at the test's server.
	_, err = c.Send(t.Context(), "key", Message{To: "you@example.com"})
	if kaopu.CodeOf(err) != kaopu.Unavailable || !strings.Contains(err.Error(), "STARTTLS") || len(s.Messages()) > 0 {
		t.Errorf("got %v", err)
	}
}
