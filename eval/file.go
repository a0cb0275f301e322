package eval

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"go.yaml.in/yaml/v3"

	"github.com/kaopu-go/kaopu"
)

// maxFile is the size of the largest file of cases, in bytes.
const maxFile = 64 << 20

type caseFile struct {
	Setting `yaml:",inline"`
	Seed    []Step `yaml:"seed,omitempty"`
	Cases   []Case `yaml:"cases"`
}

type suite struct {
	name  string
	files fs.FS
}

// Suite returns a part that registers the YAML files at the top of files as
// an App's built-in cases. Their groups start with name.
func Suite(name string, files fs.FS) kaopu.Part { return &kaopu.Extension{Value: suite{name, files}} }

// CasesOf returns the cases of each [Suite] that is registered in app.
func CasesOf(app *kaopu.App) (all []Case, _ error) {
	for _, s := range kaopu.Extensions[suite](app) {
		cases, err := Load(s.files, ".")
		if err != nil {
			return nil, fmt.Errorf("suite %s: %w", s.name, err)
		}
		for _, c := range cases {
			c.Group = s.name + "/" + c.Group
			all = append(all, c)
		}
	}
	return all, nil
}

// Load reads a file of cases, which may be JSON, or each .yaml and .yml file
// directly in a folder. An error names the file, and the line or the case.
func Load(files fs.FS, name string) (all []Case, _ error) {
	info, err := fs.Stat(files, name)
	if err != nil {
		return nil, err
	}
	if !info.IsDir() {
		if info.Size() > maxFile {
			return nil, fmt.Errorf("%s is larger than %d MB: split it", name, maxFile>>20)
		}
		data, err := fs.ReadFile(files, name)
		if err != nil {
			return nil, err
		}
		return Parse(files, name, data)
	}
	entries, err := fs.ReadDir(files, name)
	if err != nil {
		return nil, err
	}
	for _, entry := range entries {
		if !entry.IsDir() && slices.Contains([]string{".yaml", ".yml"}, path.Ext(entry.Name())) {
			cases, err := Load(files, path.Join(name, entry.Name()))
			if err != nil {
				return nil, err
			}
			all = append(all, cases...)
		}
	}
	if len(all) == 0 {
		return nil, errors.New("the folder has no .yaml or .yml file")
	}
	return all, nil
}

var (
	unknownField = regexp.MustCompile(`field (\S+) not found in type \S+`)
	wrongShape   = regexp.MustCompile(`cannot unmarshal .* into (\S+)`)
)

// Parse reads the cases in data, which is the text of the named file. The paths
// of its imports are looked up in files, which may be nil if it has none.
func Parse(files fs.FS, name string, data []byte) ([]Case, error) {
	var file caseFile
	decoder := yaml.NewDecoder(bytes.NewReader(data))
	decoder.KnownFields(true)
	if err := decoder.Decode(&file); err != nil && !errors.Is(err, io.EOF) {
		return nil, fmt.Errorf("%s: %s", name, inPlainWords(err))
	}
	if len(file.Cases) == 0 {
		return nil, fmt.Errorf("%s has no cases: list them under \"cases:\"", name)
	}
	if err := decoder.Decode(new(yaml.Node)); !errors.Is(err, io.EOF) {
		return nil, fmt.Errorf("%s goes on after a \"---\" line: keep all cases in one list", name)
	}
	if files != nil {
		var err error
		if files, err = fs.Sub(files, path.Dir(name)); err != nil {
			return nil, err
		}
	}
	for i := range file.Cases {
		c := &file.Cases[i]
		c.Setting, c.Group, c.folder = c.over(file.Setting), strings.TrimSuffix(path.Base(name), path.Ext(name)), files
		if c.Seed == nil {
			c.Seed = file.Seed
		}
		if err := c.check(); err != nil {
			return nil, fmt.Errorf("%s: case %d (%s): %w", name, i+1, c.Name, err)
		}
	}
	return file.Cases, nil
}

// inPlainWords takes Go's type names out of a YAML error.
func inPlainWords(err error) string {
	text := strings.TrimPrefix(strings.TrimPrefix(err.Error(), "yaml: "), "unmarshal errors:\n  ")
	text = unknownField.ReplaceAllString(text, `there is no field "$1" here`)
	return wrongShape.ReplaceAllStringFunc(text, func(match string) string {
		switch target := wrongShape.FindStringSubmatch(match)[1]; {
		case strings.HasPrefix(target, "[]"):
			return "a list is expected here"
		case strings.HasPrefix(target, "map["), strings.HasPrefix(target, "eval."):
			return "fields such as \"name: value\" are expected here"
		}
		return "a single value is expected here"
	})
}

// YAML returns a file that holds the case.
func (c Case) YAML() ([]byte, error) {
	var out bytes.Buffer
	encoder := yaml.NewEncoder(&out)
	encoder.SetIndent(2)
	err := errors.Join(encoder.Encode(caseFile{Cases: []Case{c}}), encoder.Close())
	if err == nil && out.Len() > maxFile {
		err = kaopu.Errorf(kaopu.Invalid, "with its data the case is larger than %d MB: save it without the data", maxFile>>20)
	}
	return out.Bytes(), err
}

// A Value is JSON, which a case's file writes as YAML. A date stays a string.
type Value kaopu.JSON

// UnmarshalYAML implements [yaml.Unmarshaler].
func (v *Value) UnmarshalYAML(node *yaml.Node) (err error) {
	walk(node, func(n *yaml.Node) {
		if n.Kind == yaml.ScalarNode && n.ShortTag() == "!!timestamp" {
			n.Tag = "!!str"
		}
	})
	var value any
	if err = node.Decode(&value); err != nil {
		return err
	}
	if *v, err = json.Marshal(value, json.Deterministic(true)); err != nil {
		return fmt.Errorf("line %d: this has no JSON form", node.Line)
	}
	return nil
}

// MarshalYAML implements [yaml.Marshaler].
func (v Value) MarshalYAML() (any, error) {
	switch data := kaopu.JSON(v); data.Kind() {
	case '{':
		members, _ := as[map[string]kaopu.JSON](data)
		object := map[string]Value{}
		for name, member := range members {
			object[name] = Value(member)
		}
		return object, nil
	case '[':
		var list []Value
		for _, item := range itemsOf(data) {
			list = append(list, Value(item))
		}
		return list, nil
	default:
		return scalar(data), nil
	}
}

// scalar reads a string, a number, a truth value or null. A whole number stays exact.
func scalar(data kaopu.JSON) any {
	if n, ok := as[int64](data); ok {
		return n
	}
	value, _ := as[any](data)
	return value
}

func walk(node *yaml.Node, visit func(*yaml.Node)) {
	visit(node)
	for _, child := range node.Content {
		walk(child, visit)
	}
}

// valueOf encodes a value of this package's own making, which cannot fail.
func valueOf[T any](value T) Value {
	data, _ := json.Marshal(value, lenient)
	return data
}
