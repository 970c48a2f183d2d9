package token_test

import (
	"maps"
	"testing"
	"time"

	"tfrepair/internal/lab"
)

const (
	plainToken    = "grafana_service_account_token.terraform"
	rotatingToken = "grafana_service_account_rotating_token.terraform"
	createFirst   = "create_before_destroy = true"
)

// plainStack has a self-hosted token, named terraform, with these lifecycle settings.
func plainStack(t *testing.T, lifecycle string) (*lab.Stack, *lab.Grafana) {
	t.Helper()
	grafana := lab.StartGrafana(t)
	stack := lab.NewStack(t, lab.Case("token/grafana-create-before-destroy"), grafana)
	stack.Replace("main.tf", createFirst, lifecycle)
	return stack, grafana
}

func TestExpiredTokenIsRotatedAndNothingElseApplied(t *testing.T) {
	t.Parallel()
	const id = "token-expired:" + lab.CloudToken
	grafana := lab.StartGrafana(t)
	stack := lab.NewStack(t, lab.Case(lab.ExpiredTokenCase), grafana)
	lab.ExpireTokens(stack, grafana)
	record(t, stack, "expired")
	stack.Replace("main.tf", `"Team"`, `"Renamed"`)
	old, folders := grafana.Tokens()["terraform"], grafana.Folders()

	report := stack.Check().Want(2, id).WantOffer(id, "rotate", "safe")
	lab.WantSaid(t, report.Finding(id), "provider grafana.stack uses the token's secret as auth",
		"grafana_folder.team", "Expired API key")
	if writes := grafana.Writes(); len(writes) > 0 {
		t.Fatalf("check wrote %v", writes)
	}

	fixed := stack.Fix().Want(0).WantFixed(id, "rotate")
	fresh := grafana.Tokens()["terraform"]
	fixed.WantNoOutput(old.Key, fresh.Key)
	if fresh.Key == old.Key || !maps.Equal(folders, grafana.Folders()) {
		t.Errorf("want a new token and the same folders; have token %d and %v", fresh.ID, grafana.Folders())
	}
	stack.WantPlan(lab.Changes{"grafana_folder.team": "update"})
}

func TestChainIsRotatedUpstreamFirst(t *testing.T) {
	t.Parallel()
	const a, b = "token-expired:grafana_cloud_stack_service_account_token.a",
		"token-expired:grafana_service_account_token.b"
	grafana := lab.StartGrafana(t)
	stack := lab.NewStack(t, lab.Case("token/grafana-chain"), grafana)
	lab.ExpireTokens(stack, grafana)
	record(t, stack, "chain")

	stack.Fix().Want(0).WantFixed(a, "rotate").WantFixed(b, "rotate")
	stack.WantPlan(nil)
}

func TestOneInstanceIsTracedThroughModules(t *testing.T) {
	t.Parallel()
	const (
		used   = `token-expired:module.bootstrap.grafana_service_account_token.this["terraform"]`
		unused = `token-expired:module.bootstrap.grafana_service_account_token.this["reporting"]`
	)
	grafana := lab.StartGrafana(t)
	stack := lab.NewStack(t, lab.Case("token/grafana-expired-module"), grafana, lab.StartVault(t))
	lab.ExpireTokens(stack, grafana)
	record(t, stack, "module")
	sibling := grafana.Tokens()["reporting"]

	report := stack.Fix().Want(0, unused).WantFixed(used, "rotate").WantOffer(unused, "rotate", "review")
	lab.WantSaid(t, report.Finding(used), "module.bootstrap.output.keys → local.keys → local.auth",
		"vault_kv_secret_v2.copy", `output "key"`)
	report.WantOutput("The old secret stays in vault_kv_secret_v2.copy")
	if grafana.Tokens()["reporting"].ID != sibling.ID {
		t.Error("the sibling was rotated without review")
	}
	stack.WantPlan(lab.Changes{"vault_kv_secret_v2.copy": "update"})
}

