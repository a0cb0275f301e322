package store

import (
	"slices"
	"sync"

	"github.com/ncruces/go-sqlite3/vfs"
)

// vfsName names the operating system's files, with the write-ahead log as a [walFile].
const vfsName = "kaopu"

// maxJoined is the most that a walFile holds back, in bytes.
const maxJoined = 256 << 10

var registerVFS = sync.OnceFunc(func() { vfs.Register(vfsName, joiningVFS{vfs.Find("os").(vfs.VFSFilename)}) })

type joiningVFS struct{ vfs.VFSFilename }

func (v joiningVFS) OpenFilename(name *vfs.Filename, flags vfs.OpenFlag) (vfs.File, vfs.OpenFlag, error) {
	file, opened, err := v.VFSFilename.OpenFilename(name, flags)
	if err == nil && flags&vfs.OPEN_WAL != 0 {
		file = &walFile{File: file}
	}
	return file, opened, err
}

// A walFile is a write-ahead log that can make one system call of a commit's writes.
// SQLite makes two for each page.
type walFile struct {
	vfs.File
	joining bool
	// held belongs at offset.
	held   []byte
	offset int64
}

// joinWrites calls commit, and holds its consecutive writes back until it next uses the file in another way.
// SQLite syncs a commit before it shows it to anyone, so what is still held afterwards is of a commit that
// failed. That is dropped, since the write lock is gone and its place in the file may be another process's.
func (f *walFile) joinWrites(commit func() error) error {
	f.joining, f.held = true, slices.Grow(f.held, maxJoined)
	defer func() { f.joining, f.held = false, f.held[:0] }()
	return commit()
}

func (f *walFile) WriteAt(p []byte, offset int64) (int, error) {
	if !f.joining {
		return f.File.WriteAt(p, offset)
	}
	if offset != f.offset+int64(len(f.held)) || len(f.held)+len(p) > maxJoined {
		if err := f.flush(); err != nil {
			return 0, err
		}
		f.offset = offset
	}
	f.held = append(f.held, p...)
	return len(p), nil
}

func (f *walFile) flush() (err error) {
	if len(f.held) > 0 {
		_, err = f.File.WriteAt(f.held, f.offset)
		f.held = f.held[:0]
	}
	return err
}

func (f *walFile) Sync(flags vfs.SyncFlag) error {
	if err := f.flush(); err != nil {
		return err
	}
	return f.File.Sync(flags)
}

func (f *walFile) ReadAt(p []byte, offset int64) (int, error) {
	if err := f.flush(); err != nil {
		return 0, err
	}
	return f.File.ReadAt(p, offset)
}

func (f *walFile) Size() (int64, error) {
	if err := f.flush(); err != nil {
		return 0, err
	}
	return f.File.Size()
}

func (f *walFile) Truncate(size int64) error {
	if err := f.flush(); err != nil {
		return err
	}
	return f.File.Truncate(size)
}
