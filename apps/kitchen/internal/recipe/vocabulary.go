package recipe

import (
	_ "embed"
	"regexp"
	"sync"

	"github.com/go-json-experiment/json"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/amount"
)

type vocabulary struct {
	// Headings of sections.
	Inventory, Ingredients, Groups, Steps, Tools, Notes amount.WordList
	// Parts and Suggestions tell what a heading after the steps opens, and Actions open a step.
	Parts       amount.WordList
	Suggestions amount.WordList
	Actions     amount.WordList
	// Labels of facts, in the text or in front matter.
	PrepTime, CookTime, WaitTime, TotalTime, Servings, Calories, CourseKeys, TagKeys amount.WordList
	// Names of files and folders.
	NotRecipes, Templates amount.WordList

	ToolNames           amount.WordList // how the name of a tool ends
	Prose               amount.WordList // never part of the name of a food
	TimeCues            amount.WordList // mark a sentence that tells how long it all takes
	Portions            amount.WordList // what a yield counts when it counts people
	Sizes               amount.WordList // may stand between a number and its portions
	Favourites          amount.WordList // tags that mark a favourite
	TitleEnds           amount.WordList // end the part of a title that names the dish
	Preserved           amount.WordList // open the title of a preserve
	English             amount.WordList // common in English steps, and not in those of other languages
	Sweeteners, Savoury amount.WordList
	// Courses are in order of precedence.
	Courses []struct {
		Course Course
		Labels amount.WordList // folders, tags and categories
		Titles amount.WordList // how a title ends
	}
}

var (
	//go:embed vocabulary.json
	vocabularyJSON []byte
	//go:embed words.json
	phrasesJSON []byte

	phrases = kaopu.MustPhrases(phrasesJSON)
)

var words = sync.OnceValue(func() *vocabulary {
	var v vocabulary
	if err := json.Unmarshal(vocabularyJSON, &v, json.MatchCaseInsensitiveNames(true), json.RejectUnknownMembers(true)); err != nil {
		panic("recipe: vocabulary.json: " + err.Error())
	}
	return &v
})

// pattern compiles an expression on first use.
func pattern(expr string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expr) })
}
