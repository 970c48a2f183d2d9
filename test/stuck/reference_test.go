package stuck_test

import (
	"strings"
	"testing"

	"tfrepair/internal/lab"
)

func TestDataSourceWhoseObjectIsGone(t *testing.T) {
	graphEngines(t, func(t *testing.T, engine lab.Engine) {
		const id = "reference-missing:data.local_file.image"
		s := lab.NewStack(t, engine, lab.Files{"db-credentials.txt": "x", "main.tf": `
data "local_file" "image" { filename = "db-credentials.txt" }
resource "terraform_data" "vm" { input = data.local_file.image.content }`})
		s.Apply()
		s.Remove("db-credentials.txt")

		graphWantAt(t, s.Check().Want(2, id).Finding(id), "main.tf:2")
		graphWantSaid(t, s.Check("--destroy").Want(2, id).Finding(id), "destroy -refresh=false", "1 object")
		s.WantPlan(lab.Changes{"terraform_data.vm": "delete"}, "-destroy", "-refresh=false")
	})
}

func TestDataSourceForWhatThePlanCreates(t *testing.T) {
	lab.SkipUnlessExhaustive(t)
	t.Parallel()
	const id = "reference-missing:data.local_file.read"
	s := lab.NewStack(t, lab.Main(`data "local_file" "read" { filename = "made.txt" }`+"\n"+
		graphBlock(`resource "local_file" "made"`, `filename = "made.txt"`, `content = "x"`)))
	graphWantSaid(t, s.Check().Want(2, id).Finding(id), "local_file.made")
}

func TestADataSourceThatIsRefusedIsNotGone(t *testing.T) {
	t.Parallel()
	lab.SkipUnlessExhaustive(t)
	const id = "reference-missing:data.vault_generic_secret.s"
	s := lab.NewStack(t, lab.StartVault(t), lab.Main(`provider "vault" { skip_child_token = true }
data "vault_generic_secret" "s" { path = "secret/not-found" }`))
	s.Check().Want(2, id)
	for _, env := range []lab.Env{
		{"VAULT_TOKEN": "hvs.wrong"},
		{"VAULT_ADDR": s.Elsewhere.URL, "VAULT_MAX_RETRIES": "0"},
	} {
		report := s.With(env).Check()
		report.WantExit(2)
		if found := report.Rule("reference-missing"); len(found) > 0 {
			t.Errorf("with %v it finds %+v", env, found)
		}
	}
}

const (
	referenceID      = "reference-missing:data.terraform_remote_state.net"
	referenceNetwork = `resource "terraform_data" "vpc" {}
output "region" { value = "eu" }
`
	referenceOutput = `output "vpc_id" { value = terraform_data.vpc.id }` + "\n"
	referenceApp    = `data "terraform_remote_state" "net" {
  backend = "local"
  config  = { path = "../network/terraform.tfstate" }
}
locals { net = data.terraform_remote_state.net.outputs }
resource "terraform_data" "vm" { input = local.net.vpc_id }
`
)

// referenceRoots returns an applied network that has no vpc_id, and an app that reads it.
func referenceRoots(t *testing.T, engine lab.Engine) (top, network, app *lab.Stack) {
	top = lab.NewStack(t, engine, lab.NoInit)
	network = top.Root("network", lab.Main(referenceNetwork))
	network.Apply()
	return top, network, top.Root("app", lab.Main(referenceApp))
}

