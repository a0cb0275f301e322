package offline

import (
	"slices"
	"strings"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/list"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/meals"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/mention"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/pantry"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/shopping"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/stance"
	"github.com/kaopu-go/kaopu/civil"
	"github.com/kaopu-go/kaopu/intent"
)

// The calls that make drafts.
const (
	planMeal       = "planMeal"
	saveMeal       = "saveMeal"
	changePlan     = "changePlan"
	updatePantry   = "updatePantry"
	changeShopping = "changeShopping"
	discardDraft   = "discardDraft"
)

// A situation is what a message is read against.
type situation struct {
	lang        kaopu.Language
	today       civil.Date
	titles      []string // of the recipes
	allergens   []string // of the thread
	atHome      []string
	toBuy       []string
	saved       []meals.Saved // from a week ago on
	hand        meals.InHand
	movedOn     bool // since the plan in hand was saved, the thread has turned to the pantry or the list
	preferences []kaopu.Preference
	// last is the thread's newest pending draft, and asked is the request that made it.
	last      kaopu.Draft
	asked     requests
	about     topic // of the previous message
	hasRecipe func(name string) bool
}

// requests are the inputs of the actions.
type requests struct {
	pantry  []pantry.Change
	list    shopping.Request
	changes []meals.Change
}

// An answer is what to do about a message.
type answer struct {
	calls []kaopu.ToolCall
	text  []string
	// question is for the household's notes.
	question    string
	needsAnswer bool
	suggestions []string
	topic       topic
	// corrects says that the calls are to replace the pending draft.
	corrects bool
}

// A reading turns one message into an answer.
type reading struct {
	stance *stance.Reading // see stances
	situation
	mention.Message
	raw     []intent.Clause
	clauses []clause
	asRead  []clause // as they were split, before any was read
	vouched []int    // the clauses that are understood from their numbers

	requests
	answer
	plan plan
	fix  correction

	// The foods and days that "it" and "that night" stand for.
	lastFoods, lastWhens []mention.Mention
}

// A doubt stops a message from changing anything. Its key names the phrase that says why.
type doubt struct {
	key   string
	args  []any
	about clause
}

func (d *doubt) Error() string { return d.key }

func ask(key string, args ...any) error { return &doubt{key: key, args: args} }

const keyNotUnderstood = "notUnderstood"

func notUnderstood(c clause) error { return &doubt{key: keyNotUnderstood, about: c} }

func newReading(message string, s situation) *reading {
	r := &reading{situation: s, Message: mention.Find(message, s.today, mention.Names{Dishes: s.titles, Things: slices.Concat(s.atHome, s.toBuy), Served: s.whenServed})}
	r.split()
	r.asRead = slices.Clone(r.clauses)
	if s.about.Food != "" && s.last.ID == "" {
		r.lastFoods = []mention.Mention{{Mark: intent.Mark{Slot: mention.Food}, Name: s.about.Food}}
	}
	return r
}

// clone returns a copy of a reading that has only been split, to be read in another way.
func (r *reading) clone() *reading {
	c := *r
	c.raw, c.clauses = slices.Clone(r.raw), slices.Clone(r.clauses)
	return &c
}

func (r *reading) read() error {
	if err := r.account(); err != nil {
		return err
	} else if r.onlyAsks() {
		r.showDays(daysOf(r.Mentions))
		return nil
	}
	return r.readClauses()
}

func (r *reading) readClauses() error {
	for i := range r.clauses {
		c := r.clauses[i]
		read := kinds[c.Kind].read
		if r.echoes(c) {
			continue
		} else if r.refusedNext(c) {
			read = (*reading).readStance
		}
		if read != nil {
			if err := read(r, c); err != nil {
				return err
			}
		}
		if foods := c.foods(); foods != nil {
			r.lastFoods = foods
		}
		if whens := c.whens(); daysOf(whens) != nil {
			r.lastWhens = whens
		}
	}
	for _, finish := range []func() error{r.correct, r.remember, r.settleDaysOff, r.countMoved, r.finishPlan} {
		if err := finish(); err != nil {
			return err
		}
	}
	r.draft()
	return nil
}

