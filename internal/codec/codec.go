// Package codec is the one way that the runtime reads and writes JSON.
package codec

import (
	"bytes"
	"errors"
	"io"
	"sync"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	jsonv1 "github.com/go-json-experiment/json/v1"
)

// Options make equal values encode alike, and make omitempty and durations
// work as they do in encoding/json.
var Options = json.JoinOptions(json.Deterministic(true), jsontext.AllowInvalidUTF8(true),
	jsonv1.OmitEmptyWithLegacySemantics(true), jsonv1.FormatDurationAsNano(true))

// Encode returns v as JSON.
func Encode[T any](v T) (jsontext.Value, error) { return json.Marshal(&v, Options) }

var buffers = sync.Pool{New: func() any { return new(bytes.Buffer) }}

// EncodeString is Encode for a caller that needs a string, and spares it a copy.
func EncodeString[T any](v T) (string, error) {
	buffer := buffers.Get().(*bytes.Buffer)
	defer buffers.Put(buffer)
	buffer.Reset()
	err := json.MarshalWrite(buffer, &v, Options)
	return buffer.String(), err
}

// Decode reads data as a T.
func Decode[T any, Data ~[]byte | ~string](data Data) (v T, err error) {
	err = json.Unmarshal([]byte(data), &v, Options)
	return v, err
}

// MustEncode encodes a value of a type that always has a JSON form.
func MustEncode[T any](v T) jsontext.Value {
	data, err := Encode(v)
	if err != nil {
		panic(err)
	}
	return data
}

// MapStrings returns data with fn applied to each string value. The name is that
// of the member that holds it, or of the last one before it in a list.
func MapStrings(data jsontext.Value, fn func(name, value string) string) (jsontext.Value, error) {
	var out bytes.Buffer
	dec := jsontext.NewDecoder(bytes.NewReader(data))
	enc := jsontext.NewEncoder(&out)
	for name := ""; ; {
		token, err := dec.ReadToken()
		if errors.Is(err, io.EOF) {
			return bytes.TrimSpace(out.Bytes()), nil
		}
		if err != nil {
			return nil, err
		}
		if token.Kind() == '"' {
			if kind, n := dec.StackIndex(dec.StackDepth()); kind == '{' && n%2 == 1 {
				name = token.String()
			} else {
				token = jsontext.String(fn(name, token.String()))
			}
		}
		if err := enc.WriteToken(token); err != nil {
			return nil, err
		}
	}
}
