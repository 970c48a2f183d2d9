package vault_test

import (
	"fmt"
	"os"
	"regexp"
	"strings"
	"testing"

	"tfrepair/internal/lab"
)

func TestEachAliasReachesItsOwnServer(t *testing.T) {
	t.Parallel()
	plain, secure := lab.StartVault(t), lab.StartVault(t, lab.VaultTLS)
	proxy := plain.Proxy()
	secure.Write("sys/policies/acl/admin",
		lab.Data{"policy": `path "*" { capabilities = ["create", "read", "update", "list", "sudo"] }`})
	secure.Mount("auth/approle", "approle")
	secure.Write("auth/approle/role/ci", lab.Data{"token_policies": "admin", "role_id": "ci"})
	secretID := fmt.Sprint(secure.Write("auth/approle/role/ci/secret-id", nil)["secret_id"])
	secure.Mount("auth/userpass", "userpass")
	secure.Write("auth/userpass/users/ann", lab.Data{"token_policies": "admin", "password": "password-marker"})
	ca, err := os.ReadFile(secure.CACert)
	if err != nil {
		t.Fatal(err)
	}
	top := lab.NewStack(t, proxy, lab.Env{
		"TF_VAR_secure": secure.Addr, "TF_VAR_secret_id": secretID, "TERRAFORM_VAULT_PASSWORD": "password-marker",
	})
	s := top.Root("root", lab.Files{"ca.pem": string(ca)}, lab.Main(`
		variable "secure" {}
		variable "secret_id" { sensitive = true }
		locals { address = "${var.secure}/" }

		provider "vault" {
		  alias        = "robot"
		  address      = local.address
		  ca_cert_file = "${path.module}/ca.pem"
		  auth_login {
		    path       = "auth/approle/login"
		    parameters = { role_id = "ci", secret_id = var.secret_id }
		  }
		}
		provider "vault" {
		  alias        = "person"
		  address      = var.secure
		  ca_cert_file = "ca.pem"
		  auth_login_userpass { username = "ann" }
		}
		`+mount("here", "a", "kv")+mount("not_there", "a", "kv", "provider = vault.robot")+
		mount("there", "b", "kv", "provider = vault.robot")+mount("there_too", "c", "kv", "provider = vault.person")))
	plain.Mount("a", "kv")
	secure.Mount("b", "kv")
	secure.Mount("c", "kv")

	report := top.Fix("--chdir", "root", "--allow", "review").Want(0)
	report.WantNoOutput(secretID, "password-marker")
	for _, name := range []string{"here", "there", "there_too"} {
		report.WantFixed(orphaned+"vault_mount."+name, "import")
	}
	s.WantPlan(lab.Changes{"vault_mount.not_there": "create"})
	for _, request := range proxy.Requests("*") {
		if strings.Contains(request.Path, "login") {
			t.Errorf("a login went to the wrong server: %s", request)
		}
	}
}

func TestLoginThatCannotBeReproduced(t *testing.T) {
	v, s := start(t)
	other := lab.StartProxy(t, v.Addr)
	v.Mount("apps", "kv")
	// If a plan has only creates, the provider does not log in.
	s.Write("main.tf", mount("apps", "apps", "kv")+`
		variable "address" {}
		provider "vault" {
		  address = var.address
		  auth_login_radius {
		    username = "ann"
		    password = "example"
		  }
		}`)
	s.Init()

	s.Check("--var", "address="+v.Addr).Want(2, orphaned+"vault_mount.apps")
	found := s.Check("--var", "address="+other.URL).Rule("unchecked")
	if len(found) != 1 {
		t.Fatalf("want one unchecked, got %+v", found)
	}
	wantSaid(t, found[0], "warning", "auth_login_radius")
	for _, request := range other.Requests("*") {
		if request.Header.Get("X-Vault-Token") != "" {
			t.Errorf("the caller's token went to another address: %s", request)
		}
	}
}

func TestSealedAndUnreachable(t *testing.T) {
	v, s := start(t, lab.Main(mount("a", "a", "kv")+mount("b", "b", "kv")), lab.Env{"VAULT_MAX_RETRIES": "0"})
	s.Apply()
	files := s.Snapshot()

	v.Seal()
	wantSaid(t, s.Fix("--allow", "review").Want(2, unavailable+"vault").Finding(unavailable+"vault"), "error", "sealed")
	v.Stop()
	wantSaid(t, s.Fix("--allow", "review").Want(2, unavailable+"vault").
		Finding(unavailable+"vault"), "error", "cannot be reached")
	files.WantUnchanged()
}

func TestVaultThatThePlanCreatesIsNoFault(t *testing.T) {
	v, s := start(t, lab.Env{"VAULT_MAX_RETRIES": "0"}, lab.Main(`
		resource "terraform_data" "server" { input = "an address, once it is up" }
		provider "vault" {
		  alias   = "unknown"
		  address = terraform_data.server.output
		}
		`+mount("unknown_address", "a", "kv", "provider = vault.unknown")+
		mount("known_address", "a", "kv", "depends_on = [terraform_data.server]")))
	v.Stop()
	s.Check("--fail-on", "warning").Want(0)
}