// echoes reports whether a clause that names nothing only says again what the one before it did, as in "move Tuesday to Friday, just move it".
func (r *reading) echoes(c clause) bool {
	if c.index == 0 || c.filled != nil {
		return false
	}
	before := r.clauses[c.index-1]
	again := c.Kind == before.Kind && c.is("replace", "copy", "move", "exchange", "add-dish") || c.is("replace-all") && before.is("replace") && !c.cued(cueAll)
	return again && before.filled != nil && !c.cued(cueNot, cueDoubt) ||
		c.is(stance.RefuseIt) && before.is("replace", "remove") && before.foods() != nil && c.Unknown == nil || c.is("bought-all") && before.is("gone")
}

// draft puts the calls that make drafts before the look-ups.
func (r *reading) draft() {
	lookUps := r.calls
	r.calls = nil
	corrects := func(action string) bool { return r.fix.resent && r.last.Action == action }
	r.buyFromList()
	if len(r.pantry) > 0 {
		r.call(updatePantry, pantry.Request{Changes: r.pantry, Correct: corrects(updatePantry)})
	}
	if r.list.Correct = corrects(changeShopping); !isEmpty(r.list) {
		r.call(changeShopping, r.list)
	}
	cleared := list.Map(list.Filter(r.changes, clears), func(c meals.Change) string { return c.Date })
	r.changes = list.Filter(r.changes, func(c meals.Change) bool { return c.Op != meals.Edit || !slices.Contains(cleared, c.Date) })
	if len(r.changes) > 0 {
		r.call(changePlan, meals.ChangeRequest{Changes: r.changes, Correct: corrects(changePlan)})
	}
	if r.fix.withdraws || r.fix.resent && !slices.ContainsFunc(r.calls, func(c kaopu.ToolCall) bool { return c.Name == r.last.Action }) {
		r.call(discardDraft, struct{}{})
	}
	r.corrects = r.fix.follows && r.fix.resent
	r.calls = append(r.calls, lookUps...)
}

func (r *reading) call(name string, input any) { r.calls = append(r.calls, kaopu.Calling(name, input)) }

func (r *reading) say(key string, args ...any) {
	r.text = append(r.text, phrases.In(r.lang, key, args...))
}

func (r *reading) hasKind(names ...string) bool {
	return slices.ContainsFunc(r.clauses, func(c clause) bool { return c.is(names...) })
}

// chat answers a message that asks for nothing.
func (r *reading) chat() {
	switch {
	case r.hasKind("thanks"):
		r.say("thanks")
	case r.hasKind("yes"):
		r.sayYes()
	case len(r.clauses) == 0 || r.hasKind("help"):
		r.say("help")
	case r.hasKind("low", "item"):
		r.answer = r.explain(&doubt{key: "nothingAsked", about: r.clauses[0]})
	case r.hasKind("no", "cancel-it") && r.last.ID == "":
		r.say("nothingToWithdraw")
	case r.hasKind("negated", "no", stance.Allow):
		r.say("unchanged")
	default:
		r.say("nothingAsked")
		r.needsAnswer = true
	}
}

// sayYes answers a typed yes. Words never confirm a draft.
func (r *reading) sayYes() {
	switch {
	case len(r.hand.Asking) > 0:
		r.call(planMeal, meals.PlanRequest{Revise: true, Drop: r.hand.Asking})
	case r.last.ID != "":
		r.say("control.confirm")
	case r.hand.NoSave:
		r.call(planMeal, meals.PlanRequest{Revise: true, Save: new(true)})
	default:
		r.say("control.nothingPending")
	}
}

func joinDays(days []civil.Date) string { return strings.Join(list.Map(days, civil.Date.String), ",") }
