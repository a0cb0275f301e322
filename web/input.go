package web

import (
	"context"
	"errors"
	"maps"
	"net/http"
	"net/url"

	"github.com/google/jsonschema-go/jsonschema"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/web/internal/form"
)

// formOf returns a copy of a request's fields and query parameters.
func formOf(r *http.Request) (url.Values, error) {
	if err := r.ParseForm(); err != nil {
		if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
			return nil, refuse(r.Context(), kaopu.Invalid, "error.large")
		}
		return nil, refuse(r.Context(), kaopu.Invalid, "error.form")
	}
	return maps.Clone(r.Form), nil
}

func encodeForm(ctx context.Context, schema *jsonschema.Schema, values url.Values) (kaopu.JSON, error) {
	encoded, err := form.Encode(schema, values)
	if wrong, ok := errors.AsType[*form.FieldError](err); ok {
		return nil, refuse(ctx, kaopu.Invalid, "error."+wrong.Want, wrong.Text)
	}
	return encoded, err
}
