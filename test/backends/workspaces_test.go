package backends_test

import (
	"slices"
	"testing"

	"tfrepair/internal/lab"
)

// testWrongWorkspace shows that tfrepair compares a first apply with the other workspaces, and starts no process to do
// so.
func testWrongWorkspace(t *testing.T, options ...lab.Option) {
	t.Helper()
	s := lab.NewStack(t, append(options, lab.StartVault(t), lab.Main(`variable "env" {}
resource "vault_policy" "app" {
  name   = "app-${var.env}"
  policy = "path \"a\" { capabilities = [\"read\"] }"
}`))...)
	s.Terraform("workspace", "new", "prod").WantExit(0)
	s.Apply("-var=env=prod")
	s.Terraform("workspace", "select", "default").WantExit(0)

	s.ClearCalls()
	s.Check("--var=env=dev").Want(0)
	if calls := slices.Concat(s.Calls("workspace"), s.Calls("state", "pull")); len(calls) > 1 {
		t.Errorf("a new environment cost more than its own state: %v", calls)
	}
	s.Check("--var=env=prod").Finding("environment-mismatch:default")
}

func TestOtherWorkspacesAreReadWithoutTheEngine(t *testing.T) {
	t.Parallel()
	for name, backend := range map[string]func(lab.T) []lab.Option{
		"gcs": func(t lab.T) []lab.Option { return []lab.Option{lab.StartGCS(t)} },
		"pg":  func(t lab.T) []lab.Option { return []lab.Option{lab.StartPostgres(t).Backend("states")} },
		"s3": func(t lab.T) []lab.Option {
			moto := lab.StartMoto(t)
			return []lab.Option{moto, moto.Backend("states", lab.S3Lockfile)}
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			testWrongWorkspace(t, backend(t)...)
		})
	}
}