func TestOutputThatWasNeverSaved(t *testing.T) {
	for name, recursive := range map[string]bool{"alone": false, "recursive": true} {
		t.Run(name, func(t *testing.T) {
			if recursive {
				lab.SkipUnlessExhaustive(t)
			}
			graphEngines(t, func(t *testing.T, engine lab.Engine) {
				top, network, app := referenceRoots(t, engine)
				before := network.State()
				network.Write("main.tf", referenceNetwork+referenceOutput+graphObject("pending"))
				network.Replace("main.tf", `"eu"`, `"us"`)
				from, args := app, []string{}
				if recursive {
					from, args = top, []string{"--recursive"}
				}

				f := from.Check(args...).Want(2, referenceID).WantOffer(referenceID, "refresh", "review").
					Finding(referenceID)
				graphWantSaid(t, f, "the root network", "vpc_id")
				graphWantAt(t, f, "main.tf:6")
				from.Fix(append(args, "--allow", "review")...).Want(0).WantFixed(referenceID, "refresh")

				app.WantPlan(lab.Changes{"terraform_data.vm": "create"})
				network.WantPlan(lab.Changes{"terraform_data.pending": "create"})
				network.Terraform("output", "region").WantOutput(`"eu"`)
				graphWantKept(t, before, network.State(), "terraform_data.vpc", "terraform_data.vpc")
			})
		})
	}
}

func TestOutputThatARefreshMustNotSave(t *testing.T) {
	t.Parallel()
	_, network, app := referenceRoots(t, lab.Current)
	// An output that uses no resource gives nothing to target, so the refresh affects every output.
	const fixed = `output "vpc_id" { value = "vpc-1" }`
	stored := network.Read("terraform.tfstate")
	for i, c := range []struct{ name, config, kinds string }{
		{"not declared", referenceNetwork, ""},
		{
			"not applied", referenceNetwork + graphObject("new") + `output "vpc_id" { value = terraform_data.new.id }`,
			"",
		},
		{"null", referenceNetwork + `output "vpc_id" { value = null }`, "refresh"},
		{"another changes", strings.Replace(referenceNetwork, `"eu"`, `"us"`, 1) + fixed, "refresh"},
		{"another goes", graphObject("vpc") + fixed, "refresh"},
	} {
		t.Run(c.name, func(t *testing.T) {
			if i%2 == 0 {
				lab.SkipUnlessExhaustive(t)
			}
			network.For(t).Write("main.tf", c.config)
			f := app.For(t).Fix("--allow", "review").Want(2, referenceID).Finding(referenceID)
			graphWantKinds(t, f, c.kinds)
			if network.Read("terraform.tfstate") != stored {
				t.Fatal("the other root's state was written")
			}
		})
	}
}

func TestRemovalOfAnOutputThatIsRead(t *testing.T) {
	graphEngines(t, func(t *testing.T, engine lab.Engine) {
		const id = "reference-missing:output.vpc_id"
		top, network, _ := referenceRoots(t, engine)
		network.Write("main.tf", referenceNetwork+referenceOutput)
		network.Apply()
		// Nothing reads the region.
		network.Write("main.tf", graphObject("vpc"))

		found := top.Check("--recursive").Rule("reference-missing")
		if len(found) != 1 || found[0].ID != id || found[0].Severity != "warning" {
			t.Fatalf("the findings are %+v, want the warning %s", found, id)
		}
		graphWantSaid(t, found[0], "the root app", "main.tf:6")
	})
}

func TestDestroyAfterTheOtherRootIsDestroyed(t *testing.T) {
	lab.SkipUnlessExhaustive(t)
	graphEngines(t, func(t *testing.T, engine lab.Engine) {
		_, network, app := referenceRoots(t, engine)
		network.Write("main.tf", referenceNetwork+referenceOutput)
		network.Apply()
		app.Apply()
		network.Apply("-destroy")

		f := app.Check("--destroy").Want(2, referenceID).Finding(referenceID)
		graphWantSaid(t, f, "the root network", "destroy -refresh=false")
		app.WantPlan(lab.Changes{"terraform_data.vm": "delete"}, "-destroy", "-refresh=false")
	})
}

func TestDataSourceThatListsNothing(t *testing.T) {
	lab.SkipUnlessExhaustive(t)
	t.Parallel()
	const id = "reference-missing:data.vault_auth_backends.oidc"
	s := lab.NewStack(t, lab.StartVault(t), lab.Main(`data "vault_auth_backends" "oidc" { type = "oidc" }
resource "terraform_data" "vm" { input = data.vault_auth_backends.oidc.paths[0] }`))
	graphWantSaid(t, s.Check().Want(2, id).Finding(id), "main.tf:2")
}
