// Package refactor_test changes the code of real stacks as people do when they
// refactor, and has the built binary keep their objects.
package refactor_test

import (
	"fmt"
	"testing"

	"tfrepair/internal/lab"
)

const renamed = "resource-renamed:"

// wantKept fails the test unless each object has the same attribute value at its new address as at its old address.
func wantKept(t *testing.T, before, after lab.State, attribute string, moves map[string]string) {
	t.Helper()
	for from, to := range moves {
		lab.WantEqual(t, "the "+attribute+" of "+to, after.Attr(to, attribute), before.Attr(from, attribute))
	}
}

func pet(name string, length int) string {
	return fmt.Sprintf("resource \"random_pet\" %q { length = %d }\n", name, length)
}
