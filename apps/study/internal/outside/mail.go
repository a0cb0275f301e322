package outside

import (
	"context"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/apps/study/internal/dates"
	"github.com/kaopu-go/kaopu/apps/study/internal/mail"
	"github.com/kaopu-go/kaopu/apps/study/internal/progress"
	"github.com/kaopu-go/kaopu/apps/study/internal/prose"
)

// A MailRequest asks to mail the progress report.
type MailRequest struct {
	To string `json:"to" jsonschema:"the address that the learner gave"`
}

// A MailResult means that the mail server accepted the message.
type MailResult struct {
	To        string `json:"to"`
	MessageID string `json:"messageId"`
}

// MailProgress returns the action that mails the caller's progress report.
func MailProgress(source *progress.Progress, client *mail.Client) *kaopu.Action[MailRequest, mail.Message, MailResult] {
	return &kaopu.Action[MailRequest, mail.Message, MailResult]{
		Name:        "mailProgress",
		Description: "Mail the progress report.",
		Allow:       Allowed,
		Draft: func(ctx context.Context, in MailRequest) (mail.Message, error) {
			// In a conversation, an address that came from a passage or was made up is refused.
			if message := kaopu.TurnOf(ctx).Question(); message != "" && !namesAddress(message, in.To) {
				return mail.Message{}, words.Errorf(ctx, kaopu.Invalid, "mail.unnamed")
			}
			report, err := source.Report(ctx, 1)
			if err != nil {
				return mail.Message{}, err
			}
			m := mail.Message{To: strings.TrimSpace(in.To), Subject: words.Say(ctx, "mail.subject", dates.Today(ctx)), Body: report.Text(ctx)}
			return m, m.Check(ctx)
		},
		Summary: func(ctx context.Context, m mail.Message) string {
			return prose.Paragraphs(words.Say(ctx, "mail.summary", m.To, m.Subject), prose.Blockquote(m.Body))
		},
		Replaces: func(newer, older mail.Message) bool { return strings.EqualFold(newer.To, older.To) },
		Rejected: words.Text("mail.rejected"),
		// SMTP cannot be asked whether a mail went, so there is no Lookup.
		Outside: &kaopu.Outside[mail.Message, MailResult]{
			Send: func(ctx context.Context, key string, m mail.Message) (MailResult, error) {
				id, err := client.Send(ctx, key, m)
				return MailResult{To: m.To, MessageID: id}, err
			},
		},
	}
}

// Address returns the expression that matches a mail address within a message.
var Address = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`[\w.%+'-]+@[\w.-]*\w`) })

func namesAddress(message, address string) bool {
	return slices.ContainsFunc(Address().FindAllString(message, -1), func(named string) bool { return strings.EqualFold(named, strings.TrimSpace(address)) })
}
