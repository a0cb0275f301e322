package server

import (
	"context"
	"net/http"
)

// ServeMessages answers with a stream of server-sent events that have no id and no name, each
// holding the JSON of a value that produce sends. It is for other protocols' streams.
func ServeMessages[T any](w http.ResponseWriter, r *http.Request, produce func(ctx context.Context, send func(T))) {
	stream(w, r, func(ctx context.Context, out *outbox) (err error) {
		produce(ctx, func(value T) {
			if err == nil {
				err = out.send("", "", value)
			}
		})
		return err
	})
}
