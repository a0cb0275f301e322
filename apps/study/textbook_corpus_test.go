package study_test

import (
	"io/fs"
	"maps"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/apps/study/internal/plans"
	"github.com/kaopu-go/kaopu/apps/study/internal/practice"
	"github.com/kaopu-go/kaopu/core"
)

func lectures() fs.FS { return os.DirFS("testdata/lectures") }

func withLectures(t *testing.T, model kaopu.Model) *learner {
	l := newLearner(t, model)
	l.importFS("/lectures", lectures())
	return l
}

// eachCase visits the lines of a file of cases, each on a new thread of a learner who has its course.
func eachCase(t *testing.T, file string, visit func(l *learner, want, message string)) {
	data, err := os.ReadFile("testdata/" + file)
	if err != nil {
		t.Fatal(err)
	}
	learners := map[string]*learner{"lectures": withLectures(t, nil)}
	for line := range strings.Lines(string(data)) {
		if fields := strings.Split(strings.TrimSpace(line), " | "); len(fields) == 3 {
			if learners[fields[0]] == nil {
				learners[fields[0]] = withCourse(t, fields[0])
			}
			visit(learners[fields[0]].as("me", "home"), fields[1], fields[2])
		}
	}
}

var rawMarkup = regexp.MustCompile(`</?(div|u|span|math|table|sub|figure)\b|\{: |&nbsp;`)

func TestQuestionsInLearnersOwnWords(t *testing.T) {
	for _, set := range []string{"tuning", "fresh", "third", "fourth"} {
		t.Run(set, func(t *testing.T) {
			var covered, cited, outside, declined int
			eachCase(t, "questions-"+set+".txt", func(l *learner, want, question string) {
				result := l.say(question)
				right := result.Gap == kaopu.GapNotCovered
				if want == "-" {
					outside++
				} else {
					covered++
					right = result.Gap == "" && slices.ContainsFunc(result.Citations, func(c core.Citation) bool {
						return slices.ContainsFunc(strings.Split(want, ","), func(file string) bool { return strings.Contains(c.Source, file) })
					})
				}
				switch {
				case rawMarkup.MatchString(result.Text):
					t.Errorf("%s: raw markup in %s", question, result.Text)
				case !right:
					t.Logf("missed: %s (want %s, gap %q)", question, want, result.Gap)
				case right && want == "-":
					declined++
				case right:
					cited++
				}
			})
			t.Logf("a right file is cited for %d of %d covered questions; %d of %d others are declined", cited, covered, declined, outside)
			if cited*100 < covered*80 || declined*100 < outside*85 {
				t.Error("below 80% or 85%")
			}
		})
	}
}

// chaptersOf returns the chapters that a turn's plan, exercises or citations come from.
func chaptersOf(l *learner, result kaopu.Result) string {
	sources := map[string]bool{}
	for _, c := range result.Citations {
		sources[c.Source] = true
	}
	for _, c := range result.Calls {
		switch {
		case c.Error != "":
		case c.Name == "createStudyPlan":
			plan := decode[plans.Plan](l, c.Output)
			for _, source := range lessonsRead(&plan) {
				sources[source] = true
			}
		case c.Name == "generateExercise":
			for _, e := range decode[practice.Set](l, c.Output).Exercises {
				sources[e.Source] = true
			}
		}
	}
	outline, err := l.installed.Courses.Outline(l.ctx(), "")
	l.must(err)
	numbers := map[int]bool{}
	for _, doc := range slices.Concat(outline.Lessons, outline.Extras) {
		if sources[doc.Source] {
			numbers[outline.ChapterOf(doc).Number] = true
		}
	}
	var names []string
	for _, n := range slices.Sorted(maps.Keys(numbers)) {
		names = append(names, strconv.Itoa(n))
	}
	return strings.Join(names, " ")
}

func TestRequestsByChapter(t *testing.T) {
	for _, set := range []string{"tuning", "fresh", "third", "fourth", "fifth", "sixth", "seventh", "eighth"} {
		t.Run(set, func(t *testing.T) { testRequestsByChapter(t, set) })
	}
}

func testRequestsByChapter(t *testing.T, set string) {
	var all, right int
	eachCase(t, "chapters-"+set+".txt", func(l *learner, want, message string) {
		all++
		result := l.say(message)
		if got := chaptersOf(l, result); got == want {
			right++
		} else {
			t.Logf("%s: got chapters %q, want %q: %.150q", message, got, want, result.Text)
		}
	})
	t.Logf("%d of %d requests reach exactly their chapters", right, all)
	if right*100 < all*90 {
		t.Error("below 90%")
	}
}

func TestATermAndTheWordDefinitionGetItsDefinition(t *testing.T) {
	l := withCourse(t, "economics-en")
	l.hears("opportunity cost definition", "given up")
	if asked, plain := l.say("elasticity definition"), l.say("define elasticity"); asked.Citations[0].Source != plain.Citations[0].Source {
		t.Errorf("%s\n\nis not as\n\n%s", asked.Text, plain.Text)
	}
}
