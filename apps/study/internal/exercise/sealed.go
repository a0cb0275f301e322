package exercise

import (
	"crypto/aes"
	"crypto/cipher"
	"crypto/sha256"
	"encoding/base64"
	"strings"

	"github.com/go-json-experiment/json"

	"github.com/kaopu-go/kaopu"
)

// Code cannot make a model's exercise again, and a tool may store nothing. Such an exercise
// therefore travels in its id: the passage's id, ".w", and the item, encrypted with the
// passage's text so that the id does not show the answer.
var sealedID = pattern(`^(.+)\.w([\w-]{40,})$`)

// longestID is in bytes, and keeps an id within what a database can index.
const longestID = 2000

// A sealed item has the parts that its passage does not give.
type sealed struct {
	Kind       Kind       `json:"k"`
	Difficulty Difficulty `json:"d"`
	Question   string     `json:"q"`
	Options    []string   `json:"o,omitempty"`
	Answer     string     `json:"a"`
	Terms      []string   `json:"t,omitempty"`
	Quote      [2]int     `json:"s"`
}

func sealer(p kaopu.Passage) (cipher.AEAD, error) {
	key := sha256.Sum256([]byte(p.Text))
	block, err := aes.NewCipher(key[:])
	if err != nil {
		return nil, err
	}
	return cipher.NewGCM(block)
}

// Sealed returns a checked item under an id from which [Find] rebuilds it. It is false if the item is too long.
func (it Item) Sealed(p kaopu.Passage) (Item, bool) {
	e, at := it.Exercise, strings.Index(p.Text, it.Key.Quote)
	body, err := json.Marshal(sealed{e.Kind, e.Difficulty, e.Question, e.Options, it.Key.Answer, it.Key.Terms, [2]int{at, at + len(it.Key.Quote)}})
	aead, keyErr := sealer(p)
	if err != nil || keyErr != nil || at < 0 {
		return it, false
	}
	// The same item gets the same id.
	nonce := []byte(digest(p.Text, string(body)))[:aead.NonceSize()]
	it.Exercise.ID = p.ID + ".w" + base64.RawURLEncoding.EncodeToString(aead.Seal(nonce, nonce, body, nil))
	return it, len(it.Exercise.ID) <= longestID
}

// unseal checks an item again, since whoever has the passage can make an id.
func unseal(id, data string, p kaopu.Passage) (Item, bool) {
	box, err := base64.RawURLEncoding.DecodeString(data)
	aead, keyErr := sealer(p)
	if err != nil || keyErr != nil || len(id) > longestID {
		return Item{}, false
	}
	var s sealed
	body, err := aead.Open(nil, box[:aead.NonceSize()], box[aead.NonceSize():], nil)
	if err != nil || json.Unmarshal(body, &s) != nil || s.Quote[0] < 0 || s.Quote[0] > s.Quote[1] || s.Quote[1] > len(p.Text) || s.Answer == "" {
		return Item{}, false
	}
	it := newItem(p, s.Kind, s.Difficulty)
	it.Exercise.ID, it.Exercise.Question, it.Exercise.Options = id, s.Question, s.Options
	it.Key = Key{Answer: s.Answer, Terms: s.Terms, Quote: p.Text[s.Quote[0]:s.Quote[1]]}
	return it, s.Kind == Cloze || s.Kind == Short || len(s.Options) >= 3
}
