// Package evaltest runs eval cases under go test.
package evaltest

import (
	"testing"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/eval"
	"github.com/kaopu-go/kaopu/kaoputest"
)

// Run runs the built-in cases of the runner's App as parallel subtests, in the
// storage of [kaoputest.Config].
func Run(t *testing.T, runner eval.Runner) {
	t.Helper()
	cases, err := runner.BuiltIn(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	if len(cases) == 0 {
		t.Fatal("Install registers no eval.Suite")
	}
	for _, c := range cases {
		t.Run(c.ID(), func(t *testing.T) {
			t.Parallel()
			runner := runner
			runner.Storage = func() kaopu.Config { return kaoputest.Config(t, nil) }
			report, err := runner.Run(t.Context(), []eval.Case{c})
			switch {
			case err != nil:
				t.Fatal(err)
			case report.Skipped > 0:
				t.Skip("it runs only: " + c.Only)
			case report.Failed > 0:
				t.Error("\n" + report.Cases[0].Explain())
			}
		})
	}
}
