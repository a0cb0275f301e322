package pdf

import (
	"math"
	"slices"
)

// attachScripts puts each exponent or index directly after the character that it touches, and within that line.
// A browser draws text that CSS has moved after all the rest of the page, and may raise it by most of a line.
func attachScripts(glyphs []glyph) []glyph {
	const longest, mostHosts = 12, 400
	// A host is the last character before a gap. They are found by their right edge, in whole points.
	hosts := map[int][]int{}
	var groups [][2]int
	for i, start := 0, 0; i < len(glyphs); i++ {
		g := glyphs[i]
		if i+1 < len(glyphs) && (glyphs[i+1].left == g.left || math.Abs(glyphs[i+1].left-g.right) < wordGap*g.size) &&
			math.Abs(glyphs[i+1].baseline-g.baseline) < loweredBy*g.size {
			continue
		}
		if edge := int(g.right); len(hosts[edge]) < mostHosts {
			hosts[edge] = append(hosts[edge], i)
		}
		if i-start < longest {
			groups = append(groups, [2]int{start, i + 1})
		}
		start = i + 1
	}
	after, moved := map[int][]glyph{}, make([]bool, len(glyphs))
	for _, group := range groups {
		script := glyphs[group[0]:group[1]]
		edge := int(script[0].left)
		for _, h := range slices.Concat(hosts[edge], hosts[edge-1], hosts[edge+1]) {
			host := glyphs[h]
			if h >= group[0] || moved[h] || after[h] != nil || !isScript(script[0], host) {
				continue
			}
			// Drawn out of turn, it must fill a gap in the host's line.
			if next := glyphs[h+1]; h+1 < group[0] && next.left > host.left && next.left < script[len(script)-1].right-wordGap*host.size && math.Abs(next.baseline-host.baseline) < sameLine*host.size {
				continue
			}
			after[h] = slices.Clone(script)
			for i := range script {
				after[h][i].baseline, moved[group[0]+i] = min(script[i].baseline, host.baseline+0.9*sameLine*host.size), true
			}
			after[h][0].spaced = script[0].spaced && h+1 == group[0]
			// The gap that it fills was no space.
			if h+1 < group[0] && math.Abs(glyphs[h+1].left-script[len(script)-1].right) < loweredBy*host.size {
				glyphs[h+1].spaced = false
			}
			break
		}
	}
	ordered := make([]glyph, 0, len(glyphs))
	for i, g := range glyphs {
		if !moved[i] {
			ordered = append(append(ordered, g), after[i]...)
		}
	}
	return ordered
}

// isScript reports whether g starts where host ends, and is shifted as an exponent or an index would be.
func isScript(g, host glyph) bool {
	const touching, highest, highestFullSize, lowest = 0.06, 0.9, 0.6, -0.5
	rise, top := (g.baseline-host.baseline)/host.size, highest
	if g.size > smaller*host.size {
		top = highestFullSize
	}
	g.spaced = false
	return g.angle == host.angle && math.Abs(g.left-host.right) < touching*host.size && lowest < rise && rise < top &&
		shiftOf(run{glyph: g}, run{glyph: host}) != 0
}
