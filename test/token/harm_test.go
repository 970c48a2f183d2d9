package token_test

import (
	"fmt"
	"testing"

	"tfrepair/internal/lab"
)

const ciToken = "vault_token.ci"

// ciStack has a token that configures a provider, with these lifecycle settings and more blocks.
func ciStack(t *testing.T, vault *lab.Vault, lifecycle, more string) *lab.Stack {
	t.Helper()
	stack := lab.NewStack(t, vault, lab.Env{"VAULT_TOKEN": "", "TF_VAR_admin_token": lab.RootToken},
		lab.Main(fmt.Sprintf(`
variable "admin_token" { sensitive = true }
provider "vault" { token = var.admin_token }
resource "vault_auth_backend" "witness" { type = "userpass" }
resource "vault_token" "ci" {
  policies  = ["root"]
  no_parent = true
  ttl       = "720h"
  lifecycle {
    %s
  }
}
provider "vault" {
  alias = "ci"
  token = vault_token.ci.client_token
}
resource "vault_policy" "app" {
  provider = vault.ci
  name     = "app"
  policy   = "# nothing"
}
%s`, lifecycle, more)))
	stack.Apply()
	return stack
}

func TestWorkingTokenIsNotRevokedWithoutReview(t *testing.T) {
	t.Parallel()
	const id = "token-pending:" + ciToken
	vault := lab.StartVault(t)
	stack := ciStack(t, vault, "", `
resource "terraform_data" "relay" { input = vault_token.ci.client_token }
resource "terraform_data" "deploy" {
  provisioner "local-exec" {
    command     = "echo $TOKEN > deployed"
    environment = { TOKEN = terraform_data.relay.output }
  }
}`)
	stack.Replace("main.tf", "token = vault_token.ci.client_token", "token = terraform_data.relay.output")
	accessor := stack.State().Attr(ciToken, "id")
	stack.Replace("main.tf", "720h", "700h")

	// The plan fails. Only a provisioner, through another resource, shows that the secret is used outside Terraform.
	finding := stack.Fix().Want(2, id).WantOffer(id, "apply", "review").Finding(id)
	lab.WantSaid(t, finding, "terraform_data.deploy")
	if !isAlive(vault, accessor) {
		t.Error("the working token was revoked")
	}
}

func TestRotationRunsNoActionWithoutReview(t *testing.T) {
	t.Parallel()
	const id = "token-expired:" + ciToken
	vault := lab.StartVault(t)
	stack := ciStack(t, vault, `action_trigger {
      events  = [after_create]
      actions = [action.local_command.deploy]
    }`, `
action "local_command" "deploy" {
  config {
    command   = "touch"
    arguments = ["action-ran"]
  }
}`)
	stack.Remove("action-ran")
	vault.Write("auth/token/revoke-accessor", lab.Data{"accessor": stack.State().Attr(ciToken, "id")})

	stack.Fix().Want(2, id).WantOffer(id, "rotate", "review").WantOutput("action.local_command.deploy")
	if stack.Exists("action-ran") {
		t.Fatal("a safe fix ran the action")
	}
	stack.Fix("--allow", "review").Want(0).WantFixed(id, "rotate")
	if !stack.Exists("action-ran") {
		t.Error("the reviewed fix left the action out")
	}
}

func TestTriggeredReplacementGoesWithTheToken(t *testing.T) {
	t.Parallel()
	const id = "token-pending:" + ciToken
	stack := ciStack(t, lab.StartVault(t), "", `
resource "terraform_data" "deploy" {
  lifecycle { replace_triggered_by = [vault_token.ci] }
  provisioner "local-exec" {
    command     = "printf %s $TOKEN > deployed"
    environment = { TOKEN = vault_token.ci.client_token }
  }
}`)
	old := stack.Read("deployed")
	stack.Replace("main.tf", "720h", "700h")

	stack.Fix("--allow", "review").Want(0).WantFixed(id, "apply")
	if deployed := stack.Read("deployed"); deployed == old || deployed != stack.State().Attr(ciToken, "client_token") {
		t.Error("the new token was not deployed")
	}
	stack.WantPlan(nil)
}
