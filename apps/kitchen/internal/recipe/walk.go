package recipe

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"runtime"
	"slices"
	"strings"
	"sync"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/amount"
)

const paprikaFormat = ".paprikarecipe"

var (
	textFormats     = []string{".md", ".markdown", ".txt"}
	jsonFormats     = []string{".json", ".jsonld", paprikaFormat}
	pageFormats     = []string{".html", ".htm"}
	archiveFormats  = []string{".zip", ".paprikarecipes"}
	documentFormats = []string{".pdf", ".doc", ".docx", ".odt", ".rtf", ".pages", ".mhtml", ".webarchive", ".cook"}
	readFormats     = slices.Concat(textFormats, jsonFormats, pageFormats, archiveFormats)
	knownFormats    = slices.Concat(readFormats, documentFormats)
)

func formatOf(file string) string { return strings.ToLower(path.Ext(file)) }

// Walk reads every recipe in src and in its archives, in path order, and reports its progress. A file that gives no
// recipe is a problem, worded in lang; hidden files and READMEs are passed over. The error is for a source that cannot
// be read or has no recipe files, or a cancelled ctx.
func Walk(ctx context.Context, src kaopu.Import, lang kaopu.Language) ([]Recipe, []kaopu.ImportProblem, error) {
	return WalkWithPictures(ctx, src, lang, nil)
}

// WalkWithPictures is [Walk], and also hands each recipe's picture to keep, which must be safe for concurrent use.
func WalkWithPictures(ctx context.Context, src kaopu.Import, lang kaopu.Language, keep func(Picture) error) ([]Recipe, []kaopu.ImportProblem, error) {
	w := &walker{src: src, lang: lang, keep: keep, helpers: make(chan struct{}, min(runtime.GOMAXPROCS(0), maxReaders)-1)}
	top, all, err := w.list()
	if err != nil {
		return nil, nil, kaopu.Errorf(kaopu.Invalid, "%s: %w", src.Name, w.fault("unreadable", err))
	}
	if len(top.files) == 0 {
		return nil, nil, kaopu.Errorf(kaopu.Invalid, "%w", w.fault("noFiles", src.Name))
	}
	all.add(w.readFolder(ctx, top))
	if err := ctx.Err(); err != nil {
		return nil, nil, err
	}
	return all.recipes, all.problems, nil
}

// maxReaders is how many files one import reads at once.
const maxReaders = 4

type walker struct {
	src  kaopu.Import
	lang kaopu.Language
	keep func(Picture) error
	// helpers holds a token for each goroutine that reads beside the caller's.
	helpers chan struct{}

	mu               sync.Mutex
	done, total      int
	packed, unpacked int64
	entries          int
}

// found is what some files gave.
type found struct {
	recipes  []Recipe
	problems []kaopu.ImportProblem
}

func (f *found) add(more found) {
	f.recipes, f.problems = append(f.recipes, more.recipes...), append(f.problems, more.problems...)
}

func (f *found) report(source string, err error) {
	if err != nil {
		f.problems = append(f.problems, kaopu.ImportProblem{Source: source, Cause: err.Error()})
	}
}

// fault returns an error that is worded for the user.
func (w *walker) fault(key string, args ...any) error {
	return errors.New(phrases.In(w.lang, key, args...))
}

func (w *walker) list() (top *folder, unreadable found, err error) {
	top = &folder{open: w.src.FS.Open, place: w.location, pictures: map[string]bool{}}
	err = fs.WalkDir(w.src.FS, w.src.Path, func(file string, entry fs.DirEntry, err error) error {
		named := file == w.src.Path
		switch hidden := !named && passedOver(path.Base(file)); {
		case err != nil && named:
			return err
		case err != nil:
			unreadable.report(file, w.fault("unreadable", err))
		case entry.IsDir() && hidden:
			return fs.SkipDir
		case entry.IsDir() || hidden:
		case named:
			top.files = append(top.files, file)
		case entry.Type().IsRegular() || entry.Type() == fs.ModeSymlink:
			top.add(file)
		}
		return nil
	})
	return top, unreadable, err
}

