// Package backends_test runs the built binary and a real engine on the gcs, azurerm,
// kubernetes and GitLab backends, and on a named workspace of s3.
package backends_test

import (
	"bufio"
	"errors"
	"slices"
	"strings"
	"testing"

	"tfrepair/internal/lab"
)

const (
	lockID  = "state-locked:default"
	objects = `resource "terraform_data" "a" { input = terraform.workspace }` + "\n"
)

// leaveLock kills an apply that holds the lock and waits for approval.
func leaveLock(t *testing.T, s *lab.Stack) {
	t.Helper()
	cmd := s.With(lab.Env{"TF_INPUT": ""}).TerraformCommand("apply", "-no-color", "-replace=terraform_data.a")
	_, inErr := cmd.StdinPipe()
	stdout, outErr := cmd.StdoutPipe()
	if err := errors.Join(inErr, outErr, cmd.Start()); err != nil {
		t.Fatal(err)
	}
	defer func() {
		_ = cmd.Process.Kill()
		_ = cmd.Wait() // it reports the signal
	}()
	for lines := bufio.NewScanner(stdout); lines.Scan(); {
		if strings.Contains(lines.Text(), "Only 'yes' will be accepted") {
			return
		}
	}
	t.Fatal("the apply never asked for approval")
}

// wantOneCreate fails the test unless the rules saw a plan from an empty state, and made every check.
func wantOneCreate(t *testing.T, report lab.Report) {
	t.Helper()
	if pending := report.Roots[0].Pending; pending == nil || *pending != (lab.Pending{Add: 1}) {
		t.Fatalf("the pending changes are %+v, from\n%s", pending, report.Result)
	}
	if slices.ContainsFunc(report.Rule("unchecked"), func(f lab.Finding) bool {
		return f.ID == "unchecked:state-lock" || f.ID == "unchecked:state-exists"
	}) {
		t.Errorf("the backend was not read:\n%s", report.Result)
	}
}

func testLockAndDeletion(t *testing.T, store *lab.StateServer, engine lab.Engine) *lab.Stack {
	t.Helper()
	s := lab.NewStack(t, lab.Main(objects), store, engine)
	s.Apply()
	leaveLock(t, s)
	s.Check().Want(2, lockID).WantOffer(lockID, "unlock", "destructive")
	s.Fix("--allow", "destructive", "--only", lockID).Want(0).WantFixed(lockID, "unlock")

	saved := s.State().Text
	store.Delete("default")
	wantOneCreate(t, s.Check())
	if store.Has("default") {
		t.Fatal("check stored a state over the deleted one")
	}

	// Stack.Fix would plan first, and that plan would store a state.
	const unsaved = "state-unsaved:errored.tfstate"
	s.Write("errored.tfstate", saved)
	s.Run("--fix", "--allow", "review", "--only", unsaved, "--format", "json").Report().WantFixed(unsaved, "restore")
	s.WantPlan(nil)
	return s
}

func TestGCS(t *testing.T) {
	t.Parallel()
	store := lab.StartGCS(t)
	s := testLockAndDeletion(t, store, lab.Current)

	s.Terraform("workspace", "new", "prod").WantExit(0)
	store.Delete("prod")
	wantOneCreate(t, s.Check())
	s.Run("check", "--workspace", "prdo").WantExit(1)

	// A plan without the backend must not hide that the backend has changed.
	s.Replace("backend.tf", `"app"`, `"moved"`)
	s.Check().Finding("not-initialized:backend")
	if store.Has("prod") || store.Has("prdo") {
		t.Error("check stored a state")
	}
}

// The plan that proves an import is made without the backend, and must not be the one that is applied.
func TestAnImportIntoADeletedStateReachesTheBackend(t *testing.T) {
	t.Parallel()
	store, vault := lab.StartGCS(t), lab.StartVault(t)
	s := lab.NewStack(t, store, vault, lab.Main(`resource "vault_policy" "a" {
  name   = "a"
  policy = "path \"a\" { capabilities = [\"read\"] }"
}`))
	s.Apply()
	s.Terraform("workspace", "new", "prod").WantExit(0)
	store.Delete("default")
	store.Delete("prod")
	s.Run("--fix", "--adopt", "--allow", "review", "--format", "json").Report().
		WantFixed("vault-object-overwrite:vault_policy.a", "import")
	if store.Has("default") {
		t.Error("the look for other owners stored a state in the default workspace")
	}
	if !store.Has("prod") || s.Exists("terraform.tfstate.d") || !s.State().Has("vault_policy.a") {
		t.Error("the import did not reach the backend")
	}
}

func TestGitLab(t *testing.T) {
	t.Parallel()
	s := lab.NewStack(t, lab.Main(objects), lab.StartGitLab(t))
	s.Apply()
	leaveLock(t, s)
	held := s.Check().Want(2, lockID).Finding(lockID)
	if len(held.Fixes) > 0 || !strings.Contains(held.Summary, "dana") {
		t.Errorf("a lock whose ID is hidden gives %+v", held)
	}
	s.Write("run.log", s.Terraform("plan").WantExit(1).Output())
	s.Fix("--log", "run.log", "--allow", "destructive", "--only", lockID).Want(0).WantFixed(lockID, "unlock")
}

func TestOnOtherPeoplesServers(t *testing.T) {
	lab.SkipUnlessExhaustive(t)
	for name, start := range map[string]func(lab.T) *lab.StateServer{
		"fake-gcs-server": lab.StartFakeGCSServer, "azurite": lab.StartAzurite, "kube-apiserver": lab.StartKube,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			store := start(t)
			testLockAndDeletion(t, store, lab.Current)
			store.Delete("default")
			testLockAndDeletion(t, store, lab.OpenTofu)
			store.Delete("default")
			testWrongWorkspace(t, store)
		})
	}
}

func TestANamedWorkspaceOnS3(t *testing.T) {
	lab.SkipUnlessExhaustive(t)
	t.Parallel()
	const object = "/states/env:/prod/terraform.tfstate"
	moto := lab.StartMoto(t)
	s := lab.NewStack(t, lab.Main(objects), moto, moto.Backend("states", lab.S3Lockfile))
	moto.S3("PUT", "/states?versioning", "<VersioningConfiguration><Status>Enabled</Status></VersioningConfiguration>")
	s.Terraform("workspace", "new", "prod").WantExit(0)
	s.Apply()
	moto.S3("DELETE", object, "")
	wantOneCreate(t, s.Check())
	s.Run("check", "--workspace", "prdo").WantExit(1)
	if listed := moto.S3("GET", "/states?list-type=2&prefix=env", ""); strings.Contains(listed, "<Key>") {
		t.Errorf("check stored something: %s", listed)
	}
}
