// Package founding_test proves the repairs of the three failures that tfrepair was
// written for, on each engine: it breaks a real stack, runs the built binary, and
// looks at the servers and at the next plan.
package founding_test

import (
	"maps"
	"slices"
	"testing"

	"tfrepair/internal/lab"
)

var engines = []lab.Engine{lab.Current, lab.Old, lab.OpenTofu}

func onEach(t *testing.T, engines []lab.Engine, test func(t *testing.T, engine lab.Engine)) {
	t.Helper()
	t.Parallel()
	for _, engine := range engines {
		t.Run(engine.String(), func(t *testing.T) {
			t.Parallel()
			test(t, engine)
		})
	}
}

// unrelated is the address of a pending change that no repair may apply.
const unrelated = "random_id.unrelated"

func addUnrelatedChange(stack *lab.Stack) {
	stack.Write("unrelated.tf", `resource "random_id" "unrelated" { byte_length = 4 }`)
}

// applyReplacesNothing runs the user's own apply after a repair. It must find the
// unrelated change still pending, destroy nothing, and leave nothing to do.
func applyReplacesNothing(t *testing.T, stack *lab.Stack) {
	t.Helper()
	changes := stack.Plan("-out=next").Changes
	actions := slices.Collect(maps.Values(changes))
	if changes[unrelated] != "create" || slices.Contains(actions, "replace") || slices.Contains(actions, "delete") {
		t.Fatalf("the next plan is %v", changes)
	}
	stack.Apply("next")
	stack.WantPlan(nil)
}
