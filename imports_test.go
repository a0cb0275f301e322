package kaopu_test

import (
	"os/exec"
	"strings"
	"testing"
)

func TestPackagesImportOnlyWhatTheirLayerMay(t *testing.T) {
	const module = "github.com/kaopu-go/kaopu"
	listing, err := exec.Command("go", "list", "-f", `{{.ImportPath}} {{join .Imports " "}}`, "./...").Output()
	check(t, err)
	under := func(path, folder string) bool { return strings.HasPrefix(path+"/", module+"/"+folder+"/") }
	for line := range strings.Lines(string(listing)) {
		paths := strings.Fields(line)
		from := paths[0]
		for _, to := range paths[1:] {
			if !strings.HasPrefix(to, module) {
				continue
			}
			var rule string
			switch {
			case under(to, "text"):
				continue
			case from == module+"/text":
				rule = "package text imports nothing of ours"
			case from == module && !under(to, "internal"):
				rule = "the root imports only internal packages"
			case under(from, "internal") && !under(to, "internal") && !strings.HasSuffix(from, "test"):
				rule = "what the root is built on does not know the root"
			case from != module && !under(from, "internal") && under(to, "internal") && !strings.HasSuffix(from, "test"):
				rule = "everything else uses only the public API"
			case under(to, "apps") && !under(from, "cmd") && strings.Split(to, "/")[4] != strings.Split(from+"//", "/")[4]:
				rule = "only the binary knows the assistants"
			default:
				continue
			}
			t.Errorf("%s imports %s, but %s", from, to, rule)
		}
	}
}
