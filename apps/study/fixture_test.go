package study_test

import (
	"context"
	"io/fs"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/apps/study"
	"github.com/kaopu-go/kaopu/core"
	"github.com/kaopu-go/kaopu/kaoputest"
	"github.com/kaopu-go/kaopu/knowledge"
)

const threeDays = "用 3 天理解 Mastra Agent、Tool 和 Workflow"

// A learner talks to a scratch App on one thread, starting on Monday 2027-01-04.
type learner struct {
	testing.TB
	app      *kaopu.App
	config   kaopu.Config
	study    study.Config
	embedder core.Embedder
	caller   kaopu.Caller
	thread   string
	// installed is the assistant in app.
	installed *study.Study
}

func newLearner(t testing.TB, model kaopu.Model, changes ...func(*learner)) *learner {
	t.Helper()
	l := &learner{TB: t, config: kaoputest.Config(t, model), caller: kaopu.CallerOf(kaoputest.Context(t))}
	l.caller.Clock = time.Date(2027, 1, 4, 9, 0, 0, 0, time.UTC)
	for _, change := range changes {
		change(l)
	}
	l.restart()
	return l
}

// restart drops everything but the database, as a new process would.
func (l *learner) restart() {
	l.Helper()
	if l.app != nil {
		l.must(l.app.Close())
	}
	l.app = kaoputest.Open(l, l.config)
	library, err := knowledge.Open(l.ctx(), l.app, l.embedder)
	l.must(err)
	l.installed, err = study.Install(l.ctx(), l.app, library, l.study)
	l.must(err)
}

func (l *learner) ctx() context.Context { return kaopu.WithCaller(l.Context(), l.caller) }

// as returns another person who uses the same App.
func (l *learner) as(user, tenant string) *learner {
	other := *l
	other.caller.User, other.caller.Tenant, other.thread = user, tenant, ""
	return &other
}

func (l *learner) wait(days int) { l.caller.Clock = l.caller.Clock.AddDate(0, 0, days) }

func (l *learner) must(err error) {
	l.Helper()
	if err != nil {
		l.Fatal(err)
	}
}

func (l *learner) say(text string) kaopu.Result {
	l.Helper()
	result, err := l.app.Ask(l.ctx(), kaopu.Ask{Agent: study.Name, Text: text, Thread: l.thread})
	l.must(err)
	l.thread = result.Thread
	return result
}

// hears says text, and requires each of the parts in the answer.
func (l *learner) hears(text string, parts ...string) kaopu.Result {
	l.Helper()
	result := l.say(text)
	l.contains(result.Text, parts...)
	return result
}

func (l *learner) contains(text string, parts ...string) {
	l.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			l.Errorf("no %q in:\n%s", part, text)
		}
	}
}

// draft says text, and requires one pending draft.
func (l *learner) draft(text string) kaopu.Draft {
	l.Helper()
	result := l.say(text)
	if len(result.Drafts) != 1 || result.Drafts[0].State != kaopu.Pending {
		l.Fatalf("%s: drafts %+v, with: %s", text, result.Drafts, result.Text)
	}
	return result.Drafts[0]
}

func (l *learner) confirm(d kaopu.Draft) kaopu.Receipt {
	l.Helper()
	receipt, err := l.app.Confirm(l.ctx(), d.ID, d.Hash)
	l.must(err)
	return receipt
}

// refused returns the error of a call that must fail with code.
func (l *learner) refused(code core.Code, name, input string) string {
	l.Helper()
	run, err := l.app.Call(l.ctx(), name, kaopu.JSON(input))
	if err == nil {
		_, err = run.Wait(l.ctx())
	}
	if kaopu.CodeOf(err) != code {
		l.Fatalf("%s %s: got %v, want %s", name, input, err, code)
	}
	return err.Error()
}

func (l *learner) importFS(origin string, files fs.FS) kaopu.ImportReport {
	l.Helper()
	name := origin[strings.LastIndex(origin, "/")+1:]
	report, err := l.app.Import(l.ctx(), "course", kaopu.Import{FS: files, Path: ".", Name: name, Origin: origin})
	l.must(err)
	return report
}

func call[Out any](l *learner, name, input string) Out {
	l.Helper()
	return kaoputest.Call[Out](l.ctx(), l, l.app, name, input)
}

func submit[Out any](l *learner, action string, input any) Out {
	l.Helper()
	data, err := json.Marshal(input)
	l.must(err)
	receipt, err := l.app.Submit(l.ctx(), action, data)
	l.must(err)
	return decode[Out](l, receipt.Result)
}

func decode[T any](l *learner, data kaopu.JSON) (v T) {
	l.Helper()
	l.must(json.Unmarshal(data, &v))
	return v
}

// output returns that of the turn's last call of a tool.
func output[Out any](l *learner, result kaopu.Result, tool string) Out {
	l.Helper()
	for _, c := range slices.Backward(result.Calls) {
		if c.Name == tool && c.Error == "" {
			return decode[Out](l, c.Output)
		}
	}
	l.Fatalf("%s was not called: %+v, with: %s", tool, result.Calls, result.Text)
	panic("unreachable")
}

// inBothModes runs a test offline, and with a model that only ever makes things up.
func inBothModes(t *testing.T, test func(l *learner)) {
	t.Run("offline", func(t *testing.T) { test(newLearner(t, nil)) })
	t.Run("model", func(t *testing.T) {
		model := kaoputest.Script()
		model.Otherwise = func(*kaopu.Request) kaoputest.Reply { return kaoputest.Say(invention) }
		test(newLearner(t, model))
	})
}

const invention = "先把五花肉焯水，再小火慢炖。"

func files(namesAndTexts ...string) fstest.MapFS {
	folder := fstest.MapFS{}
	for pair := range slices.Chunk(namesAndTexts, 2) {
		folder[pair[0]] = &fstest.MapFile{Data: []byte(pair[1])}
	}
	return folder
}

func botany() fstest.MapFS {
	return files(
		"1-leaf.md", "# 叶片\n\n## 光合作用\n\n**光合作用**是叶绿体利用光能把二氧化碳和水合成有机物的过程。\n\n## 气孔\n\n**气孔**是叶片表皮上控制气体进出的小孔。例如，干旱时气孔会关闭。\n",
		"2-root.md", "# 根系\n\n**根毛**是根尖表皮细胞向外突出的部分，负责吸收水分和无机盐。\n",
	)
}
