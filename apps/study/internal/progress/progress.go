// Package progress reports what a learner has done, and deletes their records.
package progress

import (
	"cmp"
	"context"
	"database/sql"
	_ "embed"
	"slices"
	"strconv"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/apps/study/internal/dates"
	"github.com/kaopu-go/kaopu/apps/study/internal/plans"
	"github.com/kaopu-go/kaopu/apps/study/internal/practice"
	"github.com/kaopu-go/kaopu/apps/study/internal/prose"
	"github.com/kaopu-go/kaopu/apps/study/internal/store"
	"github.com/kaopu-go/kaopu/civil"
)

//go:embed words.json
var wordsFile []byte

var words = kaopu.MustPhrases(wordsFile)

// Progress holds the tool that reports a learner's records, and the action that deletes them.
type Progress struct {
	StudyProgress      *kaopu.Tool[Request, Report]
	DeleteStudyRecords *kaopu.Action[Scope, Records, Records]

	plans    *plans.Plans
	practice *practice.Practice
	db       kaopu.DB
}

// New declares the tool and the action.
func New(db kaopu.DB, p *plans.Plans, exercises *practice.Practice) *Progress {
	s := &Progress{plans: p, practice: exercises, db: db}
	s.StudyProgress = &kaopu.Tool[Request, Report]{
		Name:        "studyProgress",
		Description: "Report plans, answers and chapters' readiness.",
		Run:         s.reportWithChapters,
	}
	s.declareDeletion()
	return s
}

// A Request says how many days to look back. Zero means 14. Its Course, by default the
// current one, is the one whose chapters and topics are reported.
type Request struct {
	Days   int    `json:"days,omitzero" minimum:"1" maximum:"366"`
	Course string `json:"course,omitempty"`
}

// A Report is the caller's record of study.
type Report struct {
	// Course is the one that Chapters and Topics are of, and Courses are all that have records.
	Course  practice.Shelf   `json:"course"`
	Courses practice.Shelves `json:"courses"`
	// Chapters are those of the Exam, if the course's plan has one to come, and else all.
	Chapters []practice.Readiness `json:"chapters,omitempty"`
	Exam     string               `json:"exam,omitempty"`
	// Outside has the chapters that were practised, but are not in the Exam.
	Outside []practice.Readiness `json:"outside,omitempty"`
	// Unplanned reports that a replan would give more time to a weak chapter.
	Unplanned bool `json:"unplanned,omitzero"`
	// Plans are the started ones of all courses, the latest first.
	Plans []Plan `json:"plans"`
	// Answered counts the attempts that are right or wrong, here as in Days and Topics. An unsure
	// one is neither until the learner rates it, and Unrated counts those that await a rating.
	Answered int `json:"answered"`
	Right    int `json:"right"`
	Unrated  int `json:"unrated,omitzero"`
	Due      int `json:"due"`
	// Streak counts the days in a row with some study, up to today or yesterday.
	Streak int `json:"streak"`
	// Days has one entry for each recent day, ending with today.
	Days []Day `json:"days"`
	// Topics has the weakest first.
	Topics []Topic `json:"topics"`
}

// A Plan counts a plan's days.
type Plan struct {
	ID   string `json:"id"`
	Goal string `json:"goal"`
	// Course is its course's id, and Title that course's title.
	Course  string `json:"course"`
	Title   string `json:"title"`
	Removed bool   `json:"removed,omitzero"`
	Days    int    `json:"days"`
	Done    int    `json:"done"`
	Behind  int    `json:"behind"`
}

// A Day is one date's study. Minutes are those planned for the days that
// were Finished on it.
type Day struct {
	Date     string `json:"date"`
	Finished int    `json:"finished"`
	Minutes  int    `json:"minutes"`
	Answered int    `json:"answered"`
	Right    int    `json:"right"`
}

// A Topic counts the attempts on one topic.
type Topic struct {
	Topic    string `json:"topic"`
	Answered int    `json:"answered"`
	Right    int    `json:"right"`
}

// tally counts the judged attempts that meet a condition by one of their columns.
func (s *Progress) tally(ctx context.Context, column, condition string, args ...any) ([]Topic, error) {
	return kaopu.Select(ctx, s.db, func(rows *sql.Rows, t *Topic) error { return rows.Scan(&t.Topic, &t.Answered, &t.Right) },
		"SELECT "+column+", COUNT(CASE WHEN verdict <> 'unsure' THEN 1 END), COUNT(CASE WHEN verdict = 'right' THEN 1 END) FROM study_attempts WHERE"+store.Mine+condition+" GROUP BY 1 ORDER BY 1", args...)
}

