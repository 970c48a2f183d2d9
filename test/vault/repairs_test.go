package vault_test

import (
	"strings"
	"testing"

	"tfrepair/internal/lab"
)

func TestConflictsAreNeverAdoptedOrCleanedUp(t *testing.T) {
	v, s := start(t, lab.Case("vault/nested-path-conflict"), lab.Files{"more.tf": mount("parent", "org", "kv") +
		mount("other_type", "/crypto//", "kv") + mount("twin_a", "twin", "kv") + mount("twin_b", "twin/", "kv") +
		mount("case_matters", "Teams", "kv") + mount("only_a_prefix", "team", "kv") + `
		resource "vault_aws_secret_backend" "typed" { path = "keys" }
		resource "vault_auth_backend" "other_table" {
		  path = "teams"
		  type = "userpass"
		}`})
	v.Write("sys/mounts/teams", lab.Data{"type": "kv", "description": "shared team secrets"})
	v.Write("teams/payments/api", lab.Data{"key": "example"})
	v.Mount("org/a", "kv")
	v.Mount("crypto", "transit")
	v.Mount("keys", "transit")
	defer keepsMounts(t, v)()
	files := s.Snapshot()

	report := s.Fix("--allow", "review").Want(2, conflict+"vault_mount.payments", conflict+"vault_mount.parent",
		conflict+"vault_mount.other_type", conflict+"vault_mount.twin_b", conflict+"vault_aws_secret_backend.typed")
	for _, found := range report.Findings() {
		wantFixes(t, found)
	}
	files.WantUnchanged()
	wantAlive(t, v, "teams/payments/api")
	if got := v.Read("sys/mounts/teams/tune")["description"]; got != "shared team secrets" {
		t.Errorf("the parent was retuned: %q", got)
	}
}

func TestImportTrapsAreEditedAway(t *testing.T) {
	v, s := start(t, lab.Main(mount("upgrade", "v1", "kv", `  options = { version = "2" }`)+mount("local", "mine", "transit")+`
resource "vault_mount" "each" {
  for_each = toset(["a", "b"])
  path     = "each/${each.key}"
  type     = "kv-v2"
}

resource "vault_audit" "local" {
  type    = "file"
  local   = true
  options = { file_path = "discard" }
}
`))
	v.Mount("v1", "kv")
	v.Write("v1/old", lab.Data{"key": "example"})
	v.Write("sys/mounts/mine", lab.Data{"type": "transit", "local": true})
	v.Mount("each/a", "kv-v2")
	v.Mount("each/b", "kv-v2")
	v.Write("sys/audit/file", lab.Data{"type": "file", "local": true, "options": lab.Data{"file_path": "discard"}})
	defer keepsMounts(t, v)()

	report := s.Fix("--allow", "review").Want(0)
	for _, address := range []string{
		"vault_mount.upgrade", "vault_mount.local", `vault_mount.each["a"]`,
		`vault_mount.each["b"]`, "vault_audit.local",
	} {
		report.WantFixed(orphaned+address, "edit")
	}
	wantOnlyUpdates(t, s)
	s.Apply()
	wantAlive(t, v, "v1/old") // an upgrade would have moved it to v1/data/old
}

func TestMountInANamespaceIsAdoptedWithoutAReplacement(t *testing.T) {
	// Community Vault ignores namespaces, but the provider's import does not.
	v, s := start(t, lab.Main(mount("team", "team", "kv", `  namespace = "org"`)))
	v.Mount("team", "kv")
	defer keepsMounts(t, v)()

	s.Fix("--allow", "review").Want(0)
	s.WantPlan(nil)
}

