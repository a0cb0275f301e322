package food

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/kaopu-go/kaopu/text"
)

// Lookup returns the food that the whole of name stands for, in any case, width, script or number, or nil.
func Lookup(name string) *Food {
	name = key(name)
	if f, ok := loaded().names[name]; ok {
		return f
	}
	if m := ScanGoods(name); len(m) == 1 && m[0].End-m[0].Start == len(name) {
		return m[0].Food
	}
	return nil
}

// forms are the characters that may follow a Chinese name and leave it the same food.
const forms = "薄厚片丝末丁块段碎叶粒条卷泥蓉茸圈瓣根肉仁儿包罐头心若干适量少许各一二两三四五半个只颗把或和"

// Identify returns the food that an ingredient or pantry name is about ("新鲜的去皮五花肉", "large eggs, beaten"): the first
// if it names several. It returns nil for a product of foods that is not itself in the table, such as "walnut oil".
func Identify(name string) *Food {
	if k := key(name); loaded().names[k] == nil && slices.ContainsFunc(productWords, func(word string) bool { return word != "类" && strings.HasSuffix(k, word) }) {
		return nil
	}
	if f := Lookup(name); f != nil {
		return f
	}
	matches := ScanGoods(name)
	if len(matches) == 0 {
		return nil
	}
	f, end := matches[0].Food, matches[0].End
	for _, m := range matches[1:] {
		if strings.Trim(name[end:m.Start], " -") != "" {
			break
		}
		switch {
		case m.Food.Is(f), slices.Contains(m.Food.standIns, f):
			f = m.Food
		case !f.Is(m.Food):
			return nil
		}
		end = m.End
	}
	if next, _ := utf8.DecodeRuneInString(name[end:]); text.IsHan(next) && !strings.ContainsRune(forms, text.FoldRune(next)) {
		return nil
	}
	// Celery seeds are not celery, nor is mushroom powder a mushroom.
	if f.Category != Seasoning && f.Category != Nut && len(matches) == 1 && isSeasoning(name[end:]) {
		return nil
	}
	return f
}

// Nearest is Lookup that forgives one slip of the keyboard in an English name of five letters or more, after its
// first letter. Use it only on words known to name a food, since "better" is one slip from butter.
func Nearest(name string) *Food {
	if f := Lookup(name); f != nil {
		return f
	}
	name = key(name)
	if len(name) < 5 || len(name) > 24 || !isLatin(rune(name[0])) {
		return nil
	}
	for i := len(name); i > 0; i-- {
		head, tail := name[:i], name[i:]
		rest := tail[min(1, len(tail)):]
		guesses := []string{head + rest}
		if len(tail) > 1 {
			guesses = append(guesses, head+tail[1:2]+tail[:1]+tail[2:])
		}
		for c := 'a'; c <= 'z'; c++ {
			guesses = append(guesses, head+string(c)+tail, head+string(c)+rest)
		}
		for _, guess := range guesses {
			if f := Lookup(guess); f != nil {
				return f
			}
		}
	}
	return nil
}
