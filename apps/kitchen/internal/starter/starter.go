// Package starter holds the recipes that every household begins with. They are
// model-written.
package starter

import (
	"embed"
	"io/fs"
	"path"
	"strings"
	"sync"

	"go.yaml.in/yaml/v3"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/amount"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/recipe"
)

// Each file is named for the course of its recipes.
//
//go:embed recipes/*.yaml
var files embed.FS

// An entry is a recipe in both languages. Each text is "Chinese | English". An
// ingredient adds "| amount", and then "| optional" if it is.
type entry struct {
	ID          string
	Title       string
	Cuisine     []string
	Servings    int
	Minutes     int
	Ingredients []string
	Steps       []string
}

// Recipes returns the starter recipes in Chinese, each with its English
// Translation. Callers must not change them.
func Recipes() []recipe.Recipe { return recipes() }

var recipes = sync.OnceValue(func() []recipe.Recipe {
	var all []recipe.Recipe
	names, err := fs.Glob(files, "recipes/*.yaml")
	must(err)
	for _, name := range names {
		data, err := files.ReadFile(name)
		must(err)
		var entries []entry
		must(yaml.Unmarshal(data, &entries))
		course := recipe.Course(strings.TrimSuffix(path.Base(name), ".yaml"))
		for _, e := range entries {
			chinese, english := e.in(kaopu.Chinese, course), e.in(kaopu.English, course)
			chinese.OtherTitle, english.OtherTitle, chinese.Translation = english.Title, chinese.Title, &english
			all = append(all, chinese)
		}
	}
	return all
})

func must(err error) {
	if err != nil {
		panic("starter: " + err.Error())
	}
}

func (e entry) in(lang kaopu.Language, course recipe.Course) recipe.Recipe {
	pick := func(text string) string {
		parts := strings.Split(text, " | ")
		return kaopu.Text{ZH: parts[0], EN: parts[1]}.In(lang)
	}
	r := recipe.Recipe{
		ID: "starter-" + e.ID, Title: pick(e.Title), Source: "starter/" + e.ID,
		Language: lang, Course: course, Tags: e.Cuisine, Servings: e.Servings, Minutes: e.Minutes,
	}
	for _, text := range e.Ingredients {
		parts := strings.Split(text, " | ")
		in := recipe.Ingredient{Line: amount.Line{Name: pick(text), Optional: len(parts) > 3}}
		must(in.Amount.UnmarshalText([]byte(parts[2])))
		in.Text = in.Words(lang)
		r.Ingredients = append(r.Ingredients, in)
	}
	for _, text := range e.Steps {
		r.Steps = append(r.Steps, pick(text))
	}
	return r
}
