// Package mcp speaks the Model Context Protocol in both directions.
//
// [Serve] and [Install] offer an App's tools, actions, skills and workflows to MCP
// clients, on a stream or over HTTP. [Connect] gives agents the tools of other
// MCP servers. Either way, a write is a draft until a person confirms it.
package mcp

import (
	_ "embed"
	"runtime/debug"
	"sync"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/kaopu-go/kaopu"
)

//go:embed words.json
var wordFile []byte

var words = kaopu.MustPhrases(wordFile)

var identity = sync.OnceValue(func() *sdk.Implementation {
	id := &sdk.Implementation{Name: "kaopu", Title: "Kaopu", Version: "(devel)"}
	if build, ok := debug.ReadBuildInfo(); ok && build.Main.Version != "" {
		id.Version = build.Main.Version
	}
	return id
})
