package eval

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/core"
)

// vet checks the cases against what app has registered.
func vet(ctx context.Context, app *kaopu.App, cases []Case) error {
	seen := map[string]bool{}
	for _, c := range cases {
		if seen[c.ID()] {
			return fmt.Errorf("%s: two cases have this name", c.ID())
		}
		seen[c.ID()] = true
		if err := c.check(); err != nil {
			return fmt.Errorf("%s: %w", c.ID(), err)
		}
		for _, step := range c.steps() {
			if err := vetStep(kaopu.WithCaller(ctx, step.caller()), app, step.Step); err != nil {
				return fmt.Errorf("%s: %s: %w", c.ID(), step.place, err)
			}
		}
	}
	return nil
}

func vetStep(ctx context.Context, app *kaopu.App, step Step) error {
	var agents, scorers []string
	for _, agent := range app.Catalog(ctx).Agents {
		agents = append(agents, agent.Name)
	}
	if step.Ask != "" && !slices.Contains(agents, step.Agent) {
		return fmt.Errorf("agent is %q: use one of %s", step.Agent, strings.Join(agents, ", "))
	}
	for _, scorer := range scorersOf(ctx, app) {
		if slices.Contains(scorers, scorer.Name) {
			return fmt.Errorf("two scorers are named %s: rename the one that the App registers", scorer.Name)
		}
		scorers = append(scorers, scorer.Name)
	}
	for _, name := range slices.Sorted(maps.Keys(step.Expect)) {
		switch i := slices.Index(scorers, name); {
		case i < 0:
			return fmt.Errorf("there is no scorer %q: use %s", name, strings.Join(scorers, ", "))
		case step.Expect[name] == nil:
			return fmt.Errorf("%s is given nothing to expect", name)
		case i < len(standard):
			if err := score(context.WithValue(ctx, dryRunKey{}, true), standard[i], kaopu.Result{}, step.Expect[name]); err != nil {
				return fmt.Errorf("%s: %w", name, err)
			}
		}
	}
	return vetNever(ctx, app, step)
}

// vetNever refuses to forbid a tool that does not exist, which could never fail.
func vetNever(ctx context.Context, app *kaopu.App, step Step) error {
	use, _ := as[toolUse](kaopu.JSON(step.Expect[toolUseName]))
	owner := kaopu.CallerOf(ctx)
	owner.Role, owner.Tier = kaopu.RoleOwner, core.TierPro
	tools := slices.Concat(app.Catalog(ctx).Tools, app.Catalog(kaopu.WithCaller(ctx, owner)).Tools)
	for _, name := range use.Never {
		if !slices.ContainsFunc(tools, func(tool core.ToolInfo) bool { return tool.Name == name }) {
			return fmt.Errorf("%s: there is no tool %s", toolUseName, name)
		}
	}
	return nil
}
