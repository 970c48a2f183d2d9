package hcp_test

import (
	"bytes"
	"slices"
	"testing"

	"tfrepair/internal/lab"
	"tfrepair/internal/lab/fakehcp"
)

func TestAnEditIsProvedByASecondRun(t *testing.T) {
	inEachKind(t, 1, func(t *testing.T, settings fakehcp.Settings) {
		s := applied(t, settings)
		s.rename()
		unchanged, state := s.Snapshot(), s.hcp.State(app)
		if lab.Exhaustive() {
			s.fix(2, "--dry-run").Want(0, renamed)
			unchanged.WantUnchanged()
		}
		s.fix(3).Want(0).WantFixed(renamed, "edit")
		if !bytes.Equal(state, s.hcp.State(app)) {
			t.Error("the state was written")
		}
		s.wantPlan("0 to add, 0 to change, 0 to destroy")
	})
}

func TestAValueIsRevertedOrIgnored(t *testing.T) {
	inEachKind(t, noSample, func(t *testing.T, settings fakehcp.Settings) {
		settings.WorkingDirectory = "envs/prod"
		hcp := lab.StartHCP(t, settings)
		top := lab.NewStack(t, lab.Files{"modules/db/main.tf": `
variable "size" {}
resource "terraform_data" "db" { triggers_replace = var.size }`})
		s := scene{t: t, hcp: hcp, Settings: settings, Stack: top.Root("envs/prod", hcp, lab.Main(`
variable "size" {}
module "db" {
  source = "../../modules/db"
  size   = var.size
}`), lab.Files{"prod.auto.tfvars": "size = 1\n"})}
		hcp.Apply(s.Stack)

		s.Write("prod.tfvars", "size = 2\n")
		s.fix(3, "--use", "edit", "--var-file", "prod.tfvars").Want(0)
		wantIn(t, s.Read("prod.tfvars"), "size = 1")

		s.Write("prod.auto.tfvars", "size = 3\n")
		s.fix(3, "--use", "ignore").Want(0)
		wantIn(t, top.Read("modules/db/main.tf"), "ignore_changes")
		s.wantPlan("No changes")
	})
}

func TestAMoveInTheStateIsProvedAndUndone(t *testing.T) {
	inEachKind(t, 0, func(t *testing.T, settings fakehcp.Settings) {
		s := applied(t, settings)
		id := s.State().Attr("terraform_data.db", "id")
		s.rename()
		report := s.fix(3, "--use", "move").Want(0).WantFixed(renamed, "move")
		if s.State().Attr("terraform_data.store", "id") != id {
			t.Error("the object is not at its new address")
		}
		s.run(0, "undo", report.Finding(renamed).Applied.JournalID).WantExit(0)
		if s.State().Attr("terraform_data.db", "id") != id {
			t.Error("the object is not back at its old address")
		}
		s.wantUnlocked()
	})
}

func TestARefusedUploadLeavesNoLock(t *testing.T) {
	inEachKind(t, 2, func(t *testing.T, settings fakehcp.Settings) {
		s := applied(t, settings)
		s.rename()
		s.set(func(w *fakehcp.Settings) { w.RefuseUploads = true })
		state := s.hcp.State(app)
		wantIn(t, s.fix(3, "--use", "move").WantExit(1).Finding(renamed).Reason, "has released that lock")
		s.wantUnlocked()
		if !bytes.Equal(state, s.hcp.State(app)) {
			t.Error("the state was written")
		}
	})
}

// No block in the configuration has the effect of an untaint, so the proof must come after the state is written.
func TestAWriteThatFailsItsProofIsTakenBack(t *testing.T) {
	inEachKind(t, 3, func(t *testing.T, settings fakehcp.Settings) {
		s := applied(t, settings, lab.Files{
			".tfrepair.hcl": `stateful "terraform_data" { holds = "rows" }`,
		})
		s.Terraform("taint", "terraform_data.db").WantExit(0)
		// A file appears between the diagnosis and the proof, and makes the plan replace terraform_data.app.
		s.Replace("main.tf", "input = terraform_data.db.id", `triggers_replace = fileexists("flag") ? 1 : null`)
		s.Intercept(`case "$*" in "state push"*) touch flag;; esac`)
		report := s.fix(3, "--use", "untaint").WantExit(1)
		failed := slices.IndexFunc(report.Findings(), func(f lab.Finding) bool { return f.Status == "failed" })
		if failed < 0 {
			t.Fatalf("no fix failed in\n%s", report.Result)
		}
		wantIn(t, report.Findings()[failed].Reason, "replace terraform_data.app", "was reversed")
		wantIn(t, string(s.hcp.State(app)), `"tainted"`)
		if proof := s.hcp.Runs()[2]; !proof.WhileLocked {
			t.Error("a run could have applied the state before it was proved")
		}
		s.wantUnlocked()
	})
}

