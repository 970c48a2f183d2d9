package lab

import (
	"slices"
	"strings"

	"github.com/google/go-cmp/cmp"
)

// A Checker is the part of testing.TB that reports a failure and lets the test continue.
type Checker interface {
	Helper()
	Errorf(format string, args ...any)
}

// WantEqual fails the test unless the two values are equal.
func WantEqual[V any](t Checker, what string, got, want V) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

// WantSaid fails the test unless each text is in the finding's summary, evidence or advice.
func WantSaid(t Checker, f Finding, texts ...string) {
	t.Helper()
	said := strings.Join(slices.Concat([]string{f.Summary, string(f.Advice)}, f.Evidence), "\n")
	for _, text := range texts {
		if !strings.Contains(said, text) {
			t.Errorf("%s does not say %q:\n%s", f.ID, text, said)
		}
	}
}
