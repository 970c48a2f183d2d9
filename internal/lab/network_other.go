//go:build !linux

package lab

import "tfrepair/internal/lab/tools"

// InOwnNetwork skips the test, since only Linux has network namespaces.
func InOwnNetwork(t T, _ string, _ []Engine, _ ...tools.Tool) bool {
	t.Helper()
	t.Skipf("needs a network namespace")
	return false
}
