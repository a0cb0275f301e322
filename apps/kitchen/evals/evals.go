// Package evals holds the built-in cases of the dinner assistant, which are model-written.
package evals

import (
	"embed"

	"github.com/kaopu-go/kaopu/eval"
)

//go:embed *.yaml receipt.jpg
var files embed.FS

// Suite registers the cases in an App.
var Suite = eval.Suite("kitchen", files)
