// Package token_test breaks real stacks through their credentials, and has the built binary repair them. With -update
// it also records the plans on which the rules' unit tests run.
package token_test

import (
	"path/filepath"
	"regexp"
	"testing"

	"tfrepair/internal/lab"
)

// realLooking matches text that a secret scanner would report as a leak, although its server no longer exists.
var realLooking = regexp.MustCompile(`hvs\.[\w-]+|-----BEGIN [A-Z ]*PRIVATE KEY[^"]+`)

func record(t *testing.T, stack *lab.Stack, name string) {
	t.Helper()
	if !lab.Updating() {
		return
	}
	dir := lab.Checkout(t, "internal", "detect", "credential", "testdata", name)
	stack.Record(dir)
	for _, file := range []string{"plan.json", "state.json"} {
		path := filepath.Join(dir, file)
		stack.Write(path, realLooking.ReplaceAllString(stack.Read(path), "recorded-secret"))
	}
}

// wantNoRepair runs --fix with review allowed, and fails the test unless it
// leaves just this finding open and every file as it was.
func wantNoRepair(stack *lab.Stack, id string) lab.Report {
	before := stack.Snapshot()
	report := stack.Fix("--allow", "review").Want(2, id)
	before.WantUnchanged()
	return report
}
