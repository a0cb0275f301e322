package kaopu_test

import (
	"testing"

	"go.uber.org/goleak"
)

// A closed App leaves no goroutine behind.
func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }
