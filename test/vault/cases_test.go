package vault_test

import (
	"strings"
	"testing"

	"tfrepair/internal/lab"
)

func TestHalfMadeMountOnVault2(t *testing.T) {
	t.Parallel()
	v := lab.StartVault(t, lab.Vault2)
	s := lab.NewStack(t, lab.Case(lab.HalfMadeMountCase), v)
	lab.HalfMakeMount(s, v)
	defer keepsMounts(t, v)()

	// The built-in mounts differ between versions. Only dev mode's secret/ is unmanaged.
	report := s.Check("--unmanaged").Want(2, orphaned+lab.JWTMount, unmanaged+"secret")
	wantFixes(t, report.Finding(orphaned+lab.JWTMount), "finish/safe", "park/safe", "cleanup/destructive")
	s.Fix().Want(0).WantFixed(orphaned+lab.JWTMount, "finish")
	s.Apply()
}

func TestImportThatAnOldProviderWouldReplace(t *testing.T) {
	const path = "auth/k8s/old-provider"
	v, s := start(t, lab.Case("vault/jwt-import-replaces-v3"), lab.Old)
	lab.HalfMakeMount(s, v)
	addRole(v, path)
	alias := addAlias(v, path, "app")
	defer keepsMounts(t, v)()

	found := s.Fix().Want(2, orphaned+lab.JWTMount).Finding(orphaned + lab.JWTMount)
	wantFixes(t, found, "edit/review", "park/review")
	wantSaid(t, found, "error", "1 role", "1 alias", "description")

	s.Fix("--allow", "review").Want(0).WantFixed(orphaned+lab.JWTMount, "edit")
	s.WantPlan(nil)
	wantAlive(t, v, path+"/role/app", alias)
}

func TestTaintedMountInUse(t *testing.T) {
	const path = "auth/k8s/tainted"
	v, s := start(t, lab.Case("vault/jwt-tainted-in-use"))
	lab.TaintMount(s, v)
	v.Write(path+"/config", lab.Data{"jwks_url": v.JWKS(), "bound_issuer": "example-issuer"})
	addRole(v, path)
	alias := addAlias(v, path, "app")
	defer keepsMounts(t, v)()

	found := s.Fix().Want(0).WantFixed(atRisk+lab.JWTMount, "untaint").Finding(atRisk + lab.JWTMount)
	wantSaid(t, found, "error", "1 role", "1 alias")
	s.WantPlan(nil)
	wantAlive(t, v, path+"/role/app", alias)
}

func TestKV2ImportKeepsASoftDeletedSecret(t *testing.T) {
	const id = orphaned + "vault_mount.apps"
	v, s := start(t, lab.Case("vault/kv2-import-replaces"))
	v.Mount("apps", "kv-v2")
	v.Write("apps/data/team/db", lab.Data{"data": lab.Data{"password": "example"}})
	v.Delete("apps/data/team/db")
	defer keepsMounts(t, v)()

	wantFixes(t, s.Fix().Want(2, id).Finding(id), "edit/review", "park/review")
	s.Fix("--allow", "review").Want(0).WantFixed(id, "edit")
	s.WantPlan(nil)
	v.Write("apps/undelete/team/db", lab.Data{"versions": []int{1}})
	if v.Read("apps/data/team/db")["data"] == nil {
		t.Error("version 1 cannot be brought back")
	}
}

func TestMovedMount(t *testing.T) {
	const id = moved + "vault_mount.billing"
	v, s := start(t, lab.Case("vault/mount-moved"))
	s.Apply()
	v.Write("billing/stripe", lab.Data{"key": "example"})
	v.Remount("billing", "finance/billing")

	found := s.Check("--unmanaged").Want(2, id, unmanaged+"secret").Finding(id)
	wantFixes(t, found, "remount/review", "edit/review")
	s.Fix("--allow", "review").Want(0).WantFixed(id, "remount")
	s.WantPlan(nil)
	wantAlive(t, v, "billing/stripe")

	s.Run("undo").WantExit(0)
	defer keepsMounts(t, v)()
	s.Fix("--allow", "review", "--use", "edit").Want(0).WantFixed(id, "edit")
	s.WantPlan(nil)
	wantAlive(t, v, "finance/billing/stripe")
}

func TestProviderPanicsOnAMissingMount(t *testing.T) {
	const id = missing + "vault_consul_secret_backend.consul"
	v, s := start(t, lab.Case("vault/mount-gone-provider-panic"))
	s.Apply()
	v.Write("bystander/keep", lab.Data{"value": "example"})
	v.Unmount("consul-gone")

	wantSaid(t, s.Check().Want(2, id).WantOffer(id, "forget", "safe").Finding(id), "error", "consul-gone")
	s.Fix().Want(0).WantFixed(id, "forget")
	s.WantPlan(lab.Changes{"vault_consul_secret_backend.consul": "create"})
	wantAlive(t, v, "bystander/keep")
}

func TestMountOwnedByAnotherRoot(t *testing.T) {
	const address = "vault_mount.transit"
	v, top := start(t)
	mine, theirs := top.Root("mine", lab.Case("vault/owned-by-other-root")),
		top.Root("theirs", lab.Case("vault/owned-by-other-root"))
	theirs.Apply()
	v.Write("shared-transit/keys/customer-data", nil)
	files := top.Snapshot()

	alone := mine.Fix().Want(2, orphaned+address).Finding(orphaned + address)
	wantFixes(t, alone, "import/review", "park/review")
	wantSaid(t, alone, "error", "1 key", "another root")

	both := top.Fix("--recursive", "--allow", "review").Want(2, conflict+address).Finding(conflict + address)
	wantFixes(t, both)
	wantSaid(t, both, "error", "theirs")
	files.WantUnchanged()
	wantAlive(t, v, "shared-transit/keys/customer-data")
}

func TestRecreatedAuthMountLeavesAliasesDangling(t *testing.T) {
	const id = dangling + "vault_auth_backend.people"
	v, s := start(t, lab.Case("vault/auth-recreated-stale-alias"))
	s.Apply()
	bob := addAlias(v, "auth/people", "bob")
	v.Unmount("auth/people")
	accessor := v.Mount("auth/people", "userpass")

	found := s.Fix("--allow", "review").Want(0, id).Finding(id)
	wantFixes(t, found)
	wantSaid(t, found, "warning", "bob", bob, "mount_accessor="+accessor)
	wantAlive(t, v, bob, "identity/entity/name/ann", "identity/entity/name/bob")
}

func TestDeadTokenIsNotReadAsAnAbsentMount(t *testing.T) {
	v, s := start(t, lab.Case("vault/expired-token-clean-plan"))
	token := v.Token(`path "sys/mounts" { capabilities = ["read"] }`)
	v.Write("auth/token/revoke", lab.Data{"token": token})
	files := s.Snapshot()

	report := s.With(lab.Env{"VAULT_TOKEN": token}).Fix("--allow", "review")
	report.WantExit(2).WantNoOutput(token)
	if found := report.Findings(); len(found) != 1 || !strings.HasPrefix(found[0].ID, "login-invalid:") {
		t.Errorf("want login-invalid alone, got %+v", found)
	}
	files.WantUnchanged()
}
