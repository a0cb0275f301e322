package kaopu_test

import (
	"os/exec"
	"path"
	"slices"
	"strings"
	"testing"
)

func TestPackagesImportOnlyWhatTheirLayerMay(t *testing.T) {
	const module = "github.com/kaopu-go/kaopu"
	listing, err := exec.Command("go", "list", "-f", `{{.ImportPath}} {{join .Imports " "}}`, "./...").Output()
	check(t, err)
	under := func(pkg, folder string) bool { return strings.HasPrefix(pkg+"/", module+"/"+folder+"/") }
	strangers := []string{"apps", "examples", "model", "knowledge", "intent", "civil"}
	layers := strings.Fields("codec seal gate fault registry schema store dispatch say tool journal runs drafts memory loop engine")
	layer := func(pkg string) int { return slices.Index(layers, strings.TrimPrefix(pkg, module+"/internal/")) }
	for line := range strings.Lines(string(listing)) {
		paths := strings.Fields(line)
		from := paths[0]
		for _, to := range paths[1:] {
			if !strings.HasPrefix(to, module) {
				continue
			}
			var rule string
			switch {
			case under(from, "text") && !under(to, "text"):
				rule = "package text imports nothing of ours"
			case from == module+"/core" && to != module+"/internal/seal":
				rule = "package core holds only values"
			case under(to, "text"), to == module+"/core":
				continue
			case from == module && !under(to, "internal"):
				rule = "the root imports only core and internal packages"
			case under(from, "internal") && !under(to, "internal") && !strings.HasSuffix(from, "test"):
				rule = "what the root is built on does not know the root"
			case under(from, "internal") && layer(from) >= 0 && layer(to) >= layer(from):
				rule = "the runtime's packages import only those below them"
			case under(from, "knowledge/recall") && under(to, "internal"): // It reads the journal.
				continue
			case under(to, "internal") && slices.ContainsFunc(strangers, func(folder string) bool { return under(from, folder) }) && !strings.HasSuffix(from, "test"):
				rule = "assistants, examples and adapters use only the public API, as a stranger's would"
			case under(to, "apps") && !under(from, "cmd") && strings.Split(to, "/")[4] != strings.Split(from+"//", "/")[4]:
				rule = "only the binary knows the assistants"
			case strings.HasSuffix(to, "/offline") && from != path.Dir(path.Dir(to)):
				rule = "only an assistant's Install knows its offline rules"
			case (strings.HasSuffix(to, "/chat") || strings.HasSuffix(to, "/pages")) && under(from, "apps") && from != path.Dir(path.Dir(to)) &&
				!slices.Contains([]string{"offline", "pages"}, path.Base(from)):
				rule = "an assistant's subjects know neither its chat nor its pages"
			case under(from, "model") && under(to, "knowledge"), under(from, "knowledge/recall") && to == module+"/knowledge":
				rule = "a program that imports no documents links no document reader"
			default:
				continue
			}
			t.Errorf("%s imports %s, but %s", from, to, rule)
		}
	}
}
