package setup

import (
	"testing"

	"tfrepair/internal/detect/detecttest"
	"tfrepair/internal/terraform/runner"
	"tfrepair/internal/terraform/tfdiags"
)

func TestInitIsSafeOnlyIfItChangesNoVersion(t *testing.T) {
	const (
		resource = `resource "vault_policy" "p" {}` + "\n"
		module   = `module "m" { source = "acme/m/vault" }` + "\n"
		backend  = "terraform {\nbackend \"s3\" {}\n}\n"
		lockFile = ".terraform.lock.hcl"
		own      = `provider "registry.terraform.io/hashicorp/vault" { version = "3.0.1" }`
		others   = `provider "registry.opentofu.org/hashicorp/vault" { version = "3.0.1" }`
		state    = `{"version": 4}`
	)
	type files = map[string]string
	for name, tt := range map[string]struct {
		files      files
		risk, said string
	}{
		"a new root":             {files{"main.tf": resource}, "safe", ""},
		"locked":                 {files{"main.tf": resource + backend, lockFile: own}, "safe", ""},
		"locked by both engines": {files{"main.tf": resource + backend, lockFile: others + "\n" + own}, "safe", ""},
		"only built-in":          {files{"main.tf": `resource "terraform_data" "a" {}` + "\n" + backend}, "safe", ""},
		"a module and a lock":    {files{"main.tf": module + backend, lockFile: own}, "safe", ""},
		"a local state":          {files{"main.tf": resource, "terraform.tfstate": state}, "review", "hashicorp/vault"},
		"a backend":              {files{"main.tf": resource + backend}, "review", "hashicorp/vault"},
		"a module and no lock":   {files{"main.tf": module + backend}, "review", ""},
		"the other engine's":     {files{"main.tf": resource, lockFile: others}, "review", "OpenTofu"},
		"the same, for a module": {files{"main.tf": module, lockFile: others}, "review", "3.0.1"},
		"another workspace": {
			files{"main.tf": resource, "terraform.tfstate.d/prod/terraform.tfstate": state}, "review", "",
		},
		"installed": {
			files{"main.tf": resource, ".terraform/providers/registry.terraform.io/hashicorp/vault/3.0.1/x": ""},
			"review", "3.0.1",
		},
	} {
		t.Run(name, func(t *testing.T) {
			dir := t.TempDir()
			for file, content := range tt.files {
				detecttest.Write(t, dir, file, content)
			}
			pass := detecttest.PassOf(t, dir, runner.Recording{})
			pass.Plan.Diagnostics = tfdiags.Diagnostics{{Summary: "Inconsistent dependency lock file"}}
			findings := detecttest.Run(t, notInitializedRule, pass)
			offer := tt.risk + ": terraform init -input=false"
			detecttest.WantOffers(t, findings, map[string]string{"providers": offer})
			detecttest.WantSaid(t, findings["providers"], tt.said)
		})
	}
}
