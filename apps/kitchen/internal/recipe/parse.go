package recipe

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"io"
	"io/fs"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/net/html/charset"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/food"
)

// A Fetched recipe is one from a web page.
type Fetched struct {
	Recipe
	// Image is the address of its picture, which may be relative to the page's.
	Image string
}

// ReadPage returns the recipes of the page at an address. The error, worded in lang, says why there are none.
func ReadPage(ctx context.Context, address, contentType string, content []byte, lang kaopu.Language) ([]Fetched, error) {
	w, format := &walker{lang: lang}, ".html"
	if strings.Contains(contentType, "json") {
		format = ".json"
	}
	drafts, err := w.parse(format, content, contentType)
	if err != nil {
		return nil, err
	}
	images := map[string]string{}
	for i := range drafts {
		drafts[i].URL, drafts[i].exact = webAddress(address), ""
		images[drafts[i].Title] = drafts[i].image
	}
	result := w.finish(ctx, drafts, address, address, false)
	if len(result.recipes) == 0 {
		return nil, cmp.Or(ctx.Err(), w.fault("noRecipeData"))
	}
	fetched := make([]Fetched, len(result.recipes))
	for i, r := range result.recipes {
		fetched[i] = Fetched{r, images[r.Title]}
	}
	fetched[0].Image = cmp.Or(fetched[0].Image, drafts[0].image)
	return fetched, nil
}

// ReadPasted reads a message that is one whole recipe, with a title, ingredients under their heading, and steps.
func ReadPasted(message string) (_ Form, servings int, ok bool) {
	if strings.Count(message, "\n") < 3 || !words().Ingredients.In(message) {
		return Form{}, 0, false
	}
	drafts, err := new(walker).parseText(message)
	if err != nil || len(drafts) != 1 || len(drafts[0].settleNumbers(notationOf(drafts))) > 0 {
		return Form{}, 0, false
	}
	r, ok := drafts[0].finish(nil)
	return r.Form(), r.Servings, ok && r.Title != "" && len(r.Ingredients) > 1 && len(r.Steps) > 0
}

// withoutImages removes the images that an editor has embedded in a text.
func withoutImages(source string) string {
	const base64 = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/="
	var kept strings.Builder
	for {
		before, image, found := strings.Cut(source, "data:image/")
		if kept.WriteString(before); !found {
			return kept.String()
		}
		source = strings.TrimLeft(strings.TrimPrefix(strings.TrimLeft(image, base64), ";base64,"), base64)
	}
}

func (w *walker) readAll(file io.Reader, limitMB int) ([]byte, error) {
	var data bytes.Buffer
	if f, ok := file.(fs.File); ok {
		if info, err := f.Stat(); err == nil {
			data.Grow(int(min(max(info.Size(), 0), int64(limitMB)<<20)) + bytes.MinRead)
		}
	}
	if _, err := data.ReadFrom(io.LimitReader(file, int64(limitMB)<<20+1)); err != nil {
		return nil, w.fault("unreadable", err)
	}
	if data.Len() > limitMB<<20 {
		return nil, w.fault("tooLarge", limitMB)
	}
	return data.Bytes(), nil
}

// parse reads a file's content. Only a page has a contentType, which may name its encoding.
func (w *walker) parse(format string, data []byte, contentType string) ([]draft, error) {
	isPage := slices.Contains(pageFormats, format)
	if !isPage || !utf8.Valid(data) {
		decoder := encoding.UTF8Validator
		if isPage {
			declared, _, _ := charset.DetermineEncoding(data, contentType)
			decoder = declared.NewDecoder()
		}
		var err error
		if data, _, err = transform.Bytes(unicode.BOMOverride(decoder), data); err != nil {
			return nil, w.fault("notUTF8")
		}
	}
	var drafts []draft
	var err error
	switch budget := (&jsonBudget{maxJSONObjects, maxJSONValues}); {
	case isPage:
		drafts, err = readPage(data, budget)
	case slices.Contains(jsonFormats, format):
		drafts, err = readJSON(string(data), budget, func(source string) string {
			return strings.NewReplacer("\n", " ", "\r", " ", "\t", " ").Replace(food.Printable(source))
		})
	default:
		return w.parseText(string(data))
	}
	switch {
	case errors.Is(err, errTooMuchData):
		return nil, w.fault("tooMuchData", maxJSONDepth, maxJSONObjects, maxJSONValues)
	case err != nil:
		return nil, w.fault("badJSON", err)
	case len(drafts) == 0:
		return nil, w.fault("noRecipeData")
	}
	return drafts, nil
}

func (w *walker) parseText(source string) ([]draft, error) {
	source = withoutImages(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(food.Printable(source)))
	if tooMuchText(source) {
		return nil, w.fault("tooMuchText", maxTextKB, maxTextLines, maxParagraphKB)
	}
	if tooIntricate(source) {
		return nil, w.fault("tooIntricate", maxColumns, maxNesting, maxMarks)
	}
	return readMarkdown(source), nil
}
