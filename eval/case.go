// Package eval measures an assistant against cases, which are YAML files of
// turns and expectations. Each case runs in a scratch App of its own, offline or
// on any model, and a failure says where it went wrong. docs/evals.md has the
// file format.
package eval

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"time"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/core"
)

// A Case is one conversation, with what is expected of it.
type Case struct {
	Name string `yaml:"name"`
	// About optionally says why the case exists.
	About string `yaml:"about,omitempty"`
	// Only is "offline" or "model" for a case that is skipped in the other mode.
	Only    string `yaml:"only,omitempty"`
	Setting `yaml:",inline"`
	Steps   []Step `yaml:"steps"`
	// Seed runs before Steps. Nil means the seed of the case's file.
	Seed []Step `yaml:"seed,omitempty"`

	// Group is the name of the case's file, without its extension.
	Group string `yaml:"-"`
	// folder is where the paths of imports start.
	folder fs.FS
}

// ID names the case in reports.
func (c Case) ID() string { return c.Group + "/" + c.Name }

// A Setting says who speaks to whom, and when. What a step leaves empty comes
// from its case, and then from its file.
type Setting struct {
	Agent string `yaml:"agent,omitempty"`
	// User and Tenant default to "me" and "home", and Role to owner.
	User   string         `yaml:"user,omitempty"`
	Tenant string         `yaml:"tenant,omitempty"`
	Role   core.Role      `yaml:"role,omitempty"`
	Tier   core.Tier      `yaml:"tier,omitempty"`
	Lang   kaopu.Language `yaml:"lang,omitempty"`
	// TZ defaults to UTC, and Now to the real time.
	TZ  string    `yaml:"tz,omitempty"`
	Now time.Time `yaml:"now,omitempty"`
}

func (s Setting) over(base Setting) Setting {
	return Setting{cmp.Or(s.Agent, base.Agent), cmp.Or(s.User, base.User), cmp.Or(s.Tenant, base.Tenant), cmp.Or(s.Role, base.Role),
		cmp.Or(s.Tier, base.Tier), cmp.Or(s.Lang, base.Lang), cmp.Or(s.TZ, base.TZ), cmp.Or(s.Now, base.Now)}
}

func (s Setting) caller() kaopu.Caller {
	s = s.over(Setting{User: "me", Tenant: "home", Role: kaopu.RoleOwner, TZ: "UTC"})
	if s.Tier == "standard" {
		s.Tier = core.TierStandard
	}
	return kaopu.Caller{User: s.User, Tenant: s.Tenant, Role: s.Role, Tier: s.Tier, Language: s.Lang, Zone: s.TZ, Clock: s.Now, Debug: true}
}

func (s Setting) check() error {
	if _, err := time.LoadLocation(s.TZ); err != nil {
		return fmt.Errorf("tz is %q: use an IANA name such as Asia/Shanghai", s.TZ)
	}
	return errors.Join(
		oneOf("role", s.Role, kaopu.RoleOwner, kaopu.RoleMember, kaopu.RoleViewer),
		oneOf("lang", s.Lang, kaopu.Chinese, kaopu.English))
}

// A Step does one thing, which one of its first nine fields names.
type Step struct {
	// Ask is a message to the agent.
	Ask string `yaml:"ask,omitempty"`
	// Confirm and Reject decide the latest draft of the step with that ID, or else
	// of the action with that name.
	Confirm string `yaml:"confirm,omitempty"`
	Reject  string `yaml:"reject,omitempty"`
	// Call runs a tool, a skill or a workflow with Input, or drafts an action.
	Call string `yaml:"call,omitempty"`
	// Submit commits an action with Input, as a form does.
	Submit string `yaml:"submit,omitempty"`
	// Import runs an importer on Files or Path.
	Import string `yaml:"import,omitempty"`
	// Restore loads the "tables" and "preferences" of an export.
	Restore Value `yaml:"restore,omitempty"`
	// Restart closes the App and opens its data again.
	Restart bool `yaml:"restart,omitempty"`
	// Reseed takes the rows and preferences back to what the seed restored. A confirmation before
	// it that expects nothing may fail, since the seed may hold its write already.
	Reseed bool `yaml:"reseed,omitempty"`

	ID      string `yaml:"id,omitempty"`
	Setting `yaml:",inline"`
	// Thread names a conversation. Without it, each person has one with each agent.
	Thread string `yaml:"thread,omitempty"`
	Input  Value  `yaml:"input,omitempty"`
	// Attach lists the files that come with Ask, at or below the folder of the case's file.
	Attach []string `yaml:"attach,omitempty"`
	// Schema asks for an answer in JSON that fits it.
	Schema Value `yaml:"schema,omitempty"`
	// Files holds the text of files by name. Path is a file or a folder, at or below
	// the folder of the case's file.
	Files map[string]string `yaml:"files,omitempty"`
	Path  string            `yaml:"path,omitempty"`

	// Fail makes each call that the run makes of these tools fail with that code.
	Fail map[string]core.Code `yaml:"fail,omitempty"`
	// StopAt stops the run when it calls this tool.
	StopAt string `yaml:"stopAt,omitempty"`
	// Model scripts the model's replies. A case that has any runs on no other model.
	Model []Reply `yaml:"model,omitempty"`

	// Expect holds what each scorer expects, by the scorer's name.
	Expect map[string]Value `yaml:"expect,omitempty"`
}

