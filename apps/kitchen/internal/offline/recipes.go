package offline

import (
	"context"
	"regexp"
	"strings"
	"sync"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/household"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/list"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/recipe"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/recipes"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/wording"
)

// aboutRecipes returns the calls for a message that is only some links, a pasted recipe or a mark on a recipe. It
// returns nil for any other.
func aboutRecipes(ctx context.Context, home *household.Household, message string) []kaopu.ToolCall {
	if calls := importLinks(message); calls != nil {
		return calls
	}
	if form, servings, ok := recipe.ReadPasted(message); ok {
		return []kaopu.ToolCall{kaopu.Calling("saveRecipe", recipes.SaveRequest{
			Title: form.Title, Servings: servings, Minutes: form.Minutes, Ingredients: strings.Split(form.Ingredients, "\n"), Steps: strings.Split(form.Steps+"\n"+form.Notes, "\n"),
		})}
	}
	for _, m := range markings() {
		match := m.wording.FindStringSubmatch(strings.TrimRight(strings.TrimSpace(message), ".!。！"))
		if match == nil {
			continue
		}
		// "Never make pork again" is about a food, so the words must be a whole title.
		name := strings.Trim(strings.Join(match[1:], ""), ` "“”`)
		if book, err := home.Recipes.Book(ctx); err == nil && len(recipes.Titled(book.Find(name, wording.For(ctx).Lang), name)) > 0 {
			return []kaopu.ToolCall{kaopu.Calling("saveRecipe", recipes.SaveRequest{Recipe: name, Mark: m.mark})}
		}
	}
	return nil
}

type marking struct {
	mark    string
	wording *regexp.Regexp
}

var markings = sync.OnceValue(func() []marking {
	const dish, favourites = `(?:the )?(.{1,80}?)`, `(?:a |my |our |the )?favou?rites?`
	whole := func(forms ...string) *regexp.Regexp {
		return regexp.MustCompile(`(?i)^(?:please |请|帮我)?(?:` + strings.Join(forms, "|") + `)$`)
	}
	return []marking{
		{"none", whole(`(?:unmark|unfavou?rite) `+dish, `(?:remove|take) `+dish+` (?:from|off) `+favourites, `取消收藏`+dish, `把?`+dish+`取消收藏`)},
		{"favourite", whole(`(?:mark|add|save|make) `+dish+` (?:as |to )?`+favourites, `favou?rite `+dish, dish+` is `+favourites, `收藏`+dish, `把?`+dish+`(?:加入收藏|收藏|[标设]为最爱)(?:一下|起来)?`)},
		{"never", whole(`(?:never|don't|do not) (?:make|cook|suggest|plan) `+dish+` (?:ever )?again`, `(?:mark )?`+dish+`(?: as|[,:])? never again`, `(?:以后)?(?:不再|别再|不要再|再也不)(?:做|推荐)`+dish+`了?`, dish+`(?:以后)?(?:不再|别再|不要再|再也不)(?:做|推荐)了?`)},
	}
})

// maxLinks is how many addresses one message may import.
const maxLinks = 5

// besideLinks is all that a message may say beside its addresses, if it is to be read as "import these".
var besideLinks = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)^(?:[^\pL\pN]|\b(?:hi|hey|please|pls|thanks|thank you|can|could|would|will|you|i|i'd|we|want|like|let's|import|add|save|get|fetch|grab|keep|store|read|try|` +
		`pull|bring|put|here|here's|is|found|look|looks|good|great|nice|at|check|out|this|these|that|it|them|one|a|an|the|new|another|recipes?|links?|pages?|url|site|website|` +
		`from|to|in|into|for|me|us|my|our|and|too|also|collection|book|cookbook|box|library)\b|` +
		`请|麻烦|谢谢|帮我|帮忙|给我|我想|我要|我的|我们|把|将|从|这个|这些|这道|这份|这篇|这里|一下|一个|看看|试试|导入|添加|保存|收录|加入|录入|存|加|到|进|里|下来|起来|菜谱|食谱|做法|菜|库|链接|网址|网页|的|和|还有|吧|不错)*$`)
})

// importLinks returns the calls for a message that only asks to import some web pages, and nil for any other.
func importLinks(message string) []kaopu.ToolCall {
	addresses := recipes.Addresses(message)
	if len(addresses) == 0 || len(addresses) > maxLinks {
		return nil
	}
	for _, address := range addresses {
		message = strings.Replace(message, address, " ", 1)
	}
	if !besideLinks().MatchString(message) {
		return nil
	}
	return list.Map(addresses, func(address string) kaopu.ToolCall {
		return kaopu.Calling("saveRecipe", recipes.SaveRequest{URL: address})
	})
}
