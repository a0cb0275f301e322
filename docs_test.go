package kaopu_test

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

func filesOf(t *testing.T, patterns ...string) map[string]string {
	files := map[string]string{}
	for _, pattern := range patterns {
		paths, err := filepath.Glob(pattern)
		check(t, err)
		for _, path := range paths {
			text, err := os.ReadFile(path)
			check(t, err)
			files[path] = string(text)
		}
	}
	return files
}

func TestCodeInTheGuidesIsTakenFromCompiledSource(t *testing.T) {
	compact := func(text string) string { return strings.Join(strings.Fields(text), " ") }
	source := ""
	for _, text := range filesOf(t, "example*_test.go", "agentskills/example_test.go", "knowledge/recall/example_test.go", "examples/first/*.*", "examples/todo/*.*", "examples/support/*.go") {
		source += compact(text)
	}
	for path, text := range filesOf(t, "README*.md", "docs/building.md", "docs/workflows.md", "docs/agents.md") {
		for _, block := range regexp.MustCompile("(?s)```(?:go|sql|html|yaml)\n(.*?)```").FindAllStringSubmatch(text, -1) {
			if !strings.Contains(source, compact(block[1])) {
				t.Errorf("%s has code that is in no example:\n%s", path, block[1])
			}
		}
	}
}

func TestLinksInTheDocsLeadSomewhere(t *testing.T) {
	for path, text := range filesOf(t, "*.md", "docs/*.md", "bench/*.md", "examples/*/*.md") {
		prose := regexp.MustCompile("`[^`]*`").ReplaceAllString(text, "")
		for _, link := range regexp.MustCompile(`\]\(([\w./-]+)(?:#[^)]*)?\)`).FindAllStringSubmatch(prose, -1) {
			if _, err := os.Stat(filepath.Join(filepath.Dir(path), link[1])); err != nil {
				t.Errorf("%s links to %s, which does not exist", path, link[1])
			}
		}
	}
}
