package history_test

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"tfrepair/internal/lab"
)

func TestRemovedEntriesComeBackBeforeImports(t *testing.T) {
	t.Parallel()
	const orphan = "vault-mount-orphaned:" + mount
	for _, engine := range lab.Sample(lab.Current, lab.OpenTofu) {
		t.Run(engine.String(), func(t *testing.T) {
			s := lab.NewStack(t, engine, lab.Main(secrets+mountBlock+appRole), lab.StartVault(t))
			s.Apply()
			before := s.State()
			forget(s, password, key, secretID, mount)
			report := s.Fix("--adopt", "--allow", "review").Want(0).WantFixed(id, "restore")
			for _, f := range report.Findings() {
				if f.ID != id && f.Applied != nil {
					t.Errorf("%s was fixed too", f.ID)
				}
			}
			wantRestored(t, s, before)

			s.Run("undo").WantExit(0)
			// The rule from the release still reports its finding, and its fix waits for the restore.
			s.Check().Want(2, id, orphan).WantOffer(id, "restore", "review")
		})
	}
}

func TestAMountAloneIsLeftToItsOwnRule(t *testing.T) {
	lab.SkipUnlessExhaustive(t)
	t.Parallel()
	const orphan = "vault-mount-orphaned:" + mount
	s := lab.NewStack(t, lab.Main(mountBlock), lab.StartVault(t))
	s.Apply()
	before := s.State()
	forget(s, mount)
	lab.WantSaid(t, s.Check().Want(2, orphan).Finding(id+"/history"), "--use restore")
	s.Fix("--allow", "review").Want(0).WantFixed(orphan, "import")
	forget(s, mount)
	restore(t, s, before, "--use", "restore")
}

func TestAnApplyAfterTheLoss(t *testing.T) {
	t.Parallel()
	s := lab.NewStack(t, lab.Main(passwordBlock+passwordInVault), lab.StartVault(t))
	s.Apply()
	before := s.State()
	forget(s, password, "vault_generic_secret.db")
	s.Apply("-target=" + password)
	lab.WantSaid(t, restore(t, s, before),
		"the earlier secret is in vault_generic_secret.db and the new secret is in no object")

	s.Terraform("destroy", "-auto-approve").WantExit(0)
	if found := s.Check().Want(0).Rule("state-lost"); len(found) > 0 {
		t.Errorf("a destroy gives %+v", found)
	}
}

func TestConflictMarkersAreMergedAndPutBack(t *testing.T) {
	t.Parallel()
	const corrupt, file = "state-corrupt:default", "terraform.tfstate"
	s := lab.NewStack(t, lab.Main(objects("base")))
	s.Apply()
	s.Write("base.json", s.Read(file))
	for side, added := range map[string]string{"ours": objects("ours"), "theirs": objects("theirs") + passwordBlock} {
		s.Write(file, s.Read("base.json"))
		s.Write("main.tf", objects("base")+added)
		s.Apply()
		s.Write(side+".json", s.Read(file))
	}
	s.Write("main.tf", objects("base", "ours", "theirs")+passwordBlock)
	conflicted := lab.Exec(t,
		s.Program("/usr/bin/env", "git", "merge-file", "-p", "ours.json", "base.json", "theirs.json"))
	s.Write(file, conflicted.Stdout)

	s.Fix("--allow", "review").Want(0).WantFixed(corrupt, "restore")
	if !strings.Contains(s.Read("theirs.json"), s.State().Attr(password, "bcrypt_hash")) {
		t.Error("the password is another")
	}
	s.WantPlan(nil)
	s.Run("undo").WantExit(0)
	if s.Read(file) != conflicted.Stdout {
		t.Errorf("undo has left\n%s", s.Read(file))
	}
}

func TestTheRepairOfADamagedFileIsNotUndoneAfterAnApply(t *testing.T) {
	lab.SkipUnlessExhaustive(t)
	t.Parallel()
	const file = "terraform.tfstate"
	s := lab.NewStack(t, lab.Main(objects("a")))
	s.Apply()
	s.Write(file+".backup", s.Read(file))
	for _, damaged := range []string{"", s.Read(file)[:100]} {
		s.Write(file, damaged)
		s.Fix("--allow", "review").Want(0).WantFixed("state-corrupt:default", "restore")
		if s.Run("undo").WantExit(0); s.Read(file) != damaged {
			t.Errorf("undo has left %q", s.Read(file))
		}
	}
	s.Fix("--allow", "review").Want(0)
	s.Apply("-replace=terraform_data.a")
	files := s.Snapshot()
	s.Run("undo").WantExit(1)
	files.WantUnchanged()
}

