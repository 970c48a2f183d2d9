package safety_test

import (
	"path/filepath"
	"strings"
	"testing"

	"tfrepair/internal/lab"
)

func TestCheckWritesNothingAndTakesNoLock(t *testing.T) {
	t.Parallel()
	stack, _, proxy := halfMade(t)
	withBystander(stack)
	files := stack.Snapshot()
	proxy.Clear()
	stack.ClearCalls()

	stack.Check().Want(2, orphan)
	stack.Fix("--dry-run").Want(2, orphan)

	files.WantUnchanged()
	for _, write := range proxy.Writes() {
		// The provider makes a child token in any plan.
		if !strings.HasPrefix(write.Path, "/v1/auth/token/") && write.Path != "/v1/sys/capabilities-self" {
			t.Errorf("Vault got %s", write)
		}
	}
	readOnly := len(stack.Calls("version")) + len(stack.Calls("plan", "-lock=false")) +
		len(stack.Calls("show")) + len(stack.Calls("state", "pull")) + len(stack.Calls("workspace", "list"))
	if calls := stack.Calls(); len(calls) != readOnly || len(stateDirFiles(t, stack)) > 0 {
		t.Errorf("Terraform was run as %q, and the state directory has %v", calls, stateDirFiles(t, stack))
	}
	wantNoScratch(t, stack)
}

func TestTheBackupAndTheIntentPrecedeTheFirstWrite(t *testing.T) {
	t.Parallel()
	stack, _, proxy := halfMade(t)
	id := withBystander(stack)
	atWrite := make(chan [2][]string, 1)
	proxy.Once("P* /v1/auth/*/config", func(lab.Request) {
		atWrite <- [2][]string{journalFiles(t, stack, "backup.tfstate"), journalFiles(t, stack, "entry.json")}
	})

	applied := stack.Fix().Want(0).Finding(orphan).Applied

	saved := <-atWrite
	if len(saved[0]) != 1 || len(saved[1]) != 1 {
		t.Fatalf("at the first write the journal had %v", saved)
	}
	if backup := stack.Read(saved[0][0]); !strings.Contains(backup, id) || strings.Contains(backup, "vault_jwt") {
		t.Errorf("the backup is not the state from before:\n%s", backup)
	}
	if entry := stack.Read(saved[1][0]); !strings.Contains(entry, `"format_version": 1`) ||
		!strings.Contains(entry, "terraform import") {
		t.Errorf("the entry is\n%s", entry)
	}
	for path, info := range stateDirFiles(t, stack) {
		if want := map[bool]string{true: "-rwx------",
			false: "-rw-------"}[info.IsDir()]; info.Mode().Perm().String() != want {
			t.Errorf("%s has the mode %s", path, info.Mode())
		}
	}
	stack.Run("history").WantExit(0).WantOutput(applied.JournalID, lab.JWTMount)

	// This is the manual undo that docs/undo.md describes.
	stack.Terraform("state", "push", "-force", saved[0][0]).WantExit(0)
	if state := stack.State(); state.Has(lab.JWTMount) || !state.Has("null_resource.bystander") {
		t.Errorf("the restored state has %v", state.Addresses())
	}
}

func TestNothingIsRepairedWithoutAJournal(t *testing.T) {
	t.Parallel()
	stack, vault, _ := halfMade(t)
	notADirectory := filepath.Join(stack.Home, "file")
	stack.Write(notADirectory, "")
	files := stack.Snapshot()
	stack.Run("--fix", "--state-dir", notADirectory).WantExit(1).
		WantOutput("the journal cannot be written", "--state-dir")
	files.WantUnchanged()
	if configured(vault) {
		t.Error("the config was written")
	}
}

