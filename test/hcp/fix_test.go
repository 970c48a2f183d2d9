package hcp_test

import (
	"bytes"
	"encoding/json"
	"net/http"
	"regexp"
	"slices"
	"strings"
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

func TestAValueIsTakenBackOrIgnored(t *testing.T) {
	inEachKind(t, -1, func(t *testing.T, settings fakehcp.Settings) {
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
		wantIn(t, s.fix(3, "--use", "move").WantExit(1).Finding(renamed).Reason, "tfrepair's own", "released")
		s.wantUnlocked()
		if !bytes.Equal(state, s.hcp.State(app)) {
			t.Error("the state was written")
		}
	})
}

// No block can stand for an untaint, so its proof has to follow the write.
func TestAWriteThatFailsItsProofIsTakenBack(t *testing.T) {
	inEachKind(t, 3, func(t *testing.T, settings fakehcp.Settings) {
		s := applied(t, settings, lab.Files{
			".tfrepair.hcl": `stateful "terraform_data" { holds = "rows" }`,
		})
		s.Terraform("taint", "terraform_data.db").WantExit(0)
		// Between the diagnosis and the proof, the variable that replaces the other object changes.
		s.Replace("main.tf", "{ input = terraform_data.db.id }", "{ triggers_replace = fileexists(\"flag\") ? 1 : null }")
		s.Intercept(`case "$*" in "state push"*) touch flag;; esac`)
		report := s.fix(3, "--use", "untaint").WantExit(1)
		failed := slices.IndexFunc(report.Findings(), func(f lab.Finding) bool { return f.Status == "failed" })
		if failed < 0 {
			t.Fatalf("no fix failed in\n%s", report.Result)
		}
		wantIn(t, report.Findings()[failed].Reason, "replace terraform_data.app", "taken back")
		wantIn(t, string(s.hcp.State(app)), `"tainted"`)
		if proof := s.hcp.Runs()[2]; !proof.WhileLocked {
			t.Error("a run could have applied the state before it was proved")
		}
		s.wantUnlocked()
	})
}

const stuck = `
resource "terraform_data" "zones" { input = ["a", "b"] }
resource "terraform_data" "subnet" { for_each = toset(terraform_data.zones.output) }
`

func TestAFixThatNeedsAnApplyGivesTheRunToStart(t *testing.T) {
	inEachKind(t, 3, func(t *testing.T, settings fakehcp.Settings) {
		s := newScene(t, settings, lab.Files{"stuck.tf": stuck})
		s.hcp.Run(s.Stack, fakehcp.RunOptions{}) // it fails, and leaves the workspace its configuration
		report := s.fix(1).WantExit(2)
		if settings.NoAdmin { // a failed plan has no redacted form, so nothing tells what is to be applied
			report.WantOutput("plan-failed", "for_each")
			return
		}
		findings := report.Rule("value-unknown")
		if len(findings) != 1 || len(findings[0].Fixes) != 1 || findings[0].Status != "open" {
			t.Fatalf("the findings are %+v", findings)
		}
		if step := findings[0].Fixes[0].Steps[0]; settings.VCS {
			s.post(step)
		} else {
			s.Apply(strings.Fields(step)[2:]...)
		}
		if got := s.State().Addresses(); !slices.Equal(got, []string{"terraform_data.zones"}) {
			t.Errorf("the run has made %q", got)
		}
	})
}

// post sends the request of a curl command, and confirms the run that it starts.
func (s scene) post(command string) {
	s.t.Helper()
	parts := regexp.MustCompile(`--data '(.*)' (\S+)$`).FindStringSubmatch(command)
	if parts == nil || !strings.HasPrefix(parts[2], s.hcp.API.URL+"/") {
		s.t.Fatalf("the step is %q", command)
	}
	send := func(url, body string) (id string) {
		request, _ := http.NewRequestWithContext(s.t.Context(), http.MethodPost, url, strings.NewReader(body))
		request.Header.Set("Authorization", "Bearer "+fakehcp.Token)
		response, err := s.hcp.API.Client().Do(request)
		if err != nil {
			s.t.Fatal(err)
		}
		defer response.Body.Close()
		var answer struct{ Data struct{ ID string } }
		_ = json.NewDecoder(response.Body).Decode(&answer)
		return answer.Data.ID
	}
	run := s.hcp.Await(send(parts[2], parts[1]))
	if run.Status != "planned" {
		s.t.Fatalf("the run is %s, and does not wait for confirmation", run.Status)
	}
	send(parts[2]+"/"+run.ID+"/actions/apply", "")
	s.hcp.Await(run.ID)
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

func vaultScene(t *testing.T, settings fakehcp.Settings, hidden bool) (scene, *lab.Vault) {
	vault := lab.StartVault(t)
	local := lab.NewStack(t, vault)
	settings.Variables = []fakehcp.Variable{
		{Name: "VAULT_ADDR", Value: vault.Addr, Environment: true},
		{Name: "VAULT_TOKEN", Value: local.Getenv("VAULT_TOKEN"), Environment: true, Sensitive: hidden},
	}
	return newScene(t, settings, lab.Main(mount)), vault
}

func TestAnImportIsOfferedAsABlock(t *testing.T) {
	inEachKind(t, -1, func(t *testing.T, settings fakehcp.Settings) {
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

func TestCredentialsOfTheWorkspaceGiveOneNote(t *testing.T) {
	inEachKind(t, -1, func(t *testing.T, settings fakehcp.Settings) {
		s, vault := vaultScene(t, settings, true)
		vault.Write("sys/policies/acl/read", lab.Data{"policy": "# nothing"})
		s.Setenv("VAULT_TOKEN", "of-another-server")
		report := s.check(1).Want(0)
		if notes := report.Findings(); len(notes) != 1 || notes[0].ID != "unchecked:workspace-credentials" {
			t.Errorf("the findings are %+v", notes)
		}
		if asked := s.Elsewhere.Requests(""); len(asked) > 0 {
			t.Errorf("this machine's Vault was asked %v", asked)
		}

		// The provider itself looks for the object, in a run.
		const id = "resource-orphaned:vault_policy.read"
		s.fix(4, "--adopt", "--only", id).WantFixed(id, "import")
		wantIn(t, s.Read("imports.tf"), "vault_policy.read")
	})
}

func TestTheChecksOfAWSAreOneNoteToo(t *testing.T) {
	t.Parallel()
	lab.SkipUnlessExhaustive(t)
	kvs := lab.StartKVS(t)
	local := lab.NewStack(t, kvs)
	settings := fakehcp.Settings{Variables: []fakehcp.Variable{{Name: "endpoint", Value: kvs.URL}}}
	for _, name := range []string{"AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY", "AWS_REGION", "AWS_ENDPOINT_URL", "HTTP_PROXY"} {
		settings.Variables = append(settings.Variables, fakehcp.Variable{
			Name: name, Value: local.Getenv(name), Environment: true, Sensitive: name == "AWS_SECRET_ACCESS_KEY",
		})
	}
	s := newScene(t, settings, lab.Case("kvs/stale-store-etag")) // whether a new store exists already takes a call
	if notes := s.check(1).Want(0).Findings(); len(notes) != 1 || notes[0].ID != "unchecked:workspace-credentials" {
		t.Errorf("the findings are %+v", notes)
	}
	s.run(1, "check").WantNoOutput("No problems")
}

func TestAChainOfRenamesStartsNoFloodOfRuns(t *testing.T) {
	t.Parallel()
	lab.SkipUnlessExhaustive(t)
	s := applied(t, fakehcp.Settings{})
	s.rename()
	s.Replace("main.tf", `"terraform_data" "app"`, `"terraform_data" "web"`)
	s.check(1).Finding(renamed)
	s.fix(5).Want(0).WantFixed("resource-renamed:terraform_data.app", "edit")
	s.wantPlan("0 to add, 0 to change, 0 to destroy")
}
