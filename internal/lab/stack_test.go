package lab_test

import (
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"tfrepair/internal/lab"
	"tfrepair/internal/lab/fakekvs"
)

// The stand-ins are useful only if the real providers fail against them in the way that users reported.
func TestFoundingCasesBreakAsReported(t *testing.T) {
	lab.SkipUnlessExhaustive(t)
	t.Parallel()
	t.Run("mount", func(t *testing.T) {
		t.Parallel()
		vault := lab.StartVault(t)
		stack := lab.NewStack(t, lab.Case(lab.HalfMadeMountCase), vault)
		lab.HalfMakeMount(stack, vault)
		if vault.Accessor(lab.JWTMountPath) == "" || stack.State().Has(lab.JWTMount) {
			t.Error("want the mount in Vault and not in the state")
		}
		stack.Terraform("import", "-no-color", lab.JWTMount, "k8s/backend-1").
			WantExit(1).WantOutput("non-existent remote object")
	})
	t.Run("denied", func(t *testing.T) {
		t.Parallel()
		kvs := lab.StartKVS(t)
		stack := lab.NewStack(t, lab.Case(lab.DescribeDeniedCase), kvs, lab.Old)
		lab.DenyDescribe(stack, kvs)
		stack.ApplyFails("reading CloudFront KeyValueStore ETag").WantOutput("StatusCode: 403", fakekvs.Caller)
		kvs.Allow()
		stack.Apply()
		if got := kvs.Store(lab.StoreName).Keys["/home"]; got != "/index.html" {
			t.Errorf("/home is %q", got)
		}
	})
	t.Run("etag", func(t *testing.T) {
		t.Parallel()
		kvs := lab.StartKVS(t)
		stack := lab.NewStack(t, lab.Case(lab.StaleETagCase), kvs, lab.OpenTofu)
		lab.StaleETag(stack, kvs, "edited")
		stack.ApplyFails("PreconditionFailed", "-refresh=false", "-var=comment=newer")
	})
	t.Run("token", func(t *testing.T) {
		t.Parallel()
		grafana := lab.StartGrafana(t)
		stack := lab.NewStack(t, lab.Case(lab.ExpiredTokenCase), grafana)
		lab.ExpireTokens(stack, grafana)
		stack.PlanFails("Expired API key")
		stack.Apply("-target="+lab.CloudToken, "-replace="+lab.CloudToken)
		stack.WantPlan(nil)
	})
}

const keyed = `resource "terraform_data" "x" { for_each = toset(["a b"]) }`

func TestBackends(t *testing.T) {
	t.Parallel()
	applies := func(t *testing.T, options ...lab.Option) {
		t.Helper()
		stack := lab.NewStack(t, append(options, lab.Main(keyed))...)
		before := stack.Snapshot()
		stack.Apply()
		before.WantUnchanged()
		if got := stack.State().Addresses(); !slices.Equal(got, []string{`terraform_data.x["a b"]`}) {
			t.Errorf("the state holds %q", got)
		}
	}
	t.Run("pg", func(t *testing.T) {
		t.Parallel()
		pg := lab.StartPostgres(t)
		applies(t, pg.Backend("one"))
		if got := pg.Query("select name from one.states"); got != "default" {
			t.Errorf("the workspaces are %q", got)
		}
	})
	t.Run("s3", func(t *testing.T) {
		t.Parallel()
		moto := lab.StartMoto(t)
		applies(t, moto, moto.Backend("one", lab.S3DynamoDB))
		if got := moto.S3(http.MethodGet, "/one/terraform.tfstate", ""); !strings.Contains(got, "terraform_data") {
			t.Errorf("the bucket holds %q", got)
		}
	})
}

func TestCallsAndSnapshots(t *testing.T) {
	t.Parallel()
	stack := lab.NewStack(t, lab.Main(keyed))
	before := stack.Snapshot()
	stack.Intercept(`[ "$1" != destroy ] || exit 7`)
	lab.Exec(t, stack.Program("sh", "-c", `terraform plan -out="a plan" && terraform destroy`)).WantExit(7)
	if got := stack.Calls("plan"); len(got) != 1 || !slices.Equal(got[0], []string{"plan", "-out=a plan"}) {
		t.Errorf("the plans were %q", got)
	}
	stack.Replace("main.tf", "a b", "c")
	stack.Remove(".terraform.lock.hcl")
	if got, want := before.Changed(), []string{".terraform.lock.hcl", "a plan", "main.tf"}; !slices.Equal(got, want) {
		t.Errorf("Changed() = %q, want %q", got, want)
	}
}

func TestRecordScrubsPaths(t *testing.T) {
	t.Parallel()
	stack := lab.NewStack(t, lab.Main(`resource "terraform_data" "x" { input = abspath(path.root) }`))
	dir := t.TempDir()
	stack.Record(dir)
	if plan := stack.Read(dir + "/plan.json"); !strings.Contains(plan, `"input":"/stack"`) ||
		strings.Contains(plan, stack.Dir) {
		t.Errorf("the recorded plan is %s", plan)
	}
}

func TestVaultOptions(t *testing.T) {
	t.Parallel()
	vault := lab.StartVault(t, lab.VaultTLS, lab.Vault2)
	accessor := vault.Mount("apps", "kv-v2")
	vault.Write("apps/data/db", lab.Data{"data": lab.Data{"k": "v"}})
	vault.Remount("apps", "moved")
	vault.Seal()
	if health, err := vault.Client.Sys().Health(); err != nil || !health.Sealed || health.Version != "2.0.1" {
		t.Errorf("health is %+v, %v", health, err)
	}
	vault.Unseal()
	if got := vault.List("moved/metadata"); !slices.Equal(got, []string{"db"}) || vault.Accessor("moved") != accessor {
		t.Errorf("the moved mount holds %q", got)
	}

	proxy := vault.Proxy()
	stack := lab.NewStack(t, lab.Main(`resource "vault_mount" "m" {
  path = "m"
  type = "kv"
}`), proxy)
	stack.Apply()
	if got := proxy.Requests("POST /v1/sys/mounts/m"); len(got) != 1 {
		t.Errorf("the mount was created by %v", got)
	}
}

func TestQuickSchemaChangesNoPlan(t *testing.T) {
	lab.SkipUnlessExhaustive(t)
	t.Parallel()
	kvs := lab.StartKVS(t)
	quick := lab.NewStack(t, lab.Case(lab.DescribeDeniedCase), kvs)
	quick.Apply()
	kvs.SetComment(lab.StoreName, "edited")
	kvs.DeleteKey(lab.StoreName, "/home")
	released := lab.NewStack(t, lab.Case(lab.DescribeDeniedCase), kvs, lab.ReleasedProviders,
		lab.Files{"terraform.tfstate": quick.Read("terraform.tfstate")})
	plan := func(stack *lab.Stack) string {
		return stack.Terraform("plan", "-no-color", "-detailed-exitcode").WantExit(2).Output()
	}
	if diff := cmp.Diff(plan(released), plan(quick)); diff != "" {
		t.Errorf("the plans differ (-released +quick):\n%s", diff)
	}
}