// verbs lists what the step does, in words. A valid step has one.
func (s Step) verbs() (verbs []string) {
	for _, verb := range [][2]string{{"ask", s.Ask}, {"confirm", s.Confirm}, {"reject", s.Reject}, {"call", s.Call}, {"submit", s.Submit}, {"import", s.Import}} {
		if verb[1] != "" {
			verbs = append(verbs, verb[0]+" "+verb[1])
		}
	}
	if s.Restore != nil {
		verbs = append(verbs, "restore")
	}
	if s.Restart {
		verbs = append(verbs, "restart")
	}
	if s.Reseed {
		verbs = append(verbs, "reseed")
	}
	return verbs
}

func (s Step) check() error {
	switch runs := s.Ask != "" || s.Call != ""; {
	case len(s.verbs()) != 1:
		return errors.New("it needs exactly one of ask, confirm, reject, call, submit, import, restore, restart and reseed")
	case s.Import != "" && (s.Path == "") == (len(s.Files) == 0):
		return errors.New("import needs either files or a path")
	case s.Import == "" && (s.Path != "" || s.Files != nil):
		return errors.New("files and path belong to import")
	case s.Path != "" && !fs.ValidPath(s.Path):
		return fmt.Errorf("path is %q: name a file or folder at or below the case file's, as in data/pantry.csv", s.Path)
	case s.Input != nil && s.Call == "" && s.Submit == "":
		return errors.New("input belongs to call and submit")
	case s.Ask == "" && (s.Schema != nil || s.Thread != "" || s.Attach != nil):
		return errors.New("attach, schema and thread belong to ask")
	case !runs && (s.Fail != nil || s.StopAt != "" || s.Model != nil):
		return errors.New("fail, stopAt and model belong to ask and call")
	}
	return s.Setting.check()
}

// A numbered is a step with its case's setting, and its place: "seed 1", "step 2".
type numbered struct {
	Step
	place string
}

func (c Case) steps() (all []numbered) {
	add := func(word string, steps []Step) {
		for i, step := range steps {
			step.Setting = step.over(c.Setting)
			all = append(all, numbered{step, fmt.Sprint(word, " ", i+1)})
		}
	}
	add("seed", c.Seed)
	add("step", c.Steps)
	return all
}

// check finds the faults that need no App to be seen.
func (c Case) check() error {
	if c.Name == "" {
		return errors.New("it has no name")
	}
	checked := false
	for _, step := range c.steps() {
		if err := step.check(); err != nil {
			return fmt.Errorf("%s: %w", step.place, err)
		}
		if step.Reseed && slices.ContainsFunc(c.Seed, func(s Step) bool { return s.Restore == nil }) {
			return fmt.Errorf("%s: reseed needs a seed that only restores", step.place)
		}
		for name := range step.Expect {
			checked = checked || name != judgeName
		}
	}
	if !checked {
		return errors.New("it checks nothing: give a step an expect, with a scorer other than the judge")
	}
	return oneOf("only", c.Only, "offline", "model")
}

func oneOf[T ~string](field string, value T, allowed ...T) error {
	for _, other := range allowed {
		if value == other || value == "" {
			return nil
		}
	}
	return fmt.Errorf("%s is %q: use one of %v", field, value, allowed)
}
