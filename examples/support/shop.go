package main

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/core"
)

// This file stands in for the systems that a shop already has: its orders, reviews and bank.

type order struct {
	ID       string      `json:"id"`
	Item     string      `json:"item"`
	Paid     kaopu.Money `json:"paid"`
	customer string
}

var orders = []order{
	{"1001", "mug", 12 * kaopu.Unit, "C-7"},
	{"1002", "kettle", 80 * kaopu.Unit, "C-7"},
	{"1003", "coffee grinder", 140 * kaopu.Unit, "C-7"},
	{"2001", "teapot", 35 * kaopu.Unit, "C-9"},
}

// ownOrders returns the caller's orders. The customer number comes from sign-in, so no model can change it.
func ownOrders(ctx context.Context) []order {
	customer := kaopu.CallerOf(ctx).Attributes["customer"]
	return slices.DeleteFunc(slices.Clone(orders), func(o order) bool { return o.customer != customer })
}

func ownOrder(ctx context.Context, id string) (order, error) {
	for _, o := range ownOrders(ctx) {
		if o.ID == id {
			return o, nil
		}
	}
	return order{}, kaopu.Errorf(kaopu.NotFound, "You have no order %s.", id)
}

type review struct {
	Stars int    `json:"stars"`
	Text  string `json:"text"`
}

var reviews = []review{{5, "The mug keeps tea hot."}, {1, "The kettle leaks."}, {2, "My parcel took three weeks."}}

// A bank keeps one file for each refunded order, which holds the key that it was sent with.
// It is out of order while its folder has a file named "outage".
type bank struct{ dir string }

var errRefunded = kaopu.Errorf(kaopu.Conflict, "That order has already been refunded.")

func (b bank) file(order string) string { return filepath.Join(b.dir, "refund-"+order) }

// keyOf returns the key of an order's refund, or "" if it has none.
func (b bank) keyOf(order string) (string, error) {
	key, err := os.ReadFile(b.file(order))
	if errors.Is(err, fs.ErrNotExist) {
		return "", nil
	}
	return string(key), err
}

func (b bank) pay(key, order string) error {
	if _, err := os.Stat(filepath.Join(b.dir, "outage")); err == nil {
		return kaopu.Errorf(core.TryLater, "The bank answered 503.")
	}
	file, err := os.OpenFile(b.file(order), os.O_CREATE|os.O_EXCL|os.O_WRONLY, 0o600)
	if errors.Is(err, fs.ErrExist) {
		return errRefunded
	} else if err != nil {
		return err
	}
	_, err = file.WriteString(key)
	return errors.Join(err, file.Close())
}
