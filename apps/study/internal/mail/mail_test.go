package mail_test

import (
	"strings"
	"testing"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/apps/study/internal/mail"
	"github.com/kaopu-go/kaopu/apps/study/internal/mail/mailtest"
	"github.com/kaopu-go/kaopu/core"
)

var report = mail.Message{To: "王老师 <wang@example.com>", Subject: strings.Repeat("本周学习进度", 8), Body: "完成 3 天。\n.\nBcc: other@example.com\n"}

func send(t *testing.T, url, key string, m mail.Message) (string, error) {
	t.Helper()
	c, err := mail.New(url, "靠谱 <kaopu@example.com>")
	if err != nil {
		t.Fatal(err)
	}
	return c.Send(t.Context(), key, m)
}

func TestChineseMailArrivesAsWrittenWithAnIDFromItsKey(t *testing.T) {
	s := mailtest.Start(t)
	for i, key := range []string{"one", "one", "two\r\nBcc: x"} {
		id, err := send(t, s.URL, key, report)
		if err != nil {
			t.Fatal(err)
		}
		got := s.Messages()
		if want := (mailtest.Received{To: "wang@example.com", Subject: report.Subject, Body: report.Body, ID: id}); got[i] != want {
			t.Errorf("got %q, want %q", got[i], want)
		}
		if (id == got[0].ID) != (key == "one") {
			t.Errorf("key %q gave %s", key, id)
		}
	}
}

func TestOnlyACertainFailureIsARefusal(t *testing.T) {
	for fault, want := range map[mailtest.Fault]struct {
		code core.Code
		kept int
	}{
		mailtest.RefuseRecipient:      {kaopu.Unavailable, 0},
		mailtest.RefuseData:           {kaopu.Unavailable, 0},
		mailtest.HangUpAfterData:      {kaopu.Internal, 1},
		mailtest.HangUpAfterAccepting: {"", 1},
	} {
		s := mailtest.Start(t)
		s.Fail(fault)
		if _, err := send(t, s.URL, "key", report); kaopu.CodeOf(err) != want.code || len(s.Messages()) != want.kept {
			t.Errorf("fault %d: got %v and %d messages", fault, err, len(s.Messages()))
		}
	}
}

func TestAWrongPasswordOrMissingTLSIsARefusal(t *testing.T) {
	s := mailtest.Start(t)
	for _, url := range []string{strings.Replace(s.URL, "mail-secret", "wrong-secret", 1), strings.Replace(s.URL, "smtp:", "smtps:", 1)} {
		if _, err := send(t, url, "key", report); kaopu.CodeOf(err) != kaopu.Unavailable || strings.Contains(err.Error(), "secret") {
			t.Errorf("got %v", err)
		}
	}
}

func TestHeadersCannotBeInjected(t *testing.T) {
	s := mailtest.Start(t)
	for _, m := range []mail.Message{
		{To: "a@example.com\r\nBcc: b@example.com"}, {To: "a@example.com, b@example.com"}, {To: "nobody"},
		{To: "a@example.com", Subject: "Hello\nBcc: b@example.com"},
	} {
		if _, err := send(t, s.URL, "key", m); kaopu.CodeOf(err) != kaopu.Invalid || len(s.Messages()) > 0 {
			t.Errorf("%q: got %v", m, err)
		}
	}
}

func TestBadSettingsAreRefusedWithoutBeingQuoted(t *testing.T) {
	for _, url := range []string{"", "mail.example:587", "smtp://me:secret#1@mail.example", "smtp://me:secret@mail.example:99999"} {
		if _, err := mail.New(url, "me@example.com"); kaopu.CodeOf(err) != kaopu.Invalid || strings.Contains(err.Error(), "secret") {
			t.Errorf("%q: got %v", url, err)
		}
	}
}
