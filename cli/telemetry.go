package cli

import (
	"context"

	"github.com/kaopu-go/kaopu/telemetry"
)

// record installs telemetry. Settings that it cannot follow stop no command, since
// they are often made for a whole machine.
func (s *session) record(ctx context.Context, env *Env) error {
	config, err := telemetry.FromEnv(ctx, s.app, s.program.Name)
	if err != nil {
		s.app.Logger().Warn("telemetry is not exported", "error", err)
	}
	recorder, err := telemetry.Install(ctx, s.app, config)
	if err == nil {
		env.Embedder = recorder.Embedder(env.Embedder)
	}
	return err
}
