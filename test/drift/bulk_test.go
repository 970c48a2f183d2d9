package drift_test

import (
	"fmt"
	"os"
	"testing"

	"tfrepair/internal/lab"
)

func files(n int) string {
	return fmt.Sprintf(`resource "local_file" "f" {
  count    = %d
  filename = "out/${count.index}/f"
  content  = "x"
}
`, n)
}

func TestARoundOfUndosStartsAtMost15Processes(t *testing.T) {
	t.Parallel()
	const n = 40
	s := lab.NewStack(t, lab.Main(files(n)))
	s.Apply()
	if err := os.RemoveAll(s.Path("out")); err != nil {
		t.Fatal(err)
	}
	s.ClearCalls()
	report := s.Run("--fix", "--allow", "review", "--format", "json").Report().Want(0)
	if calls := s.Calls(); len(calls) > 15 || len(s.Calls("apply")) != 1 {
		t.Errorf("Terraform ran %d times: %q", len(calls), calls)
	}
	for i := range n {
		report.WantFixed(fmt.Sprintf("drift:local_file.f[%d]", i), "apply")
		lab.WantEqual(t, "the file", s.Read(fmt.Sprintf("out/%d/f", i)), "x")
	}
}

func TestOneUndoThatIsRefusedOrFailsHoldsBackNoOther(t *testing.T) {
	t.Parallel()
	s := lab.NewStack(t, lab.Main(files(3)+`
resource "terraform_data" "edited" { input = 1 }
resource "local_file" "after" {
  filename   = "out/after"
  content    = "x"
  depends_on = [terraform_data.edited]
}`))
	s.Apply()
	s.Replace("main.tf", "input = 1", "input = 2")
	if err := os.RemoveAll(s.Path("out")); err != nil {
		t.Fatal(err)
	}
	// A dangling link reads as a missing directory, but the directory cannot be created.
	s.Write("out/keep", "")
	if err := os.Symlink("nowhere", s.Path("out/1")); err != nil {
		t.Fatal(err)
	}
	s.ClearCalls()
	report := s.Fix("--allow", "review").WantFixed("drift:local_file.f[0]", "apply").
		WantFixed("drift:local_file.f[2]", "apply")
	lab.WantEqual(t, "the status of the blocked file", report.Finding("drift:local_file.f[1]").Status, "failed")
	wantReported(t, report.Finding("drift:local_file.after"), "refused", "terraform_data.edited")
	lab.WantEqual(t, "the applies", len(s.Calls("apply")), 1)
	s.WantPlan(lab.Changes{
		"terraform_data.edited": "update", "local_file.after": "create", "local_file.f[1]": "create",
	})
}

func TestUndosThatReplaceTheirObjectsShareAPlan(t *testing.T) {
	lab.SkipUnlessExhaustive(t)
	t.Parallel()
	const n = 4
	vault := lab.StartVault(t)
	s := lab.NewStack(t, vault, lab.Main(fmt.Sprintf(`resource "vault_mount" "m" {
  count = %d
  path  = "m${count.index}"
  type  = "transit"
}`, n)))
	s.Apply()
	args := []string{"--fix", "--allow", "destructive", "--use", "apply", "--format", "json"}
	for i := range n {
		vault.Delete(fmt.Sprint("sys/mounts/m", i))
		vault.Write(fmt.Sprint("sys/mounts/m", i), lab.Data{"type": "totp"})
		args = append(args, "--only", fmt.Sprintf("drift:vault_mount.m[%d]", i))
	}
	s.ClearCalls()
	report := s.Run(args...).Report().Want(0)
	if calls := s.Calls(); len(calls) > 15 || len(s.Calls("apply")) != 1 {
		t.Errorf("Terraform ran %d times: %q", len(calls), calls)
	}
	for i := range n {
		report.WantFixed(fmt.Sprintf("drift:vault_mount.m[%d]", i), "apply")
	}
	s.WantPlan(nil)
}
