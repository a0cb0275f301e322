package food

import (
	"slices"
	"strings"
)

// Narrow returns names for [Exclude] that keep out f, all but some foods within it: "meat other than chicken".
// A diet becomes the groups that it rules out.
func Narrow(f *Food, spared []*Food, lang string) (names []string) {
	var within []string
	for _, s := range spared {
		if f.Is(s) {
			return nil
		} else if e := Exclude(f.En); s.holds.verdict(&e.banned) == Contains {
			within = append(within, s.Name(lang))
		}
	}
	switch {
	case within == nil:
		return []string{f.Name(lang)}
	case f.Bans != nil:
		for _, g := range f.Bans {
			names = append(names, Narrow(g, spared, lang)...)
		}
		return names
	case strings.HasPrefix(lang, "zh"):
		return []string{strings.Join(within, "和") + "以外的" + f.Zh}
	}
	return []string{f.En + " other than " + strings.Join(within, " or ")}
}

// Narrowed reads a name that [Narrow] made. For any other name, class is nil.
func Narrowed(name string) (class *Food, spared []*Food) {
	whole, parts, ok := strings.Cut(name, " other than ")
	if !ok {
		if parts, whole, ok = strings.Cut(name, "以外的"); !ok {
			return nil, nil
		}
	}
	for part := range strings.SplitSeq(strings.ReplaceAll(parts, "和", " or "), " or ") {
		spared = append(spared, Lookup(part))
	}
	if slices.Contains(spared, nil) {
		return nil, nil
	}
	return Lookup(whole), spared
}

// spares reports whether f is a spared food, or is banned only for being made from one, as chicken stock is.
func (e *Exclusion) spares(f *Food) bool {
	if f.kindOf.meets(&e.spared) {
		return true
	}
	return f.holds.has.meets(&e.spared) && !f.holds.may.meets(&e.banned) &&
		!slices.ContainsFunc(f.madeFrom, func(g *Food) bool { return g.holds.verdict(&e.banned) != No && !e.spares(g) })
}
