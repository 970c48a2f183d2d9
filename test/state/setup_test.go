package state_test

import (
	"strings"
	"testing"

	"tfrepair/internal/lab"
)

func TestNotInitialized(t *testing.T) {
	t.Parallel()
	const modules, backend = "not-initialized:modules", "not-initialized:backend"
	s := lab.NewStack(t, lab.NoInit, lab.Files{
		"main.tf":   `module "m" { source = "./m" }`,
		"m/main.tf": `resource "null_resource" "this" {}`,
	})
	before := s.Snapshot()
	s.Check().Want(2, modules).WantOffer(modules, "init", "safe")
	before.WantUnchanged()
	s.Fix().Want(0).WantFixed(modules, "init")
	s.Apply()

	s.Remove(".terraform/providers")
	s.Fix().Want(0).WantFixed("not-initialized:providers", "init")

	// From here on, init would have to upgrade or migrate.
	s.Write("versions.tf", "terraform {\n  required_providers {\n    null = { version = \"< 1\" }\n  }\n}\n")
	finding := s.Fix().Want(2, "not-initialized:providers").Finding("not-initialized:providers")
	wantNoFix(t, finding)
	lab.WantSaid(t, finding, "terraform init -upgrade", "hashicorp/null")

	s.Write("versions.tf", "terraform {\n  backend \"local\" { path = \"one.tfstate\" }\n}\n")
	finding = s.Fix().Want(2, backend).Finding(backend)
	wantNoFix(t, finding)
	lab.WantSaid(t, finding, "terraform init -migrate-state")

	// A migration leaves an empty state and a full backup, which is not damage.
	s.Terraform("init", "-force-copy").WantExit(0)
	s.Remove(".terraform")
	s.Fix().Want(0)
	s.Replace("versions.tf", "one.tfstate", "two.tfstate")
	finding = s.Fix().Want(2, backend).Finding(backend)
	wantNoFix(t, finding)
	lab.WantSaid(t, finding, "the new backend has no state", "terraform init -migrate-state")
}

func TestSetUpErrorsNameTheNextStep(t *testing.T) {
	t.Parallel()
	for _, engine := range []lab.Engine{lab.Current, lab.Old, lab.OpenTofu} {
		t.Run(engine.String(), func(t *testing.T) {
			t.Parallel()
			s := lab.NewStack(t, engine,
				lab.Main("variable \"region\" {}\nresource \"null_resource\" \"this\" { count = 2 }\n"))
			next := func(id, step string) {
				t.Helper()
				lab.WantSaid(t, s.Check().Want(2, id).Finding(id), step)
			}
			next("plan-failed:var.region", "TF_VAR_region")

			s.Setenv("TF_VAR_region", "eu")
			s.Apply()
			// OpenTofu writes compact JSON.
			s.Write("terraform.tfstate",
				strings.NewReplacer(`":0`, `": 0`, `":4`, `": 4`).Replace(s.Read("terraform.tfstate")))
			s.Replace("terraform.tfstate", `"schema_version": 0`, `"schema_version": 9`)
			next("plan-failed:provider.null", "init -upgrade")

			s.Replace("terraform.tfstate", `"version": 4`, `"version": 5`)
			next("plan-failed:state-format", "--terraform-version")
		})
	}
}
