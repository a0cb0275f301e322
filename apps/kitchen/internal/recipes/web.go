package recipes

import (
	"context"
	_ "embed"
	"errors"
	"net/url"
	"regexp"
	"strings"
	"sync"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/fetch"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/recipe"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/wording"
)

//go:embed words.json
var wordsFile []byte

var phrases = kaopu.MustPhrases(wordsFile)

const (
	maxPageMB = 8
	// maxWebPicture is smaller than a file's limit, because the picture is stored in a draft.
	maxWebPicture = 1 << 20
)

var webAddress = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)https?://[^\s<>"“”「」（），。；！？、]+`)
})

// Addresses returns the web addresses in a message, without the punctuation around them.
func Addresses(message string) []string {
	found := webAddress().FindAllString(message, -1)
	for i, address := range found {
		if found[i] = strings.TrimRight(address, ".,;:!?'"); !strings.Contains(address, "(") {
			found[i] = strings.TrimRight(found[i], ").,")
		}
	}
	return found
}

// fromWeb returns the recipes of a page. Their IDs are the same each time that it is read.
func (r *Recipes) fromWeb(ctx context.Context, address string) ([]recipe.Fetched, error) {
	page, err := r.Fetch(ctx, strings.TrimSpace(address), maxPageMB<<20)
	if err != nil {
		return nil, fetchRefusal(ctx, err)
	}
	page.URL.Fragment = ""
	query := page.URL.Query()
	for name := range query {
		if strings.HasPrefix(name, "utm_") || name == "fbclid" || name == "gclid" {
			query.Del(name)
		}
	}
	page.URL.RawQuery = query.Encode()
	found, err := recipe.ReadPage(ctx, page.URL.String(), page.ContentType, page.Content, wording.For(ctx).Lang)
	if err != nil {
		return nil, kaopu.Errorf(kaopu.Invalid, "%w", err)
	}
	return found, nil
}

// fetchRefusal words why a page was not fetched. It passes on nothing of what the network said.
func fetchRefusal(ctx context.Context, err error) error {
	status, answered := errors.AsType[fetch.StatusError](err)
	switch {
	case ctx.Err() != nil:
		return ctx.Err()
	case answered:
		return phrases.Errorf(ctx, kaopu.Invalid, "fetch.status", int(status))
	case errors.Is(err, fetch.ErrAddress):
		return phrases.Errorf(ctx, kaopu.Invalid, "fetch.address")
	case errors.Is(err, fetch.ErrNotPublic):
		return phrases.Errorf(ctx, kaopu.Invalid, "fetch.notPublic")
	case errors.Is(err, fetch.ErrTooLarge):
		return phrases.Errorf(ctx, kaopu.Invalid, "fetch.tooLarge", maxPageMB)
	case errors.Is(err, fetch.ErrTooSlow):
		return phrases.Errorf(ctx, kaopu.Invalid, "fetch.tooSlow", fetch.MaxSeconds)
	}
	return phrases.Errorf(ctx, kaopu.Invalid, "fetch.failed")
}

// withPicture returns a fetched recipe and its picture, which is nil if it cannot be had.
func (r *Recipes) withPicture(ctx context.Context, f recipe.Fetched) (recipe.Recipe, recipe.Picture) {
	address, err := url.Parse(f.URL)
	if err == nil {
		address, err = address.Parse(f.Image)
	}
	if err != nil || f.Image == "" {
		return f.Recipe, nil
	}
	file, err := r.Fetch(ctx, address.String(), maxWebPicture)
	picture := recipe.Picture(file.Content)
	if err != nil || picture.Type() == "" {
		return f.Recipe, nil
	}
	f.Picture = picture.Digest()
	return f.Recipe, picture
}
