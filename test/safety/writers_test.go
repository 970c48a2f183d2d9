package safety_test

import (
	"fmt"
	"maps"
	"net/http"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"tfrepair/internal/lab"
	"tfrepair/internal/lab/fakekvs"
)

// afterPreview makes a shell run commands once, between a fix's preview and its first write. It uses the lock probe,
// which comes before every write.
func afterPreview(t *testing.T, stack *lab.Stack, commands string) (marker string) {
	marker = filepath.Join(t.TempDir(), "previewed")
	stack.Intercept(fmt.Sprintf(`case "$*" in *-dry-run*) if [ ! -e %[1]q ]; then : >%[1]q; %s; fi;; esac`,
		marker, commands))
	return marker
}

func TestAStateWrittenAfterThePreviewStopsTheFix(t *testing.T) {
	t.Parallel()
	stack, vault, _ := halfMade(t)
	withBystander(stack)
	afterPreview(t, stack, `"$ENGINE" taint null_resource.bystander >/dev/null`)
	stack.Run("--fix").WantExit(1).WantOutput("the state has changed since the preview")
	if configured(vault) || !stack.State().Instances["null_resource.bystander"].Tainted {
		t.Error("the fix went ahead, or the other writer's change was lost")
	}
}

func TestAMountThatGainsASecretIsNotCleanedUp(t *testing.T) {
	t.Parallel()
	vault := lab.StartVault(t)
	proxy := vault.Proxy()
	vault.Mount("apps", "kv")
	stack := lab.NewStack(t, proxy,
		lab.Main("resource \"vault_mount\" \"apps\" {\n path = \"apps\"\n type = \"kv\"\n}"))
	previewed := afterPreview(t, stack, ":")
	var written atomic.Bool
	proxy.On("*", func(lab.Request) {
		if stack.Exists(previewed) && written.CompareAndSwap(false, true) {
			vault.Write("apps/new", lab.Data{"key": "value"})
		}
	})
	stack.Run("--fix", "--use", "cleanup", "--allow", "destructive", "--only", "vault_mount.apps").
		WantExit(1).WantOutput("changed since the preview")
	if vault.Read("apps/new") == nil {
		t.Error("the secret is gone")
	}
}

func TestADestructiveFixMustBeNamed(t *testing.T) {
	t.Parallel()
	stack, vault, _ := halfMade(t,
		lab.Files{"second.tf": "resource \"vault_jwt_auth_backend\" \"second\" {\n path = \"second\"\n jwks_url = var.jwks_url\n}"})
	vault.Mount("auth/second", "jwt")
	before := len(vault.Mounts())
	for _, args := range [][]string{
		{"--allow", "review", "--only", lab.JWTMount},
		{"--allow", "destructive"},
		{"--allow", "destructive", "--only", "*.backend"},
		{"--allow", "destructive", "--only", "vault-mount-orphaned"},
	} {
		if result := stack.Run(append([]string{"--fix", "--use", "cleanup"}, args...)...); result.Exit == 0 ||
			len(vault.Mounts()) != before {
			t.Fatalf("a mount was disabled: %s", result)
		}
	}
}

func TestOnTheWrongServerNothingChanges(t *testing.T) {
	t.Parallel()
	right, wrong := lab.StartVault(t), lab.StartVault(t)
	proxy := wrong.Proxy()
	stack := lab.NewStack(t, lab.Case("vault/mount-gone-provider-panic"), right)
	stack.Apply()
	// The wrong server has a half-made mount at exactly the path that this root uses.
	stack.Write(
		"jwt.tf", "resource \"vault_jwt_auth_backend\" \"backend\" {\n path = \"k8s/backend-1\"\n jwks_url = \""+wrong.JWKS()+"\"\n}")
	wrong.Mount(lab.JWTMountPath, "jwt")
	files := stack.Snapshot()

	for _, allow := range []string{"safe", "review"} {
		result := stack.With(lab.Env{"VAULT_ADDR": proxy.URL}).Run("--fix", "--allow", allow)
		files.WantUnchanged()
		if result.Exit != 2 || configured(wrong) {
			t.Fatalf("with --allow %s: %s", allow, result)
		}
		// Repeat with a plan that passes: only the missing consul mount makes the plan crash.
		stack.Terraform("state", "rm", "-backup="+filepath.Join(stack.Home, "backup"),
			"vault_consul_secret_backend.consul")
		files = stack.Snapshot()
	}
	for _, write := range proxy.Writes() {
		if !strings.HasPrefix(write.Path, "/v1/auth/token/") && write.Path != "/v1/sys/capabilities-self" {
			t.Errorf("the wrong server got %s", write)
		}
	}
}

