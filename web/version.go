package web

import (
	"crypto/sha256"
	"fmt"
	"net/http"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/kaopu-go/kaopu"
)

// versionOf returns a digest of what a form shows. The form sends it back in its field "version".
func versionOf(shown ...any) string {
	data, _ := json.Marshal(shown, json.Deterministic(true), jsontext.AllowInvalidUTF8(true)) // What pages show has a JSON form.
	sum := sha256.Sum256(data)
	return fmt.Sprintf("%x", sum[:8])
}

// checkVersion returns a [kaopu.Stale] error unless the form showed the current
// version. The page is then drawn again, with the error's message.
func checkVersion(r *http.Request, current string) error {
	if r.PostFormValue("version") != current {
		return words.Errorf(r.Context(), kaopu.Stale, "error.stale")
	}
	return nil
}
