package recipe

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"
	"slices"
	"strings"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/food"
)

var (
	textFormats     = []string{".md", ".markdown", ".txt"}
	jsonFormats     = []string{".json", ".jsonld"}
	pageFormats     = []string{".html", ".htm"}
	documentFormats = []string{".pdf", ".doc", ".docx", ".odt", ".rtf", ".pages", ".mhtml", ".webarchive", ".zip", ".cook", ".paprikarecipes"}
)

// Walk reads every recipe in src, in path order, and reports its progress. A
// file that gives no recipe is a problem, worded in lang; images, hidden files
// and READMEs are passed over. The error is for a source that cannot be read or
// has no recipe files, or a cancelled ctx.
func Walk(ctx context.Context, src kaopu.Import, lang kaopu.Language) ([]Recipe, []kaopu.ImportProblem, error) {
	w := walker{src: src, lang: lang}
	files, err := w.files()
	if err != nil {
		return nil, nil, kaopu.Errorf(kaopu.Invalid, "%s: %w", src.Name, w.fault("unreadable", err))
	}
	if len(files) == 0 {
		return nil, nil, kaopu.Errorf(kaopu.Invalid, "%w", w.fault("noFiles", src.Name))
	}
	for i, file := range files {
		w.report(file, w.read(ctx, file))
		if err := ctx.Err(); err != nil {
			return nil, nil, err
		}
		src.Progress(i+1, len(files))
	}
	return w.recipes, w.problems, nil
}

type walker struct {
	src      kaopu.Import
	lang     kaopu.Language
	recipes  []Recipe
	problems []kaopu.ImportProblem
}

// fault returns an error that is worded for the user.
func (w *walker) fault(key string, args ...any) error {
	return errors.New(phrases.In(w.lang, key, args...))
}

func (w *walker) report(source string, err error) {
	if err != nil {
		w.problems = append(w.problems, kaopu.ImportProblem{Source: source, Cause: err.Error()})
	}
}

func (w *walker) files() ([]string, error) {
	var files []string
	known := slices.Concat(textFormats, jsonFormats, pageFormats, documentFormats)
	err := fs.WalkDir(w.src.FS, w.src.Path, func(file string, entry fs.DirEntry, err error) error {
		named := file == w.src.Path
		switch name := path.Base(file); {
		case err != nil && named:
			return err
		case err != nil:
			w.report(file, w.fault("unreadable", err))
		case entry.IsDir():
			// A browser saves a page's images and frames in NAME_files.
			if !named && (name[0] == '.' || name == "__MACOSX" || name == "node_modules" || strings.HasSuffix(name, "_files")) {
				return fs.SkipDir
			}
		case named, name[0] != '.' && (entry.Type().IsRegular() || entry.Type() == fs.ModeSymlink) && slices.Contains(known, strings.ToLower(path.Ext(name))):
			files = append(files, file)
		}
		return nil
	})
	return files, err
}

// location is a file's whole path, which is the same whether the file, its folder or a parent was imported.
func (w *walker) location(file string) string {
	origin := strings.ReplaceAll(cmp.Or(w.src.Origin, w.src.Name), `\`, "/")
	if file == w.src.Path && path.Base(origin) == path.Base(file) {
		return path.Clean(origin)
	}
	return path.Join(origin, file)
}

func (w *walker) read(ctx context.Context, file string) error {
	location := w.location(file)
	folders := []string{path.Base(path.Dir(location)), path.Base(path.Dir(path.Dir(location)))}
	stem := strings.TrimSuffix(path.Base(file), path.Ext(file))
	inFolder := file != w.src.Path
	if inFolder && slices.ContainsFunc(append(strings.Split(path.Dir(file), "/"), stem), words().Templates.Is) {
		return w.fault("template")
	}
	drafts, err := w.parse(file)
	if err != nil {
		return err
	}
	seen, notation := map[string]int{}, notationOf(drafts)
	for _, d := range drafts {
		if d.Title == "" {
			d.Title = keyOf(location)
		}
		source, identity := file, location
		if len(drafts) > 1 {
			seen[d.Title]++
			source, identity = file+": "+d.Title, fmt.Sprint(location, "\x00", d.Title, "\x00", seen[d.Title])
		}
		if ctx.Err() != nil {
			return nil
		}
		doubts := d.settleNumbers(notation)
		r, ok := d.finish(folders)
		if !ok {
			w.report(source, w.fault("tooLong", fmt.Sprintf("%.80s", d.Title), maxLines, maxLineBytes, maxTextKB))
			continue
		}
		for _, doubt := range doubts {
			w.report(source, w.fault("ambiguousAmount", doubt.line, doubt.Written, doubt.Readings[0], doubt.Readings[1]))
		}
		sum := sha256.Sum256([]byte(identity))
		r.ID, r.Source = hex.EncodeToString(sum[:8]), file
		switch {
		case len(r.Ingredients) > 0:
			w.recipes = append(w.recipes, r)
		case !inFolder || !words().NotRecipes.Is(stem):
			w.report(source, w.fault("noIngredients"))
		}
	}
	return nil
}

// withoutImages removes the images that an editor has embedded in a text.
func withoutImages(source string) string {
	const base64 = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/="
	var kept strings.Builder
	for {
		before, image, found := strings.Cut(source, "data:image/")
		if kept.WriteString(before); !found {
			return kept.String()
		}
		source = strings.TrimLeft(strings.TrimPrefix(strings.TrimLeft(image, base64), ";base64,"), base64)
	}
}

func (w *walker) parse(file string) ([]draft, error) {
	format := strings.ToLower(path.Ext(file))
	if !slices.Contains(slices.Concat(textFormats, jsonFormats, pageFormats), format) {
		return nil, w.fault("format")
	}
	source, err := w.text(file)
	if err != nil {
		return nil, err
	}
	read := readPage
	switch {
	case slices.Contains(textFormats, format):
		source = withoutImages(source)
		if tooMuchText(source) {
			return nil, w.fault("tooMuchText", maxTextKB, maxTextLines, maxParagraphKB)
		}
		if tooIntricate(source) {
			return nil, w.fault("tooIntricate", maxColumns, maxNesting, maxMarks)
		}
		return readMarkdown(source), nil
	case slices.Contains(jsonFormats, format):
		read = readJSONLD
	}
	drafts, err := read(source, &jsonBudget{maxJSONObjects, maxJSONValues})
	if errors.Is(err, errTooMuchData) {
		return nil, w.fault("tooMuchData", maxJSONDepth, maxJSONObjects, maxJSONValues)
	}
	if err != nil {
		return nil, w.fault("badJSON", err)
	}
	if len(drafts) == 0 {
		return nil, w.fault("noRecipeData")
	}
	return drafts, nil
}

func (w *walker) text(file string) (string, error) {
	f, err := w.src.FS.Open(file)
	if err != nil {
		return "", w.fault("unreadable", err)
	}
	defer f.Close()
	data, err := io.ReadAll(io.LimitReader(f, maxFileMB<<20+1))
	if err != nil {
		return "", w.fault("unreadable", err)
	}
	if len(data) > maxFileMB<<20 {
		return "", w.fault("tooLarge", maxFileMB)
	}
	if data, _, err = transform.Bytes(unicode.BOMOverride(encoding.UTF8Validator), data); err != nil {
		return "", w.fault("notUTF8")
	}
	return strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(food.Printable(string(data))), nil
}
