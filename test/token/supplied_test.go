package token_test

import (
	"testing"

	"tfrepair/internal/lab"
)

// The file represents a service that issues a short-lived token at each read.
func giveToken(stack *lab.Stack, token string) {
	stack.Write("login.json",
		`{"version":4,"terraform_version":"1.5.7","serial":1,"lineage":"login","resources":[],`+
			`"outputs":{"token":{"type":"string","value":"`+token+`"}}}`)
}

// This also proves that a failed apply stores the value which its plan had read.
func TestSavedPlanOutlivesItsToken(t *testing.T) {
	t.Parallel()
	const id = "apply-failed:credential:data.terraform_remote_state.login"
	stack := lab.NewStack(t, lab.StartGrafana(t), lab.Main(`
terraform {
  required_providers {
    grafana = { source = "grafana/grafana" }
  }
}
variable "grafana_url" {}
data "terraform_remote_state" "login" {
  backend = "local"
  config  = { path = "login.json" }
}
provider "grafana" {
  url  = var.grafana_url
  auth = data.terraform_remote_state.login.outputs.token
}
resource "grafana_folder" "team" { title = "Team" }
`))
	giveToken(stack, "no-longer-accepted")
	stack.Terraform("plan", "-out=saved.plan").WantExit(0)
	stack.Write("apply.log", stack.Terraform("apply", "saved.plan").WantExit(1).Output())
	record(t, stack, "supplied")

	saved := stack.Check("--plan", "saved.plan", "--log", "apply.log").Want(2, id, "plan-failed:stale-plan")
	if first := saved.Findings()[0].ID; first != id {
		t.Errorf("%s comes before the cause", first)
	}
	giveToken(stack, "admin:admin")
	if findings := stack.Check("--log", "apply.log").Want(0, id).Findings(); len(findings) != 1 {
		t.Errorf("want only the cause, have %v", findings)
	}
}