func TestCreatesThatWouldOverwrite(t *testing.T) {
	const rules = `path "a" { capabilities = ["read"] }`
	v, s := start(t, lab.Main(`
		resource "vault_policy" "p" {
		  for_each = toset(["same", "Different", "new"])
		  name     = each.key
		  policy   = "path \"a\" { capabilities = [\"read\"] }"
		}
		resource "vault_kv_secret_v2" "db" {
		  mount     = "secret"
		  name      = "team/db"
		  data_json = jsonencode({ password = "planned-marker" })
		}
		resource "vault_identity_entity" "ann" { name = "ann" }
		resource "vault_identity_group" "ops" { name = "ops" }`))
	v.Write("sys/policies/acl/same", lab.Data{"policy": rules})
	v.Write("sys/policies/acl/different", lab.Data{"policy": strings.Replace(rules, "read", "list", 1)})
	v.Write("secret/data/team/db", lab.Data{"data": lab.Data{"password": "live-marker"}})
	v.Write("identity/entity", lab.Data{"name": "ann", "policies": "admin"})
	v.Write("identity/group", lab.Data{"name": "ops", "policies": "admin"})

	report := s.Fix("--allow", "review").Want(2, overwrite+"vault_kv_secret_v2.db")
	report.WantNoOutput("planned-marker", "live-marker")
	wantFixes(t, report.Finding(overwrite+"vault_kv_secret_v2.db"))
	for address, severity := range map[string]string{
		`vault_policy.p["same"]`: "warning", `vault_policy.p["Different"]`: "error",
		"vault_identity_entity.ann": "error", "vault_identity_group.ops": "error",
	} {
		wantSaid(t, report.WantFixed(overwrite+address, "import").Finding(overwrite+address), severity)
	}
	if got := v.Read("secret/metadata/team/db")["versions"].(lab.Data); len(got) != 1 {
		t.Errorf("the secret was written to: %v", got)
	}
	if plan := s.Plan().Changes; plan[`vault_policy.p["new"]`] != "create" ||
		plan["vault_identity_entity.ann"] != "update" {
		t.Errorf("the user's own changes should still be pending: %v", plan)
	}
}

func TestDestroyingAMountThatHoldsData(t *testing.T) {
	v, s := start(t, lab.Main(mount("retyped", "retyped", "kv")+mount("asked",
		"asked", "transit")+mount("empty", "empty", "pki")),
		lab.Files{"removed.tf": mount("removed", "removed", "kv")})
	s.Apply()
	for _, path := range []string{"retyped/a", "retyped/deep/b", "removed/a", "asked/keys/k"} {
		v.Write(path, lab.Data{"exportable": false})
	}
	s.Remove("removed.tf")
	s.Replace("main.tf", `"kv"`, `"kv-v2"`)
	s.Replace("main.tf", `"pki"`, `"ssh"`)

	report := s.With(lab.Env{"TF_CLI_ARGS_plan": "-replace=vault_mount.asked"}).Check().
		Want(2, atRisk+"vault_mount.retyped", atRisk+"vault_mount.asked", atRisk+"vault_mount.removed")
	wantSaid(t, report.Finding(atRisk+"vault_mount.retyped"), "error", "2 secrets")
	wantSaid(t, report.Finding(atRisk+"vault_mount.asked"), "warning", "1 key")
	wantSaid(t, report.Finding(atRisk+"vault_mount.removed"), "warning", "1 secret")
	s.With(lab.Env{"TF_CLI_ARGS_plan": "-destroy"}).Check().
		Want(0, atRisk+"vault_mount.retyped", atRisk+"vault_mount.asked", atRisk+"vault_mount.removed")

	s.Fix("--allow", "review").WantFixed(atRisk+"vault_mount.retyped", "edit")
	s.WantPlan(lab.Changes{"vault_mount.removed": "delete", "vault_mount.empty": "replace"})
}