func TestCreateBeforeDestroyWithAFixedName(t *testing.T) {
	t.Parallel()
	stack, grafana := plainStack(t, createFirst)
	lab.ExpireTokens(stack, grafana)
	before := stack.Snapshot()

	stack.Fix().Want(0).WantFixed("token-expired:"+plainToken, "rotate")
	before.WantUnchanged(lab.LocalState...)
	stack.WantPlan(nil)
}

func TestPreventDestroyIsRespected(t *testing.T) {
	t.Parallel()
	const id = "token-expired:" + plainToken
	stack, grafana := plainStack(t, "prevent_destroy = true")
	lab.ExpireTokens(stack, grafana)
	lab.WantSaid(t, wantNoRepair(stack, id).Finding(id), "prevent_destroy", "delete the token on its server")

	grafana.DeleteToken("terraform")
	stack.Fix().Want(0).WantFixed(id, "rotate")
	stack.WantPlan(nil)
}

func TestRevokedAndDeletedTokens(t *testing.T) {
	t.Parallel()
	const id = "token-expired:" + plainToken
	stack, grafana := plainStack(t, "")
	stack.Apply()
	record(t, stack, "healthy")

	// Only the 401 shows a revocation, and a wrong URL would also give a 401.
	grafana.Revoke("terraform")
	record(t, stack, "revoked")
	stack.Fix().Want(2, id).WantOffer(id, "rotate", "review")
	stack.Fix("--allow", "review").Want(0).WantFixed(id, "rotate")

	grafana.DeleteToken("terraform")
	record(t, stack, "deleted")
	stack.Fix().Want(0).WantFixed(id, "rotate")

	grafana.DeleteAccount("terraform")
	record(t, stack, "account-deleted")
	stack.Fix().Want(2, id).WantOffer(id, "rotate", "review")
	stack.Fix("--allow", "review").Want(0).WantFixed(id, "rotate")
	stack.WantPlan(nil)
}

func TestUpstreamChanges(t *testing.T) {
	t.Parallel()
	const id = "token-expired:" + lab.CloudToken
	grafana := lab.StartGrafana(t)
	stack := lab.NewStack(t, lab.Case(lab.ExpiredTokenCase), grafana,
		lab.Files{"note.tf": `resource "terraform_data" "note" { input = "one" }`})
	stack.Replace("main.tf", "seconds_to_live    = 3600",
		"seconds_to_live    = 3600\n  depends_on = [terraform_data.note]")
	lab.ExpireTokens(stack, grafana)

	// A new role replaces the service account.
	stack.Replace("main.tf", `"Admin"`, `"Editor"`)
	wantNoRepair(stack, id).WantOutput("would also replace grafana_cloud_stack_service_account.terraform")

	stack.Replace("main.tf", `"Editor"`, `"Admin"`)
	stack.Replace("note.tf", "one", "two")
	lab.WantSaid(t, stack.Fix().Want(2, id).WantOffer(id, "rotate", "review").
		Finding(id), "would also update terraform_data.note")
	stack.Fix("--allow", "review").Want(0).WantFixed(id, "rotate")
	stack.WantPlan(nil)
}

func TestRotatingToken(t *testing.T) {
	t.Parallel()
	const pending = "token-pending:" + rotatingToken
	grafana := lab.StartGrafana(t)
	stack := lab.NewStack(t, lab.Case("token/grafana-rotating-token"), grafana)
	lab.ExpireTokens(stack, grafana)
	stack.Fix().Want(0).WantFixed("token-expired:"+rotatingToken, "rotate")

	// Five minutes are left, which is inside the token's early rotation window.
	grafana.ShiftClock(-55 * time.Minute)
	stack.Replace("main.tf", `name_prefix                   = "terraform"`, `name_prefix = "second"`)
	stack.Apply("-target=" + rotatingToken)
	grafana.ShiftClock(0)
	record(t, stack, "pending")

	masked := stack.With(lab.Env{"GRAFANA_AUTH": "admin:admin"})
	record(t, masked, "pending-masked")
	lab.WantSaid(t, masked.Check().Want(0, pending).Finding(pending), "falls back to GRAFANA_AUTH", "wrong identity")

	stack.Fix().Want(0).WantFixed(pending, "apply")
	stack.WantPlan(nil)
}

