package plans

import (
	"context"
	"slices"
	"strings"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/apps/study/internal/prose"
	"github.com/kaopu-go/kaopu/civil"
	"github.com/kaopu-go/kaopu/text"
)

func (m Material) sameLesson(other Material) bool { return m.key() == other.key() }

func (p Plan) hasRead(m Material) bool { return slices.ContainsFunc(p.Read, m.sameLesson) }

// tickLesson completes a tick of the one lesson that a request names.
func (p Plan) tickLesson(ctx context.Context, tick Tick, in FinishRequest, on civil.Date) (Tick, error) {
	const longestName = 80
	among := p.materials()
	if in.Day > 0 {
		day, err := p.Day(ctx, in.Day)
		if err != nil {
			return Tick{}, err
		}
		among = day.Materials
	}
	named := lessonsNamed(among, in.Lesson)
	if len(named) == 0 {
		return Tick{}, words.Errorf(ctx, kaopu.Invalid, "tick.noLesson", prose.Clip(in.Lesson, longestName))
	}
	// Of several that fit, it is the first that the request would change.
	lesson := named[max(0, slices.IndexFunc(named, func(m Material) bool { return p.hasRead(m) == in.Undo }))]
	if in.Undo && !p.hasRead(lesson) {
		return Tick{}, words.Errorf(ctx, kaopu.Invalid, "tick.notRead", lesson.Title)
	}
	for _, m := range p.materials() {
		if m.sameLesson(lesson) && !slices.Contains(tick.Lesson, m) {
			tick.Lesson = append(tick.Lesson, m)
		}
	}
	if tick.Title = lesson.Title; !in.Undo {
		tick.Done, tick.Again = on.String(), p.hasRead(lesson)
	}
	return tick, nil
}

// lessonsNamed returns the lessons with a title or, failing that, the one at a place counted
// from 1, or else those whose title holds the name.
func lessonsNamed(materials []Material, name string) []Material {
	var lessons, exact, partial []Material
	name = text.Key(strings.TrimSuffix(name, "…"))
	for _, m := range materials {
		if slices.ContainsFunc(lessons, m.sameLesson) {
			continue
		}
		lessons = append(lessons, m)
		if title := text.Key(m.Title); title == name {
			exact = append(exact, m)
		} else if name != "" && strings.Contains(title, name) {
			partial = append(partial, m)
		}
	}
	number, _ := text.ParseNumber(strings.Trim(strings.TrimPrefix(name, "lesson"), " 第课"))
	switch n, _ := number.Int(); {
	case len(exact) > 0 || n > len(lessons):
		return exact
	case n > 0:
		return lessons[n-1 : n]
	}
	return partial
}
