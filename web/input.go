package web

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"net/url"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/server"
	"github.com/kaopu-go/kaopu/web/internal/form"
)

// formOf returns a copy of a request's fields and query parameters.
func formOf(r *http.Request) (url.Values, error) {
	if err := r.ParseForm(); err != nil {
		if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
			return nil, words.Errorf(r.Context(), server.TooLarge, "error.large")
		}
		return nil, words.Errorf(r.Context(), kaopu.Invalid, "error.form")
	}
	return maps.Clone(r.Form), nil
}

// explain words for the reader an error of package form.
func explain(ctx context.Context, err error) error {
	if wrong, ok := errors.AsType[*form.FieldError](err); ok {
		return words.Errorf(ctx, kaopu.Invalid, "error."+wrong.Want, fmt.Sprintf("%.60s", wrong.Text))
	}
	return err
}
