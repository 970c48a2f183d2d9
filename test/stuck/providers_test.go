package stuck_test

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"tfrepair/internal/lab"
	"tfrepair/internal/lab/tools"
)

const (
	providersPassword = `resource "random_password" "db" { length = 20 }` + "\n"
	providersPolicy   = `
resource "vault_policy" "p" {
  name   = "demo"
  policy = "path \"a\" { capabilities = [\"read\"] }"
}
`
)

// providersOnEach runs a test on the first engine or, in an exhaustive run, on all.
func providersOnEach(t *testing.T, test func(*testing.T, lab.Engine), engines ...lab.Engine) {
	t.Parallel()
	if len(engines) == 0 {
		engines = []lab.Engine{lab.Current, lab.OpenTofu, lab.Old}
	}
	for _, engine := range lab.Sample(engines...) {
		t.Run(engine.String(), func(t *testing.T) {
			t.Parallel()
			test(t, engine)
		})
	}
}

// providersApplied makes a stack with a real init, so with a real lock file, and applies it.
func providersApplied(t *testing.T, options ...lab.Option) *lab.Stack {
	t.Helper()
	s := lab.NewStack(t, append(options, lab.NoInit, lab.ReleasedProviders)...)
	s.Terraform("init", "-input=false").WantExit(0)
	s.Apply()
	return s
}

// providersRewrite changes the stored state, as another version of a provider would
// have written it. The pattern is matched against compact JSON.
func providersRewrite(t *testing.T, s *lab.Stack, pattern, replacement string) {
	t.Helper()
	var compact strings.Builder
	encoder := json.NewEncoder(&compact)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(json.RawMessage(s.State().Text)); err != nil {
		t.Fatal(err)
	}
	rewritten := regexp.MustCompile(pattern).ReplaceAllString(compact.String(), replacement)
	if rewritten == compact.String() {
		t.Fatalf("the state has no %s:\n%s", pattern, rewritten)
	}
	if s.Exists("terraform.tfstate") {
		s.Write("terraform.tfstate", rewritten)
		return
	}
	file := filepath.Join(s.Tmp, "rewritten.tfstate")
	s.Write(file, rewritten)
	s.Terraform("state", "push", "-force", file).WantExit(0)
}

func providersFreshCheckout(s *lab.Stack) {
	s.Remove(".terraform")
	s.Remove(".terraform.lock.hcl")
}

func providersWantPassword(t *testing.T, s *lab.Stack, address, want string) {
	t.Helper()
	if s.State().Attr(address, "result") != want {
		t.Errorf("%s no longer holds the password", address)
	}
}

func providersWantKinds(t *testing.T, f lab.Finding, want ...string) {
	t.Helper()
	var got []string
	for _, fix := range f.Fixes {
		got = append(got, fix.Kind)
	}
	if !slices.Equal(got, want) {
		t.Errorf("%s offers %v, want %v", f.ID, got, want)
	}
}

// providersWantOneWrite leaves out the pushes into a temporary copy, which take no lock.
func providersWantOneWrite(t *testing.T, s *lab.Stack) {
	t.Helper()
	pushes, others := s.Calls("push", "-lock=true"), len(s.Calls("apply"))+len(s.Calls("import"))
	if len(pushes) != 1 || others > 0 {
		t.Errorf("the state was pushed %d times and written %d times otherwise, want one push", len(pushes), others)
	}
}

