package model_test

import (
	"strings"
	"testing"
	"time"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/core"
	"github.com/kaopu-go/kaopu/model"
	"github.com/kaopu-go/kaopu/model/anthropic"
	"github.com/kaopu-go/kaopu/model/internal/wiretest"
	"github.com/kaopu-go/kaopu/model/openai"
)

// env reads "A=1;B=2".
func env(settings string) func(string) string {
	values := map[string]string{}
	for setting := range strings.SplitSeq(settings, ";") {
		name, value, _ := strings.Cut(setting, "=")
		values[name] = value
	}
	return func(name string) string { return values[name] }
}

func TestNothingSetMeansOffline(t *testing.T) {
	models, embedder, err := model.FromEnv(env("OPENAI_API_KEY=sk-1"))
	wiretest.Equal(t, []any{models, embedder, err}, []any{kaopu.Models{}, nil, nil})
}

func TestEachKeyGoesToItsOwnProviderOnly(t *testing.T) {
	models, _, err := model.FromEnv(env("KAOPU_MODEL=deepseek/d;KAOPU_MODEL_FAST=ollama/o;KAOPU_MODEL_REASONING=anthropic/a;" +
		"KAOPU_MODEL_FALLBACK=openai/g, compatible/org/c,;KAOPU_BASE_URL=http://box/v1/chat/completions;OLLAMA_HOST=box;" +
		"DEEPSEEK_API_KEY=d\n;ANTHROPIC_API_KEY=a;OPENAI_API_KEY=g;KAOPU_API_KEY=c"))
	if err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, c := range []openai.Config{models.Default.(*openai.Chat).Config, models.Fast.(*openai.Chat).Config, models.Reasoning.(*anthropic.Messages).Config,
		models.Fallback[0].(*openai.Responses).Config, models.Fallback[1].(*openai.Chat).Config} {
		got = append(got, c.Name+" "+c.BaseURL+" "+c.Key)
	}
	wiretest.Equal(t, got, []string{"deepseek/d https://api.deepseek.com/v1 d", "ollama/o http://box:11434/v1 ", "anthropic/a https://api.anthropic.com/v1 a",
		"openai/g https://api.openai.com/v1 g", "compatible/org/c http://box/v1 c"})
}

func TestASeparateEmbeddingServerGetsNoOtherKey(t *testing.T) {
	const chat = "KAOPU_BASE_URL=http://chat/v1;KAOPU_API_KEY=c;OPENAI_API_KEY=g;KAOPU_EMBED_MODEL="
	for settings, want := range map[string]string{
		"compatible/e": "http://chat/v1 c",
		"compatible/e;KAOPU_EMBED_BASE_URL=http://embed/v1":                       "http://embed/v1 ",
		"compatible/e;KAOPU_EMBED_BASE_URL=http://embed/v1;KAOPU_EMBED_API_KEY=e": "http://embed/v1 e",
		"openai/e": "https://api.openai.com/v1 g",
	} {
		_, embedder, err := model.FromEnv(env(chat + settings))
		if err != nil {
			t.Fatal(err)
		}
		c := embedder.(*openai.Embedder).Config
		wiretest.Equal(t, c.BaseURL+" "+c.Key, want)
	}
}

func TestSettingsReachTheirOwnModel(t *testing.T) {
	models, _, err := model.FromEnv(env(`KAOPU_MODEL=ollama/a;KAOPU_MODEL_PRICE=1/2/0.5;KAOPU_MODEL_CONTEXT=9000;KAOPU_MODEL_TIMEOUT=7s;KAOPU_MODEL_OPTIONS={"seed":1};` +
		"KAOPU_MODEL_FAST=ollama/a;KAOPU_MODEL_FALLBACK=ollama/b,ollama/c;KAOPU_MODEL_FALLBACK_2_PRICE=3/4;OLLAMA_CONTEXT_LENGTH=16000"))
	if err != nil {
		t.Fatal(err)
	}
	a := kaopu.ModelInfo{Name: "ollama/a", Images: true, ContextTokens: 9000, Price: core.Price{Input: kaopu.Unit, Output: 2 * kaopu.Unit, Cached: kaopu.Unit / 2}}
	wiretest.Equal(t, []kaopu.ModelInfo{models.Default.Info(), models.Fast.Info(), models.Fallback[0].Info(), models.Fallback[1].Info()},
		[]kaopu.ModelInfo{a, a, {Name: "ollama/b", Images: true, ContextTokens: 16000},
			{Name: "ollama/c", Images: true, ContextTokens: 16000, Price: core.Price{Input: 3 * kaopu.Unit, Output: 4 * kaopu.Unit}}})
	c := models.Default.(*openai.Chat)
	wiretest.Equal(t, []any{c.IdleTimeout, string(c.Extra)}, []any{7 * time.Second, `{"seed":1}`})
}

func TestAWrongSettingNamesItsRemedy(t *testing.T) {
	for settings, words := range map[string]string{
		"KAOPU_MODEL=sk-secret": "provider/model",
		"KAOPU_MODEL=acme/m":    `unknown provider "acme". Use one of anthropic,`,
		"KAOPU_MODEL=deepseek/deepseek-flash;KAOPU_API_KEY=sk-secret":  "Set DEEPSEEK_API_KEY",
		"KAOPU_MODEL=deepseek/deepseek-chat":                           "retired. Use deepseek/deepseek-flash",
		"KAOPU_MODEL=qwen/m;DASHSCOPE_API_KEY=“sk-secret”":             "Copy the key again",
		"KAOPU_MODEL=compatible/m":                                     "Set KAOPU_BASE_URL",
		"KAOPU_MODEL=compatible/m;KAOPU_BASE_URL=localhost:8080/v1":    "KAOPU_BASE_URL must be a URL",
		"KAOPU_MODEL_FAST=ollama/m":                                    "KAOPU_MODEL is not",
		"KAOPU_MODEL=ollama/m;KAOPU_MODEL_PRICE=cheap":                 "KAOPU_MODEL_PRICE must be",
		"KAOPU_MODEL=ollama/m;KAOPU_MODEL_CONTEXT=32k":                 "KAOPU_MODEL_CONTEXT must be",
		"KAOPU_MODEL=ollama/m;KAOPU_MODEL_OPTIONS=[]":                  "JSON object",
		"KAOPU_EMBED_MODEL=deepseek/m;DEEPSEEK_API_KEY=sk-secret-0001": "no embeddings",
	} {
		_, _, err := model.FromEnv(env(settings))
		if kaopu.CodeOf(err) != kaopu.Invalid || !strings.Contains(err.Error(), words) || strings.Contains(err.Error(), "sk-secret") {
			t.Errorf("%s gave %v, want %q", settings, err, words)
		}
	}
}
