package stuck_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"tfrepair/internal/lab"
	"tfrepair/internal/lab/tools"
)

var unknownEngines = []lab.Engine{lab.Current, lab.OpenTofu, lab.Old}

// unknownOn runs a test on each engine, side by side.
func unknownOn(t *testing.T, engines []lab.Engine, test func(*testing.T, lab.Engine)) {
	t.Helper()
	for _, engine := range engines {
		t.Run(engine.String(), func(t *testing.T) {
			t.Parallel()
			test(t, engine)
		})
	}
}

// unknownWantSaid fails the test unless a finding's evidence and advice name each thing.
func unknownWantSaid(t *testing.T, f lab.Finding, things ...string) {
	t.Helper()
	text := strings.Join(slices.Concat(f.Evidence, []string{string(f.Advice)}), "\n")
	for _, thing := range things {
		if !strings.Contains(text, thing) {
			t.Errorf("%s does not name %q:\n%s", f.ID, thing, text)
		}
	}
}

// unknownWantRefused fails the test unless --fix leaves the findings open and every file as it was.
func unknownWantRefused(stack *lab.Stack, ids []string, args ...string) lab.Report {
	before := stack.Snapshot()
	report := stack.Fix(append([]string{"--allow", "review"}, args...)...).Want(2, ids...)
	before.WantUnchanged()
	return report
}

func TestUnknownKeysAreAppliedStageByStage(t *testing.T) {
	t.Parallel()
	unknownOn(t, unknownEngines, func(t *testing.T, engine lab.Engine) {
		stack := lab.NewStack(t, engine, lab.Main(`resource "terraform_data" "kept" { input = "old" }`))
		stack.Apply()
		kept := stack.State().Attr("terraform_data.kept", "id")
		stack.Write("role/main.tf", `
variable "policies" {}
resource "terraform_data" "attach" { for_each = { for p in var.policies : p.id => p.note } }
output "attached" { value = values(terraform_data.attach)[*].id }`)
		stack.Write("main.tf", `
resource "terraform_data" "kept" { input = "new" }
resource "terraform_data" "account" {}
resource "terraform_data" "policy" { input = terraform_data.account.id }
resource "terraform_data" "note" {}
locals { policies = [{ id = terraform_data.policy.id, note = terraform_data.note.id }] }
module "role" {
  source   = "./role"
  policies = local.policies
}
resource "terraform_data" "audit" { count = length(distinct(module.role.attached)) }`)
		stack.Init()

		const first = "value-unknown:terraform_data.policy"
		stack.Fix().Want(2, first).WantOffer(first, "apply", "review")
		report := stack.Fix("--allow", "review").Want(0).WantFixed(first, "apply")

		// The second stage's instance exists only once the first has run. Its block refers to the note.
		attach := fmt.Sprintf("module.role.terraform_data.attach[%q]",
			stack.State().Attr("terraform_data.policy", "id"))
		report.WantFixed("value-unknown:"+attach, "apply")
		stack.WantPlan(lab.Changes{"terraform_data.kept": "update", "terraform_data.audit[0]": "create"})
		if stack.State().Attr("terraform_data.kept", "id") != kept {
			t.Error("the resource that had no part in it was replaced")
		}
	})
}

func TestUnknownValueIsNotWorthADestroy(t *testing.T) {
	t.Parallel()
	const main = `
variable "size" { default = 1 }
variable "zone" { default = "a" }
resource "terraform_data" "network" { triggers_replace = var.zone }
resource "terraform_data" "cluster" { input = [terraform_data.network.id, var.size] }
resource "terraform_data" "restart" {
  lifecycle { replace_triggered_by = [terraform_data.cluster] }
}
resource "terraform_data" "node" { count = length(compact([terraform_data.cluster.output[0]])) }`
	unknownOn(t, lab.Sample(unknownEngines...), func(t *testing.T, engine lab.Engine) {
		stack := lab.NewStack(t, engine, lab.Main(main))
		stack.Apply("-target=terraform_data.cluster")
		stack.Apply()

		const upstream, triggered = "value-unknown:terraform_data.network", "value-unknown:terraform_data.cluster"
		f := unknownWantRefused(stack, []string{upstream}, "--var", "zone=b").Finding(upstream)
		unknownWantSaid(t, f, "replace terraform_data.network", "triggers_replace")
		if len(f.Fixes) > 0 {
			t.Errorf("it offers %v", f.Fixes)
		}

		f = unknownWantRefused(stack, []string{triggered}, "--var", "size=2").Finding(triggered)
		if !strings.Contains(f.Reason, "terraform_data.restart") {
			t.Errorf("the refusal does not name what would be replaced: %s", f.Reason)
		}
	})
}

