package recipe

import (
	"archive/zip"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/kaopu-go/kaopu"
)

// exactProperty holds a recipe as Kaopu stores it, for what schema.org cannot say: parsed amounts, links, the
// course and the marks.
const exactProperty = "kaopu"

// A schemaRecipe is a recipe as other programs read it.
type schemaRecipe struct {
	Context      string           `json:"@context"`
	Type         string           `json:"@type"`
	Name         string           `json:"name"`
	OtherName    string           `json:"alternateName,omitempty"`
	Language     kaopu.Language   `json:"inLanguage"`
	Description  string           `json:"description,omitempty"`
	URL          string           `json:"url,omitempty"`
	Image        string           `json:"image,omitempty"`
	Yield        string           `json:"recipeYield,omitempty"`
	TotalTime    string           `json:"totalTime,omitempty"`
	Category     Course           `json:"recipeCategory"`
	Keywords     string           `json:"keywords,omitempty"`
	Nutrition    *schemaNutrition `json:"nutrition,omitempty"`
	Tools        []string         `json:"tool,omitempty"`
	Ingredients  []string         `json:"recipeIngredient"`
	Instructions []string         `json:"recipeInstructions"`
	Exact        *Recipe          `json:"kaopu,omitempty"`
}

type schemaNutrition struct {
	Type     string `json:"@type"`
	Calories string `json:"calories"`
}

func (r Recipe) schema() schemaRecipe {
	s := schemaRecipe{
		Context: "https://schema.org", Type: "Recipe", Name: r.Title, OtherName: r.OtherTitle, Language: r.Language, URL: r.URL,
		Description: strings.Join(r.Notes, "\n"), Yield: r.Yield, Category: r.Course, Keywords: strings.Join(r.Tags, ","),
		Tools: r.Tools, Ingredients: r.ingredientLines(func(in Ingredient) string { return in.editable(r.Language) }), Instructions: r.Steps,
	}
	if r.Servings > 0 {
		s.Yield = r.heads() + " servings"
	}
	if r.Minutes > 0 {
		s.TotalTime = fmt.Sprintf("PT%dH%dM", r.Minutes/60, r.Minutes%60)
	}
	if r.Calories > 0 {
		s.Nutrition = &schemaNutrition{"NutritionInformation", fmt.Sprintf("%d kcal", r.Calories)}
	}
	return s
}

// ExportJSON returns recipes as one list of schema.org Recipes, without their pictures. It reports false if the file
// would be too large to import again.
func ExportJSON(recipes []Recipe) (string, bool) {
	all := make([]schemaRecipe, len(recipes))
	for i, r := range recipes {
		all[i] = r.schema()
		all[i].Exact = &r
	}
	data, err := json.Marshal(all, jsontext.AllowInvalidUTF8(true))
	return string(data), err == nil && len(data) <= maxFileMB<<20 && (&jsonBudget{maxJSONObjects, maxJSONValues}).spend(string(data)) == nil
}

var unsafeInName = pattern(`[^\pL\pN]+`)

// ExportZip writes a folder for each recipe, with recipe.json and its picture, as Nextcloud Cookbook keeps them.
func ExportZip(w io.Writer, recipes []Recipe, pictureOf func(Recipe) (Picture, error)) error {
	archive := zip.NewWriter(w)
	add := func(name string, method uint16, data []byte) error {
		file, err := archive.CreateHeader(&zip.FileHeader{Name: name, Method: method})
		if err == nil {
			_, err = file.Write(data)
		}
		return err
	}
	for _, r := range recipes {
		folder, s := fmt.Sprintf("%.60s %s/", unsafeInName().ReplaceAllString(r.Title, " "), r.ID), r.schema()
		picture, err := pictureOf(r)
		if s.Exact = &r; err == nil && picture != nil {
			s.Image = "full." + strings.Replace(strings.TrimPrefix(picture.Type(), "image/"), "jpeg", "jpg", 1)
			err = add(folder+s.Image, zip.Store, picture)
		}
		if err != nil {
			return err
		}
		data, err := json.Marshal(s, jsontext.AllowInvalidUTF8(true), jsontext.WithIndent("  "))
		if err != nil {
			return err
		}
		if err := add(folder+"recipe.json", zip.Deflate, data); err != nil {
			return err
		}
	}
	return archive.Close()
}

var validID = pattern(`^[\w-]{1,64}$`)

// exported returns the exact recipe that an export holds. It reports false if there is none, or if someone has since
// changed the schema.org properties beside it, which are then read instead.
func (d *draft) exported() (r Recipe, ok bool) {
	if d.exact == "" || len(d.exact) > 4*maxTextKB<<10 || d.tooLong() || longNumber().MatchString(d.exact) || json.Unmarshal([]byte(d.exact), &r) != nil {
		return r, false
	}
	if !validID().MatchString(r.ID) || !r.sound() || r.Translation != nil && (!r.Translation.sound() || r.Translation.Translation != nil) {
		return r, false
	}
	data, err := json.Marshal(r.schema())
	if err != nil {
		return r, false
	}
	written, err := decodeJSON(string(data), &jsonBudget{maxJSONObjects, maxJSONValues})
	was := written.first().draft()
	if d.Picture != "" {
		r.Picture = d.Picture
	}
	return r, err == nil && was.Title == d.Title && was.Servings == d.Servings && was.Minutes == d.Minutes && was.Calories == d.Calories &&
		slices.Equal(slices.Concat(was.Steps, was.Notes, was.Tags, was.Tools), slices.Concat(d.Steps, d.Notes, d.Tags, d.Tools)) &&
		slices.EqualFunc(was.listed, d.listed, func(a, b entry) bool { return a.text == b.text })
}

var longNumber = pattern(`\d{40}`)

// sound reports whether a recipe from outside holds only what reading a file could have put there.
func (r Recipe) sound() bool {
	return len(r.Ingredients) > 0 && len(r.Ingredients) <= maxLines && len(r.Links) <= maxLines && slices.Contains(Courses, r.Course) &&
		(r.Language == kaopu.Chinese || r.Language == kaopu.English) && r.URL == webAddress(r.URL) &&
		min(r.Servings, r.ServingsUpTo, r.Minutes, r.Calories) >= 0 && len(r.Source)+len(r.OtherTitle)+len(r.Picture) <= 2*maxLineBytes &&
		!slices.ContainsFunc(r.Ingredients, func(in Ingredient) bool { return len(in.Text)+len(in.Name) > 8*maxLineBytes })
}
