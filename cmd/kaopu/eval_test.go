package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/eval"
)

func TestEvalHasItsBuiltInCasesAndLeavesTheDataAlone(t *testing.T) {
	s := newShell(t)
	if names := printed[[]string](s, "eval", "--list"); len(names) < 60 {
		t.Errorf("there are %d built-in cases", len(names))
	}
	if report := printed[eval.Report](s, "eval", "--run", "nothing arrives after stop", "--repeat", "2"); report.Passed != 2 || report.Cases[0].Passes != 2 {
		t.Errorf("%s", report)
	}
	if files, _ := os.ReadDir(s.env["KAOPU_DATA"]); len(files) > 0 {
		t.Errorf("the data folder has %v", files)
	}
}

func TestEvalFailsOnABadCaseAndComparesReports(t *testing.T) {
	s, dir := newShell(t), t.TempDir()
	before, after, junit := filepath.Join(dir, "before.json"), filepath.Join(dir, "after.json"), filepath.Join(dir, "junit.xml")
	file := func(source string) string {
		return s.file("mine.yaml", "cases: [{name: tools, agent: study, steps: [{ask: What is MCP, expect: {citationSupport: {sources: ["+source+"]}}}]}]")
	}
	s.run("eval", file("11-mcp.md"), "--out", before)
	stdout, stderr, status := s.try("eval", file("other.md"), "--out", after, "--junit", junit)
	xml, err := os.ReadFile(junit)
	s.check(err)
	s.contains(stdout+stderr+string(xml), "[retrieval] step 1, citationSupport", "1 of 1 cases failed", `<failure type="retrieval"`)
	compared, _, broke := s.try("eval", "compare", before, after)
	if status == 0 || broke == 0 || !strings.Contains(compared, "broke") {
		t.Errorf("the statuses are %d and %d:\n%s", status, broke, compared)
	}
	s.contains(s.run("eval", "compare", after, before), "fixed")
}

func TestASavedRunIsRepeatedOnItsOwnData(t *testing.T) {
	s, file := newShell(t), filepath.Join(t.TempDir(), "case.yaml")
	s.run("import", "course", s.file("knots.md", "# Knots\n\nA bowline makes a fixed loop.\n"))
	run := printed[kaopu.Result](s, "ask", "study", "What does a bowline make?").Run
	s.run("eval", "save", run, file, "--forbid", "fixed loop")
	stdout, _, _ := s.try("eval", file)
	s.contains(stdout, `the answer has "fixed loop"`)
	if _, _, status := s.try("eval", "save", run, file); status == 0 {
		t.Error("a file was replaced")
	}
}
