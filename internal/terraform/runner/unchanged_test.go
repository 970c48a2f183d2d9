package runner_test

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"tfrepair/internal/attr"
	"tfrepair/internal/lab"
	"tfrepair/internal/lists"
	"tfrepair/internal/terraform"
	"tfrepair/internal/terraform/addrs"
	"tfrepair/internal/terraform/runner"
	"tfrepair/internal/terraform/tfplan"
)

// comparer makes plans in a stack, and compares each plan with the output of `show` for its file.
type comparer struct {
	t     *testing.T
	stack *lab.Stack
	root  *runner.Root
}

func newComparer(t *testing.T, stack *lab.Stack) comparer {
	t.Helper()
	root, err := runner.Open(t.Context(), runner.Options{
		Dir: stack.Dir, Env: stack.Environ(), Binary: filepath.Join(stack.Bin, stack.Engine.Tool.Program),
	})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = root.Close() })
	return comparer{t, stack, root}
}

func (c comparer) plan(when string, request terraform.PlanRequest, wantShow bool) *tfplan.Plan {
	c.t.Helper()
	snapshot, err := c.root.Describe()
	if err != nil {
		c.t.Fatal(err)
	}
	c.stack.ClearCalls()
	plan, err := c.root.Planner(snapshot).Speculate(c.t.Context(), request)
	if err != nil || plan.Failed() {
		c.t.Fatalf("%s: %v, %+v", when, err, plan)
	}
	if ranShow := len(c.stack.Calls("show")) > 0; ranShow != wantShow {
		c.t.Errorf("%s: show ran: %t, want %t", when, ranShow, wantShow)
	} else if ranShow {
		return plan
	}
	shown, err := tfplan.Parse([]byte(c.stack.Terraform("show", "-json", plan.File).WantExit(0).Stdout))
	if err != nil {
		c.t.Fatal(err)
	}
	if diff := cmp.Diff(contentOf(shown), contentOf(plan), cmp.AllowUnexported(attr.Value{}), cmpopts.EquateEmpty(),
		cmpopts.IgnoreUnexported(tfplan.Change{}, tfplan.OutputChange{})); diff != "" {
		c.t.Errorf("%s: the plan differs from the shown one (-):\n%s", when, diff)
	}
	return plan
}

type planContent struct {
	Changes, Drift []*tfplan.Change
	Outputs        []tfplan.OutputChange
	Invocations    []tfplan.Invocation
	Values         map[string][]attr.Value
	Secrets        map[string]bool
}

func contentOf(plan *tfplan.Plan) planContent {
	values := map[string][]attr.Value{}
	for addr := range plan.RefreshedAddresses() {
		refreshed, _ := plan.Refreshed(addr)
		values[addr.String()] = []attr.Value{refreshed}
		if change := plan.Change(addr); change != nil {
			values[addr.String()] = []attr.Value{refreshed, change.Before(), change.After()}
		}
	}
	for _, output := range plan.Outputs {
		values[output.Name] = []attr.Value{output.Before(), output.After()}
	}
	return planContent{plan.Changes, plan.Drift, plan.Outputs, plan.Invocations, values, lists.Set(plan.Secrets())}
}

const variedStack = `
variable "password" {
  default   = "from-a-variable"
  sensitive = true
}
resource "vault_mount" "kv" {
  path = "kv"
  type = "kv"
}
resource "random_password" "only_the_schema_says_so" { length = 20 }
resource "null_resource" "keyed" {
  for_each = toset(["q\"uote", "é/ b", "<b>"])
  triggers = { password = var.password, value = "v" }
}
resource "terraform_data" "dynamic" {
  input = {
    list      = [1, var.password, null, { big = 9007199254740993 }]
    set       = toset(["a", var.password])
    lookalike = { type = "string", value = "is no wrapper" }
  }
  triggers_replace = tostring(null)
}
module "counted" {
  source = "./outer"
  count  = 11
}
module "a_keyed" {
  source   = "./inner"
  for_each = toset(["b", "a b", "a"])
}
output "plain" { value = { path = vault_mount.kv.path, list = [1, 2] } }
output "nothing" { value = null }
output "hidden" {
  value     = random_password.only_the_schema_says_so.result
  sensitive = true
}
`

const dataSources = `
data "vault_generic_secret" "read" { path = "kv/app" }
data "terraform_remote_state" "self" {
  backend = "local"
  config  = { path = "terraform.tfstate" }
}
`

