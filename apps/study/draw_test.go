package study_test

import (
	"flag"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"

	"github.com/kaopu-go/kaopu/apps/study/internal/exercise"
	"github.com/kaopu-go/kaopu/internal/need"
	"github.com/kaopu-go/kaopu/knowledge"
)

var (
	drawInto = flag.String("draw", "", "a folder for 100 exercises of each course, drawn at random")
	drawSeed = flag.Uint64("draw.seed", 1, "the seed of that draw")
)

// A drawn exercise has all that it takes to judge it.
type drawn struct {
	Kind     exercise.Kind `json:"kind"`
	Question string        `json:"question"`
	Options  []string      `json:"options"`
	Answer   string        `json:"answer"`
	Source   string        `json:"source"`
	Passage  string        `json:"passage"`
}

// everyExercise returns all that a learner can be set offline, chapter by chapter, and requires that each can be graded.
func everyExercise(l *learner) (all []drawn) {
	outline, err := l.installed.Courses.Outline(l.ctx(), "")
	l.must(err)
	l.must(outline.Read(outline.All()))
	var course []knowledge.Passage
	for _, doc := range outline.Lessons {
		course = append(course, doc.Passages...)
	}
	for _, chapter := range outline.Chapters() {
		var passages []knowledge.Passage
		for _, doc := range chapter.Lessons {
			passages = append(passages, doc.Passages...)
		}
		for _, it := range exercise.Generate(passages, exercise.Request{Count: 1000, Course: course}) {
			e := it.Exercise
			p := passages[slices.IndexFunc(passages, func(p knowledge.Passage) bool { return p.ID == e.Passage })]
			if found, ok := exercise.Find(e.ID, p); !ok || found.Grade(it.Key.Answer).Verdict != exercise.Right {
				l.Errorf("%+v is not found again, or its own key is not right", it)
			}
			all = append(all, drawn{e.Kind, e.Question, e.Options, it.Key.Answer, e.Source, p.Title + "\n\n" + p.Text})
		}
	}
	return all
}

func TestEveryExerciseOfARealCourseCanBeGraded(t *testing.T) {
	for _, name := range []string{"economics-en", "biology-zh", "learn-go-with-tests-en", "way-to-go-zh", "history", "law", "chemistry", "历史"} {
		t.Run(name, func(t *testing.T) {
			folder, least := filepath.Join("testdata", "subjects", name), 5
			if strings.Contains(name, "-") {
				folder, least = filepath.Join(need.Corpus(t), "courses", name, "content"), 10
			}
			l := newLearner(t, nil)
			l.importFS(name, os.DirFS(folder))
			all := everyExercise(l)
			if t.Logf("%d exercises", len(all)); len(all) < least {
				t.Error("too few")
			}
			if *drawInto == "" {
				return
			}
			var lines []byte
			for _, i := range rand.New(rand.NewPCG(*drawSeed, 0)).Perm(len(all))[:min(len(all), 100)] {
				line, err := json.Marshal(all[i])
				l.must(err)
				lines = append(append(lines, line...), '\n')
			}
			l.must(os.WriteFile(filepath.Join(*drawInto, name+".jsonl"), lines, 0o600))
		})
	}
}