func TestProvidersLegacyAddressBeforeInit(t *testing.T) {
	providersOnEach(t, func(t *testing.T, engine lab.Engine) {
		s := providersApplied(t, engine, lab.Main(providersPassword))
		password := s.State().Attr("random_password.db", "result")
		providersRewrite(t, s, `"provider":".*?\]"`, `"provider":"provider.random"`)
		providersFreshCheckout(s)
		s.Terraform("init", "-input=false").WantExit(1)

		files := s.Snapshot()
		report := s.Run("--fix", "--allow", "review", "--dry-run", "--format", "json").Report()
		files.WantUnchanged()
		found := report.Rule("provider-changed")
		if len(found) != 1 {
			t.Fatalf("want one provider-changed in\n%s", report.Result)
		}
		report.Want(2, found[0].ID).WantNoOutput("The next plan will fail")
		providersWantKinds(t, found[0], "rebind")

		s.Fix("--allow", "review").Want(0).WantFixed(found[0].ID, "rebind").
			WantFixed("not-initialized:providers", "init")
		s.WantPlan(nil)
		providersWantPassword(t, s, "random_password.db", password)
	})
}

func TestProvidersChangedSourceOnARemoteBackend(t *testing.T) {
	providersOnEach(t, func(t *testing.T, engine lab.Engine) {
		s := providersApplied(t, engine, lab.StartGitLab(t),
			lab.Main(providersPassword+`resource "random_id" "a" {
  count       = 2
  byte_length = 2
}`))
		password := s.State().Attr("random_password.db", "result")
		providersRewrite(t, s, `hashicorp/random`, `oldcorp/random`)
		id := "provider-changed:oldcorp/random"
		if engine.Tool == lab.OpenTofu.Tool {
			id = "provider-changed:registry.opentofu.org/oldcorp/random"
		}

		s.Fix("--allow", "review").Want(0).WantFixed(id, "rebind")
		providersWantOneWrite(t, s)
		s.WantPlan(nil)
		providersWantPassword(t, s, "random_password.db", password)

		s.Run("undo").WantExit(0)
		if text := s.State().Text; strings.Count(text, "oldcorp/random") != 2 || strings.Contains(text, "hashicorp/") {
			t.Errorf("undo did not bring the old source back:\n%s", text)
		}
	})
}

func TestProvidersForkThatCannotReadTheEntriesIsRefused(t *testing.T) {
	t.Parallel()
	lab.SkipUnlessExhaustive(t)
	s := providersApplied(t, lab.Main(providersPassword))
	providersRewrite(t, s, `hashicorp/random(.*)"length":20`, `oldcorp/random$1"length":"long"`)
	providersFreshCheckout(s)
	files := s.Snapshot()
	s.Fix("--allow", "review").Want(2, "provider-changed:oldcorp/random").WantOutput("would still fail")
	files.WantUnchanged()
}

func TestProvidersDeadProviderOfADataSource(t *testing.T) {
	providersOnEach(t, func(t *testing.T, engine lab.Engine) {
		const kept = `resource "terraform_data" "a" {}` + "\n"
		s := providersApplied(t, engine, lab.Main(kept+`data "null_data_source" "t" {}`))
		id := s.State().Attr("terraform_data.a", "id")
		s.Write("main.tf", kept)
		providersRewrite(t, s, `null_data_source(.*?)hashicorp/null`, `template_file${1}hashicorp/template`)
		providersFreshCheckout(s)

		report := s.Fix().Want(0)
		if found := report.Rule("provider-changed"); len(found) != 1 || found[0].Applied.Kind != "forget" {
			t.Fatalf("want one provider-changed, fixed by forget, in\n%s", report.Result)
		}
		s.Terraform("init", "-input=false").WantExit(0)
		s.WantPlan(nil)
		if s.State().Attr("terraform_data.a", "id") != id {
			t.Error("the other object has changed")
		}
	})
}

