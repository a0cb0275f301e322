// Package seal lets stored text be erased without being searched for. Text is stored
// as a marker, which holds it encrypted under a key that is kept elsewhere. Deleting
// that one key erases the text from every event, draft and row that has the marker.
package seal

import (
	"bytes"
	"crypto/aes"
	"crypto/cipher"
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/base32"
	"regexp"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
)

// Deleted stands where the text of a marker was, once its key is gone.
const Deleted = "[deleted]"

// A marker is the key's id and the encrypted text, between two private-use characters.
// It has nothing that JSON, Markdown or HTML would escape.
const (
	opening = "\uE5A0"
	closing = "\uE5A1"
)

var (
	marker   = regexp.MustCompile(opening + `([0-9a-z]{20})([0-9a-z]+)` + closing)
	encoding = base32.NewEncoding("0123456789abcdefghjkmnpqrstvwxyz").WithPadding(base32.NoPadding)
)

// A Key seals text. The zero Key leaves text as it is, and opens nothing.
type Key struct{ ID, Secret string }

// NewKey returns a random key. Its id must be 20 lower-case letters and digits.
func NewKey(id string) Key { return Key{ID: id, Secret: rand.Text()} }

func (k Key) derive(purpose, text string) []byte {
	mac := hmac.New(sha256.New, []byte(k.Secret))
	mac.Write([]byte(purpose + "\x00" + text))
	return mac.Sum(nil)
}

func (k Key) cipher() cipher.AEAD {
	block, _ := aes.NewCipher(k.derive("key", "")) // It has 32 bytes.
	gcm, _ := cipher.NewGCM(block)                 // AES suits GCM.
	return gcm
}

// Seal returns the marker for text. The nonce is derived from the text, so that the same
// text gives the same marker, and a draft that is made again has the same hash.
func (k Key) Seal(text string) string {
	if k.Secret == "" || text == "" {
		return text
	}
	gcm := k.cipher()
	nonce := k.derive("nonce", text)[:gcm.NonceSize():gcm.NonceSize()]
	return opening + k.ID + encoding.EncodeToString(gcm.Seal(nonce, nonce, []byte(text), nil)) + closing
}

func (k Key) open(sealed string) (string, bool) {
	data, err := encoding.DecodeString(sealed)
	gcm := k.cipher()
	if k.Secret == "" || err != nil || len(data) < gcm.NonceSize() {
		return Deleted, false
	}
	text, err := gcm.Open(nil, data[:gcm.NonceSize()], data[gcm.NonceSize():], nil)
	if err != nil {
		return Deleted, false
	}
	return string(text), true
}

// Has reports whether text holds a marker.
func Has(text string) bool { return strings.Contains(text, opening) }

// An Opener puts back the text of markers, for one reader. It is not safe for concurrent use.
type Opener struct {
	// Find returns the key with that id, or the zero Key if it is gone or the reader may not use it.
	Find func(id string) (Key, error)
	// Err is the first error of Find. Check it before showing anything that was opened.
	Err error

	keys map[string]Key
}

// Text opens the markers in text.
func (o *Opener) Text(text string) string {
	return o.replace(text, func(opened string, _ bool) string { return opened })
}

// JSON opens the markers in the strings of data.
func (o *Opener) JSON(data jsontext.Value) jsontext.Value {
	if !bytes.Contains(data, []byte(opening)) {
		return data
	}
	return jsontext.Value(o.replace(string(data), func(opened string, _ bool) string {
		quoted, _ := jsontext.AppendQuote(nil, opened) // Invalid UTF-8 is replaced.
		return string(quoted[1 : len(quoted)-1])
	}))
}

// Erased reports whether text has a marker that can no longer be opened.
func (o *Opener) Erased(text string) (erased bool) {
	o.replace(text, func(_ string, ok bool) string {
		erased = erased || !ok
		return ""
	})
	return erased
}

// Matches reports whether now still finds every key that o has found.
func (o *Opener) Matches(now *Opener) bool {
	for id, key := range o.keys {
		if now.key(id) != key {
			return false
		}
	}
	return true
}

func (o *Opener) replace(text string, word func(opened string, ok bool) string) string {
	if !Has(text) {
		return text
	}
	return marker.ReplaceAllStringFunc(text, func(found string) string {
		parts := marker.FindStringSubmatch(found)
		return word(o.key(parts[1]).open(parts[2]))
	})
}

func (o *Opener) key(id string) Key {
	key, known := o.keys[id]
	if known || o.Err != nil {
		return key
	}
	if o.keys == nil {
		o.keys = map[string]Key{}
	}
	key, o.Err = o.Find(id)
	o.keys[id] = key
	return key
}

// Without returns text with each marker read as deleted, for what must hold nothing sealed.
func Without(text string) string { return new(Keyring).Opener().Text(text) }