func (s *Progress) reportWithChapters(ctx context.Context, in Request) (Report, error) {
	report, err := s.report(ctx, cmp.Or(in.Days, 14), in.Course)
	if err != nil || report.Course.Removed {
		return report, err
	}
	p, _, err := s.plans.Latest(ctx, report.Course.Course)
	if err != nil {
		return report, err
	}
	on, scope := kaopu.CallerOf(ctx).Now(), plans.Plan{}
	if exam, err := civil.ParseDate(p.Exam); err == nil && !exam.Before(dates.Today(ctx)) {
		report.Exam, on, scope = p.Exam, exam.In(on.Location()), p
	}
	report.Chapters, report.Outside, err = s.practice.Readiness(ctx, report.Course.Course, scope, on)
	if kaopu.CodeOf(err) == kaopu.NotFound { // Cards that lost their passage have no course.
		return report, nil
	}
	report.Unplanned = report.Exam != "" && p.Status(ctx).Next > 0 && slices.ContainsFunc(report.Chapters, func(r practice.Readiness) bool {
		return r.Standing == practice.Weak && !slices.Contains(p.Weak, r.Title)
	})
	return report, err
}

// Report returns the caller's record without its chapters, with an entry for each of the last few days.
func (s *Progress) Report(ctx context.Context, days int) (Report, error) {
	return s.report(ctx, days, "")
}

func (s *Progress) report(ctx context.Context, days int, course string) (report Report, err error) {
	if report.Course, report.Courses, err = s.practice.Shelf(ctx, course); err != nil {
		return report, err
	}
	started, err := s.plans.All(ctx)
	if err != nil {
		return report, err
	}
	daily, err := s.tally(ctx, "day", "")
	if err != nil {
		return report, err
	}
	inCourse := "AND exercise IN (SELECT exercise FROM study_cards WHERE" + store.Mine + "AND course IN ($1, ''))"
	if report.Topics, err = s.tally(ctx, "topic", inCourse, report.Course.Course); err != nil {
		return report, err
	}
	err = s.db.QueryRow(ctx, "SELECT COUNT(*) FROM study_attempts WHERE"+store.Mine+
		"AND verdict = 'unsure' AND seq IN (SELECT MAX(seq) FROM study_attempts WHERE"+store.Mine+"GROUP BY exercise)").Scan(&report.Unrated)
	if err != nil {
		return report, err
	}
	report.Topics = slices.DeleteFunc(report.Topics, func(t Topic) bool { return t.Answered == 0 })
	slices.SortStableFunc(report.Topics, func(a, b Topic) int { return a.Right*b.Answered - b.Right*a.Answered })

	byDate := map[string]Day{}
	for _, t := range daily {
		byDate[t.Topic] = Day{Answered: t.Answered, Right: t.Right}
		report.Answered, report.Right = report.Answered+t.Answered, report.Right+t.Right
	}
	for _, p := range started {
		status := p.Status(ctx)
		plan := Plan{ID: p.ID, Goal: p.Goal, Course: p.Course, Days: len(p.Days), Done: status.Done, Behind: status.Behind}
		for _, shelf := range report.Courses {
			if shelf.Course == p.Course {
				plan.Title, plan.Removed = shelf.Title, shelf.Removed
			}
		}
		report.Plans = append(report.Plans, plan)
		for _, day := range p.Days {
			d := byDate[day.Done]
			d.Finished, d.Minutes = d.Finished+1, d.Minutes+day.Minutes
			byDate[day.Done] = d
		}
	}
	now := dates.Today(ctx)
	for back := days - 1; back >= 0; back-- {
		d := byDate[now.AddDays(-back).String()]
		d.Date = now.AddDays(-back).String()
		report.Days = append(report.Days, d)
	}
	for date := now; ; date = date.AddDays(-1) {
		if _, studied := byDate[date.String()]; studied {
			report.Streak++
		} else if date != now {
			break
		}
	}
	report.Due = report.Courses.Due()
	return report, nil
}

// Text words the report, and is plain enough for both the chat and a mail.
func (p Report) Text(ctx context.Context) string {
	if len(p.Plans)+p.Answered+p.Unrated == 0 {
		return p.FiguresText(ctx)
	}
	return prose.Paragraphs(p.readinessSentence(ctx), p.FiguresText(ctx), p.adviceText(ctx))
}

