package web

import (
	"context"

	"github.com/kaopu-go/kaopu"
)

type site struct {
	app    *kaopu.App
	assets assets
}

// Install registers the pages as routes of the server. Call it after every agent
// and [Section] has been registered, and before the server is made.
func Install(ctx context.Context, app *kaopu.App) error {
	return nil
}