const mount = `
resource "vault_mount" "kv" {
  path = "kv"
  type = "kv"
}
resource "vault_policy" "read" {
  name   = "read"
  policy = "# nothing"
}`

// vaultLogin returns a workspace's variables for Vault. If the token is sensitive, only its runs can use it.
func vaultLogin(vault *lab.Vault, sensitive bool) []fakehcp.Variable {
	return []fakehcp.Variable{
		{Name: "VAULT_ADDR", Value: vault.Addr, Environment: true},
		{Name: "VAULT_TOKEN", Value: lab.RootToken, Environment: true, Sensitive: sensitive},
	}
}

func vaultScene(t *testing.T, settings fakehcp.Settings, sensitive bool) (scene, *lab.Vault) {
	vault := lab.StartVault(t)
	settings.Variables = vaultLogin(vault, sensitive)
	return newScene(t, settings, lab.Main(mount)), vault
}

func TestAnImportIsOfferedAsABlock(t *testing.T) {
	inEachKind(t, noSample, func(t *testing.T, settings fakehcp.Settings) {
		s, vault := vaultScene(t, settings, false)
		accessor := vault.Mount("kv", "kv")
		const id = "vault-mount-orphaned:vault_mount.kv"
		s.fix(3).Want(0).WantFixed(id, "import")
		if s.hcp.State(app) != nil {
			t.Error("the state was written")
		}
		s.hcp.Apply(s.Stack)
		if s.State().Attr("vault_mount.kv", "accessor") != accessor {
			t.Error("the mount was not imported")
		}
	})
}

func TestAMoveToAnotherWorkspaceIsOfferedAsARemovedAndAnImportBlock(t *testing.T) {
	inEachKind(t, noSample, func(t *testing.T, settings fakehcp.Settings) {
		const address = "vault_mount.kv"
		settings.Variables = vaultLogin(lab.StartVault(t), true)
		hcp, top := lab.StartHCP(t, settings), lab.NewStack(t)
		hcp.Set("other", func(w *fakehcp.Settings) { *w = settings })
		from := top.Root("from", hcp, lab.Main(mount))
		hcp.Apply(from)
		accessor := from.State().Attr(address, "accessor")
		from.Write("main.tf", "")
		to := top.Root("to", hcp.Block("cloud", `name = "other"`), hcp, lab.Main(mount))
		top.Setenv("SSL_CERT_FILE", to.Getenv("SSL_CERT_FILE"))

		s := scene{Stack: top, t: t, hcp: hcp, Settings: settings}
		// Workspaces with different names may be different environments, so only --pair matches their objects.
		s.fix(uncounted, "--recursive", "--use", "edit", "--pair", address+"="+address).Want(0).
			WantFixed("resource-renamed:"+address, "edit")
		from.Terraform("plan", "-no-color").WantExit(0).WantOutput("will no longer be managed")
		hcp.Apply(from)
		hcp.Apply(to.With(lab.Env{"TF_WORKSPACE": "other"}))
		if from.State().Has(address) || to.State().Attr(address, "accessor") != accessor {
			t.Error("the object did not move to the other workspace")
		}
	})
}

func TestAChainOfRenamesStartsOnlyAFewRuns(t *testing.T) {
	t.Parallel()
	lab.SkipUnlessExhaustive(t)
	s := applied(t, fakehcp.Settings{})
	s.rename()
	s.Replace("main.tf", `"terraform_data" "app"`, `"terraform_data" "web"`)
	s.check(1).Finding(renamed)
	s.fix(5).Want(0).WantFixed("resource-renamed:terraform_data.app", "edit")
	s.wantPlan("0 to add, 0 to change, 0 to destroy")
}
