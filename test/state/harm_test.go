package state_test

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"regexp"
	"sync"
	"testing"

	"tfrepair/internal/lab"
)

func TestOnlyAKeyThatSomeObjectBearsOutIsRenamed(t *testing.T) {
	t.Parallel()
	s := lab.NewStack(t, lab.Main(`
locals { teams = { web = "storefront", ops = "operations" } }
resource "random_password" "user" {
  for_each = toset(["alice", "carol"])
  length   = length(local.teams) * 8
}
resource "terraform_data" "team" {
  for_each = local.teams
  input    = each.value
}
resource "random_id" "team" {
  for_each    = local.teams
  byte_length = 8
  keepers     = { team = terraform_data.team[each.key].input }
}`))
	s.Apply()
	before := s.State()
	s.Replace("main.tf", "alice", "bob")
	s.Replace("main.tf", "web", "shop")
	s.Fix("--allow", "review").Want(0, `resource-at-risk:random_password.user["alice"]`)
	s.Apply()
	after := s.State()
	if after.Attr(`random_password.user["bob"]`, "result") == before.Attr(`random_password.user["alice"]`, "result") {
		t.Error("bob has alice's password")
	}
	for _, resource := range []string{"terraform_data.team", "random_id.team"} {
		lab.WantEqual(t, "the ID of "+resource, after.Attr(resource+`["shop"]`, "id"),
			before.Attr(resource+`["web"]`, "id"))
	}
}

func TestARestoreKeepsALaterRotationAndIsNotUndoneFromUnderADependent(t *testing.T) {
	t.Parallel()
	const password = "resource \"random_password\" \"db\" { length = 16 }\n"
	s := lab.NewStack(t, lab.Main(password+objects("net")))
	s.Apply()
	// A long run that cannot save raises the serial at each try.
	unsaved := regexp.MustCompile(`"serial": \d+`).ReplaceAllString(s.Read("terraform.tfstate"), `"serial": 50`)
	s.Write("errored.tfstate", unsaved)
	net := s.State().Attr("terraform_data.net", "id")
	s.Terraform("state", "rm", "terraform_data.net").WantExit(0)
	s.Apply("-target=random_password.db", "-replace=random_password.db")
	inUse := s.State().Attr("random_password.db", "result")

	s.Fix("--allow", "review").Want(0).WantFixed("state-unsaved:errored.tfstate", "restore")
	lab.WantEqual(t, "the password", s.State().Attr("random_password.db", "result"), inUse)
	lab.WantEqual(t, "the restored object", s.State().Attr("terraform_data.net", "id"), net)

	s.Write("app.tf", `resource "terraform_data" "app" { triggers_replace = terraform_data.net.id }`)
	s.Apply()
	s.Run("undo").WantExit(1).WantOutput("terraform_data.app")
	s.WantPlan(nil)
}

// startHTTPBackend serves a state at each path, with no locks.
func startHTTPBackend(t *testing.T) string {
	var states sync.Map
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Method == http.MethodPost {
			state, _ := io.ReadAll(r.Body)
			states.Store(r.URL.Path, string(state))
		} else if state, ok := states.Load(r.URL.Path); ok {
			fmt.Fprint(w, state)
		} else {
			http.NotFound(w, r)
		}
	}))
	t.Cleanup(server.Close)
	return server.URL
}

func TestStatesThatTheEnvironmentChoosesHaveTheirOwnHistories(t *testing.T) {
	t.Parallel()
	backend := startHTTPBackend(t)
	staging := lab.NewStack(t, lab.Env{"TF_HTTP_ADDRESS": backend + "/staging"},
		lab.Main("terraform {\n  backend \"http\" {}\n}\n"+objects("old")))
	prod := staging.With(lab.Env{"TF_HTTP_ADDRESS": backend + "/prod"})
	staging.Apply()
	staging.Replace("main.tf", `"terraform_data" "old"`, `"terraform_data" "new"`)
	const id = "resource-renamed:terraform_data.old"
	repair := staging.Fix("--allow", "review").Want(0).Finding(id).Applied.JournalID

	prod.Run("history").WantExit(0).WantNoOutput(repair)
	prod.Run("undo").WantExit(1)
	lab.WantEqual(t, "the moved block's presence after prod's undo", staging.Exists("moved.tf"), true)
	staging.Run("undo", repair).WantExit(0)
}

