package seal

import (
	"context"
	"sync"
)

// A Keyring collects the keys that are read during one call, so that the call's output can
// be opened without going back to storage. It is safe for concurrent use.
type Keyring struct{ keys sync.Map }

type keyringKey struct{}

// Within returns a context in which [Collect] adds to k.
func (k *Keyring) Within(ctx context.Context) context.Context {
	return context.WithValue(ctx, keyringKey{}, k)
}

// Collect adds key to the Keyring of ctx, if it has one.
func Collect(ctx context.Context, key Key) {
	if k, ok := ctx.Value(keyringKey{}).(*Keyring); ok {
		k.keys.Store(key.ID, key)
	}
}

// Opener opens what the collected keys sealed.
func (k *Keyring) Opener() *Opener {
	return &Opener{Find: func(id string) (Key, error) {
		found, _ := k.keys.Load(id)
		key, _ := found.(Key)
		return key, nil
	}}
}