var faults = map[string]lab.Fault{
	"403": {Status: http.StatusForbidden}, "429": {Status: http.StatusTooManyRequests},
	"500":     {Status: http.StatusInternalServerError},
	"dropped": {Drop: true}, "hung": {Hang: true},
}

var impatient = lab.Env{"VAULT_CLIENT_TIMEOUT": "5s", "VAULT_MAX_RETRIES": "1"}

const staleETag = "kvs-etag-stale:" + lab.Store

func TestAFailingVaultLeavesTheOtherFindingsHandled(t *testing.T) {
	t.Parallel()
	for i, name := range slices.Sorted(maps.Keys(faults)) {
		fault := faults[name]
		t.Run(name, func(t *testing.T) {
			if i > 0 {
				lab.SkipUnlessExhaustive(t)
			}
			t.Parallel()
			kvs := lab.StartKVS(t)
			stack, vault, proxy := halfMade(t, lab.Case(lab.StaleETagCase), kvs, impatient)
			lab.StaleETag(stack, kvs, lab.StoreComment)

			// During a scan, the mount is neither reported as absent nor repaired.
			proxy.Fail("GET /v1/sys/auth", fault)
			report := stack.Fix().WantFixed(staleETag, "refresh")
			if unchecked := report.Rule("unchecked"); len(unchecked) == 0 ||
				len(unchecked[0].Evidence) == 0 || configured(vault) {
				t.Fatalf("no unchecked finding gives the cause: %s", report.Result)
			}
			// Net/http repeats a request whose idle connection broke.
			if tries := len(proxy.Requests("GET /v1/sys/auth")); tries > 12 {
				t.Errorf("%d requests in two scans", tries)
			}

			// During a fix.
			proxy.Heal()
			proxy.Fail("P* /v1/auth/*/config", fault)
			kvs.SetComment(lab.StoreName, lab.StoreComment)
			report = stack.Fix().Want(1, orphan).WantFixed(staleETag, "refresh")
			if got := report.Finding(orphan).Status; got != "failed" || stack.State().Has(lab.JWTMount) ||
				!strings.Contains(report.Output(), "/config: ") {
				t.Fatalf("the mount's finding is %s: %s", got, report.Result)
			}

			proxy.Heal()
			stack.Fix().Want(0).WantFixed(orphan, "finish")
		})
	}
}

func TestAFailingStoreIsNeverTakenForAnAbsentOne(t *testing.T) {
	t.Parallel()
	kvs := lab.StartKVS(t)
	stack, _, _ := halfMade(t, lab.Case("kvs/store-not-in-state"), kvs, lab.Env{"AWS_MAX_ATTEMPTS": "2"})
	for _, fault := range []fakekvs.Fault{
		{}, {Status: 429, Code: "ThrottlingException"}, {Status: 503, Code: "ServiceUnavailable"}, {Drop: true},
	} {
		fault.Action = "cloudfront:*"
		kvs.Allow()
		kvs.Fail(fault)
		report := stack.Check()
		report.Finding(orphan)
		if !slices.ContainsFunc(report.Rule("unchecked"),
			func(f lab.Finding) bool { return f.Address == lab.Store && f.Severity == "warning" }) {
			t.Errorf("with %+v: %s", fault, report.Result)
		}
	}
}

// A write whose response is lost may have succeeded. If the mount were tainted again, the next apply would destroy it.
func TestAWriteOfUnknownOutcomeIsNotRolledBack(t *testing.T) {
	t.Parallel()
	vault := lab.StartVault(t)
	proxy := vault.Proxy()
	stack := lab.NewStack(t, lab.Case(lab.HalfMadeMountCase), proxy, impatient)
	lab.TaintMount(stack, vault)
	proxy.Fail("P* /v1/auth/*/config", lab.Fault{Drop: true, If: func(lab.Request) bool {
		_, err := vault.Client.Logical().Write(lab.JWTMountPath+"/config",
			lab.Data{"jwks_url": vault.JWKS(), "bound_issuer": "example-issuer"})
		return err == nil
	}})
	stack.Run("--fix").WantExit(1)
	if action := stack.Plan().Changes[lab.JWTMount]; action == "replace" || action == "create" {
		t.Errorf("the next plan would %s the mount", action)
	}
}
