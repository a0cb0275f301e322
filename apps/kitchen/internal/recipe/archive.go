package recipe

import (
	"archive/zip"
	"bytes"
	"compress/gzip"
	"io"
	"io/fs"
	"path"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/simplifiedchinese"
)

// The limits on what one import unpacks. Tandoor's export is a zip of zips, which is the deepest that any needs.
const (
	maxArchiveDepth, maxArchiveFiles = 2, 60_000
	maxUnpackedMB                    = 1024
	// maxInnerArchiveMB is the size of an archive that has to be read into memory, because it is inside another.
	maxInnerArchiveMB = 32
	// An import may unpack freeUnpackedMB, and maxExpansion times the size of its outermost archives.
	freeUnpackedMB, maxExpansion = 16, 20
)

// A folder is the files of an import or of one archive.
type folder struct {
	// open opens a file by its path in the folder.
	open func(name string) (fs.File, error)
	// files are those that may hold recipes, in order, and pictures holds the paths of the images.
	files    []string
	pictures map[string]bool
	// prefix comes before a path in a message, and place gives a path's whole location.
	prefix string
	place  func(name string) string
	depth  int
}

// add notes a file, if it is of a kind that is read.
func (f *folder) add(name string) {
	switch format := formatOf(name); {
	case slices.Contains(pictureFormats, format):
		f.pictures[name] = true
	case slices.Contains(knownFormats, format):
		f.files = append(f.files, name)
	}
}

// passedOver reports whether a file or folder is hidden. A browser saves a page's images and frames in NAME_files.
func passedOver(name string) bool {
	return strings.HasPrefix(name, ".") || name == "__MACOSX" || name == "node_modules" || strings.HasSuffix(name, "_files")
}

// zipFile lets an entry of an archive be read as any file is.
type zipFile struct {
	io.ReadCloser
	entry *zip.File
}

func (f zipFile) Stat() (fs.FileInfo, error) { return f.entry.FileInfo(), nil }

// unzip lists an archive, and counts the sizes that it declares against the import's limits before anything is
// unpacked. Reading an entry fails once it passes its declared size.
func (w *walker) unzip(outer *folder, name string, file fs.File) (*folder, error) {
	if outer.depth == maxArchiveDepth {
		return nil, w.tooMuchPacked()
	}
	info, err := file.Stat()
	if err != nil {
		return nil, w.fault("unreadable", err)
	}
	content, ok := file.(io.ReaderAt)
	if !ok {
		data, err := w.readAll(file, maxInnerArchiveMB)
		if err != nil {
			return nil, err
		}
		content = bytes.NewReader(data)
	}
	archive, err := zip.NewReader(content, info.Size())
	if err != nil {
		return nil, w.fault("badZip")
	}
	inner := &folder{pictures: map[string]bool{}, depth: outer.depth + 1, place: func(entry string) string { return path.Join(outer.place(name), entry) }}
	if outer.depth > 0 || name != w.src.Path {
		inner.prefix = outer.prefix + name + "/"
	}
	entries, size := map[string]*zip.File{}, int64(0)
	for _, entry := range archive.File {
		name := strings.ReplaceAll(entry.Name, `\`, "/")
		if !utf8.ValidString(name) { // As Chinese Windows writes names.
			name, _ = simplifiedchinese.GB18030.NewDecoder().String(name) // What does not decode is replaced.
		}
		name = path.Clean("/" + name)[1:]
		if entry.Mode().IsRegular() && entries[name] == nil && len(name) <= maxLineBytes && !slices.ContainsFunc(strings.Split(name, "/"), passedOver) {
			entries[name], size = entry, size+int64(min(entry.UncompressedSize64, maxUnpackedMB<<20+1))
			inner.add(name)
		}
	}
	if !w.mayUnpack(outer, info.Size(), size, len(archive.File)) {
		return nil, w.tooMuchPacked()
	}
	if len(inner.files) == 0 {
		return nil, w.fault("noFiles", name)
	}
	slices.Sort(inner.files)
	inner.open = func(name string) (fs.File, error) {
		content, err := entries[name].Open()
		return zipFile{content, entries[name]}, err
	}
	return inner, nil
}

// gunzip unpacks one of Paprika's recipes.
func (w *walker) gunzip(from *folder, packed []byte) ([]byte, error) {
	content, err := gzip.NewReader(bytes.NewReader(packed))
	if err != nil {
		return nil, w.fault("unreadable", err)
	}
	// Only unpacking tells the size, so each file gets its own share and no more.
	share := min(int64(len(packed))*maxExpansion, maxFileMB<<20)
	data, err := io.ReadAll(io.LimitReader(content, share+1))
	if err != nil {
		return nil, w.fault("unreadable", err)
	}
	if int64(len(data)) > share || !w.mayUnpack(from, int64(len(packed)), int64(len(data)), 0) {
		return nil, w.tooMuchPacked()
	}
	return data, nil
}

// mayUnpack counts a packed file of a folder against the limits, unless it would pass them.
func (w *walker) mayUnpack(from *folder, packed, unpacked int64, files int) bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	if from.depth == 0 {
		w.packed += packed
	}
	if w.entries+files > maxArchiveFiles || w.unpacked+unpacked > min(freeUnpackedMB<<20+w.packed*maxExpansion, maxUnpackedMB<<20) {
		return false
	}
	w.entries, w.unpacked = w.entries+files, w.unpacked+unpacked
	return true
}

func (w *walker) tooMuchPacked() error {
	return w.fault("tooMuchPacked", maxUnpackedMB, maxExpansion, maxArchiveFiles, maxArchiveDepth)
}