func TestCleanupIsOfferedOnlyForWhatIsShownEmpty(t *testing.T) {
	v, s := start(t, lab.Main(mount("empty", "empty", "transit")+mount("blind", "blind", "rabbitmq")+`
		resource "vault_auth_backend" "m" {
		  for_each = toset(["leased", "aliased"])
		  path     = each.key
		  type     = "userpass"
		}`))
	v.Mount("empty", "transit")
	v.Mount("blind", "rabbitmq")
	v.Mount("auth/aliased", "userpass")
	addAlias(v, "auth/aliased", "ann")
	v.Mount("auth/leased", "userpass")
	v.Write("auth/leased/users/bob", lab.Data{"password": "example"})
	v.Write("auth/leased/login/bob", lab.Data{"password": "example"})
	v.Delete("auth/leased/users/bob")

	report := s.Check()
	wantFixes(t, report.Finding(orphaned+"vault_mount.empty"), "import/review", "park/review", "cleanup/destructive")
	for address, why := range map[string]string{
		"vault_mount.blind": "does not show", `vault_auth_backend.m["leased"]`: "1 lease",
		`vault_auth_backend.m["aliased"]`: "1 alias",
	} {
		wantFixes(t, report.Finding(orphaned+address), "import/review", "park/review")
		wantSaid(t, report.Finding(orphaned+address), "error", why)
	}

	s.Fix("--use", "cleanup", "--allow", "destructive", "--only", "vault_mount.empty").
		WantFixed(orphaned+"vault_mount.empty", "cleanup")
	if v.Accessor("empty") != "" {
		t.Error("the mount is still there")
	}
}

func TestParkAndUndo(t *testing.T) {
	const id = orphaned + "vault_mount.apps"
	v, s := start(t, lab.Main(mount("apps", "apps", "kv")))
	accessor := v.Mount("apps", "kv")
	v.Write("apps/db", lab.Data{"password": "example"})
	defer keepsMounts(t, v)()

	s.Fix("--use", "park", "--allow", "review").Want(0).WantFixed(id, "park")
	wantAlive(t, v, "tfrepair-parked/apps-"+strings.TrimPrefix(accessor, "kv_")+"/db")
	s.Run("undo").WantExit(0)
	wantAlive(t, v, "apps/db")
}

func TestUnmanagedMountsAreWrittenIntoTheConfiguration(t *testing.T) {
	v, s := start(t, lab.Main(mount("managed", "managed", "kv")))
	s.Apply()
	v.Write("sys/mounts/9 lives/${x}", lab.Data{
		"type": "transit", "description": "${file(\"x\")}", "config": lab.Data{"listing_visibility": "unauth"},
	})
	v.Mount("auth/people", "userpass")
	v.Write("sys/audit/log", lab.Data{"type": "file", "local": true, "options": lab.Data{"file_path": "discard"}})
	defer keepsMounts(t, v)()
	ids := []string{
		unmanaged + "secret", unmanaged + "9 lives/${x}", unmanaged + "auth/people", unmanaged + "sys/audit/log",
	}

	s.Check().Want(0)
	wantFixes(t, s.Check("--unmanaged").Want(0, ids...).Finding(unmanaged+"auth/people"), "edit/review", "park/review")
	s.Fix("--unmanaged", "--allow", "review").Want(0)
	s.Apply(oneAtATime)
	s.WantPlan(nil)
	if got := s.State().Addresses(); len(got) != 5 {
		t.Errorf("state holds %v", got)
	}
}

func TestMissingMountIsCreatedAgainOnRequest(t *testing.T) {
	const id = missing + "vault_mount.gone"
	v, s := start(t, lab.Main(mount("gone", "gone", "kv")+mount("witness", "witness", "kv")))
	s.Apply()
	v.Unmount("gone")
	s.Write("pending.tf", mount("pending", "pending", "kv"))

	s.Fix("--use", "apply", "--allow", "review").Want(0).WantFixed(id, "apply")
	s.WantPlan(lab.Changes{"vault_mount.pending": "create"})
}