func TestTheRepairOfADamagedFileIsUndoneAfterTheLaterRepairs(t *testing.T) {
	t.Parallel()
	const file, damaged = "terraform.tfstate", `{"version": 4, "ser`
	s := lab.NewStack(t, lab.Main(objects("a")))
	s.Apply()
	s.Terraform("taint", "terraform_data.a").WantExit(0)
	s.Write(file+".backup", s.Read(file))
	s.Write(file, damaged)

	fix := func(args ...string) lab.Report {
		return s.Run(append([]string{"--fix", "--allow", "review", "--format", "json"}, args...)...).Report()
	}
	restore := fix("--only", "state-corrupt:default").Finding("state-corrupt:default").Applied.JournalID
	fix("--use", "untaint").WantFixed("resource-tainted:terraform_data.a", "untaint")
	s.Run("undo", restore).WantExit(1).WantOutput("has changed since the repair")

	s.Run("undo").WantExit(0)
	s.Run("undo").WantExit(0)
	lab.WantEqual(t, "the state file", s.Read(file), damaged)
}

func TestAHandOverToAnotherRoot(t *testing.T) {
	lab.SkipUnlessExhaustive(t)
	t.Parallel()
	top := lab.NewStack(t, lab.NoInit)
	old := top.Root("old", lab.Main(secrets))
	old.Apply()
	top.Root("new", lab.Files{"main.tf": secrets, "terraform.tfstate": old.Read("terraform.tfstate")})
	forget(old, password, key)
	files := top.Snapshot()
	lab.WantSaid(t, top.Fix("--recursive", "--allow", "review").Want(0).Finding(id+"/history"), "new")
	files.WantUnchanged()
}

// Each workspace has a mount of the same name, on a separate server.
func TestALostStateIsNotTakenForTheWrongWorkspace(t *testing.T) {
	lab.SkipUnlessExhaustive(t)
	t.Parallel()
	s := lab.NewStack(t, lab.Main(passwordBlock+mountBlock), lab.StartVault(t))
	s.Apply()
	before := s.State()
	s.Terraform("workspace", "new", "staging").WantExit(0)
	s.With(lab.Env{"VAULT_ADDR": lab.StartVault(t).Proxy().URL}).Apply()
	s.Terraform("workspace", "select", "default").WantExit(0)
	if err := os.Rename(s.Path("terraform.tfstate"), s.Home+"/moved"); err != nil {
		t.Fatal(err)
	}
	s.Check().Finding("environment-mismatch:default")

	s.Write("terraform.tfstate.backup", before.Text)
	if found := s.Check().WantOffer(id, "restore", "review").Rule("environment-mismatch"); len(found) > 0 {
		t.Errorf("one cause also gives %+v", found)
	}
	restore(t, s, before)
}

func TestAnEncryptedVersionStaysEncrypted(t *testing.T) {
	lab.SkipUnlessExhaustive(t)
	t.Parallel()
	s := lab.NewStack(t, lab.OpenTofu, lab.StartVault(t), lab.Main(secrets+mountBlock+`
terraform {
  encryption {
    key_provider "pbkdf2" "this" {
      passphrase = "a passphrase for this test"
      iterations = 200000
    }
    method "aes_gcm" "this" { keys = key_provider.pbkdf2.this }
    state { method = method.aes_gcm.this }
  }
}`))
	s.Apply()
	before := s.State()
	forget(s, password, mount)

	// A plan file may contain the values of the current state. This value is only in an old version.
	hash, leaks := before.Attr(password, "bcrypt_hash"), filepath.Join(t.TempDir(), "leaks")
	s.Intercept(`grep -rlF '` + hash + `' "$TMPDIR" >>` + leaks + ` 2>/dev/null`)
	if len(versions(t, s, password)) != 2 {
		t.Error("the versions that changed the password were not found")
	}
	s.Check().WantOffer(id, "restore", "review")
	if found := s.Read(leaks) + filesHolding(hash, s.Home, s.Dir); found != "" {
		t.Errorf("an old version was in clear in %s", found)
	}
	restore(t, s, before, "--plaintext-backup")
}

func filesHolding(text string, dirs ...string) (paths string) {
	for _, dir := range dirs {
		_ = filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
			if err == nil && entry.Type().IsRegular() {
				if content, _ := os.ReadFile(path); strings.Contains(string(content), text) {
					paths += path + "\n"
				}
			}
			return nil
		})
	}
	return paths
}
