package agentskills_test

import (
	"fmt"
	"io/fs"
	"os"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/agentskills"
	"github.com/kaopu-go/kaopu/kaoputest"
)

func TestASkillIsDisclosedOneLevelAtATime(t *testing.T) {
	skills, err := agentskills.Load(os.DirFS("testdata/skills"))
	if err != nil {
		t.Fatal(err)
	}
	reached := make(chan struct{})
	model := kaoputest.Script(kaoputest.Use("readSkill", `{"skill":"refunds"}`), kaoputest.Say().Hang(reached),
		kaoputest.Use("readSkill", `{"skill":"refunds","file":"./references/periods.md"}`), kaoputest.Say("Thirty days."))
	ctx, config, desk := kaoputest.Context(t), kaoputest.Config(t, model), &kaopu.Agent{Name: "desk", Tools: []kaopu.Callable{skills}}
	app := kaoputest.Open(t, config, desk)
	run, err := app.Start(ctx, kaopu.Ask{Agent: "desk", Text: "I want my money back"})
	if err != nil {
		t.Fatal(err)
	}
	<-reached
	app.Close()
	if run, err = kaoputest.Open(t, config, desk).Run(ctx, run.ID); err == nil {
		_, err = run.Wait(ctx)
	}
	if err != nil {
		t.Fatal(err)
	}
	levels := []string{"- refunds: How to judge a refund. Use when", "Ask for the order number", "Kettles: 30 days."}
	for call, disclosed := range []int{1, 2, 2, 3} {
		req := model.Requests()[call]
		system, messages := req.Prompt()
		prompt := fmt.Sprint(req.Tools, messages)
		for level, text := range levels {
			if strings.Contains(prompt, text) != (level < disclosed) || strings.Contains(prompt, "Apologise") {
				t.Errorf("call %d is wrong about %q: %s", call, text, prompt)
			}
		}
		if !strings.Contains(system, "except those of readSkill") {
			t.Errorf("the model is not allowed to follow a skill: %s", system)
		}
	}
}

func file(text string) *fstest.MapFile { return &fstest.MapFile{Data: []byte(text)} }

func TestOnlyASkillsOwnTextFilesCanBeRead(t *testing.T) {
	skills, err := agentskills.Load(fstest.MapFS{
		"a/SKILL.md": file("---\r\nname: a\r\ndescription: A.\r\n---\r\nDo it."), "a/.env": file("key"), "a/logo.png": file("\x89PNG\x00"),
		"a/link": {Data: []byte("../private.txt"), Mode: fs.ModeSymlink}, "private.txt": file("key"), "notes/todo.md": file("no skill")})
	if err != nil {
		t.Fatal(err)
	}
	for _, name := range []string{"../private.txt", "/private.txt", ".env", "link", "logo.png", "missing.md"} {
		if text, err := skills.Call(t.Context(), agentskills.Request{Skill: "a", File: name}); err == nil || kaopu.CodeOf(err) == kaopu.Internal {
			t.Errorf("%s gave %q, %v", name, text, err)
		}
	}
}

func TestASkillThatBreaksTheFormatIsNamed(t *testing.T) {
	for want, header := range map[string]string{
		"lower-case":         "name: A\ndescription: x",
		"single hyphens":     "name: a--b\ndescription: x",
		"that of its folder": "name: b\ndescription: x",
		"a description":      "name: a",
		"1,024":              "name: a\ndescription: " + strings.Repeat("x", 1025),
		"yaml":               "name: a\ndescription: [x",
	} {
		_, err := agentskills.Load(fstest.MapFS{"a/SKILL.md": file("---\n" + header + "\n---\nBody")})
		if err == nil || !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), "a/SKILL.md") {
			t.Errorf("want %q, got %v", want, err)
		}
	}
}
