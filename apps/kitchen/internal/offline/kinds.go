package offline

import (
	"embed"
	"sync"

	"github.com/kaopu-go/kaopu/apps/kitchen/internal/stance"
	"github.com/kaopu-go/kaopu/intent"
)

//go:embed examples
var examples embed.FS

var model = sync.OnceValue(learn)

func learn() *intent.Model {
	return intent.MustLearn(append(stance.Examples(), stance.ReadExamples(examples)...)...)
}

// An effect is what a kind of clause can do, which decides how sure its reading must be.
type effect int

const (
	harmless effect = iota // asks for nothing
	looksUp                // only reads
	commands               // can make a draft
	states                 // can make a draft, unless a question mark makes a question of it
	forbids                // stops the whole message from making one
)

// A kind says what to do with a clause of the examples' kind of that name.
type kind struct {
	effect effect
	// family names kinds that lead to the same result, so that a close call between them does not matter.
	family string
	read   func(*reading, clause) error
}

// kinds is set in init, since its functions refer to it.
var kinds map[string]kind

func init() {
	const meal, stock, no, nothing = "meal", "stock", "no", "nothing"
	kinds = map[string]kind{
		stance.Aside:  {harmless, nothing, nil},
		stance.Remark: {harmless, nothing, nil},
		stance.Like:   {harmless, nothing, (*reading).readStance},
		"shopped":     {harmless, nothing, nil},
		"low":         {harmless, nothing, nil},
		"help":        {harmless, nothing, nil},
		"thanks":      {harmless, nothing, nil},
		"yes":         {harmless, nothing, nil},
		"oops":        {harmless, nothing, (*reading).readOops},

		stance.Refuse:   {commands, meal, (*reading).readStance},
		stance.Allergy:  {commands, meal, (*reading).readStance},
		stance.RefuseIt: {commands, no, (*reading).readRefuseIt},
		stance.Allow:    {commands, meal, (*reading).readStance},
		stance.Want:     {commands, meal, (*reading).readStance},
		"want-it":       {commands, meal, (*reading).readWantIt},
		"plan":          {commands, meal, (*reading).readPlan},
		"whats-for":     {commands, meal, (*reading).readPlan},
		"when":          {commands, meal, (*reading).readWhen},
		"heads":         {commands, meal, (*reading).readPlan},
		"menu":          {commands, meal, (*reading).readPlan},
		"quick":         {commands, meal, (*reading).readPlan},
		"calories":      {commands, meal, (*reading).readPlan},
		"light":         {commands, meal, (*reading).readPlan},
		"use-pantry":    {commands, meal, (*reading).readPlan},
		"only-pantry":   {commands, meal, (*reading).readPlan},
		"wish":          {commands, meal, (*reading).readPlan},
		"no-save":       {commands, meal, (*reading).readPlan},
		"item":          {commands, meal, (*reading).readItem},
		"meant":         {commands, meal, (*reading).readMeant},
		"more":          {states, "", (*reading).readGuests},
		"fewer":         {states, "", (*reading).readGuests},

		"replace":     {commands, meal, (*reading).readReplace},
		"another":     {commands, "", (*reading).readReplace},
		"replace-all": {commands, "", (*reading).readReplace},
		"only":        {commands, "", (*reading).readOnly},
		"add-dish":    {commands, meal, (*reading).readAddDish},
		"remove":      {commands, meal, (*reading).readRemove},

		"move":      {commands, "", (*reading).readMove},
		"exchange":  {commands, "", bySense},
		"copy":      {commands, "", bySense},
		"double":    {commands, "", bySense},
		"halve":     {commands, "", bySense},
		"later":     {commands, "", bySense},
		"earlier":   {commands, "", bySense},
		"skip":      {commands, "off", (*reading).readOff},
		"cancel":    {commands, "off", (*reading).readOff},
		"cancel-it": {commands, no, (*reading).readCancelIt},
		"out":       {states, "off", (*reading).readOff},
		"leftovers": {states, "off", (*reading).readOff},
		"cooked":    {states, "", (*reading).readCooked},

		"uncook":     {commands, "", (*reading).readUncook},
		"cook-extra": {commands, "", (*reading).readCookExtra},
		"cook-order": {looksUp, "", (*reading).showCooking},

		"units-us":     {commands, "", (*reading).readUnits},
		"units-metric": {commands, "", (*reading).readUnits},
		"units-jin":    {commands, "", (*reading).readUnits},

		"bought":  {states, "", bySense},
		"used":    {states, stock, bySense},
		"gone":    {states, stock, (*reading).readStock},
		"left":    {states, "", (*reading).readStock},
		"expires": {states, "", bySense},
		"stored":  {states, "", (*reading).readStored},
		"expired": {commands, "", (*reading).readExpired},

		"to-buy":     {commands, "", bySense},
		"unlist":     {commands, "", bySense},
		"relist":     {commands, "", bySense},
		"bought-all": {states, "", (*reading).readBoughtAll},
		"clear-list": {commands, "", bySense},

		"remember": {commands, nothing, nil},
		"forget":   {commands, "", (*reading).readForget},
		"share":    {commands, "", (*reading).readShare},
		"no":       {commands, no, (*reading).readNo},
		"negated":  {commands, "", (*reading).readNegated},

		"show-pantry":  {looksUp, "", (*reading).lookUp},
		"expiring":     {looksUp, "", (*reading).lookUp},
		"show-plan":    {looksUp, "", (*reading).lookUp},
		"show-list":    {looksUp, "", (*reading).lookUp},
		"cook-now":     {looksUp, "", (*reading).lookUp},
		"find-recipe":  {looksUp, "", (*reading).lookUp},
		"preferences":  {looksUp, "", (*reading).lookUp},
		"why":          {looksUp, "", (*reading).lookUp},
		"question":     {looksUp, "", (*reading).lookUp},
		"show-recipe":  {looksUp, "", (*reading).showRecipe},
		"alternatives": {looksUp, "", (*reading).showAlternatives},
		"check":        {looksUp, "", (*reading).showRecipe},

		"maybe":  {forbids, "", nil},
		"cannot": {forbids, "", nil},
	}
}

func (e effect) drafts() bool { return e == commands || e == states }

// bySense is the reader of a kind whose drafts are made only from the message's sense.
func bySense(_ *reading, c clause) error { return notUnderstood(c) }
