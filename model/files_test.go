package model_test

import (
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/kaoputest"
	"github.com/kaopu-go/kaopu/model"
)

// refusingApp returns an App whose model's endpoint refuses every request, and the bodies that it gets.
func refusingApp(t *testing.T, variables map[string]string) (*kaopu.App, chan string) {
	bodies := make(chan string, 10)
	endpoint := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		bodies <- string(body)
		http.Error(w, `{"error":{"message":"image input is not supported"}}`, http.StatusBadRequest)
	}))
	t.Cleanup(endpoint.Close)
	models, _, err := model.FromEnv(func(name string) string {
		switch {
		case strings.HasSuffix(name, "_BASE_URL"):
			return endpoint.URL + "/v1"
		case strings.HasSuffix(name, "_API_KEY"):
			return "key"
		}
		return variables[name]
	})
	if err != nil {
		t.Fatal(err)
	}
	return kaoputest.Open(t, kaoputest.Config(t, models.Default), &kaopu.Agent{Name: "desk"}), bodies
}

var attached = []kaopu.File{{Name: "a.gif", Data: []byte("GIF89a")}, {Name: "b.pdf", Data: []byte("%PDF-1")}}

func TestEachAdapterSendsFilesAndSettings(t *testing.T) {
	for name, want := range map[string]string{
		"compatible/x": `"content":[{"type":"image_url","image_url":{"url":"data:image/gif;base64,R0lGODlh"}},` +
			`{"type":"file","file":{"filename":"b.pdf","file_data":"data:application/pdf;base64,JVBERi0x"}},{"type":"text","text":"Look"}]`,
		"openai/x": `"content":[{"type":"input_image","image_url":"data:image/gif;base64,R0lGODlh"},` +
			`{"type":"input_file","filename":"b.pdf","file_data":"data:application/pdf;base64,JVBERi0x"},{"type":"input_text","text":"Look"}]`,
		"anthropic/x": `"content":[{"type":"image","source":{"type":"base64","media_type":"image/gif","data":"R0lGODlh"}},` +
			`{"type":"document","source":{"type":"base64","media_type":"application/pdf","data":"JVBERi0x"}},{"type":"text","text":"Look"}]`,
	} {
		app, bodies := refusingApp(t, map[string]string{"KAOPU_MODEL": name, "KAOPU_MODEL_FILES": "images,pdfs", "KAOPU_MODEL_OPTIONS": `{"temperature":0.9,"seed":1}`})
		_, _ = app.Ask(kaoputest.Context(t), kaopu.Ask{Agent: "desk", Text: "Look", Files: attached,
			Settings: kaopu.Settings{Temperature: new(0.0), TopP: new(0.5), MaxTokens: 77}})
		body := <-bodies
		for _, part := range []string{want, `"temperature":0,`, `"top_p":0.5`, `tokens":77`, `"seed":1`} {
			if !strings.Contains(body, part) || strings.Contains(body, "0.9") {
				t.Errorf("%s: want %s and not 0.9 in %s", name, part, body)
			}
		}
	}
}

func TestAnImageThatAnEndpointRefusesIsExplainedAndNotSentAgain(t *testing.T) {
	app, bodies := refusingApp(t, map[string]string{"KAOPU_MODEL": "compatible/x"})
	result, err := app.Ask(kaoputest.Context(t), kaopu.Ask{Agent: "desk", Text: "Look", Files: attached[:1]})
	if err == nil || !strings.Contains(result.Error.Message, "may not be able to read a.gif") {
		t.Errorf("got %v", err)
	}
	<-bodies
	_, _ = app.Ask(kaoputest.Context(t), kaopu.Ask{Agent: "desk", Text: "Never mind", Thread: result.Thread})
	if body := <-bodies; strings.Contains(body, "image_url") {
		t.Errorf("the next turn sent %s", body)
	}
}