func TestUndoReversesStepsAndKeepsLaterApplies(t *testing.T) {
	t.Parallel()
	stack, vault, _ := halfMade(t)
	accessor := vault.Accessor(lab.JWTMountPath)

	stack.Fix("--use", "park").Want(0).WantFixed(orphan, "park")
	stack.Run("undo", "--dry-run").WantOutput("vault auth move")
	if vault.Accessor(lab.JWTMountPath) != "" {
		t.Fatal("a dry run moved the mount back")
	}
	stack.Run("undo").WantExit(0)
	if vault.Accessor(lab.JWTMountPath) != accessor {
		t.Fatal("the parked mount did not come back")
	}

	applied := stack.Fix().Want(0).Finding(orphan).Applied
	if !strings.Contains(string(applied.Undo), "terraform state rm "+lab.JWTMount) {
		t.Errorf("the report's way back is %q", applied.Undo)
	}
	withBystander(stack)
	stack.Run("undo", applied.JournalID).WantExit(0).WantOutput("cannot delete")
	if state := stack.State(); state.Has(lab.JWTMount) || !state.Has("null_resource.bystander") {
		t.Errorf("after undo the state has %v", state.Addresses())
	}
	stack.Run("undo", applied.JournalID).WantExit(1).WantOutput("already been undone")
	stack.Run("undo", "no-such-id").WantExit(1).WantOutput("tfrepair history")
	// The import was undone, so tfrepair must not offer to resume it.
	stack.Check().WantOffer(orphan, "import", "review")
}

func TestUndoRefusesARotation(t *testing.T) {
	t.Parallel()
	grafana := lab.StartGrafana(t)
	stack := lab.NewStack(t, lab.Case(lab.ExpiredTokenCase), grafana)
	lab.ExpireTokens(stack, grafana)
	stack.Fix().Want(0)
	files := stack.Snapshot()
	stack.Run("undo").WantExit(1).WantOutput("cannot be undone", "rotated token")
	files.WantUnchanged()
}

func TestEncryptedStateIsNotBackedUpInClearUnasked(t *testing.T) {
	t.Parallel()
	stack, vault, _ := halfMade(t, lab.OpenTofu, lab.Files{"encryption.tf": `
variable "passphrase" { sensitive = true }
terraform {
  encryption {
    key_provider "pbkdf2" "k" {
      passphrase = var.passphrase
      iterations = 200000
    }
    method "aes_gcm" "m" { keys = key_provider.pbkdf2.k }
    state {
      method   = method.aes_gcm.m
      enforced = true
    }
    plan { method = method.aes_gcm.m }
  }
}`})
	const passphrase = "passphrase=correct horse battery staple"
	user := stack.With(lab.Env{"TF_VAR_passphrase": strings.TrimPrefix(passphrase, "passphrase=")})
	id := withBystander(user)

	stack.Run("--fix", "--var", passphrase).WantExit(2).WantOutput("--plaintext-backup")
	if configured(vault) || len(journalFiles(t, stack, "backup.tfstate")) > 0 {
		t.Fatal("something was written without consent")
	}
	stack.Fix("--var", passphrase, "--plaintext-backup").Want(0).WantFixed(orphan, "finish")
	if backups := journalFiles(t, stack, "backup.tfstate"); len(backups) != 1 ||
		!strings.Contains(stack.Read(backups[0]), id) {
		t.Errorf("the backups are %v", backups)
	}
	if strings.Contains(stack.Read("terraform.tfstate"), id) || !user.State().Has(lab.JWTMount) {
		t.Error("the state is in clear, or lacks the mount")
	}
}

func TestExpectRunsWhatWasApprovedOrNothing(t *testing.T) {
	t.Parallel()
	stack, vault, _ := halfMade(t)
	withBystander(stack)
	digest := stack.Fix("--dry-run").Want(2, orphan).Digest
	stack.Run("--fix", "--dry-run").WantExit(2).WantOutput(digest, "serial")

	refused := func(why string, args ...string) {
		t.Helper()
		stack.Run(append([]string{"--fix", "--expect", digest}, args...)...).WantExit(1).
			WantOutput("not the one that was approved")
		if configured(vault) || vault.Accessor(lab.JWTMountPath) == "" {
			t.Fatalf("with %s, Vault was changed", why)
		}
	}
	refused("another value", "--var", "jwks_url="+vault.JWKS()+"?other")
	refused("another fix", "--use", "park")

	// A colleague's checkout is somewhere else, and gives the same digest.
	elsewhere := stack.Root("elsewhere",
		lab.Files{
			"jwt.tf": jwtMount, "bystander.tf": stack.Read("bystander.tf"),
			"terraform.tfstate": stack.Read("terraform.tfstate"),
		})
	stack.Apply("-replace=null_resource.bystander", "-target=null_resource.bystander")
	refused("another state")
	elsewhere.Fix("--expect", digest).Want(0).WantFixed(orphan, "finish")
}
