//go:build unix

package chaos

import (
	"math/rand/v2"
	"testing"
	"time"
)

func TestAServerThatIsKilledAtRandomMoments(t *testing.T) {
	t.Parallel()
	in, random := install(t, t.TempDir(), "", 100*time.Millisecond), rand.New(rand.NewPCG(*seed, 1))
	replicas := in.serve(1)
	load := in.load(in.households(6, replicas))
	for range sized(15, 1000) {
		time.Sleep(time.Duration(random.Int64N(int64(400 * time.Millisecond))))
		replicas[0].kill()
		if replicas[0].start(); t.Failed() {
			t.FailNow()
		}
	}
	load.finish()
}