func TestUnknownValueOfARenamedResourceIsMovedAndNotMadeAgain(t *testing.T) {
	t.Parallel()
	stack := lab.NewStack(t, lab.Main(`
resource "terraform_data" "old" { input = "policy" }
resource "terraform_data" "attach" { for_each = toset([terraform_data.old.id]) }`))
	stack.Apply("-target=terraform_data.old")
	stack.Apply()
	id := stack.State().Attr("terraform_data.old", "id")
	stack.Replace("main.tf", "old", "new")

	// The fix is also refused when the finding about the rename is left out.
	unknownWantRefused(stack, []string{"value-unknown:terraform_data.new"}, "--only", "value-unknown")
	stack.Fix("--allow", "review").Want(0)
	stack.Apply()
	if stack.State().Attr("terraform_data.new", "id") != id {
		t.Error("the renamed resource was made again")
	}
}

func TestUnknownDataSourceAndImportID(t *testing.T) {
	t.Parallel()
	unknownOn(t, lab.Sample(lab.Current, lab.OpenTofu), func(t *testing.T, engine lab.Engine) {
		stack := lab.NewStack(t, engine, lab.Files{"docs/list.json": `["a"]`, "docs/main.tf": `
data "local_file" "list" { filename = "${path.module}/list.json" }
resource "terraform_data" "doc" { for_each = toset(jsondecode(data.local_file.list.content)) }`, "main.tf": `
resource "terraform_data" "first" {}
module "docs" {
  source     = "./docs"
  depends_on = [terraform_data.first]
}
resource "terraform_data" "vpc" {}
import {
  to = terraform_data.table
  id = terraform_data.vpc.id
}
resource "terraform_data" "table" {}`})

		const deferred = "value-unknown:terraform_data.first"
		report := stack.Fix("--allow", "review").Want(0).
			WantFixed(deferred, "apply").WantFixed("value-unknown:terraform_data.vpc", "apply")
		unknownWantSaid(t, report.Finding(deferred), "depends_on at main.tf:5")
		stack.WantPlan(lab.Changes{`module.docs.terraform_data.doc["a"]`: "create", "terraform_data.table": "import"})
	})
}

// Terraform 1.3 saves no file for a plan that fails.
func TestUnknownCountWithoutAPlanFile(t *testing.T) {
	lab.SkipUnlessExhaustive(t)
	t.Parallel()
	stack := lab.NewStack(t, lab.NoImportBlocks, lab.Main(`
resource "null_resource" "policy" {}
resource "null_resource" "other" {}
resource "null_resource" "attach" { count = null_resource.policy.id == "" ? 0 : 1 }`))
	stack.Fix("--allow", "review").Want(0).WantFixed("value-unknown:null_resource.policy", "apply")
	stack.WantPlan(lab.Changes{"null_resource.other": "create", "null_resource.attach[0]": "create"})
}

// The Vault provider's default is VAULT_ADDR, which here is first a server that refuses, and then another Vault.
func TestUnknownProviderAddress(t *testing.T) {
	t.Parallel()
	unknownOn(t, lab.Sample(unknownEngines...), func(t *testing.T, engine lab.Engine) {
		vault, other := lab.StartVault(t), lab.StartVault(t)
		stack := lab.NewStack(t, engine, vault, lab.Main(fmt.Sprintf(`
resource "terraform_data" "server" { input = { address = %q, nodes = 1 } }
provider "vault" { address = terraform_data.server.output.address }
resource "vault_mount" "keys" {
  path = "keys"
  type = "transit"
}`, vault.Addr)))
		stack.Apply()
		accessor := vault.Accessor("keys")
		stack.Replace("main.tf", "nodes = 1", "nodes = 2")

		const id = "value-unknown:terraform_data.server"
		elsewhere := stack.With(lab.Env{"VAULT_ADDR": other.Addr})
		if f := elsewhere.Check("--fail-on", "warning").Want(2, id).Finding(id); f.Severity != "warning" {
			t.Errorf("a plan that passes on the wrong server gives the severity %s", f.Severity)
		}

		stack = stack.With(lab.Env{"VAULT_ADDR": stack.Elsewhere.URL})
		stack.Fix("--allow", "review").Want(0).WantFixed(id, "apply")
		stack.WantPlan(nil)
		if vault.Accessor("keys") != accessor {
			t.Error("the mount was replaced")
		}
	})
}

const unknownCRD = `
resource "kubernetes_manifest" "crd" {
  manifest = {
    apiVersion = "apiextensions.k8s.io/v1"
    kind       = "CustomResourceDefinition"
    metadata   = { name = "widgets.NAME.test" }
    spec = {
      group    = "NAME.test"
      scope    = "Cluster"
      names    = { kind = "Widget", plural = "widgets" }
      versions = [{ name = "v1", served = true, storage = true, schema = { openAPIV3Schema = { type = "object" } } }]
    }
  }
}
resource "kubernetes_manifest" "widget" {
  manifest   = { apiVersion = "NAME.test/v1", kind = "Widget", metadata = { name = "w" } }
  depends_on = [kubernetes_manifest.crd]
}`

