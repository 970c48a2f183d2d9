// Package vault_test breaks stacks on a real Vault, repairs them with the built
// binary, and looks at the server and the next plan.
package vault_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"tfrepair/internal/lab"
)

const (
	orphaned    = "vault-mount-orphaned:"
	conflict    = "vault-mount-conflict:"
	atRisk      = "vault-mount-at-risk:"
	moved       = "vault-mount-moved:"
	missing     = "vault-mount-missing:"
	unmanaged   = "vault-mount-unmanaged:"
	overwrite   = "vault-object-overwrite:"
	dangling    = "vault-alias-dangling:"
	unavailable = "vault-unavailable:"
)

// start creates a Vault for this test, and a stack that is connected to it.
func start(t *testing.T, options ...lab.Option) (*lab.Vault, *lab.Stack) {
	t.Helper()
	t.Parallel()
	v := lab.StartVault(t)
	return v, lab.NewStack(t, append([]lab.Option{v}, options...)...)
}

func fixture(t *testing.T, name string) string {
	t.Helper()
	text, err := os.ReadFile(filepath.Join("testdata", name))
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func mount(name, path, kind string, more ...string) string {
	return fmt.Sprintf("resource \"vault_mount\" %q {\n  path = %q\n  type = %q\n%s}\n\n",
		name, path, kind, strings.Join(append(more, ""), "\n"))
}

// addAlias binds a new entity to a login on the mount, and returns the alias's path.
func addAlias(v *lab.Vault, mountPath, name string) string {
	entity := v.Write("identity/entity", lab.Data{"name": name, "policies": "ops"})["id"]
	alias := v.Write("identity/entity-alias",
		lab.Data{"name": name, "canonical_id": entity, "mount_accessor": v.Accessor(mountPath)})
	return fmt.Sprint("identity/entity-alias/id/", alias["id"])
}

func addRole(v *lab.Vault, mountPath string) {
	v.Write(mountPath+"/role/app", lab.Data{"role_type": "jwt", "user_claim": "sub", "bound_subject": "app"})
}

// keepsMounts returns a check that every mount is still where it is now.
func keepsMounts(t *testing.T, v *lab.Vault) func() {
	t.Helper()
	before := v.Mounts()
	return func() {
		t.Helper()
		if diff := cmp.Diff(before, v.Mounts()); diff != "" {
			t.Errorf("mounts changed (-before +after):\n%s", diff)
		}
	}
}

func wantAlive(t *testing.T, v *lab.Vault, paths ...string) {
	t.Helper()
	for _, path := range paths {
		if v.Read(path) == nil {
			t.Errorf("%s is lost", path)
		}
	}
}

// wantFixes checks all that a finding offers, each as "kind/risk".
func wantFixes(t *testing.T, f lab.Finding, want ...string) {
	t.Helper()
	var got []string
	for _, fix := range f.Fixes {
		got = append(got, fix.Kind+"/"+fix.Risk)
	}
	if !slices.Equal(got, want) {
		t.Errorf("%s offers %q, want %q", f.ID, got, want)
	}
}

func wantSaid(t *testing.T, f lab.Finding, severity string, phrases ...string) {
	t.Helper()
	if f.Severity != severity {
		t.Errorf("%s has severity %s, want %s", f.ID, f.Severity, severity)
	}
	lab.WantSaid(t, f, phrases...)
}

// wantOnlyUpdates fails if the next plan would make or destroy anything.
func wantOnlyUpdates(t *testing.T, s *lab.Stack) {
	t.Helper()
	for address, action := range s.Plan().Changes {
		if action != "update" {
			t.Errorf("the next plan would %s %s", action, address)
		}
	}
}
