// Package drift_test changes real objects outside Terraform, or writes configurations that never converge. The built
// binary must distinguish the two and repair them.
package drift_test

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"tfrepair/internal/lab"
)

// wantSaid fails the test unless the finding's messages contain each text.
func wantSaid(t *testing.T, f lab.Finding, texts ...string) {
	t.Helper()
	said := append([]string{f.Summary, f.Reason, string(f.Advice)}, f.Evidence...)
	for _, offered := range f.Fixes {
		said = append(said, offered.Title)
	}
	for _, text := range texts {
		if all := strings.Join(said, "\n"); !strings.Contains(all, text) {
			t.Errorf("%s does not say %q:\n%s", f.ID, text, all)
		}
	}
}

func wantEqual[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

const postgresql = `terraform {
  required_providers {
    postgresql = { source = "cyrilgdn/postgresql" }
  }
}
`
