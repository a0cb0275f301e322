// Package chaos tests the real binary while its processes, its disk and its
// database fail. The tests are quick by default. The long form is:
//
//	go test ./internal/chaos -v -timeout 1h -long
package chaos
