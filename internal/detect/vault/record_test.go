package vault_test

import (
	"path/filepath"
	"testing"

	"tfrepair/internal/lab"
)

// histories holds, for each fixture that is not recorded yet, the events before its
// plan. Each fixture's directory also holds its configuration.
var histories = map[string]func(*lab.Stack, *lab.Vault){
	"creates": func(*lab.Stack, *lab.Vault) {},
	"stored": func(s *lab.Stack, v *lab.Vault) {
		s.Apply("-var=then=true")
		s.Terraform("taint", "vault_mount.tainted").WantExit(0)
		v.Unmount("gone")
		v.Unmount("ad")
		v.Unmount("auth/people")
		v.Mount("auth/people", "userpass")
	},
}

// record makes a fixture anew from a real run, once, if the tests have -update.
func record(t *testing.T, fixture string) {
	t.Helper()
	history := histories[fixture]
	if history == nil || !lab.Updating() {
		return
	}
	delete(histories, fixture)
	v := lab.StartVault(t)
	s := lab.NewStack(t, v, lab.Main(string(fixtureFile(t, fixture, "main.tf"))))
	history(s, v)
	s.Record(filepath.Join("testdata", fixture))
}
