// Package notation writes exponents, indices and list numbers as plain text that keeps their meaning.
package notation

import (
	"slices"
	"strconv"
	"strings"
	"unicode"
)

var (
	level   = []rune("0123456789+-−–=()n")
	raised  = []rune("⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁻⁼⁽⁾ⁿ")
	lowered = []rune("₀₁₂₃₄₅₆₇₈₉₊₋₋₋₌₍₎")
)

// Superscript returns raised text, as "⁻³" where Unicode has the characters and otherwise as "^(x+1)".
func Superscript(text string) string {
	switch text = strings.TrimSpace(text); text {
	case "st", "nd", "rd", "th", "er", "re", "ème":
		return text
	case "∘":
		return "°"
	}
	return shift(text, raised, "^")
}

// Subscript returns lowered text, as "₂" where Unicode has the characters and otherwise as "_(max)".
func Subscript(text string) string { return shift(strings.TrimSpace(text), lowered, "_") }

func shift(text string, forms []rune, sign string) string {
	var shifted strings.Builder
	for _, r := range text {
		switch i := slices.Index(level[:len(forms)], r); {
		case i >= 0:
			shifted.WriteRune(forms[i])
		case strings.ContainsFunc(text, IsWordy):
			return sign + "(" + text + ")"
		default: // A mark such as ® or ′ reads the same on the line.
			return text
		}
	}
	return shifted.String()
}

// IsWordy reports whether r is a letter or any kind of digit.
func IsWordy(r rune) bool { return unicode.IsLetter(r) || unicode.IsNumber(r) }

// Counter writes the number of a list item in a style named as in HTML: "a",
// "A", "i" or "I", or as "一" or "①". Any other style is decimal.
func Counter(n int, style string) string {
	switch {
	case n < 1:
	case style == "A" || style == "I":
		return strings.ToUpper(Counter(n, strings.ToLower(style)))
	case style == "a" && n <= 26:
		return string(rune('a' + n - 1))
	case style == "①" && n <= 20:
		return string(rune('①' + n - 1))
	case style == "i" && n < 100:
		return strings.Split(",x,xx,xxx,xl,l,lx,lxx,lxxx,xc", ",")[n/10] + strings.Split(",i,ii,iii,iv,v,vi,vii,viii,ix", ",")[n%10]
	case style == "一" && n < 100:
		return strings.Split(",十,二十,三十,四十,五十,六十,七十,八十,九十", ",")[n/10] + strings.Split(",一,二,三,四,五,六,七,八,九", ",")[n%10]
	}
	return strconv.Itoa(n)
}