func TestAnEditWritesNoValueThroughALinkAndNoKnownSecret(t *testing.T) {
	t.Parallel()
	const widened, password = `path "*" { capabilities = ["sudo"] }`, "made-up-password"
	policy := func(name string) string {
		return fmt.Sprintf("resource \"vault_policy\" %q {\n  name   = %[1]q\n  policy = \"# ours\"\n}\n", name)
	}
	vault := lab.StartVault(t)
	s := lab.NewStack(t, vault, lab.Env{"TF_VAR_pw": password}, lab.Files{
		"main.tf":           "variable \"pw\" { sensitive = true }\n" + policy("own"),
		"../common/main.tf": policy("shared"),
	})
	if err := os.Symlink("../common/main.tf", s.Path("shared.tf")); err != nil {
		t.Fatal(err)
	}
	s.Apply()
	vault.Write("sys/policies/acl/shared", lab.Data{"policy": widened})
	vault.Write("sys/policies/acl/own", lab.Data{"policy": "# try " + password})
	s.Fix("--allow", "review", "--use", "edit").Want(0)
	for _, file := range []string{"main.tf", "../common/main.tf"} {
		kept := regexp.MustCompile(`(?s)policy = "# ours".*ignore_changes = \[policy\]`)
		if text := s.Read(file); !kept.MatchString(text) {
			t.Errorf("%s should keep its value and ignore the change, but is\n%s", file, text)
		}
	}
	s.WantPlan(nil)
}

func TestAFailingInitQuotesNoPassword(t *testing.T) {
	t.Parallel()
	// The address cannot be parsed, so nothing is dialled.
	const setting = `conn_str = "postgres://tf:made%zzUpWord@127.0.0.1:1/x"` + "\n"
	block := func(body string) string { return "terraform {\n  backend \"pg\" {\n" + body + "}\n}\n" }
	s := lab.NewStack(t, lab.NoInit, lab.Files{"main.tf": block(setting), "prod.tfbackend": setting})
	s.Run("--fix").WantOutput("invalid URL escape").WantNoOutput("UpWord")
	s.Write("main.tf", block(""))
	s.Run("check", "--backend-config", "prod.tfbackend").WantOutput("invalid URL escape").WantNoOutput("UpWord")
}

// workspaces gives staging and prod a policy each, and selects staging.
func workspaces(t *testing.T, vault *lab.Vault, files lab.Files) *lab.Stack {
	s := lab.NewStack(t, vault, files, lab.Main(`
resource "vault_policy" "app" {
  name   = "app-${terraform.workspace}"
  policy = "# ours"
}`))
	for _, name := range []string{"prod", "staging"} {
		s.Terraform("workspace", "new", name).WantExit(0)
		s.Apply()
	}
	return s
}

func TestKeepingADriftChangesNoOtherWorkspace(t *testing.T) {
	t.Parallel()
	vault := lab.StartVault(t)
	s := workspaces(t, vault, lab.Files{".tfrepair.hcl": "root \"live\" { workspace = \"prod\" }\n"})
	vault.Write("sys/policies/acl/app-staging", lab.Data{"policy": `path "*" { capabilities = ["sudo"] }`})
	s.Run("--fix", "--allow", "review", "--use", "edit", "--dry-run").WantOutput("main.tf is also used by the root live")
	s.Fix("--allow", "review", "--use", "edit").Want(0)
	s.With(lab.Env{"TF_WORKSPACE": "prod"}).WantPlan(nil)
}