// A provider in the lock file may only need init. It counts as dead only after init has failed on it.
func TestProvidersDeadProviderThatIsLocked(t *testing.T) {
	t.Parallel()
	lab.SkipUnlessExhaustive(t)
	const id = "provider-changed:hashicorp/template"
	s := providersApplied(t, lab.Main(providersPassword+`data "null_data_source" "t" {}`))
	password := s.State().Attr("random_password.db", "result")
	s.Write("main.tf", providersPassword)
	providersRewrite(t, s, `null_data_source(.*?)hashicorp/null`, `template_file${1}hashicorp/template`)
	s.Replace(".terraform.lock.hcl", "hashicorp/null", "hashicorp/template")
	s.Remove(".terraform")

	s.Check().Want(2, "not-initialized:providers")
	providersWantKinds(t, s.Fix().Finding(id))

	// The engine reads no state until the provider is removed from the lock file, as the finding says.
	block := regexp.MustCompile(`(?s)provider "[^"]*/template" \{.*?\n\}`)
	s.Write(".terraform.lock.hcl", block.ReplaceAllString(s.Read(".terraform.lock.hcl"), ""))
	s.Fix().Want(0).WantFixed(id, "forget")
	s.WantPlan(nil)
	providersWantPassword(t, s, "random_password.db", password)
}

func TestProvidersRemovedModuleIsDestroyedOnItsOwnServer(t *testing.T) {
	providersOnEach(t, func(t *testing.T, engine lab.Engine) {
		const id = "resource-unreadable:module.app"
		vault := lab.StartVault(t)
		s := providersApplied(t, engine, vault, lab.Files{
			"main.tf": `module "app" { source = "./app" }`,
			"app/main.tf": `provider "vault" { max_retries = 1 }
provider "random" { alias = "own" }
resource "random_pet" "p" {
  count    = 2
  provider = random.own
}
resource "vault_mount" "m" {
  path = "demo"
  type = "kv"
}` + providersPolicy,
		})
		if lab.Exhaustive() {
			other := lab.StartVault(t)
			s.Write("main.tf", fmt.Sprintf(`provider "vault" { address = %q }`, other.Addr))
			files := s.Snapshot()
			s.Fix("--allow", "review").Want(2, id).WantOutput("does not find module.app.vault_mount.m")
			// For a policy that does not exist, the provider reports only that it is empty.
			other.Mount("demo", "kv")
			s.Fix("--allow", "review").Want(2, id).WantOutput("needs --allow destructive")
			files.WantUnchanged()
		}

		s.Write("main.tf", `provider "vault" { max_retries = 1 }`)
		report := s.Fix("--allow", "review", "--only", "module.app").WantFixed(id, "rebind")
		providersWantKinds(t, report.Finding(id), "rebind", "forget")
		providersWantOneWrite(t, s)
		if !slices.Contains(vault.List("sys/policies/acl"), "demo") {
			t.Fatal("the repair itself destroyed the policy")
		}
		s.Apply()
		if slices.Contains(vault.List("sys/policies/acl"), "demo") || len(s.State().Addresses()) > 0 {
			t.Error("the apply did not destroy the module's objects")
		}
	})
}

func TestProvidersResourceLeftItsModule(t *testing.T) {
	providersOnEach(t, func(t *testing.T, engine lab.Engine) {
		const id, kept = "resource-unreadable:module.app", `
provider "random" { alias = "own" }
resource "random_password" "db" {
  provider = random.own
  length   = 20
}
`
		s := providersApplied(t, engine, lab.Files{
			"main.tf":     `module "app" { source = "./app" }`,
			"app/main.tf": kept + `resource "random_pet" "dropped" { provider = random.own }`,
		})
		password := s.State().Attr("module.app.random_password.db", "result")
		s.Write("main.tf", kept)
		s.Remove("app")

		providersWantKinds(t, s.Fix("--allow", "review").WantFixed(id, "edit").Finding(id), "edit")
		s.WantPlan(lab.Changes{"random_password.db": "move", "module.app.random_pet.dropped": "delete"})
		s.Apply()
		providersWantPassword(t, s, "random_password.db", password)
	})
}

