package main

import (
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/internal/need"
	"github.com/kaopu-go/kaopu/kaoputest"
)

const (
	dinner = "明天两个人吃饭，尽量用家里的食材，不要花生。"
	pantry = "food,amount,unit,expires\n鸡蛋,6,个,2027-03-20\n西红柿,3,个,2027-03-11\n花生,200,g,\n"
)

// dinnerFor returns the one draft of a result, which must be tomorrow's dinner for two, without a food.
func (s *shell) dinnerFor(result kaopu.Result, without string) kaopu.Draft {
	s.Helper()
	if len(result.Drafts) != 1 {
		s.Fatalf("there are %d drafts: %s", len(result.Drafts), result.Text)
	}
	var m meal
	s.check(json.Unmarshal(result.Drafts[0].Content, &m))
	if m.Date != "2027-03-10" || m.Meal != "dinner" || m.Servings != 2 || len(m.Exclusions) == 0 || !strings.HasPrefix(m.Exclusions[0].Food, without) {
		s.Errorf("the draft is for %+v", m)
	}
	return result.Drafts[0]
}

func TestADinnerIsSavedOnceByTheCommandThatItsDraftPrints(t *testing.T) {
	s := newShell(t)
	s.run("import", "pantry", s.file("pantry.csv", pantry))
	answer := s.run("ask", "kitchen", dinner)
	if len(s.meals()) != 0 {
		t.Fatal("a draft saved a meal")
	}
	confirm := strings.Fields(regexp.MustCompile(`confirm \S+ --hash \S+`).FindString(answer))
	first, second := printed[kaopu.Receipt](s, confirm...), printed[kaopu.Receipt](s, confirm...)
	if meals := s.meals(); first.ID == "" || first.ID != second.ID || len(meals) != 1 {
		t.Errorf("receipts %q and %q saved %+v", first.ID, second.ID, meals)
	}
	if _, _, status := s.try("reject", first.Draft); status == 0 {
		t.Error("a committed draft was rejected")
	}
}

func TestAPlanIsContinuedByALaterCommand(t *testing.T) {
	s := newShell(t)
	plan := printed[kaopu.Result](s, "ask", "study", "用 3 天理解 Mastra Agent、Tool 和 Workflow")
	s.contains(plan.Text, "第 1 天", "第 3 天")
	if len(plan.Citations) < 3 {
		t.Errorf("the plan has %d citations", len(plan.Citations))
	}
	s.contains(s.run("ask", "study", "继续上一轮计划", "--thread", plan.Thread), "Mastra Agent")
	s.contains(s.run("threads"), plan.Thread)
}

func TestTheAssistantsOnRealData(t *testing.T) {
	corpus, s := need.Corpus(t), newShell(t)
	s.run("import", "course", filepath.Join(corpus, "courses/way-to-go-zh/content"))
	answer := printed[kaopu.Result](s, "ask", "study", "切片和数组有什么区别？")
	if len(answer.Citations) == 0 {
		t.Fatalf("nothing is cited: %s", answer.Text)
	}
	s.contains(answer.Citations[0].Source, "07.")
	s.contains(answer.Text, answer.Citations[0].Source)

	s.run("import", "recipes", filepath.Join(corpus, "recipes/howtocook/dishes"))
	s.run("import", "pantry", s.file("pantry.csv", pantry))
	s.dinnerFor(printed[kaopu.Result](s, "ask", "kitchen", dinner), "花生")
}

func TestChatDecidesOnlyOnAPlainYesOrNo(t *testing.T) {
	s := newShell(t)
	s.input = dinner + "\n改成三个人\ny\n后天两个人吃晚饭\nn\n"
	s.run("chat", "kitchen")
	if meals := s.meals(); len(meals) != 1 || meals[0].Servings != 3 {
		t.Errorf("saved %+v", meals)
	}
}

