// Package need skips a test whose outside requirement is missing. Under CI=true
// it fails the test instead.
package need

import (
	"fmt"
	"os"
	"os/exec"
	"strings"
	"testing"
)

// Corpus returns the folder of third-party recipes, courses and retrieval sets.
func Corpus(t testing.TB) string {
	t.Helper()
	return Env(t, "KAOPU_CORPUS")
}

// Env returns the value of an environment variable.
func Env(t testing.TB, name string) string {
	t.Helper()
	value := os.Getenv(name)
	if value == "" {
		missing(t, name+" is not set")
	}
	return value
}

// Program returns the path of a program.
func Program(t testing.TB, name string) string {
	t.Helper()
	path, err := exec.LookPath(name)
	if err != nil {
		missing(t, name+" is not on PATH")
	}
	return path
}

// Command runs a command that sets something up and that not every user may run,
// and returns its output.
func Command(t testing.TB, name string, args ...string) string {
	t.Helper()
	output, err := exec.Command(name, args...).CombinedOutput()
	if err != nil {
		missing(t, fmt.Sprintf("%s is not possible here: %v: %s", name, err, output))
	}
	return strings.TrimSpace(string(output))
}

func missing(t testing.TB, reason string) {
	t.Helper()
	if os.Getenv("CI") == "true" {
		t.Fatal(reason)
	}
	t.Skip(reason)
}
