package main

import (
	"bytes"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"

	"github.com/kaopu-go/kaopu/cli"
	"github.com/kaopu-go/kaopu/kaoputest"
)

// A shell runs commands on one data folder, each with an App of its own, on a Tuesday afternoon.
type shell struct {
	testing.TB
	program cli.Program
	env     map[string]string
	input   string
}

func newShell(t testing.TB) *shell {
	config := kaoputest.Config(t, nil)
	return &shell{TB: t, program: program, env: map[string]string{"KAOPU_DATA": config.Dir, "KAOPU_DATABASE_URL": config.DatabaseURL}}
}

func (s *shell) start(stdout, stderr io.Writer, args ...string) (status int) {
	args = append([]string{"--now", "2027-03-09T17:00:00+08:00", "--tz", "Asia/Shanghai"}, args...)
	return s.program.Run(s.Context(), args, cli.Terminal{In: strings.NewReader(s.input), Out: stdout, Err: stderr,
		Getenv: func(name string) string { return s.env[name] }})
}

func (s *shell) try(args ...string) (stdout, stderr string, status int) {
	var out, problems bytes.Buffer
	status = s.start(&out, &problems, args...)
	return out.String(), problems.String(), status
}

func (s *shell) run(args ...string) string {
	s.Helper()
	stdout, stderr, status := s.try(args...)
	if status != 0 {
		s.Fatalf("kaopu %q exits with %d: %s", args, status, stderr)
	}
	return stdout
}

// printed runs a command with --json, and reads its one value.
func printed[T any](s *shell, args ...string) (value T) {
	s.Helper()
	s.check(json.Unmarshal([]byte(s.run(append(args, "--json")...)), &value))
	return value
}

func (s *shell) file(name, content string) string {
	path := filepath.Join(s.TempDir(), name)
	s.check(os.WriteFile(path, []byte(content), 0o600))
	return path
}

func (s *shell) check(err error) {
	s.Helper()
	if err != nil {
		s.Fatal(err)
	}
}

func (s *shell) contains(text string, parts ...string) {
	s.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			s.Errorf("%q is not in:\n%s", part, text)
		}
	}
}

// A meal is the content of a saveMeal draft, and one of listMeals.
type meal struct {
	Date       string `json:"date"`
	Meal       string `json:"meal"`
	Servings   int    `json:"servings"`
	Exclusions []struct {
		Food string `json:"food"`
	} `json:"exclusions"`
}

func (s *shell) meals() []meal {
	s.Helper()
	return printed[struct {
		Meals []meal `json:"meals"`
	}](s, "tool", "listMeals", `{"from":"2027-03-01","to":"2027-03-31"}`).Meals
}
