// Package state holds the rules that apply to any provider: a root that is not
// set up, a state that is locked, unsaved or damaged, and entries that have
// drifted, were renamed, are tainted or cannot be read.
package state

import (
	"errors"
	"fmt"
	"slices"

	"tfrepair/internal/detect"
	"tfrepair/internal/terraform"
)

// Rules returns the family, most specific first.
func Rules() []detect.Rule {
	return []detect.Rule{corruptRule, notInitializedRule, lockedRule, unsavedRule, unreadableRule, renamedRule, taintedRule, driftRule}
}

// maxListed bounds a list in a finding's evidence.
const maxListed = 10

// listed describes the first few items, one a line, and counts the rest.
func listed[T any](items []T, describe func(T) string) []string {
	var lines []string
	for _, item := range items[:min(len(items), maxListed)] {
		lines = append(lines, describe(item))
	}
	if rest := len(items) - maxListed; rest > 0 {
		lines = append(lines, fmt.Sprintf("and %d more", rest))
	}
	return lines
}

// managed leaves out data sources, which every plan reads afresh.
func managed(state *terraform.State) []*terraform.Object {
	return slices.DeleteFunc(slices.Clone(state.Objects), func(o *terraform.Object) bool { return o.Address.Data })
}

func addressesOf(objects []*terraform.Object) []terraform.Address {
	addrs := make([]terraform.Address, len(objects))
	for i, object := range objects {
		addrs[i] = object.Address
	}
	return addrs
}

// deposedObjects returns the leftovers of create_before_destroy, by address.
func deposedObjects(state *terraform.State) map[terraform.Address][]*terraform.Object {
	deposed := map[terraform.Address][]*terraform.Object{}
	for _, object := range state.Objects {
		if object.Deposed != "" {
			deposed[object.Address] = append(deposed[object.Address], object)
		}
	}
	return deposed
}

// pullErrors returns what Terraform said when it could not read the state.
func pullErrors(pass *detect.Pass) terraform.Diagnostics {
	if failed, ok := errors.AsType[*terraform.CommandError](pass.StateErr); ok {
		return failed.Diagnostics
	}
	return nil
}

// mentioning returns a finding's Explains function for errors with any of the phrases.
func mentioning(phrases ...string) func(terraform.Diagnostic) bool {
	return func(d terraform.Diagnostic) bool { return d.Mentions(phrases...) }
}

// findStrays tells how to look for objects that a run made and did not record.
const findStrays = "`tfrepair check --log FILE` with that run's output looks for them, and `tfrepair check --adopt` does so behind every planned create."
