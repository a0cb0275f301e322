// Package agentskills gives an agent a folder of skills in the Agent Skills format
// (agentskills.io). The model is always shown each skill's name and description, and reads
// its instructions and files only when it needs them. No script is ever run.
package agentskills

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/text/frontmatter"
)

const (
	mainFile = "SKILL.md"
	// maxFile is the size of a file that can be read, in bytes.
	maxFile = 256 << 10
	// maxListed is how many of a skill's files its instructions are followed by.
	maxListed = 100
)

// validName matches lower-case letters and digits, with single hyphens between them.
var validName = regexp.MustCompile(`^[\p{Ll}\p{Lo}\p{Nd}]+(-[\p{Ll}\p{Lo}\p{Nd}]+)*$`)

type skill struct {
	name, description, instructions string
	// files holds the paths of its other files, within its folder.
	files []string
}

// A Request asks for a skill's instructions or, with File, for one of its files.
type Request struct {
	Skill string `json:"skill"`
	File  string `json:"file,omitempty" jsonschema:"The path of one of the skill's files. Leave it out to get the instructions."`
}

// Load reads each folder of skills that holds a SKILL.md, and returns the tool readSkill. To give two
// agents different skills, change one tool's Name. The error names every skill that breaks the format.
//
// Links are not followed, and hidden files are left out. A skill's allowed-tools grants nothing.
func Load(skills fs.FS) (*kaopu.Tool[Request, string], error) {
	folders, err := fs.ReadDir(skills, ".")
	if err != nil {
		return nil, fmt.Errorf("agentskills: %w", err)
	}
	lib := library{folder: skills}
	description := "Reads a skill: instructions for one kind of task, from your operator. When a request matches one of " +
		"these, read it first and follow it. You can read a skill's scripts, but not run them."
	var problems []error
	for _, folder := range folders {
		if !folder.IsDir() || strings.HasPrefix(folder.Name(), ".") {
			continue
		}
		switch s, err := read(skills, folder.Name()); {
		case errors.Is(err, fs.ErrNotExist):
		case err != nil:
			problems = append(problems, fmt.Errorf("agentskills: %s: %w", path.Join(folder.Name(), mainFile), err))
		default:
			lib.skills = append(lib.skills, s)
			description += "\n- " + s.name + ": " + s.description
		}
	}
	switch {
	case problems != nil:
		return nil, errors.Join(problems...)
	case lib.skills == nil:
		return nil, errors.New("agentskills: there is no skill: give the folder that holds NAME/SKILL.md")
	}
	return &kaopu.Tool[Request, string]{Name: "readSkill", Description: description, Run: lib.read, Instructs: true,
		Brief: func(_ context.Context, text string) string { return text }}, nil
}

func read(skills fs.FS, folder string) (s skill, _ error) {
	source, err := readText(skills, path.Join(folder, mainFile))
	if err != nil {
		return s, err
	}
	fields, body, err := frontmatter.Read(source)
	if err != nil {
		return s, err
	}
	for _, field := range fields {
		switch field.Name {
		case "name":
			s.name = field.Value
		case "description":
			s.description = strings.Join(strings.Fields(field.Value), " ")
		}
	}
	switch {
	case !validName.MatchString(s.name) || utf8.RuneCountInString(s.name) > 64:
		return s, errors.New("its front matter needs a name of up to 64 lower-case letters, digits and single hyphens")
	case s.name != folder:
		return s, fmt.Errorf("its name is %q, and must be that of its folder", s.name)
	case s.description == "" || utf8.RuneCountInString(s.description) > 1024:
		return s, errors.New("its front matter needs a description of up to 1,024 characters")
	}
	s.instructions = strings.TrimSpace(body)
	err = fs.WalkDir(skills, folder, func(at string, entry fs.DirEntry, err error) error {
		switch name := strings.TrimPrefix(at, folder+"/"); {
		case err != nil:
			return err
		case strings.HasPrefix(entry.Name(), "."):
			if entry.IsDir() {
				return fs.SkipDir
			}
		case entry.Type().IsRegular() && name != mainFile:
			s.files = append(s.files, name)
		}
		return nil
	})
	return s, err
}

func readText(skills fs.FS, name string) (string, error) {
	if info, err := fs.Lstat(skills, name); err != nil {
		return "", err
	} else if !info.Mode().IsRegular() {
		return "", kaopu.Errorf(kaopu.Invalid, "%s is not a plain file", name)
	}
	file, err := skills.Open(name)
	if err != nil {
		return "", err
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(file, maxFile+1))
	if err == nil && (len(data) > maxFile || !utf8.Valid(data) || slices.Contains(data, 0)) {
		return "", kaopu.Errorf(kaopu.Invalid, "%s cannot be read: it must be UTF-8 text of at most %d KB", name, maxFile>>10)
	}
	return string(data), err
}

type library struct {
	folder fs.FS
	skills []skill
}

func (lib library) read(_ context.Context, in Request) (string, error) {
	i := slices.IndexFunc(lib.skills, func(s skill) bool { return s.name == in.Skill })
	if i < 0 {
		return "", kaopu.Errorf(kaopu.NotFound, "there is no skill %q: use a name from this tool's description", in.Skill)
	}
	s, file := lib.skills[i], path.Clean(in.File)
	listing := ""
	if len(s.files) > 0 {
		listing = "\n\nThis skill's files:\n" + strings.Join(s.files[:min(len(s.files), maxListed)], "\n")
	}
	switch {
	case file == "." || file == mainFile:
		return s.instructions + listing, nil
	case !slices.Contains(s.files, file):
		return "", kaopu.Errorf(kaopu.NotFound, "the skill %s has no file %q.%s", s.name, in.File, listing)
	}
	return readText(lib.folder, path.Join(s.name, file))
}