// FiguresText is the part of Text that a card can show in its place.
func (p Report) FiguresText(ctx context.Context) string {
	if len(p.Plans)+p.Answered+p.Unrated == 0 {
		return words.Say(ctx, "progress.none")
	}
	var lines []string
	for _, plan := range p.Plans {
		line := words.Say(ctx, "progress.plan", plan.Goal, plan.Done, plan.Days)
		if plan.Removed {
			line += words.Say(ctx, "progress.removed")
		} else if plan.Behind > 0 {
			line += words.Say(ctx, "progress.behind", plan.Behind)
		}
		lines = append(lines, line+words.Say(ctx, "progress.course", plan.Title))
	}
	lines = append(lines, words.Say(ctx, "progress.answers", p.Answered, p.Right))
	if p.Unrated > 0 {
		lines = append(lines, words.Say(ctx, "progress.unrated", p.Unrated))
	}
	lines = append(lines, p.dueText(ctx), words.Say(ctx, "progress.streak", p.Streak))
	return prose.Paragraphs(words.Say(ctx, "progress.heading", dates.Today(ctx))+"\n"+prose.Bullets(lines), p.readinessText(ctx))
}

// adviceText names the weakest topics and the chapters practised outside the exam, and says if a replan would give them more time.
func (p Report) adviceText(ctx context.Context) string {
	var lines, weak []string
	for _, t := range p.Weakest() {
		weak = append(weak, words.Say(ctx, "progress.topic", t.Topic, t.Right, t.Answered))
	}
	if len(weak) > 0 {
		lines = append(lines, words.Say(ctx, "progress.weak", prose.Join(ctx, weak))+words.Say(ctx, "progress.course", p.Course.Title))
	}
	if practised := chapterLines(ctx, p.Outside); len(practised) > 0 {
		lines = append(lines, words.Say(ctx, "ready.outside")+"\n"+prose.Bullets(practised))
	}
	if p.Unplanned {
		lines = append(lines, words.Say(ctx, "ready.replan"))
	}
	return prose.Paragraphs(lines...)
}

func (p Report) dueText(ctx context.Context) string {
	var parts []string
	for _, shelf := range p.Courses {
		if shelf.Due > 0 {
			parts = append(parts, strconv.Itoa(shelf.Due)+words.Say(ctx, "progress.course", shelf.Title))
		}
	}
	return words.Say(ctx, "progress.due", cmp.Or(prose.Join(ctx, parts), "0"))
}

// readinessText lists the chapters that have been practised, and names those of an exam that have not.
func (p Report) readinessText(ctx context.Context) string {
	const named = 8
	lines := chapterLines(ctx, p.Chapters)
	var untouched []string
	for _, r := range p.Chapters {
		if r.Answered == 0 {
			untouched = append(untouched, r.Title)
		}
	}
	heading := words.Say(ctx, "ready.heading", p.Course.Title)
	if p.Exam != "" {
		if heading = words.Say(ctx, "ready.exam", p.Course.Title, p.Exam); len(untouched) > 0 {
			lines = append(lines, words.Say(ctx, "ready.untouched", prose.List(ctx, untouched, named)))
		}
	}
	if len(lines) == 0 {
		return ""
	}
	return heading + "\n" + prose.Bullets(lines)
}

// chapterLines words the readiness of each chapter that has been practised.
func chapterLines(ctx context.Context, chapters []practice.Readiness) (lines []string) {
	for _, r := range chapters {
		switch standing := words.Say(ctx, "ready."+string(r.Standing)); {
		case r.Answered == 0:
		case r.Standing == practice.Untested: // Its percentage would say little but that.
			lines = append(lines, words.Say(ctx, "ready.fewAnswers", r.Title, standing, r.Right, r.Answered))
		default:
			lines = append(lines, words.Say(ctx, "ready.chapter", r.Title, standing, r.Percent, r.Right, r.Answered))
		}
	}
	return lines
}

// readinessSentence answers "am I ready?".
func (p Report) readinessSentence(ctx context.Context) string {
	counts := map[practice.Standing]int{}
	for _, r := range p.Chapters {
		counts[r.Standing]++
	}
	switch all := len(p.Chapters); all {
	case 0:
		return ""
	case counts[practice.Ready]:
		return words.Say(ctx, "ready.yes")
	case counts[practice.Untested]:
		return words.Say(ctx, "ready.unknown")
	default:
		return words.Say(ctx, "ready.notYet", counts[practice.Ready], all, counts[practice.Weak], counts[practice.Untested])
	}
}

// Weakest returns up to three topics on which less than two thirds of the answers were right.
func (p Report) Weakest() (weak []Topic) {
	for _, t := range p.Topics {
		if t.Right*3 < t.Answered*2 && len(weak) < 3 {
			weak = append(weak, t)
		}
	}
	return weak
}
