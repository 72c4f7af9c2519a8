// Package testenv is for tests that need something of the machine.
package testenv

import (
	"os"
	"testing"
)

// Lacks ends a test that cannot run here. In CI it fails, since a skip there would hide that nothing was tested.
func Lacks(t testing.TB, format string, args ...any) {
	t.Helper()
	if os.Getenv("CI") != "" {
		t.Fatalf("CI must run this test: "+format, args...)
	}
	t.Skipf(format, args...)
}
