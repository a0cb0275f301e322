package index

import (
	"cmp"
	"encoding/binary"
	"math"
	"slices"

	"github.com/ncruces/go-sqlite3"
	"github.com/ncruces/go-sqlite3/ext/fts5"
)

// A posting says that a term occurs count times in a passage, first in a field.
type posting struct {
	row   int32
	count uint16
	field uint8
}

// The fields, as the table has them.
const (
	inTitle = iota
	inHeadings
	inText
)

// gather is an FTS5 function that notes the posting of each row it is called on.
func (ix *Index) gather(fts fts5.Context, result sqlite3.Context, _ ...sqlite3.Value) {
	count, err := fts.InstCount()
	if err != nil {
		result.ResultError(err)
		return
	}
	_, field, _, err := fts.Inst(0)
	if err != nil {
		result.ResultError(err)
		return
	}
	if n := fts.RowID(); n >= 0 && n <= math.MaxInt32 {
		ix.gathered = append(ix.gathered, posting{int32(n), uint16(min(count, math.MaxUint16)), uint8(min(field, inText))})
	}
}

// collect returns the postings of an FTS5 query, in order of row. They are valid until the next call.
func (ix *Index) collect(match string) ([]posting, error) {
	ix.gathered = ix.gathered[:0]
	from := 0
	err := ix.run("SELECT below, postings FROM packed WHERE query = ?", func(s *sqlite3.Stmt) (err error) {
		from = s.ColumnInt(0)
		ix.gathered, err = unpack(ix.gathered, s.ColumnRawBlob(1))
		return err
	}, match)
	if err == nil {
		err = ix.run("SELECT 1 FROM postings WHERE postings MATCH ? AND rowid >= ? AND gather(postings)", nil, match, from)
	}
	return ix.gathered, err
}

// find returns the postings of an FTS5 query, in order of row. Some may be of rows that have gone.
func (v *View) find(match string) ([]posting, error) {
	// mostCached postings take 32 MB. An entry itself takes as much as perEntry of them.
	const mostCached, perEntry = 4 << 20, 16
	if err := v.ctx.Err(); err != nil {
		return nil, err
	}
	found, ok := v.postings[match]
	if ok {
		return found, nil
	}
	found, err := v.ix.collect(match)
	if err != nil {
		return nil, err
	}
	end, _ := position(found, int32(len(v.rows)))
	found = slices.Clone(found[:end])
	if v.cached += len(found) + perEntry; v.cached > min(mostCached, 1000*len(v.rows)) {
		clear(v.postings)
		v.cached = 0
	}
	v.postings[match] = found
	return found, nil
}

// position returns where a row is, or would be, among postings.
func position(postings []posting, row int32) (i int, found bool) {
	return slices.BinarySearchFunc(postings, row, func(p posting, n int32) int { return cmp.Compare(p.row, n) })
}

// packedBelow returns the row from which nothing is packed. Rows below it are never used again.
func (ix *Index) packedBelow() (int, error) {
	below, err := ix.number("SELECT below FROM packed WHERE query = ''")
	return int(below), err
}

// packCommon copies the postings of common terms, in the rows below next, into
// one value each: FTS5 takes many times as long to hand them over row by row.
// It waits until the index has grown by a quarter, which keeps imports linear.
func (ix *Index) packCommon(next int) error {
	const worthwhile, common = 5000, 1500
	below, err := ix.packedBelow()
	if err != nil || next-below < max(worthwhile, below/4) {
		return err
	}
	var queries []string
	err = ix.run("SELECT term FROM vocabulary WHERE doc >= ?", func(s *sqlite3.Stmt) error {
		queries = append(queries, `"`+s.ColumnText(0)+`"`)
		return nil
	}, common)
	if err := cmp.Or(err, ix.run("DELETE FROM packed", nil)); err != nil {
		return err
	}
	const insert = "INSERT INTO packed VALUES (?, ?, ?)"
	for _, match := range queries {
		found, err := ix.collect(match)
		if err := cmp.Or(err, ix.run(insert, nil, match, next, pack(found))); err != nil {
			return err
		}
	}
	return ix.run(insert, nil, "", next, "")
}

func pack(postings []posting) (data []byte) {
	last := int32(0)
	for _, p := range postings {
		data = binary.AppendUvarint(binary.AppendUvarint(data, uint64(p.row-last)), uint64(p.count)<<2|uint64(p.field))
		last = p.row
	}
	return data
}

func unpack(postings []posting, data []byte) ([]posting, error) {
	for row := uint64(0); len(data) > 0; {
		step, n := binary.Uvarint(data)
		rest, m := binary.Uvarint(data[max(n, 0):])
		if row += min(step, math.MaxInt32); n <= 0 || m <= 0 || row > math.MaxInt32 || rest&3 > inText {
			return nil, sqlite3.CORRUPT
		}
		postings, data = append(postings, posting{int32(row), uint16(rest >> 2), uint8(rest & 3)}), data[n+m:]
	}
	return postings, nil
}
