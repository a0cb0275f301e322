package store

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/ncruces/go-sqlite3/vfs"
)

// A tracedFile notes its writes and syncs.
type tracedFile struct {
	vfs.File
	calls []string
	// full fails each write.
	full bool
}

func (f *tracedFile) WriteAt(p []byte, offset int64) (int, error) {
	if f.full {
		return 0, errors.New("the disk is full")
	}
	f.calls = append(f.calls, "write")
	return f.File.WriteAt(p, offset)
}

func (f *tracedFile) Sync(flags vfs.SyncFlag) error {
	f.calls = append(f.calls, "sync")
	return f.File.Sync(flags)
}

func traceWAL(db *DB) *tracedFile {
	file := &tracedFile{File: db.writer.wal.File}
	db.writer.wal.File = file
	return file
}

func TestACommitIsOneWriteAndOneSync(t *testing.T) {
	db := open(t, t.TempDir())
	file := traceWAL(db)
	check(t, as(db, "a").WriteJournal(t.Context(), insert("small")))
	if want := []string{"write", "sync"}; !slices.Equal(file.calls, want) {
		t.Errorf("the commit made the calls %v, want %v", file.calls, want)
	}
	stored(t, db, "small")
}

func TestACommitOfAnySizeIsWholeForAnotherProcess(t *testing.T) {
	dir := t.TempDir()
	db, other := open(t, dir), open(t, dir)
	// The last is more than SQLite's cache, so its pages are written before the commit, and some twice.
	for _, size := range []int{maxJoined / 4, maxJoined, 12 * maxJoined} {
		value := strings.Repeat(fmt.Sprint(size, " "), size/7)
		check(t, as(db, "a").Write(t.Context(), insert(value)))
		var found int
		check(t, other.System().QueryRow(t.Context(), `SELECT count(*) FROM t WHERE v = $1`, value).Scan(&found))
		if found != 1 {
			t.Errorf("a value of %d bytes was found %d times", len(value), found)
		}
	}
}

func TestAFailedCommitLeavesNothingToOverwriteAnotherProcesssWrites(t *testing.T) {
	dir := t.TempDir()
	db, other := open(t, dir), open(t, dir)
	file := traceWAL(db)
	file.full = true
	if err := as(db, "a").WriteJournal(t.Context(), insert("lost")); !errors.Is(err, ErrNotStored) {
		t.Errorf("the write gave %v", err)
	}
	file.full = false
	check(t, as(other, "a").WriteJournal(t.Context(), insert("theirs")))
	check(t, as(db, "a").WriteJournal(t.Context(), insert("ours")))
	stored(t, other, "theirs ours")
}