func TestUnknownOnKubernetes(t *testing.T) {
	lab.SkipUnlessExhaustive(t)
	t.Parallel()
	engines := []lab.Engine{
		lab.WithKubernetes(lab.Current), lab.WithKubernetes(lab.OpenTofu), lab.WithKubernetes(lab.Old),
	}
	if !lab.InOwnNetwork(t, t.Name(), engines, tools.KubeAPIServer, tools.Etcd) {
		return
	}
	cluster := lab.StartCluster(t)
	unknownOn(t, engines, func(t *testing.T, engine lab.Engine) {
		name := strings.ReplaceAll(engine.String(), ".", "-")
		stack := lab.NewStack(t, engine, lab.Main(fmt.Sprintf(`
resource "terraform_data" "cluster" { input = { kubeconfig = %q, nodes = 1 } }
provider "kubernetes" { config_path = terraform_data.cluster.output.kubeconfig }
resource "kubernetes_config_map_v1" "orders" {
  metadata { name = %q }
}`, cluster.Config, name)))
		stack.Apply()

		// The provider connects to localhost. Once that is repaired, the manifest still waits for its CRD.
		stack.Replace("main.tf", "nodes = 1", "nodes = 2")
		stack.Write("crd.tf", strings.ReplaceAll(unknownCRD, "NAME", name))
		stack.Fix("--allow", "review").Want(0).WantFixed("value-unknown:terraform_data.cluster", "apply").
			WantFixed("value-unknown:kubernetes_manifest.crd", "apply")
		stack.WantPlan(lab.Changes{"kubernetes_manifest.widget": "create"})
		if !cluster.Has("/api/v1/namespaces/default/configmaps/" + name) {
			t.Error("the config map is gone")
		}

		// The name of a kubeconfig is known before the file is written.
		stack.Replace("main.tf", "terraform_data.cluster.output.kubeconfig", "local_file.kubeconfig.filename")
		stack.Write("kubeconfig.tf", fmt.Sprintf(`resource "local_file" "kubeconfig" {
  filename = "kubeconfig"
  content  = file(%q)
}`, cluster.Config))
		stack.Fix("--allow", "review").Want(0).WantFixed("value-unknown:local_file.kubeconfig", "apply")
		stack.WantPlan(lab.Changes{"kubernetes_manifest.widget": "create"})

		stack.Write("dead", strings.ReplaceAll(stack.Read("kubeconfig"), cluster.Token, "expired"))
		stack.Replace("main.tf", "local_file.kubeconfig.filename", `"dead"`)
		stack.Check().Want(2, "login-invalid:kubernetes")
	})
}

func TestUnexplainedErrorsKeepTheirValuesAndInputs(t *testing.T) {
	t.Parallel()
	unknownOn(t, lab.Sample(unknownEngines...), func(t *testing.T, engine lab.Engine) {
		stack := lab.NewStack(t, engine, lab.Files{"app/main.tf": `
variable "size" {}
locals { sizes = { small = 1 } }
resource "terraform_data" "a" { input = local.sizes[var.size] }
resource "terraform_data" "b" { input = 2 * local.sizes[var.size] }`, "main.tf": `
variable "tier" { default = "huge" }
variable "db_password" { default = "pw1" }
module "app" {
  source = "./app"
  size   = var.tier
}
locals { login = var.db_password }
resource "terraform_data" "c" { input = { other = 1 }[local.login] }`})

		report := stack.Check().Want(2, "plan-failed:invalid-index", "plan-failed:invalid-index#2")
		unknownWantSaid(t, report.Finding("plan-failed:invalid-index"),
			`var.size is "huge"`, "var.tier", "app/main.tf:5")
		unknownWantSaid(t, report.Finding("plan-failed:invalid-index#2"),
			"local.login is (sensitive)", "var.db_password")
		report.WantNoOutput("pw1")
	})
}

func TestWarningThatAnObjectLeavesTheStateIsPassedOn(t *testing.T) {
	t.Parallel()
	unknownOn(t, lab.Sample(lab.Current, lab.OpenTofu), func(t *testing.T, engine lab.Engine) {
		stack := lab.NewStack(t, engine, lab.Main(`resource "terraform_data" "db" {}`))
		stack.Apply()
		stack.Write("main.tf", "removed {\n  from = terraform_data.db\n  lifecycle { destroy = false }\n}\n")
		report := stack.Check().Want(0)
		if passed := report.Rule("unchecked"); len(passed) != 1 {
			t.Fatalf("want one warning passed on in\n%s", report)
		}
		unknownWantSaid(t, report.Rule("unchecked")[0], "terraform_data.db")
	})
}
