// Package kitchen is the dinner assistant: a household's pantry, recipes, meal plan and shopping list, and the
// agent that works on them.
package kitchen

import (
	"context"
	"embed"
	"slices"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/chat"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/diet"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/exports"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/household"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/offline"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/pages"
	"github.com/kaopu-go/kaopu/core"
	"github.com/kaopu-go/kaopu/knowledge"
)

// Name is the agent's name.
const Name = diet.Agent

//go:embed migrations/*.sql
var migrations embed.FS

// Install registers the agent with its tables, importers, tools, actions, skill and pages, and returns it. Cooking
// notes go in library.
func Install(ctx context.Context, app *kaopu.App, library *knowledge.Library) (*kaopu.Agent, error) {
	home, err := household.New(app, library)
	if err != nil {
		return nil, err
	}
	return install(ctx, home)
}

func install(ctx context.Context, home *household.Household) (*kaopu.Agent, error) {
	agent, files := chat.Agent(home), exports.New(home)
	agent.Offline = offline.New(home)
	tables := &kaopu.Tables{Name: Name, Migrations: migrations, Erased: home.Recipes.Forget}
	reader := &kaopu.Extension{Value: core.PreferenceReader{Agent: Name, Explain: diet.Explain}}
	parts := slices.Concat([]kaopu.Part{tables, agent, files.Calendar, files.Table, files.Recipes, reader}, home.Parts(), pages.Parts(home, files))
	if err := home.App.Register(ctx, parts...); err != nil {
		return nil, err
	}
	return agent, nil
}