// location is a file's whole path, which is the same whether the file, its folder or a parent was imported.
func (w *walker) location(file string) string {
	origin := strings.ReplaceAll(cmp.Or(w.src.Origin, w.src.Name), `\`, "/")
	if file == w.src.Path && path.Base(origin) == path.Base(file) {
		return path.Clean(origin)
	}
	return path.Join(origin, file)
}

func (w *walker) progress(done, more int) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.done, w.total = w.done+done, w.total+more; done > 0 {
		w.src.Progress(w.done, w.total)
	}
}

// readFolder reads a folder's files, with as many helpers as are free.
func (w *walker) readFolder(ctx context.Context, f *folder) (all found) {
	w.progress(0, len(f.files))
	results, next := make([]found, len(f.files)), make(chan int, len(f.files))
	for i := range f.files {
		next <- i
	}
	close(next)
	work := func() {
		for i := range next {
			if ctx.Err() == nil {
				results[i] = w.readFile(ctx, f, f.files[i])
				w.progress(1, 0)
			}
		}
	}
	var helping sync.WaitGroup
	for range min(cap(w.helpers), len(f.files)-1) {
		select {
		case w.helpers <- struct{}{}:
			helping.Go(func() { work(); <-w.helpers })
		default:
		}
	}
	work()
	helping.Wait()
	for _, result := range results {
		all.add(result)
	}
	return all
}

func (w *walker) readFile(ctx context.Context, f *folder, name string) (result found) {
	source, format := f.prefix+name, formatOf(name)
	// A panic in a helper would end the program, where the runtime could not catch it.
	defer func() {
		if cause := recover(); cause != nil {
			result.report(source, w.fault("unreadable", cause))
		}
	}()
	stem := strings.TrimSuffix(path.Base(name), path.Ext(name))
	inFolder := f.depth > 0 || name != w.src.Path
	if inFolder && slices.ContainsFunc(append(strings.Split(path.Dir(name), "/"), stem), words().Templates.Is) {
		result.report(source, w.fault("template"))
		return result
	}
	if !slices.Contains(readFormats, format) {
		result.report(source, w.fault("format"))
		return result
	}
	file, err := f.open(name)
	if err != nil {
		result.report(source, w.fault("unreadable", err))
		return result
	}
	defer file.Close()
	if slices.Contains(archiveFormats, format) {
		inner, err := w.unzip(f, name, file)
		if result.report(source, err); err != nil {
			return result
		}
		return w.readFolder(ctx, inner)
	}
	data, err := w.readAll(file, maxFileMB)
	if err == nil && format == paprikaFormat {
		data, err = w.gunzip(f, data)
	}
	var drafts []draft
	if err == nil {
		drafts, err = w.parse(format, data, "")
	}
	if result.report(source, err); err != nil {
		return result
	}
	for i := range drafts {
		drafts[i].Picture, err = w.picture(f, name, drafts[i].image, len(drafts) == 1)
		result.report(source, err)
		// Mealie and Tandoor keep favourites with the user and export none, but a rating can come with a recipe.
		drafts[i].Favourite = drafts[i].Favourite || drafts[i].topRated && slices.Contains(jsonFormats, format)
	}
	result.add(w.finish(ctx, drafts, source, f.place(name), inFolder && words().NotRecipes.Is(stem)))
	return result
}

// picture keeps the picture that a recipe holds or names, or that lies beside a file of one recipe, and returns its digest.
func (w *walker) picture(f *folder, name, image string, alone bool) (string, error) {
	if w.keep == nil {
		return "", nil
	}
	picture := PictureAt(image)
	paths := picturePaths(name, image[:min(len(image), maxLineBytes)])
	if !alone {
		paths = paths[:1]
	}
	if i := slices.IndexFunc(paths, func(p string) bool { return f.pictures[p] }); picture == nil && i >= 0 {
		if file, err := f.open(paths[i]); err == nil {
			picture, _ = w.readAll(file, MaxPictureMB) // One that cannot be read is reported below.
			_ = file.Close()
		}
	} else if picture == nil {
		return "", nil
	}
	if picture.Type() == "" {
		return "", w.fault("badPicture", MaxPictureMB)
	}
	return picture.Digest(), w.keep(picture)
}

// finish makes the recipes of one file. If the file is no recipe by its name, that it has no ingredients is no problem.
func (w *walker) finish(ctx context.Context, drafts []draft, file, location string, noRecipe bool) (result found) {
	folders := []string{path.Base(path.Dir(location)), path.Base(path.Dir(path.Dir(location)))}
	seen, notation := map[string]int{}, notationOf(drafts)
	for _, d := range drafts {
		if ctx.Err() != nil {
			break
		}
		if r, ok := d.exported(); ok {
			result.recipes = append(result.recipes, r)
			continue
		}
		if d.Title == "" {
			d.Title = keyOf(location)
		}
		source, identity := file, location
		if len(drafts) > 1 {
			seen[d.Title]++
			source, identity = file+": "+d.Title, fmt.Sprint(location, "\x00", d.Title, "\x00", seen[d.Title])
		}
		doubts := d.settleNumbers(notation)
		r, ok := d.finish(folders)
		if !ok {
			result.report(source, w.tooLong(d.Title))
			continue
		}
		for _, doubt := range doubts {
			result.report(source, w.fault("ambiguousAmount", doubt.line, doubt.Written, doubt.Readings[0], doubt.Readings[1]))
		}
		for _, in := range r.Ingredients {
			if amount.PartlyRead(in.Text) {
				result.report(source, w.fault("partlyReadAmount", in.Text))
			}
		}
		sum := sha256.Sum256([]byte(identity))
		r.ID, r.Source = hex.EncodeToString(sum[:8]), file
		switch {
		case len(r.Ingredients) > 0:
			result.recipes = append(result.recipes, r)
		case !noRecipe:
			result.report(source, w.fault("noIngredients"))
		}
	}
	return result
}

func (w *walker) tooLong(title string) error {
	return w.fault("tooLong", fmt.Sprintf("%.80s", title), maxLines, maxLineBytes, maxTextKB)
}
