// Package drift_test changes real objects outside Terraform, or writes configurations that never converge. The built
// binary must distinguish the two and repair them.
package drift_test

import (
	"slices"
	"testing"

	"tfrepair/internal/lab"
)

// wantReported is lab.WantSaid that also searches the finding's reason and the titles of its fixes.
func wantReported(t *testing.T, f lab.Finding, texts ...string) {
	t.Helper()
	f.Evidence = append(slices.Clone(f.Evidence), f.Reason)
	for _, offered := range f.Fixes {
		f.Evidence = append(f.Evidence, offered.Title)
	}
	lab.WantSaid(t, f, texts...)
}

const postgresql = `terraform {
  required_providers {
    postgresql = { source = "cyrilgdn/postgresql" }
  }
}
`
