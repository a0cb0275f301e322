package main

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/kaopu-go/kaopu/bench/internal/job"
)

// A system is Kaopu or a peer.
type system struct {
	name  string
	kinds []job.Kind
	// ready builds or installs it, and returns the command that runs a job.
	ready func(ctx context.Context, scratch string) ([]string, error)
	// api is set for a server.
	api     *api
	command []string
}

const kaopu = "kaopu"

var everything = []job.Kind{job.Turn, job.Thread, job.Steps}

var systems = []system{
	{name: kaopu, kinds: append([]job.Kind{job.Delegate, job.Signal, job.Sleep}, everything...), ready: goProgram("systems/kaopu")},
	{name: kaopu, kinds: []job.Kind{job.HTTP}, ready: goProgram("systems/kaopu-server"), api: kaopuAPI},
	{name: kaopu, kinds: []job.Kind{job.Start}, ready: product, api: productAPI},
	{name: "eino", kinds: []job.Kind{job.Turn, job.Delegate}, ready: goProgram("systems/eino")},
	{name: "dbos", kinds: []job.Kind{job.Steps, job.Signal, job.Sleep}, ready: goProgram("systems/dbos")},
	{name: "mastra", kinds: everything, ready: nodeProgram("mastra.mjs")},
	{name: "mastra", kinds: []job.Kind{job.HTTP, job.Start}, ready: nodeProgram("mastra.mjs"), api: mastraAPI},
	{name: "langgraph-js", kinds: everything, ready: nodeProgram("langgraph.mjs")},
	{name: "langgraph-py", kinds: everything, ready: pythonProgram},
}

// product builds the whole of Kaopu, with both assistants and their pages.
func product(ctx context.Context, scratch string) ([]string, error) {
	binary := filepath.Join(scratch, "product")
	return []string{binary}, execute(ctx, "..", "go", "build", "-buildvcs=false", "-o", binary, "./cmd/kaopu")
}

// goProgram gives each system a binary of its own, so none pays for another's code.
func goProgram(dir string) func(context.Context, string) ([]string, error) {
	return func(ctx context.Context, scratch string) ([]string, error) {
		binary := filepath.Join(scratch, filepath.Base(dir))
		return []string{binary}, execute(ctx, ".", "go", "build", "-buildvcs=false", "-o", binary, "./"+dir)
	}
}

func nodeProgram(file string) func(context.Context, string) ([]string, error) {
	return func(ctx context.Context, _ string) ([]string, error) {
		version, _ := exec.CommandContext(ctx, "node", "-p", "parseInt(process.versions.node)").Output()
		major, _ := strconv.Atoi(strings.TrimSpace(string(version)))
		if major < 22 {
			return nil, errors.New("it needs Node 22.13 or later on the PATH")
		}
		dir, err := install("systems/node", "package-lock.json", "node"+strconv.Itoa(major), func(dir string) error {
			// A native module is built against this Node's own headers, whatever npm is set to use.
			return execute(ctx, dir, "sh", "-c", `npm ci --no-audit --no-fund --nodedir="$(node -p 'path.join(process.execPath, "../..")')"`)
		})
		return []string{"node", filepath.Join(dir, file)}, err
	}
}

func pythonProgram(ctx context.Context, _ string) ([]string, error) {
	dir, err := install("systems/python", "requirements.txt", "python", func(dir string) error {
		if err := execute(ctx, dir, "python3", "-m", "venv", "venv"); err != nil {
			return err
		}
		return execute(ctx, dir, "venv/bin/python", "-m", "pip", "install", "--quiet", "--requirement", "requirements.txt")
	})
	return []string{filepath.Join(dir, "venv/bin/python"), filepath.Join(dir, "main.py")}, err
}

// install copies source to the user's cache folder, and calls fetch there once
// for each version of the file that pins its packages.
func install(source, pins, runtime string, fetch func(dir string) error) (string, error) {
	cache, err := os.UserCacheDir()
	if err != nil {
		return "", err
	}
	pinned, err := os.ReadFile(filepath.Join(source, pins))
	if err != nil {
		return "", err
	}
	dir := filepath.Join(cache, "kaopu-bench", fmt.Sprintf("%s-%.6x", runtime, sha256.Sum256(pinned)))
	files, err := os.ReadDir(source)
	if err != nil {
		return "", err
	}
	for _, file := range files {
		if err := os.RemoveAll(filepath.Join(dir, file.Name())); err != nil {
			return "", err
		}
	}
	if err := os.CopyFS(dir, os.DirFS(source)); err != nil {
		return "", err
	}
	done := filepath.Join(dir, "installed")
	if _, err := os.Stat(done); err == nil {
		return dir, nil
	}
	log.Printf("installing packages in %s", dir)
	if err := fetch(dir); err != nil {
		return "", err
	}
	return dir, os.WriteFile(done, nil, 0o600)
}

func execute(ctx context.Context, dir string, command ...string) error {
	cmd := exec.CommandContext(ctx, command[0], command[1:]...)
	cmd.Dir = dir
	if output, err := cmd.CombinedOutput(); err != nil {
		return fmt.Errorf("%s: %w\n%s", strings.Join(command, " "), err, tail(output))
	}
	return nil
}

func tail(output []byte) []byte { return output[max(len(output)-2000, 0):] }
