package web

import (
	"bytes"
	"crypto/sha256"
	"embed"
	"encoding/hex"
	"fmt"
	"html/template"
	"io/fs"
	"maps"
	"net/http"
	"path"
	"slices"
	"strings"
	"sync"
	"time"
)

//go:embed ui
var ownFiles embed.FS

//go:embed ui/icons.txt
var iconFile string

// assets holds every section's styles and scripts. Their paths carry a digest of
// them all, so browsers keep them for good.
type assets struct {
	files map[string][]byte
	// styles is every style sheet in one, the shell's first.
	styles []byte
	// scripts are the modules that each page loads.
	scripts []string
	prefix  string
}

func (a *assets) add(sec *section, name string) error {
	content, err := fs.ReadFile(sec.Files, name)
	if path.Ext(name) == ".css" {
		a.styles = append(append(a.styles, content...), '\n')
		return err
	}
	name = path.Join(sec.Name, path.Base(name))
	a.files[name] = content
	a.scripts = append(a.scripts, name)
	return err
}

// seal fixes the paths, once every section has been added.
func (a *assets) seal() (err error) {
	a.files["style.css"] = a.styles
	a.files["logo.svg"], err = ownFiles.ReadFile("ui/logo.svg")
	digest := sha256.New()
	for _, name := range slices.Sorted(maps.Keys(a.files)) {
		digest.Write(a.files[name])
	}
	a.prefix = "/assets/" + hex.EncodeToString(digest.Sum(nil)[:6]) + "/"
	return err
}

var assetTypes = map[string]string{".css": "text/css; charset=utf-8", ".js": "text/javascript; charset=utf-8", ".svg": "image/svg+xml"}

func (a *assets) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	name := strings.TrimPrefix(r.URL.Path, a.prefix)
	content, ok := a.files[name]
	if !ok {
		http.NotFound(w, r)
		return
	}
	w.Header().Set("Content-Type", assetTypes[path.Ext(name)])
	w.Header().Set("Cache-Control", "public, max-age=31536000, immutable")
	http.ServeContent(w, r, name, time.Time{}, bytes.NewReader(content))
}

var icons = sync.OnceValue(func() map[string]template.HTML {
	drawn := map[string]template.HTML{}
	for line := range strings.Lines(iconFile) {
		if name, outline, ok := strings.Cut(strings.TrimSpace(line), " "); ok && name != "#" {
			drawn[name] = template.HTML(`<svg class="icon" viewBox="0 0 24 24" aria-hidden="true"><path d="` + outline + `"/></svg>`)
		}
	}
	return drawn
})

func icon(name string) (template.HTML, error) {
	drawn, ok := icons()[name]
	if !ok {
		return "", fmt.Errorf("there is no icon %q: choose from %s", name, strings.Join(slices.Sorted(maps.Keys(icons())), ", "))
	}
	return drawn, nil
}
