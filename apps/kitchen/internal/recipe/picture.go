package recipe

import (
	"crypto/sha256"
	"encoding/base64"
	"encoding/hex"
	"net/http"
	"path"
	"slices"
	"strings"
)

// MaxPictureMB is the size of the largest picture that is kept.
const MaxPictureMB = 5

// A Picture is the content of an image file.
type Picture []byte

// Type returns the picture's media type, going by its content. It is "" for anything but JPEG, PNG, WebP and GIF, which
// are the formats that cannot hold a script, and for a picture over the limit.
func (p Picture) Type() string {
	kind := http.DetectContentType(p)
	if len(p) > MaxPictureMB<<20 || !slices.Contains([]string{"image/jpeg", "image/png", "image/webp", "image/gif"}, kind) {
		return ""
	}
	return kind
}

// Digest is what [Recipe.Picture] holds.
func (p Picture) Digest() string {
	sum := sha256.Sum256(p)
	return hex.EncodeToString(sum[:8])
}

// PictureAt returns the picture in a data URL, or nil.
func PictureAt(dataURL string) Picture {
	_, encoded, ok := strings.Cut(dataURL, ";base64,")
	data, err := base64.StdEncoding.DecodeString(encoded)
	if !ok || err != nil || !strings.HasPrefix(dataURL, "data:") {
		return nil
	}
	return data
}

var pictureFormats = []string{".jpg", ".jpeg", ".png", ".webp", ".gif"}

// picturePaths lists where a recipe file's picture may be: where the file says, under the file's own name, and where
// Nextcloud Cookbook, Tandoor and Mealie put it.
func picturePaths(file, named string) []string {
	folder, stem := path.Dir(file), strings.TrimSuffix(path.Base(file), path.Ext(file))
	stems := []string{stem}
	if stem == "recipe" || stem == path.Base(folder) {
		stems = append(stems, "full", "image", "images/original", "images/min-original", "thumb")
	}
	paths := []string{path.Join(folder, named)}
	for _, stem := range stems {
		for _, format := range pictureFormats {
			paths = append(paths, path.Join(folder, stem+format))
		}
	}
	return paths
}
