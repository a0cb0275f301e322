// Package registry keeps the things that an App has registered, by name and in order.
package registry

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/kaopu-go/kaopu/core"
)

// ValidName matches the names that every provider and protocol accepts.
var ValidName = regexp.MustCompile(`^[A-Za-z0-9_-]{1,64}$`)

// A List holds the things of one kind. It is safe for concurrent use.
type List[T any] struct {
	// What names the kind in errors, as in "agent".
	What string

	mu    sync.RWMutex
	names []string
	items []T
}

// Add registers item under a valid name that is not yet taken.
func (l *List[T]) Add(name string, item T) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	switch {
	case !ValidName.MatchString(name):
		return fmt.Errorf("%s %q: the name must match %s", l.What, name, ValidName)
	case slices.Contains(l.names, name):
		return fmt.Errorf("%s %s: another %s has that name", l.What, name, l.What)
	}
	l.names, l.items = append(l.names, name), append(l.items, item)
	return nil
}

// Replace puts item in the place of the one with that name. Earlier results of All stay as they are.
func (l *List[T]) Replace(name string, item T) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.items = slices.Clone(l.items)
	l.items[slices.Index(l.names, name)] = item
}

// Find returns the item with that name, or a NotFound error that lists the names.
func (l *List[T]) Find(name string) (none T, _ error) {
	l.mu.RLock()
	defer l.mu.RUnlock()
	if i := slices.Index(l.names, name); i >= 0 {
		return l.items[i], nil
	}
	return none, core.Errorf(core.NotFound, "there is no %s %q: choose from %s", l.What, name, strings.Join(l.names, ", "))
}

// All returns the items, in the order of registration.
func (l *List[T]) All() []T {
	l.mu.RLock()
	defer l.mu.RUnlock()
	return slices.Clip(l.items)
}
