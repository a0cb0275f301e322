package store

import (
	"crypto/rand"
	"encoding/base32"
	"encoding/binary"
	"sync/atomic"
	"time"
)

var (
	idEncoding = base32.NewEncoding("0123456789abcdefghjkmnpqrstvwxyz").WithPadding(base32.NoPadding)
	lastMicro  atomic.Int64
)

// NewID returns 20 letters and digits. Later ids sort later, which keeps new
// rows together on disk. An id is unique but is not a secret.
func NewID() string {
	var micro int64
	for {
		last := lastMicro.Load()
		if micro = max(time.Now().UnixMicro(), last+1); lastMicro.CompareAndSwap(last, micro) {
			break
		}
	}
	var id [12]byte
	binary.BigEndian.PutUint64(id[:], uint64(micro)<<11)
	rand.Read(id[7:])
	return idEncoding.EncodeToString(id[:])
}
