// Package state_test breaks real stacks on the local, pg and s3 backends, and has the built binary diagnose and repair
// them.
package state_test

import (
	"strings"
	"testing"

	"tfrepair/internal/lab"
)

// record saves the stack as a fixture for the tests of a package of rules, under -update.
func record(t *testing.T, s *lab.Stack, rules, name string) {
	t.Helper()
	if lab.Updating() {
		s.Record(lab.Checkout(t, "internal", "detect", rules, "testdata", name))
	}
}

func wantNoFix(t *testing.T, f lab.Finding) {
	t.Helper()
	if len(f.Fixes) > 0 {
		t.Errorf("%s offers %+v, want no fix", f.ID, f.Fixes)
	}
}

// objects declares terraform_data resources with distinct inputs.
func objects(names ...string) string {
	var hcl strings.Builder
	for _, name := range names {
		hcl.WriteString(`resource "terraform_data" "` + name + `" { input = "` + name + `" }` + "\n")
	}
	return hcl.String()
}
