package safety_test

import (
	"strings"
	"testing"

	"tfrepair/internal/lab"
)

// Every secret below contains the marker.
const marker = "MARKER"

func TestNoSecretLeaves(t *testing.T) {
	t.Parallel()
	vault, kvs := lab.StartVault(t), lab.StartKVS(t)
	vault.Write("auth/token/create", lab.Data{"id": "provider-block-MARKER", "policies": []string{"root"}})
	stack := lab.NewStack(t, lab.Case("kvs/store-not-in-state"), vault, kvs, lab.Env{"VAULT_TOKEN": "", "TF_VAR_from_env": "from-env-MARKER"}, lab.Files{"vault.tf": `
variable "jwks_url" {}
variable "from_flag" { sensitive = true }
variable "from_env" { sensitive = true }
provider "vault" { token = "provider-block-MARKER" }

resource "vault_jwt_auth_backend" "backend" {
  path         = "k8s/backend-1"
  jwks_url     = var.jwks_url
  bound_issuer = var.from_flag
}
resource "vault_kv_secret_v2" "overwritten" {
  mount     = "secret"
  name      = "overwritten"
  data_json = jsonencode({ password = "configured-MARKER" })
}
resource "vault_generic_secret" "drifted" {
  path      = "secret/drifted"
  data_json = jsonencode({ password = var.from_env })
}`})
	stack.Replace("main.tf", "/spring", "/configured-value-MARKER")
	flag := []string{"--var", `from_flag=from "flag" MARKER`}
	stack.Apply("-target=vault_generic_secret.drifted", "-var=from_flag=x")
	vault.Mount(lab.JWTMountPath, "jwt")
	vault.Write("secret/data/overwritten", lab.Data{"data": lab.Data{"password": "live-MARKER"}})
	vault.Write("secret/data/drifted", lab.Data{"data": lab.Data{"password": "drifted-MARKER"}})
	kvs.CreateStore(lab.StoreName, "redirects",
		map[string]string{"/sale,eu": "live-value-MARKER", "/other": "unlisted-MARKER"})
	stack.ClearCalls()

	run := func(args ...string) lab.Result {
		t.Helper()
		return stack.Run(append(args, flag...)...).WantNoOutput(marker)
	}
	for _, format := range []string{"text", "json", "markdown", "github", "sarif"} {
		run("check", "--format", format).WantExit(2).
			WantOutput("vault_kv_secret_v2.overwritten", "vault_generic_secret.drifted", lab.Store)
	}
	run("--fix", "--allow", "review", "--dry-run").WantExit(2).WantOutput("(sensitive)")
	// Vault's refusal quotes the URL, which here has a secret in it.
	run("--fix", "--only", lab.JWTMount, "--var", "jwks_url="+vault.BadJWKS()+"/from-env-MARKER").WantExit(1)
	// The secret that an apply would overwrite is not adopted, and stays an error.
	run("--fix", "--allow", "review").WantExit(2).WantOutput("error[vault-object-overwrite]", "1 error,", "3 fixed")
	stack.Run("history").WantExit(0).WantNoOutput(marker)
	if got := vault.Read(lab.JWTMountPath + "/config")["bound_issuer"]; got != `from "flag" MARKER` {
		t.Errorf("Vault got the issuer %q", got)
	}

	stack.Write("leak.tf", `output "leak" { value = file(nonsensitive(var.from_env)) }`)
	run("check").WantExit(2).WantOutput("plan-failed", "(sensitive)")

	for _, call := range stack.Calls() {
		if strings.Contains(strings.Join(call, " "), marker) {
			t.Errorf("Terraform was run as %q", call)
		}
	}
	entries := journalFiles(t, stack, "entry.json")
	for _, entry := range entries {
		if text := stack.Read(entry); strings.Contains(text, marker) {
			t.Errorf("the journal records\n%s", text)
		}
	}
	if len(entries) < 3 {
		t.Errorf("the journal has only %v", entries)
	}
	wantNoScratch(t, stack)
}

func TestTextFromOutsideStaysText(t *testing.T) {
	t.Parallel()
	const hostile = "x\x1b]0;title\a\x1b[2J\u202e\r${file(\"main.tf\")} $(touch pwned) `touch pwned`\n::error::forged"
	vault := lab.StartVault(t)
	proxy := vault.Proxy()
	stack := lab.NewStack(t, proxy,
		lab.Main(
			"resource \"vault_mount\" \"m\" {\n  path        = \"m\"\n  type        = \"transit\"\n  description = \"ours\"\n}\n"))
	stack.Apply()
	vault.Write("sys/mounts/m/tune", lab.Data{"description": hostile})
	stack.Write("failed.log", "Error: "+hostile+"\n")

	for _, format := range []string{"text", "markdown", "github"} {
		output := stack.Run("check", "--format", format, "--log", "failed.log").WantOutput("vault_mount.m").Output()
		if strings.ContainsAny(output, "\x1b\a\u202e\r") || strings.Contains(output, "\n::error::forged") {
			t.Errorf("the %s report is %q", format, output)
		}
	}
	// When the value is written into the configuration, it must still be only a string.
	stack.Run("--fix", "--allow", "review", "--use", "edit").WantExit(0).WantNoOutput("\x1b", "\a", "\u202e")
	stack.WantPlan(nil)
	if !strings.Contains(stack.Read("main.tf"), "$${file") || stack.Exists("pwned") {
		t.Errorf("main.tf is\n%s", stack.Read("main.tf"))
	}
}
