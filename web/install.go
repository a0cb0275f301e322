package web

import (
	"embed"
	"net/http"
	"strings"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/server"
)

// installFiles let a phone put the app on its home screen. Their paths never change, and the service worker's must be
// at the root for it to see every page.
//
//go:embed install/worker.js install/icon.png install/manifest.webmanifest
var installFiles embed.FS

func (s *site) mountInstall() {
	for name, kind := range map[string]string{"worker.js": assetTypes[".js"], "icon.png": "image/png", "manifest.webmanifest": "application/manifest+json"} {
		serve := http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			w.Header().Set("Content-Type", kind)
			http.ServeFileFS(w, r, installFiles, "install/"+name)
		})
		s.routes = append(s.routes, &kaopu.Extension{Value: server.Route{Pattern: "GET /" + name, Handler: serve, Access: server.Public}})
	}
}

// markReader tells the service worker whom a page is for, and whether to keep it.
func markReader(w http.ResponseWriter, r *http.Request, keep bool) {
	w.Header().Set("Kaopu-Reader", server.Shown(kaopu.CallerOf(r.Context())))
	if keep {
		w.Header().Set("Kaopu-Keep", "true")
	}
}

func (s *site) offlinePaths() string {
	var paths []string
	for _, sec := range s.sections {
		for _, page := range sec.Pages {
			if at, _ := sec.place(page.Path, page.Studio); page.Offline {
				paths = append(paths, at)
			}
		}
	}
	return strings.Join(paths, " ")
}