func TestProvidersRenamedTypeIsReimported(t *testing.T) {
	providersOnEach(t, func(t *testing.T, engine lab.Engine) {
		const id = "resource-unreadable:vault_acl_policy.p"
		vault := lab.StartVault(t)
		s := providersApplied(t, engine, vault, lab.Main(providersPolicy))
		providersRewrite(t, s, `"vault_policy"`, `"vault_acl_policy"`)
		// A repair that wrote the policy would lose this, and so would a plain state rm and an apply.
		const live = `path "b" { capabilities = ["read"] }`
		vault.Write("sys/policies/acl/demo", lab.Data{"policy": live})

		providersWantKinds(t, s.Fix("--allow", "review").WantFixed(id, "reimport").Finding(id), "reimport")
		providersWantOneWrite(t, s)
		s.WantPlan(lab.Changes{"vault_policy.p": "update"})
		if s.State().Attr("vault_policy.p", "policy") != live || vault.Read("sys/policies/acl/demo")["policy"] != live {
			t.Error("the state or the server lacks the live policy")
		}

		s.Run("undo").WantExit(0)
		if got := s.State().Addresses(); !slices.Equal(got, []string{"vault_acl_policy.p"}) {
			t.Errorf("after undo the state holds %v", got)
		}
	})
}

func TestProvidersUndecodableAttributesArePatched(t *testing.T) {
	providersOnEach(t, func(t *testing.T, engine lab.Engine) {
		s := providersApplied(t, engine, lab.Main(providersPassword+`
resource "random_id" "after" {
  byte_length = random_password.db.length
}`))
		password := s.State().Attr("random_password.db", "result")
		// The plan names one attribute of the password, and never reaches the resources that depend on it.
		providersRewrite(t, s, `"keepers":null`, `"keepers":""`)
		providersRewrite(t, s, `"result":(".*?"),"special"`, `"result":[$1],"special"`)

		preview := s.Run("--fix", "--allow", "review", "--dry-run")
		preview.WantOutput("attributes.keepers", "attributes.result", "(sensitive)").WantNoOutput(password)
		s.Fix("--allow", "review").Want(0).WantFixed("resource-unreadable:random_password.db", "patch").
			WantFixed("resource-unreadable:random_id.after", "patch")
		providersWantOneWrite(t, s)
		s.WantPlan(nil)
		providersWantPassword(t, s, "random_password.db", password)
	})
}

func TestProvidersValueThatCannotBeReshaped(t *testing.T) {
	lab.SkipUnlessExhaustive(t)
	providersOnEach(t, func(t *testing.T, engine lab.Engine) {
		const policy, secret = "resource-unreadable:vault_policy.p", "resource-unreadable:random_password.db"
		s := providersApplied(t, engine, lab.StartVault(t), lab.Main(providersPolicy+providersPassword))
		providersRewrite(t, s, `"policy":"path`, `"policy":["a","b"],"other":"path`)
		providersWantKinds(t, s.Fix("--allow", "review").Want(0).WantFixed(policy, "reimport").Finding(policy),
			"reimport", "patch")
		s.WantPlan(nil)

		// An import would set the password to the ID, which is "none".
		s.Replace("main.tf", "length = 20", "\nlength = 20\nlifecycle { ignore_changes = all }\n")
		providersRewrite(t, s, `"keepers":null`, `"keepers":"old"`)
		files := s.Snapshot()
		s.Fix("--allow", "review").Want(2, secret).WantOutput("does not restore the secret")
		files.WantUnchanged()
	})
}

func TestProvidersPatchThatForcesAReplacementIsRefused(t *testing.T) {
	t.Parallel()
	lab.SkipUnlessExhaustive(t)
	s := providersApplied(t, lab.Main(`resource "random_pet" "p" { keepers = { a = "b" } }`))
	providersRewrite(t, s, `"keepers":\{"a":"b"\}`, `"keepers":""`)
	files := s.Snapshot()
	s.Fix("--allow", "review").Want(2, "resource-unreadable:random_pet.p").WantOutput("would then replace")
	files.WantUnchanged()
}

