package main

import (
	"flag"
	"os"
	"path/filepath"
	"testing"

	"github.com/go-json-experiment/json"

	"github.com/kaopu-go/kaopu"
)

var store = flag.String("store", "", "write this version's database to a new file, such as testdata/stored/4.db")

// fillDatabase uses each part of the product that stores something.
func (s *shell) fillDatabase() {
	confirm := func(d kaopu.Draft) { s.run("confirm", d.ID, "--hash", d.Hash) }
	s.run("import", "pantry", s.file("pantry.csv", pantry))
	s.run("import", "recipes", s.file("toast.md", "# Egg toast\n\n## Ingredients\n\n- 2 eggs\n- 2 slices bread\n\n## Steps\n\n1. Dip the bread in egg.\n2. Fry it.\n"))
	s.run("import", "notes", s.file("rice.md", "# Rice\n\nCooked rice keeps for one day in the fridge.\n"))
	confirm(s.dinnerFor(printed[kaopu.Result](s, "ask", "kitchen", dinner), "花生"))
	confirm(printed[kaopu.Result](s, "ask", "kitchen", "记住我不吃香菜").Drafts[0])
	plan := printed[kaopu.Result](s, "ask", "study", "用 2 天学 Workflow")
	for _, d := range printed[kaopu.Result](s, "ask", "study", "开始这个计划", "--thread", plan.Thread).Drafts {
		if d.State == kaopu.Pending {
			confirm(d)
		}
	}
	quiz := printed[kaopu.Result](s, "ask", "study", "给我 Workflow 练习题")
	s.run("ask", "study", "1. A", "--thread", quiz.Thread)
	s.run("import", "course", s.file("tides.md", "# Tides\n\nSpring tides come when the sun and the moon line up.\n"))
	s.run("token", "--name", "phone")
}

// Each file in testdata/stored was written by one version, and is never changed.
func TestWhatAnEarlierVersionStoredOpensWhole(t *testing.T) {
	t.Setenv("KAOPU_TEST_DATABASE_URL", "")
	if *store != "" {
		s := newShell(t)
		s.fillDatabase()
		s.run("backup", *store)
	}
	stored, err := filepath.Glob("testdata/stored/*.db")
	if err != nil || len(stored) == 0 {
		t.Fatal("there is no stored database", err)
	}
	for _, path := range stored {
		t.Run(filepath.Base(path), func(t *testing.T) {
			s := newShell(t)
			data, err := os.ReadFile(path)
			s.check(err)
			s.check(os.WriteFile(filepath.Join(s.env["KAOPU_DATA"], "kaopu.db"), data, 0o600))
			s.checkDatabase(cardSources[filepath.Base(path)])
		})
	}
}

// cardSources holds how each version named the lesson that a card came from.
var cardSources = map[string]string{"1.db": "03-workflow", "2.db": "— Mastra Workflow", "3.db": "— Mastra Workflow"}

func (s *shell) checkDatabase(cardSource string) {
	if cardSource == "" {
		s.Fatal("this file is not in cardSources")
	}
	s.run("doctor")
	s.contains(s.run("tool", "readPantry"), "西红柿", "2027-03-11")
	s.contains(s.run("tool", "searchRecipes", `{"query":"egg toast","topK":3}`), "toast.md")
	s.contains(s.run("tool", "searchNotes", `{"query":"cooked rice","topK":3}`), "rice.md")
	s.contains(s.run("tool", "listPreferences"), "香菜")
	s.contains(s.run("tool", "studyProgress"), "Workflow")
	s.contains(s.run("tool", "exportAnki"), cardSource)
	s.contains(s.run("ask", "study", "When do spring tides come?"), "tides.md")
	s.contains(s.run("token", "list"), "phone")
	s.contains(s.run("export"), dinner)

	for _, d := range printed[[]kaopu.Draft](s, "drafts", "--state", "committed") {
		if d.Action != "saveMeal" {
			continue
		}
		s.run("confirm", d.ID, "--hash", d.Hash)
		revised := printed[kaopu.Result](s, "ask", "kitchen", "改成三个人", "--thread", d.Thread)
		var m meal
		if s.check(json.Unmarshal(revised.Drafts[0].Content, &m)); m.Servings != 3 || m.Exclusions[0].Food != "花生" {
			s.Errorf("the old thread's revision is %+v", m)
		}
		if meals := s.meals(); len(meals) != 1 || meals[0].Servings != 2 {
			s.Errorf("the saved meals are %+v", meals)
		}
		return
	}
	s.Error("the meal's receipt is gone")
}
