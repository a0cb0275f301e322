package cli_test

import (
	"context"
	"regexp"
	"strings"
	"testing"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/core"
)

func TestThePrintedCommandConfirmsADraftOfAnyTier(t *testing.T) {
	upgrade := &kaopu.Action[struct{}, string, string]{Name: "upgrade",
		Allow:  func(c kaopu.Caller) bool { return c.Tier == core.TierPro },
		Draft:  func(context.Context, struct{}) (string, error) { return "a window seat", nil },
		Commit: func(_ context.Context, _ kaopu.Tx, seat string) (string, error) { return seat, nil }}
	rules := kaopu.Rules("desk", func(_ context.Context, req *kaopu.Request) (string, []kaopu.ToolCall) {
		if len(req.Exchange) > 0 {
			return "Here it is.", nil
		}
		return "", []kaopu.ToolCall{kaopu.Calling("upgrade", struct{}{})}
	})
	i := newInstallation(t, &kaopu.Agent{Name: "desk", Tools: []kaopu.Callable{upgrade}, Offline: rules})
	answer := i.prints("ask desk upgrade --tier pro", "demo confirm")
	i.prints("drafts", "a window seat")
	i.refuses("drafts --state pendng", "use one of pending")
	i.prints(strings.TrimPrefix(regexp.MustCompile(`demo confirm .*`).FindString(answer), "demo "), "upgrade")
}