// The provider reads no entry outside the targets, so attributes that it no longer has stay in those entries.
func TestProvidersLeftoversOutsideATargetedPlan(t *testing.T) {
	lab.SkipUnlessExhaustive(t)
	providersOnEach(t, func(t *testing.T, engine lab.Engine) {
		s := providersApplied(t, engine, lab.Main(providersPassword+`resource "random_pet" "wanted" {}`))
		password := s.State().Attr("random_password.db", "result")
		providersRewrite(t, s, `"attributes":\{"bcrypt`, `"identity":{"name":"x"},"attributes":{"dropped":"x","bcrypt`)
		s.Fix("--allow", "review", "--target", "random_pet.wanted").
			WantFixed("resource-unreadable:random_password.db", "patch")
		s.WantPlan(nil, "-target=random_pet.wanted", "-out=saved")
		s.Show("saved")
		s.WantPlan(nil)
		providersWantPassword(t, s, "random_password.db", password)
	})
}

func TestProvidersInstanceLeftTheProvidersForEach(t *testing.T) {
	t.Parallel()
	lab.SkipUnlessExhaustive(t)
	const id = `resource-unreadable:null_resource.x["b"]`
	s := providersApplied(t, lab.OpenTofu, lab.Main(`
locals { keys = toset(["a", "b"]) }
provider "null" {
  alias    = "each"
  for_each = local.keys
}
resource "null_resource" "x" {
  for_each = { for key in local.keys : key => key }
  provider = null.each[each.key]
}`))
	s.Replace("main.tf", `, "b"`, "")
	providersWantKinds(t, s.Check().Want(2, id).Finding(id), "forget")

	s.Write("main.tf", `provider "null" {}`)
	s.Fix("--allow", "review").WantFixed("resource-unreadable:null_resource.x", "rebind")
	s.WantPlan(lab.Changes{`null_resource.x["a"]`: "delete", `null_resource.x["b"]`: "delete"})
}

// Only Terraform 1.12 and later compare identities.
func TestProvidersIdentities(t *testing.T) {
	t.Parallel()
	lab.SkipUnlessExhaustive(t)
	const deployment = "kubernetes_deployment_v1.d"
	s := lab.NewStack(t, lab.StartKube(t), lab.NoInit, lab.Main(`
resource "kubernetes_deployment_v1" "d" {
  metadata { name = "demo" }
  spec {
    selector { match_labels = { app = "a" } }
    template {
      metadata { labels = { app = "a" } }
      spec {
        container {
          name  = "c"
          image = "none.invalid/none"
        }
      }
    }
  }
  timeouts { create = "3s" }
}`))
	s.Setenv("KUBE_CONFIG_PATH", regexp.MustCompile(`config_path = "(.*)"`).FindStringSubmatch(s.Read("backend.tf"))[1])
	kubernetes := tools.SchemaProviders[slices.IndexFunc(tools.SchemaProviders, func(p tools.Provider) bool {
		return p.Name == "kubernetes"
	})]
	plugins := filepath.Join(s.Home, "plugins")
	link := filepath.Join(plugins, tools.PackagePath(tools.TerraformRegistry, kubernetes))
	if err := tools.Link(lab.Provider(t, kubernetes), link); err != nil {
		t.Fatal(err)
	}
	s.Terraform("init", "-input=false", "-plugin-dir="+plugins).WantExit(0)
	s.ApplyFails("Waiting for rollout")

	s.Fix("--allow", "review", "--use", "patch").Want(0, "resource-tainted:"+deployment).
		WantFixed("resource-unreadable:"+deployment, "patch")
	// The plan would create a deployment that its refresh did not find.
	s.WantPlan(lab.Changes{deployment: "replace"})

	// A later provider has added a field to the identity.
	s.Apply("-refresh-only")
	providersRewrite(t, s, `"identity":\{`, `"identity":{"account_id":"1",`)
	s.PlanFails("failed to decode identity")
	s.Fix("--allow", "review", "--use", "patch").Want(0, "resource-tainted:"+deployment).
		WantFixed("resource-unreadable:"+deployment, "patch")
	s.WantPlan(lab.Changes{deployment: "replace"})
}