func TestWrongServerChangesNothing(t *testing.T) {
	_, s := start(t, lab.Case("vault/mount-gone-provider-panic"))
	s.Apply()
	wrong := lab.StartVault(t)
	wrong.Mount("auth/jwt", "jwt")
	s.Write("jwt.tf", fmt.Sprintf(`resource "vault_jwt_auth_backend" "j" { jwks_url = %q }`, wrong.JWKS()))
	defer keepsMounts(t, wrong)()
	files := s.Snapshot()

	report := s.With(lab.Env{"VAULT_ADDR": wrong.Addr}).Fix("--allow", "review")
	report.WantExit(2)
	wantSaid(t, report.WantOffer(missing+"vault_consul_secret_backend.consul", "forget", "destructive").
		Finding(missing+"vault_consul_secret_backend.consul"), "error", "wrong server")
	files.WantUnchanged()
	if wrong.Read("auth/jwt/config") != nil {
		t.Error("a config was written to the wrong server")
	}
}

// documentedPolicy returns the policy that the manual prints, for one mount of each table.
func documentedPolicy(t *testing.T, engine, auth string) string {
	t.Helper()
	manual, err := os.ReadFile(lab.Checkout(t, "docs", "vault.md"))
	block := regexp.MustCompile("(?s)## Least privilege.*?```hcl\n(.*?)```").FindSubmatch(manual)
	if block == nil {
		t.Fatalf("docs/vault.md prints no policy (%v)", err)
	}
	return strings.NewReplacer("MOUNT", engine, "PATH", auth).Replace(string(block[1]))
}

func TestLeastPrivilege(t *testing.T) {
	const keys = orphaned + "vault_mount.ssh"
	v, s := start(t, lab.Case(lab.HalfMadeMountCase), lab.Files{"ssh.tf": mount("ssh", "ssh", "ssh")})
	v.Mount(lab.JWTMountPath, "jwt")
	v.Mount("ssh", "ssh")

	enough := s.With(lab.Env{"VAULT_TOKEN": v.Token(documentedPolicy(t, "ssh", "k8s/backend-1"))}).Check().
		Want(2, orphaned+lab.JWTMount, keys)
	wantFixes(t, enough.Finding(orphaned+lab.JWTMount), "finish/safe", "park/safe", "cleanup/destructive")
	wantFixes(t, enough.Finding(keys), "import/review", "park/review", "cleanup/destructive")

	s.Setenv("TERRAFORM_VAULT_SKIP_CHILD_TOKEN", "true")

	// The mount tables are enough to find an orphan, but cannot show that a mount is empty.
	tables := s.With(lab.Env{"VAULT_TOKEN": v.Token(`
		path "sys/auth"   { capabilities = ["read"] }
		path "sys/mounts" { capabilities = ["read"] }`)}).Check().Want(2, orphaned+lab.JWTMount, keys)
	wantFixes(t, tables.Finding(keys), "import/review", "park/review")
	wantSaid(t, tables.Finding(keys), "error", "permission denied")

	blind := s.With(lab.Env{"VAULT_TOKEN": v.Token(`path "nothing" { capabilities = ["read"] }`)}).Check()
	if unchecked := blind.Rule("unchecked"); len(unchecked) == 0 || len(unchecked) != len(blind.Findings()) {
		t.Errorf("want nothing but unchecked, got %+v", blind.Findings())
	}
}

func TestCallsDoNotGrowWithResources(t *testing.T) {
	t.Parallel()
	v := lab.StartVault(t)
	proxy := v.Proxy()
	s := lab.NewStack(t, proxy, lab.Main(`
		variable "n" {}
		resource "vault_mount" "m" {
		  count = var.n
		  path  = "m${count.index}"
		  type  = "kv"
		}
		resource "vault_policy" "p" {
		  count  = var.n
		  name   = "p${count.index}"
		  policy = "# none"
		}
		resource "vault_kv_secret_v2" "s" {
		  count     = var.n
		  mount     = "secret"
		  name      = "team${count.index}/db"
		  data_json = "{}"
		}`))
	calls := func(n string) int {
		s.Plan("-var=n="+n, "-out=saved")
		proxy.Clear()
		s.Check("--plan", "saved").Want(0)
		for _, write := range proxy.Writes() {
			if write.Path != "/v1/sys/capabilities-self" { // a read, although it is a PUT
				t.Errorf("check wrote %v", write)
			}
		}
		return len(proxy.Requests("*"))
	}
	if few, many := calls("1"), calls("60"); few == 0 || many != few {
		t.Errorf("%d calls for 3 resources, and %d for 180", few, many)
	}
}
