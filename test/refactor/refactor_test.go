// Package refactor_test changes the code of real stacks as people do when they
// refactor, and has the built binary keep their objects.
package refactor_test

import (
	"fmt"
	"strings"
	"testing"

	"tfrepair/internal/lab"
)

const renamed = "resource-renamed:"

func wantEqual[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s is %v, want %v", what, got, want)
	}
}

// wantSaid fails the test unless the finding's messages contain each text.
func wantSaid(t *testing.T, f lab.Finding, texts ...string) {
	t.Helper()
	said := strings.Join(append(f.Evidence, f.Summary, string(f.Advice)), "\n")
	for _, text := range texts {
		if !strings.Contains(said, text) {
			t.Errorf("%s does not say %q:\n%s", f.ID, text, said)
		}
	}
}

// wantKept fails the test unless each object has the same attribute value at its new address as at its old address.
func wantKept(t *testing.T, before, after lab.State, attribute string, moves map[string]string) {
	t.Helper()
	for from, to := range moves {
		wantEqual(t, "the "+attribute+" of "+to, after.Attr(to, attribute), before.Attr(from, attribute))
	}
}

func pet(name string, length int) string {
	return fmt.Sprintf("resource \"random_pet\" %q { length = %d }\n", name, length)
}