func TestAnUnchangedPlanIsTheSameWithoutShow(t *testing.T) {
	eachEngine(t, func(t *testing.T, engine lab.Engine) {
		vault := lab.StartVault(t)
		stack := lab.NewStack(t, engine, vault, lab.Files{
			"main.tf":       variedStack,
			"outer/main.tf": "resource \"terraform_data\" \"a\" {}\nmodule \"inner\" { source = \"../inner\" }\n",
			"inner/main.tf": `resource "terraform_data" "b" { count = 2 }`,
		})
		stack.Apply()
		stack.Apply("-refresh-only")
		c, whole := newComparer(t, stack), terraform.PlanRequest{}
		isOld, isTofu := engine.Tool == lab.Old.Tool, engine.Tool == lab.OpenTofu.Tool
		wantSecret := func(plan *tfplan.Plan, secret string) {
			t.Helper()
			if !slices.Contains(plan.Secrets(), secret) {
				t.Errorf("%q is not among the plan's secrets", secret)
			}
		}
		password := stack.State().Attr("random_password.only_the_schema_says_so", "result")

		wantSecret(c.plan("unchanged", whole, isOld), password)
		c.plan("without a refresh", terraform.PlanRequest{NoRefresh: true}, isOld)

		stack.Replace("main.tf", `module "a_keyed"`, `module "z_keyed"`)
		stack.Replace("main.tf", `"null_resource" "keyed"`, `"null_resource" "renamed"`)
		stack.Write("moved.tf", "moved {\nfrom = module.a_keyed\nto = module.z_keyed\n}\n"+
			"moved {\nfrom = null_resource.keyed\nto = null_resource.renamed\n}\n")
		stack.Terraform("get").WantExit(0)
		c.plan("with moves", whole, isOld)

		vault.Write("kv/app", lab.Data{"key": "from-a-data-source"})
		stack.Write("data.tf", dataSources)
		wantSecret(c.plan("with data sources", whole, isOld || isTofu), "from-a-data-source")
	}, lab.Current, lab.Old, lab.OpenTofu)
}

// An older engine does not record in the state that the schema calls an attribute sensitive.
func TestAStateOfAnOlderEngineKeepsItsSecretsWithoutShow(t *testing.T) {
	lab.SkipUnlessExhaustive(t)
	eachEngine(t, func(t *testing.T, engine lab.Engine) {
		config := lab.Main(`resource "random_password" "a" { length = 20 }`)
		old := lab.NewStack(t, lab.Engine{Tool: lab.Old.Tool, Providers: engine.Providers}, config)
		old.Apply()
		stack := lab.NewStack(t, engine, config, lab.Files{"terraform.tfstate": old.Read("terraform.tfstate")})
		c := newComparer(t, stack)
		snapshot, err := c.root.Describe()
		if err != nil {
			t.Fatal(err)
		}
		for _, request := range []terraform.PlanRequest{{}, {NoRefresh: true}} {
			plan, err := c.root.Planner(snapshot).Speculate(t.Context(), request)
			if err != nil || !slices.Contains(plan.Secrets(), old.State().Attr("random_password.a", "result")) {
				t.Errorf("the plan for %+v does not know the password: %v", request, err)
			}
		}
	}, lab.Current, lab.OpenTofu)
}

func TestAPlanThatMayDifferFromItsStateIsShown(t *testing.T) {
	eachEngine(t, func(t *testing.T, engine lab.Engine) {
		if engine.Tool != lab.Current.Tool {
			lab.SkipUnlessExhaustive(t)
		}
		const config = `
resource "vault_policy" "a" {
  name   = "a"
  policy = "# first"
  lifecycle { ignore_changes = [policy] }
}
resource "vault_policy" "b" {
  name   = "b"
  policy = "# second"
}
output "o" { value = 1 }
`
		vault := lab.StartVault(t)
		stack := lab.NewStack(t, engine, vault, lab.Main(config))
		stack.Apply()
		c, whole := newComparer(t, stack), terraform.PlanRequest{}
		a := addrs.Address{Type: "vault_policy", Name: "a"}

		c.plan("unchanged", whole, false)
		c.plan("targeted", terraform.PlanRequest{Targets: []addrs.Address{a}}, true)
		c.plan("refresh only", terraform.PlanRequest{RefreshOnly: true}, true)
		for when, changed := range map[string]string{
			"an output changes": strings.Replace(config, "value = 1", "value = 2", 1),
			"an output is gone": strings.Replace(config, `output "o" { value = 1 }`, "", 1),
			"a resource moves and changes": strings.NewReplacer(`"b" {`, `"c" {`, "second", "third").Replace(config) +
				"moved {\nfrom = vault_policy.b\nto = vault_policy.c\n}",
		} {
			stack.Write("main.tf", changed)
			c.plan(when, whole, true)
		}
		stack.Write("main.tf", config)

		state := stack.Read("terraform.tfstate")
		stack.Write("terraform.tfstate", regexp.MustCompile(`"instances":\s*\[`).ReplaceAllString(state,
			`$0{"deposed": "0000abcd", "schema_version": 0, "attributes": {"id": "x", "name": "x"}},`))
		c.plan("a deposed object is gone", whole, true)
		stack.Write("terraform.tfstate", state)

		vault.Write("sys/policies/acl/a", lab.Data{"policy": "# edited"})
		if plan := c.plan("drift that causes no change", whole, true); plan.Drifted(a) == nil {
			t.Error("the drift is missing")
		}
	}, lab.Current, lab.OpenTofu)
}
