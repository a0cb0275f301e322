// Package outside holds the study assistant's actions on other systems: a calendar, mail,
// and the paid model that writes mock exams.
package outside

import (
	_ "embed"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/apps/study/internal/mail"
	"github.com/kaopu-go/kaopu/apps/study/internal/plans"
	"github.com/kaopu-go/kaopu/apps/study/internal/practice"
	"github.com/kaopu-go/kaopu/core"
)

//go:embed words.json
var wordsFile []byte

var words = kaopu.MustPhrases(wordsFile)

// Outside holds the actions. Each is nil unless its system is configured.
type Outside struct {
	AddPlanToCalendar *kaopu.Action[plans.Ref, CalendarWrite, CalendarResult]
	MailProgress      *kaopu.Action[MailRequest, mail.Message, MailResult]
	CreateMockExam    *kaopu.Action[ExamRequest, ExamOrder, practice.Exam]
}

// Allowed reports whether a caller may use actions that cost money or leave the database.
func Allowed(c kaopu.Caller) bool { return c.Role != kaopu.RoleViewer && c.Tier != core.TierBasic }
