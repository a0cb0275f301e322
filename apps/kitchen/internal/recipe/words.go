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
	Inventory, Ingredients, Groups, Steps, Tools, Notes amount.Phrases
	// Labels of facts, in the text or in front matter.
	PrepTime, CookTime, WaitTime, TotalTime, Servings, CourseKeys, TagKeys amount.Phrases
	// Names of files and folders.
	NotRecipes, Templates amount.Phrases

	ToolNames           amount.Phrases // how the name of a tool ends
	Prose               amount.Phrases // never part of the name of a food
	TimeCues            amount.Phrases // mark a sentence that tells how long it all takes
	Portions            amount.Phrases // what a yield counts when it counts people
	TitleEnds           amount.Phrases // end the part of a title that names the dish
	Preserved           amount.Phrases // open the title of a preserve
	Sweeteners, Savoury amount.Phrases
	// Courses are in order of precedence.
	Courses []struct {
		Course Course
		Labels amount.Phrases // folders, tags and categories
		Titles amount.Phrases // how a title ends
	}
}

type messages struct {
	NoIngredients, NoRecipeData, BadJSON, NotUTF8, TooLarge, TooMuchText, TooLong, Unreadable, Format, Template, NoFiles kaopu.Text

	Serves, Minutes, Scaled, Unscaled, Ingredients, Tools, Steps, Notes, Optional, Or, About kaopu.Text
}

var (
	//go:embed words.json
	wordsJSON []byte
	//go:embed messages.json
	messagesJSON []byte

	words = embedded[vocabulary](wordsJSON)
	says  = embedded[messages](messagesJSON)
)

func embedded[T any](data []byte) func() *T {
	return sync.OnceValue(func() *T {
		var v T
		if err := json.Unmarshal(data, &v, json.MatchCaseInsensitiveNames(true), json.RejectUnknownMembers(true)); err != nil {
			panic("recipe: " + err.Error())
		}
		return &v
	})
}

// pattern compiles an expression on first use.
func pattern(expr string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expr) })
}