// Terraform 1.3 saves no failed plan, so nothing shows that the token is gone.
func TestEngineThatSavesNoFailedPlan(t *testing.T) {
	t.Parallel()
	grafana := lab.StartGrafana(t)
	stack := lab.NewStack(t, lab.NoImportBlocks, lab.Case(lab.ExpiredTokenCase), grafana)
	stack.Apply()
	grafana.DeleteToken("terraform")

	stack.Fix().Want(0).WantFixed("token-expired:"+lab.CloudToken, "rotate")
	stack.WantPlan(nil)
}

func TestRenamedTokenIsMovedNotMadeAgain(t *testing.T) {
	t.Parallel()
	stack, grafana := plainStack(t, "")
	stack.Apply()
	token := grafana.Tokens()["terraform"]
	stack.Replace("main.tf", `"grafana_service_account_token" "terraform"`, `"grafana_service_account_token" "ci"`)
	stack.Replace("main.tf", plainToken, "grafana_service_account_token.ci")
	record(t, stack, "renamed")

	stack.Fix("--allow", "review").Want(0)
	if now := grafana.Tokens()["terraform"]; now.ID != token.ID {
		t.Errorf("the token was made again, as %d", now.ID)
	}
}

func TestSecretPassedOnByAResource(t *testing.T) {
	t.Parallel()
	stack, grafana := plainStack(t, "")
	stack.Replace("main.tf", plainToken+".key", "terraform_data.relay.output")
	stack.Write("relay.tf", `resource "terraform_data" "relay" { input = `+plainToken+`.key }`)
	lab.ExpireTokens(stack, grafana)

	stack.Fix().Want(0).WantFixed("token-expired:"+plainToken, "rotate")
	stack.WantPlan(nil)
}

func TestExpiringToken(t *testing.T) {
	t.Parallel()
	const id = "token-expiring:" + plainToken
	stack, grafana := plainStack(t, "")
	stack.Replace("main.tf", "3600", "2592000") // 30 days
	stack.Check().Want(0)                       // a first apply, in which the secret is unknown too
	grafana.ShiftClock(-27 * 24 * time.Hour)
	stack.Apply()
	grafana.ShiftClock(0)

	stack.Check("--expiry-window", "48h").Want(0)
	stack.Fix().Want(0, id).WantOffer(id, "rotate", "review")
	stack.Fix("--allow", "review").Want(0).WantFixed(id, "rotate")
	if left := time.Until(grafana.Tokens()["terraform"].Expires); left < 29*24*time.Hour {
		t.Errorf("the new token has %s left", left)
	}
}

func TestSavedPlanThatFailed(t *testing.T) {
	t.Parallel()
	const id = "token-expired:" + plainToken
	stack, grafana := plainStack(t, "")
	lab.ExpireTokens(stack, grafana)
	stack.Write("plan.log", stack.Terraform("plan", "-input=false", "-out=saved").WantExit(1).Output())

	stack.Check("--plan", "saved", "--log", "plan.log").Want(2, id).WantOffer(id, "rotate", "safe")
}

func TestTokenReplacedByATrigger(t *testing.T) {
	t.Parallel()
	const id = "token-pending:" + plainToken
	grafana := lab.StartGrafana(t)
	stack := lab.NewStack(t, lab.OpenTofu, lab.Case("token/grafana-create-before-destroy"), grafana,
		lab.Files{"period.tf": `resource "time_static" "period" { rfc3339 = "2026-01-01T00:00:00Z" }`})
	stack.Replace("main.tf", createFirst, createFirst+"\nreplace_triggered_by = [time_static.period]")
	stack.Apply()
	stack.Replace("period.tf", "2026-01", "2026-02")

	report := stack.Fix().Want(2, id).WantOffer(id, "apply", "review")
	lab.WantSaid(t, report.Finding(id), "replace_triggered_by", "would also replace time_static.period",
		"the old token must be destroyed first")
	stack.Fix("--allow", "review").Want(0).WantFixed(id, "apply")
	stack.WantPlan(nil)
}