func TestFollowingAMovedMountBringsItsRolesAlong(t *testing.T) {
	const hcl = `
resource "vault_auth_backend" "NAME" {
  path = "NAME"
  type = "approle"
}

resource "vault_approle_auth_backend_role" "NAME" {
  backend   = vault_auth_backend.NAME.path
  role_name = "app"
}
`
	v, s := start(t, lab.Files{
		"a.tf": strings.ReplaceAll(hcl, "NAME", "a"), "b.tf": strings.ReplaceAll(hcl, "NAME", "b"),
	})
	s.Apply()
	v.Remount("auth/a", "auth/new/a")
	v.Remount("auth/b", "auth/new/b")
	s.Replace("b.tf", `path = "b"`, `path = "new/b"`)
	defer keepsMounts(t, v)()

	s.Fix("--allow", "review", "--use", "edit").WantFixed(moved+"vault_auth_backend.a", "edit")
	s.Fix("--allow", "review").Want(0).WantFixed(moved+"vault_auth_backend.b", "import")
	s.WantPlan(nil)
}

func TestMissingMountTakesItsFailingChildrenAlong(t *testing.T) {
	const id = missing + "vault_mount.pki"
	v, s := start(t, lab.Main(mount("pki", "pki", "pki")+mount("witness", "witness", "kv")+`
		resource "vault_pki_secret_backend_crl_config" "crl" {
		  backend = vault_mount.pki.path
		  expiry  = "48h"
		}`))
	s.Apply()
	v.Unmount("pki")

	wantSaid(t, s.Fix().Want(0).WantFixed(id, "forget").Finding(id), "error", "vault_pki_secret_backend_crl_config.crl")
	s.WantPlan(lab.Changes{"vault_mount.pki": "create", "vault_pki_secret_backend_crl_config.crl": "create"})
}

func TestOldProvidersImportsAreNotReplaced(t *testing.T) {
	v, s := start(t, lab.Old, lab.Main(`
resource "vault_rabbitmq_secret_backend" "queue" {
  connection_uri    = "http://127.0.0.1:9"
  username          = "vault"
  password          = "password-marker"
  verify_connection = false
}

resource "vault_auth_backend" "people" {
  type        = "userpass"
  description = "as configured"
}
`))
	s.Apply()
	loseState(s)
	v.Write("sys/auth/userpass/tune", lab.Data{"description": "as it is"})
	defer keepsMounts(t, v)()

	s.Fix("--allow", "review").Want(0).
		WantFixed(orphaned+"vault_rabbitmq_secret_backend.queue", "edit").
		WantFixed(orphaned+"vault_auth_backend.people", "edit")
	wantOnlyUpdates(t, s)
}

func TestPathsWithStraySlashesAreAdoptedAsSpelled(t *testing.T) {
	_, s := start(t, lab.Main(mount("trailing", "keys/", "transit")+mount("doubled", "/team//kv", "kv", `options = { version = "2" }`)+`
		resource "vault_transit_secret_backend_key" "key" {
		  backend = vault_mount.trailing.path
		  name    = "app"
		}
		resource "vault_auth_backend" "people" {
		  path = "org//people"
		  type = "userpass"
		}`))
	s.Apply()
	loseState(s)

	s.Fix("--allow", "review").Want(0)
	s.Apply()
	s.WantPlan(nil)
}

func TestDeposedMountThatHoldsData(t *testing.T) {
	v, s := start(t, lab.Main(mount("m", "old", "kv", "lifecycle { create_before_destroy = true }")))
	s.Apply()
	v.Write("old/a", lab.Data{"key": "example"})
	s.Replace("main.tf", `"old"`, `"new"`)
	cannotDelete := v.Token(`path "*" { capabilities = ["create", "read", "update", "sudo"] }`)
	s.With(lab.Env{"VAULT_TOKEN": cannotDelete}).ApplyFails("permission denied", "-replace=vault_mount.m")

	found := s.Fix("--allow", "review").Want(2, atRisk+"vault_mount.m").Finding(atRisk + "vault_mount.m")
	wantSaid(t, found, "error", "destroys old", "1 secret")
	wantAlive(t, v, "old/a")
}
