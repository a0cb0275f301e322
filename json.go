package kaopu

import (
	"bytes"
	"errors"
	"io"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	jsonv1 "github.com/go-json-experiment/json/v1"
)

// jsonOptions make equal values encode alike, and make omitempty and durations
// work as they do in encoding/json.
var jsonOptions = json.JoinOptions(json.Deterministic(true), jsontext.AllowInvalidUTF8(true),
	jsonv1.OmitEmptyWithLegacySemantics(true), jsonv1.FormatDurationAsNano(true))

func encode[T any](v T) (JSON, error) { return json.Marshal(&v, jsonOptions) }

func decode[T any, Data ~[]byte | ~string](data Data) (v T, err error) {
	err = json.Unmarshal([]byte(data), &v, jsonOptions)
	return v, err
}

// mustEncode encodes a value of one of this package's own types.
func mustEncode[T any](v T) JSON {
	data, err := encode(v)
	if err != nil {
		panic(err)
	}
	return data
}

// mapStrings returns data with fn applied to each string value. The name is that
// of the member that holds it, or of the last one before it in a list.
func mapStrings(data JSON, fn func(name, value string) string) (JSON, error) {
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
