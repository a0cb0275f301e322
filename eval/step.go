package eval

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/core"
	"github.com/kaopu-go/kaopu/inspect"
)

// do carries out a step. Its error is the App's refusal, or else has a cause.
func (t *trial) do(ctx context.Context, step Step) (got Observation, err error) {
	switch {
	case step.Ask != "":
		files, err := t.attachments(step.Attach)
		if err != nil {
			return got, err
		}
		caller := kaopu.CallerOf(ctx)
		name := cmp.Or(step.Thread, fmt.Sprintf("%q %q %q", caller.Tenant, caller.User, step.Agent))
		return t.watch(ctx, step, func() (*kaopu.Run, error) {
			run, err := t.app.Start(ctx, kaopu.Ask{Agent: step.Agent, Text: step.Ask, Files: files, Thread: t.threads[name], Schema: kaopu.JSON(step.Schema)})
			if err == nil {
				t.threads[name] = run.Thread
			}
			return run, err
		})
	case step.Call != "":
		return t.watch(ctx, step, func() (*kaopu.Run, error) { return t.app.Call(ctx, step.Call, step.Input.orEmpty()) })
	case step.Confirm != "", step.Reject != "":
		got.Result, err = t.decide(ctx, step)
	case step.Submit != "":
		var receipt kaopu.Receipt
		if receipt, err = t.app.Submit(ctx, step.Submit, step.Input.orEmpty()); err == nil {
			got.Receipts, got.Output = []kaopu.Receipt{receipt}, receipt.Result
		}
	case step.Import != "":
		got.Result, err = t.load(ctx, step)
	case step.Restore != nil:
		err = restore(ctx, t.app, step.Restore)
	case step.Reseed:
		err = t.reseed(ctx)
	default:
		err = t.restart(ctx)
	}
	got.Status = core.StatusFinished
	return got, err
}

func (t *trial) attachments(paths []string) (files []kaopu.File, _ error) {
	for _, name := range paths {
		if t.c.folder == nil {
			return nil, BadCase.Errorf("this case is in no folder, so it cannot attach a file")
		}
		data, err := fs.ReadFile(t.c.folder, name)
		if err != nil {
			return nil, BadCase.Errorf("there is no file %s beside the case's file", name)
		}
		files = append(files, kaopu.File{Name: path.Base(name), Data: data})
	}
	return files, nil
}

// watch starts a run and listens to it until it rests.
func (t *trial) watch(ctx context.Context, step Step, start func() (*kaopu.Run, error)) (got Observation, err error) {
	reached, reach := context.WithCancel(context.Background())
	defer reach()
	t.rig.set(step, reach)
	defer t.rig.set(Step{}, nil)
	run, err := start()
	if err != nil {
		return got, err
	}
	// A failure to stop shows as a run that outlives its time.
	stop := func() { _ = run.Stop(context.WithoutCancel(ctx)) }
	defer context.AfterFunc(reached, stop)()
	for e, err := range run.Events(ctx, "") {
		if err != nil {
			stop()
			return got, err
		}
		got.Events = append(got.Events, e)
	}
	if reached.Err() != nil {
		if run, err = t.afterStop(ctx, run.ID, &got); err != nil {
			return got, err
		}
	}
	if got.Result, err = run.Result(ctx); err != nil {
		return got, err
	}
	trace, err := inspect.Run(ctx, t.app, run.ID)
	t.passages[run.Thread] = append(trace.Passages, t.passages[run.Thread]...)
	got.Passages = t.passages[run.Thread]
	if err == nil && got.Error == nil {
		err = t.rig.untouched()
	}
	return got, err
}

// afterStop restarts the App, which waits for whatever the stopped run left
// going, and adds the events that were stored after those that the listener got.
func (t *trial) afterStop(ctx context.Context, id string, got *Observation) (*kaopu.Run, error) {
	if err := t.restart(ctx); err != nil {
		return nil, err
	}
	run, err := t.app.Run(ctx, id)
	if err != nil {
		return nil, err
	}
	for e, err := range run.Events(ctx, got.Events[len(got.Events)-1].ID()) {
		if err != nil {
			return nil, err
		}
		got.Events = append(got.Events, e)
	}
	return run, nil
}

// decide confirms or rejects a draft. The result has the draft as it then stands.
func (t *trial) decide(ctx context.Context, step Step) (result kaopu.Result, err error) {
	name := step.Confirm + step.Reject
	draft, made := t.drafts[name]
	if !made {
		return result, WrongTool.Errorf("there is no draft of %s to decide", name)
	}
	var receipt kaopu.Receipt
	if step.Confirm != "" {
		receipt, err = t.app.Confirm(ctx, draft.ID, draft.Hash)
	} else {
		_, err = t.app.Reject(ctx, draft.ID)
	}
	if err != nil {
		if refusal, ok := errors.AsType[*kaopu.Error](err); ok && refusal.Draft != nil {
			result.Drafts = []kaopu.Draft{*refusal.Draft}
		}
		return result, err
	}
	if draft, err = t.app.Draft(ctx, draft.ID); err != nil {
		return result, err
	}
	decisions, err := t.app.Runs(ctx, core.RunFilter{Thread: draft.Thread, Kind: core.KindDecision, Name: draft.Action, Page: core.Page{Limit: 1}})
	if len(decisions) > 0 {
		result.Text = decisions[0].Text
	}
	if result.Drafts, result.Output = []kaopu.Draft{draft}, receipt.Result; draft.Receipt != nil {
		result.Receipts = []kaopu.Receipt{*draft.Receipt}
	}
	return result, err
}

// load runs an importer. A file that it leaves out fails the step, unless the
// step has expectations of its own.
func (t *trial) load(ctx context.Context, step Step) (result kaopu.Result, err error) {
	files, name := t.c.folder, step.Path
	if step.Files != nil {
		name = cmp.Or(step.ID, step.Import)
		if files, err = t.write(name, step.Files); err != nil {
			return result, BadCase.Errorf("%w", err)
		}
		if len(step.Files) == 1 {
			for only := range step.Files {
				name = path.Join(name, only)
			}
		}
	}
	if files == nil {
		return result, BadCase.Errorf("this case is in no folder, so it cannot import a path: use files")
	}
	info, err := fs.Stat(files, name)
	if err != nil {
		return result, BadCase.Errorf("there is no file or folder %s beside the case's file", name)
	}
	src := kaopu.Import{Path: ".", Name: path.Base(name), Origin: name}
	if !info.IsDir() {
		src.Path, name = src.Name, path.Dir(name)
	}
	if src.FS, err = fs.Sub(files, name); err != nil {
		return result, err
	}
	report, err := t.app.Import(ctx, step.Import, src)
	if err == nil && len(report.Problems) > 0 && step.Expect == nil {
		err = BadCase.Errorf("%s was not imported: %s", report.Problems[0].Source, report.Problems[0].Cause)
	}
	return kaopu.Result{Text: report.Summary, Output: kaopu.JSON(valueOf(report))}, err
}

// write puts files in a folder of that name, and returns the folder above it.
func (t *trial) write(folder string, files map[string]string) (fs.FS, error) {
	dir, err := os.MkdirTemp(t.config.Dir, "import")
	if err != nil {
		return nil, err
	}
	for name, text := range files {
		if !filepath.IsLocal(name) || !filepath.IsLocal(folder) {
			return nil, fmt.Errorf("%s/%s leads out of its folder", folder, name)
		}
		file := filepath.Join(dir, folder, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(file), 0o700), os.WriteFile(file, []byte(text), 0o600)); err != nil {
			return nil, err
		}
	}
	return os.DirFS(dir), nil
}