func TestAWorkflowPrintsItsStepsApartFromItsOutput(t *testing.T) {
	s := newShell(t)
	stdout, stderr, _ := s.try("workflow", "studyPlan", `{"goal":"Workflow","days":2}`)
	s.contains(stderr, "normalizeGoal", "retrieveMaterials", "buildPlan")
	var plan struct {
		Days []kaopu.JSON `json:"days"`
	}
	if s.check(json.Unmarshal([]byte(stdout), &plan)); len(plan.Days) != 2 {
		t.Errorf("the plan has %d days", len(plan.Days))
	}
}

func TestBadInputNamesItsCauseAndLosesNothing(t *testing.T) {
	s := newShell(t)
	s.run("import", "pantry", s.file("pantry.csv", pantry))
	result := printed[kaopu.Result](s, "ask", "kitchen", dinner)
	draft, before := s.dinnerFor(result, "花生"), s.run("tool", "readPantry")
	for _, c := range []struct {
		cause string
		args  []string
	}{
		{"kitchen", []string{"ask", "chef", "hello"}},
		{"usage", []string{"ask", "kitchen"}},
		{"empty", []string{"ask", "kitchen", " "}},
		{"nowhere", []string{"ask", "kitchen", "hello", "--thread", "nowhere"}},
		{result.Thread, []string{"ask", "kitchen", "hello", "--thread", result.Thread, "--tenant", "neighbours"}},
		{"time zone", []string{"ask", "kitchen", "hello", "--tz", "Mars/Olympus"}},
		{"--now", []string{"ask", "kitchen", "hello", "--now", "tomorrow"}},
		{"--hash", []string{"confirm", draft.ID}},
		{"哈希", []string{"confirm", draft.ID, "--hash", "0000"}},
		{draft.ID, []string{"confirm", draft.ID, "--hash", draft.Hash, "--user", "guest"}},
		{"JSON", []string{"tool", "searchCourse", "{query"}},
		{"topK", []string{"tool", "searchCourse", `{"query":"agent","topK":100000}`}},
		{"days", []string{"workflow", "studyPlan", `{"goal":"agent","days":0}`}},
		{"no file", []string{"import", "pantry", "missing.csv"}},
		{"recipes", []string{"import", "wine", s.file("wine.csv", pantry)}},
		{"empty.csv", []string{"import", "pantry", s.file("empty.csv", "")}},
		{"KAOPU_DATABASE_URL", []string{"migrate"}},
	} {
		if c.args[0] == "migrate" && s.env["KAOPU_DATABASE_URL"] != "" {
			continue
		}
		if stdout, stderr, status := s.try(append(c.args, "--json")...); status == 0 || !strings.Contains(stderr, c.cause) {
			t.Errorf("kaopu %q exits with %d, and does not name %q: %s%s", c.args, status, c.cause, stderr, stdout)
		}
	}
	if after := s.run("tool", "readPantry"); after != before {
		t.Errorf("the pantry changed from %s to %s", before, after)
	}
	s.run("confirm", draft.ID, "--hash", draft.Hash)
}

func TestMigrateMovesEverythingToPostgreSQL(t *testing.T) {
	t.Setenv("KAOPU_TEST_DATABASE_URL", need.Env(t, "KAOPU_TEST_POSTGRES"))
	s := newShell(t)
	s.env["KAOPU_DATABASE_URL"] = ""
	s.run("import", "pantry", s.file("pantry.csv", pantry))
	s.run("import", "course", s.file("tides.md", "# Tides\n\nSpring tides come when the sun and the moon line up.\n"))
	s.run("token")
	draft := s.dinnerFor(printed[kaopu.Result](s, "ask", "kitchen", dinner), "花生")
	before := s.run("tool", "readPantry")

	s.env["KAOPU_DATABASE_URL"] = kaoputest.Config(t, nil).DatabaseURL
	s.contains(s.run("migrate"), "kitchen_pantry")
	s.env["KAOPU_DATA"] = t.TempDir() // Another machine.
	s.contains(s.run("tool", "readPantry"), before)
	s.contains(s.run("ask", "study", "When do spring tides come?"), "tides.md")
	s.run("confirm", draft.ID, "--hash", draft.Hash)
	if meals := s.meals(); len(meals) != 1 {
		t.Errorf("saved %+v", meals)
	}
}
