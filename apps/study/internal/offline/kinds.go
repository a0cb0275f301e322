package offline

import (
	"context"

	"github.com/kaopu-go/kaopu/apps/study/internal/answers"
	"github.com/kaopu-go/kaopu/apps/study/internal/chat"
	"github.com/kaopu-go/kaopu/apps/study/internal/plans"
	"github.com/kaopu-go/kaopu/apps/study/internal/practice"
	"github.com/kaopu-go/kaopu/apps/study/internal/progress"
)

// A role says how a clause of some kind stands among the others of its message.
type role int

const (
	// A command is always carried out.
	command role = iota
	// A question is searched for.
	question
	// A followUp, such as "go on", counts only in a message that has no command.
	followUp
	// A remark, such as "thanks", counts only if it is all that the message says.
	remark
)

// A kind is what to do with a clause that is like the examples under its name.
type kind struct {
	role role
	// changes marks a command that makes a draft or a write. direct marks one that takes
	// effect at once, and so must not be put as a question.
	changes, direct bool
	// wish names the one request that clauses of several kinds add up to.
	wish string
	// cue names a list of words, of which a clause with an open slot needs one.
	cue string
	// do takes from the clause each value that it uses.
	do func(t *turn, ctx context.Context, c *clause) error
}

const questionKind = "question"

// kinds has an entry for each kind in examples/.
var kinds = map[string]kind{
	questionKind: {role: question, do: func(t *turn, ctx context.Context, c *clause) error { return t.search(ctx, c.words()) }},
	"overview":   {do: (*turn).overview},
	"read":       {do: (*turn).readLesson},
	"more":       {role: followUp, do: goFurther(answers.More)},
	"example":    {role: followUp, do: goFurther(answers.Example)},
	"goOn":       {role: followUp, do: (*turn).goOn},
	"aside":      {role: remark, do: (*turn).greet},
	"greeting":   {role: remark, do: (*turn).greet},
	"thanks":     {role: remark, do: saying("welcome")},
	"yes":        {role: remark, do: (*turn).agree},
	"no":         {role: followUp, do: calling(chat.WithdrawTool, struct{}{})},
	"cannot":     {do: saying("cannot")},

	"plan":        {wish: "plan", cue: "planCue", do: (*turn).wishPlan},
	"deadline":    {wish: "plan", do: (*turn).wishTiming},
	"pace":        {wish: "plan", do: (*turn).wishTiming},
	"scope":       {wish: "plan", do: (*turn).wishScope},
	"add":         {wish: "plan", do: (*turn).wishMore},
	"drop":        {wish: "plan", do: (*turn).wishLess},
	"tooMuch":     {role: followUp, do: (*turn).askHowToAdjust},
	"start":       {wish: "plan", changes: true, do: (*turn).wishStart},
	"replan":      {wish: "plan", changes: true, do: (*turn).wishReplan},
	"missed":      {wish: "plan", changes: true, do: (*turn).missed},
	"dayOff":      {wish: "plan", changes: true, do: (*turn).wishOff},
	"examLater":   {wish: "plan", changes: true, do: shiftExam(1)},
	"examEarlier": {wish: "plan", changes: true, do: shiftExam(-1)},
	"noDayOff":    {changes: true, do: calling("replan", plans.ReplanRequest{Off: []string{plans.None}})},
	"noExam":      {changes: true, do: calling("replan", plans.ReplanRequest{Exam: plans.None})},
	"repeat":      {changes: true, do: (*turn).repeatPlan},
	"showDay":     {do: (*turn).showDay},
	"showPlan":    {do: calling("currentPlan", plans.Query{All: true})},
	"done":        {changes: true, direct: true, do: tick(false)},
	"undo":        {changes: true, direct: true, do: tick(true)},

	"exercise": {wish: "exercises", cue: "exerciseCue", do: (*turn).wishExercises},
	"studied":  {wish: "exercises", do: (*turn).wishExercises},
	"next":     {role: followUp, do: (*turn).nextQuestion},
	"hint":     {do: coach(practice.Hint)},
	"explain":  {do: coach(practice.Explain)},
	"review":   {do: (*turn).review},
	"wasRight": {changes: true, direct: true, do: rate("good")},
	"wasWrong": {changes: true, direct: true, do: rate("again")},
	"felt":     {changes: true, direct: true, do: rate("")},
	"suspend":  {changes: true, do: suspend(true)},
	"resume":   {changes: true, do: suspend(false)},
	"mockExam": {changes: true, do: (*turn).mockExam},

	"progress":    {do: (*turn).progress},
	"courses":     {do: calling("listCourses", struct{}{})},
	"outline":     {do: (*turn).outline},
	"choose":      {changes: true, do: (*turn).chooseCourse},
	"remove":      {changes: true, do: (*turn).removeCourse},
	"rename":      {changes: true, do: (*turn).renameCourse},
	"refile":      {changes: true, do: correctLesson(nil)},
	"teaches":     {changes: true, do: correctLesson(new(true))},
	"untaught":    {changes: true, do: correctLesson(new(false))},
	"anki":        {do: (*turn).exportAnki},
	"terms":       {cue: "termsCue", do: (*turn).exportTerms},
	"readiness":   {do: (*turn).progress},
	"deletePlan":  {changes: true, do: calling("deleteStudyRecords", progress.Scope{Plan: progress.CurrentPlan})},
	"ics":         {do: calling("exportCalendar", plans.Ref{})},
	"calendar":    {changes: true, do: (*turn).addToCalendar},
	"mail":        {changes: true, do: (*turn).mail},
	"address":     {do: (*turn).mailAddress},
	"delete":      {changes: true, do: (*turn).deleteRecords},
	"preferences": {do: calling(listPreferences, struct{}{})},
}

type handler = func(t *turn, ctx context.Context, c *clause) error

func calling[In any](name string, in In) handler {
	return func(t *turn, _ context.Context, _ *clause) error {
		call(t, name, in)
		return nil
	}
}

func saying(key string) handler {
	return func(t *turn, ctx context.Context, c *clause) error {
		c.values = nil
		t.say(ctx, key)
		return nil
	}
}
