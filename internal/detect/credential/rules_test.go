package credential

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"tfrepair/internal/detect"
	"tfrepair/internal/detect/detecttest"
	"tfrepair/internal/fix"
	"tfrepair/internal/terraform"
	"tfrepair/internal/terraform/runner"
	"tfrepair/internal/terraform/tfdiags"
	"tfrepair/internal/terraform/tfplan"
	"tfrepair/internal/words"
)

const (
	cloudToken    = "grafana_cloud_stack_service_account_token.terraform"
	plainToken    = "grafana_service_account_token.terraform"
	rotatingToken = "grafana_service_account_rotating_token.terraform"
	cert          = "vault_pki_secret_backend_cert.web"
)

var rootLogin = []string{"VAULT_TOKEN=root"}

// entry is a user's catalogue entry for a Grafana token, with further arguments.
func entry(address, arguments string) string {
	resourceType, _, _ := strings.Cut(address, ".")
	return fmt.Sprintf("token %q {\nsecrets = [\"key\"]\n%s\n}", resourceType, arguments)
}

// withLifecycle is the edit that gives a recorded Grafana token lifecycle settings.
func withLifecycle(setting string) []string {
	return []string{"seconds_to_live    = 3600", "seconds_to_live = 3600\nlifecycle { " + setting + " }"}
}

func TestExpired(t *testing.T) {
	check(t, map[string]expectation{
		"the founding case": {
			scene: scene{recording: "expired"},
			want:  []string{"error token-expired " + cloudToken + " rotate safe"},
			says: []string{
				"ago", "has_expired = true", "no plan can run", "-target=" + cloudToken + " -replace=" + cloudToken,
				cloudToken + " > provider grafana.stack > grafana_dashboard.overview and grafana_folder.team",
			},
		},
		"the provider outranks a slow clock": {
			scene: scene{recording: "expired", later: -5 * time.Hour},
			want:  []string{"error token-expired " + cloudToken + " rotate safe"},
		},
		"an error that is not the token's doing": {
			scene: scene{
				recording: "expired",
				edits: []string{
					"[401] getFolderByUidUnauthorized", "[500] oops", "Expired API key", "database is locked",
				},
			},
			want:        []string{"error token-expired " + cloudToken + " rotate safe"},
			unexplained: 1,
		},
		"a chain starts upstream": {
			scene: scene{recording: "chain"},
			want:  []string{"error token-expired grafana_cloud_stack_service_account_token.a rotate safe"},
			says:  []string{"grafana_service_account_token.b, which that provider manages, also looks invalid"},
		},
		"one instance through modules": {
			scene: scene{recording: "module", env: rootLogin},
			want: []string{
				`warning token-expired module.bootstrap.grafana_service_account_token.this["reporting"] rotate review`,
				`error token-expired module.bootstrap.grafana_service_account_token.this["terraform"] rotate safe`,
			},
			says: []string{
				"> module.bootstrap.output.keys > local.keys > local.auth > provider grafana >",
				"stays in vault_kv_secret_v2.copy", `read output "key"`,
			},
		},
		"the other instance": {
			scene: scene{
				recording: "module", env: rootLogin,
				edits: []string{`local.keys["terraform"]`, `local.keys["reporting"]`},
			},
			want: []string{
				`error token-expired module.bootstrap.grafana_service_account_token.this["reporting"] rotate safe`,
				`warning token-expired module.bootstrap.grafana_service_account_token.this["terraform"] rotate review`,
			},
		},
		"an attribute that is no secret": {
			scene: scene{recording: "expired", edits: []string{cloudToken + ".key", cloudToken + ".name"}},
			want: []string{
				"error login-invalid grafana.stack", "warning token-expired " + cloudToken + " rotate review",
			},
		},
		"through a data source": {
			scene: scene{recording: "expired", edits: []string{
				cloudToken + ".key\n}",
				"data.external.unwrap.result\n}\ndata \"external\" \"unwrap\" { query = " + cloudToken + ".key }",
			}},
			want: []string{"error token-expired " + cloudToken + " rotate safe"},
			says: []string{"through data.external.unwrap"},
		},
		"revoked early": {
			scene: scene{recording: "revoked"},
			want:  []string{"error token-expired " + plainToken + " rotate review"},
			says:  []string{"probably been revoked", "check the address of provider grafana.stack"},
		},
		"a live token that lacks a permission": {
			scene: scene{
				recording: "revoked",
				edits: []string{
					"[401] getFolderByUidUnauthorized", "[403] getFolderByUidForbidden",
					"Revoked API key", "Access denied",
				},
			},
			unexplained: 1,
		},
		"deleted": {
			scene: scene{recording: "deleted"},
			want:  []string{"error token-expired " + plainToken + " rotate safe"},
			says:  []string{"found on the same server"},
		},
		"deleted with its account": {
			scene: scene{recording: "account-deleted"},
			want:  []string{"error token-expired " + plainToken + " rotate review"},
			says:  []string{"would also create grafana_service_account.terraform"},
		},
		"no longer declared": {
			scene: scene{
				recording: "expired",
				edits: []string{
					`resource "grafana_cloud_stack_service_account_token" "terraform"`, `resource "x" "y"`,
				},
			},
			want: []string{"error login-invalid grafana.stack"},
		},
	})
}

func TestWhatStandsInTheWayOfRotation(t *testing.T) {
	check(t, map[string]expectation{
		"prevent_destroy": {
			scene: scene{recording: "expired", edits: withLifecycle("prevent_destroy = true")},
			want:  []string{"error token-expired " + cloudToken},
			says:  []string{"prevent_destroy, which tfrepair does not override"},
		},
		"prevent_destroy on what is gone": {
			scene: scene{recording: "deleted", edits: withLifecycle("prevent_destroy = true")},
			want:  []string{"error token-expired " + plainToken + " rotate safe"},
		},
		"create_before_destroy": {
			scene: scene{recording: "expired", edits: withLifecycle("create_before_destroy = true")},
			want:  []string{"error token-expired " + cloudToken + " rotate safe"},
			says:  []string{"# with create_before_destroy = false"},
		},
		"more than a token": {
			scene: scene{
				recording: "expired",
				project:   entry(cloudToken, "dead_if = has_expired\nnever_replace = \"it is the whole cluster\""),
			},
			want: []string{"error token-expired " + cloudToken},
			says: []string{"never replaces", "it is the whole cluster"},
		},
		"a type that was never run": {
			scene: scene{
				recording: "expired", project: entry(cloudToken, "dead_if = has_expired\nverified = \"schema\""),
			},
			want: []string{"error token-expired " + cloudToken + " rotate review"},
		},
		"a type that is not catalogued": {
			scene: scene{
				recording: "expired", edits: []string{"grafana_cloud_stack_service_account_token", "grafana_cluster"},
			},
			want: []string{"error token-expired grafana_cluster.terraform"},
			says: []string{"provider grafana.stack takes its auth from grafana_cluster.terraform"},
		},
		"a literal date": {
			scene: scene{recording: "fixed-date", env: rootLogin},
			want:  []string{"warning token-expired " + cert + " edit review"},
			says:  []string{"main.tf:6 sets not_after", "edit main.tf: set not_after", "-replace=" + cert},
		},
		"a date in an expression": {
			scene: scene{
				recording: "fixed-date", env: rootLogin,
				edits: []string{`not_after   = "`, "not_after = local.end\n}\nlocals {\nend = \""},
			},
			want: []string{"warning token-expired " + cert},
			says: []string{"Move not_after at main.tf:6", "The date is an expression"},
		},
		"a date that has been moved": {
			scene: scene{
				recording: "fixed-date", env: rootLogin, edits: []string{`not_after   = "20`, `not_after = "21`},
			},
			want: []string{"warning token-expired " + cert + " rotate review"},
		},
	})
}

// The fix's plan may find a token that the diagnosis treated as deleted.
func TestATokenThatSeemsGoneIsNeverReplaced(t *testing.T) {
	step := diagnose(t, scene{recording: "deleted"}.pass(t))[0].Fixes[0].Steps[0]
	if apply, ok := step.(fix.Apply); !ok || !slices.Equal(apply.Intents[0].Actions, []tfplan.Action{tfplan.Create}) {
		t.Errorf("the fix allows more than a create: %+v", step)
	}
}

// pendingWith is the scene of a token that blocks the plan, with one more block.
func pendingWith(block string) scene {
	const folder = `resource "grafana_folder"`
	return scene{recording: "pending", edits: []string{folder, block + "\n" + folder}}
}

func TestPending(t *testing.T) {
	check(t, map[string]expectation{
		"inside its early window": {
			scene: scene{recording: "pending"},
			want:  []string{"error token-pending " + rotatingToken + " apply safe"},
			says:  []string{"because of ready_for_rotation", "client is required"},
		},
		"hidden by the environment": {
			scene: scene{recording: "pending-masked", env: []string{"GRAFANA_AUTH=admin:admin"}},
			want:  []string{"warning token-pending " + rotatingToken + " apply review"},
			says:  []string{"falls back to GRAFANA_AUTH"},
		},
		"an output holds it too": {
			scene: pendingWith(`output "key" { value = ` + rotatingToken + `.key }`),
			want:  []string{"error token-pending " + rotatingToken + " apply review"},
		},
		"an action is given it": {
			scene: pendingWith("action \"a_b\" \"c\" {\nconfig { stdin = " + rotatingToken + ".key }\n}"),
			want:  []string{"error token-pending " + rotatingToken + " apply review"},
			says:  []string{"action.a_b.c"},
		},
		"an output holds what is no secret": {
			scene: pendingWith(`output "name" { value = ` + rotatingToken + `.name_prefix }`),
			want:  []string{"error token-pending " + rotatingToken + " apply safe"},
		},
		"a new resource's own fault": {
			scene: scene{
				recording: "pending",
				edits: []string{
					`"name": "team"`, `"name": "old"`, "the Grafana client is required", "the title is too long",
				},
			},
			unexplained: 1,
		},
		"renamed, with its name still taken": {
			scene: scene{recording: "renamed"},
			want:  []string{"error token-pending grafana_service_account_token.ci"},
			says:  []string{plainToken + ", which the plan deletes, has the same name", "moved block"},
		},
	})
}

func TestExpiring(t *testing.T) {
	expiring := []string{"warning token-expiring " + plainToken + " rotate review"}
	check(t, map[string]expectation{
		"new":                     {scene: scene{recording: "healthy"}},
		"before the last quarter": {scene: scene{recording: "healthy", later: 40 * time.Minute}},
		"in the last quarter": {
			scene: scene{recording: "healthy", later: 46 * time.Minute}, want: expiring,
			says: []string{"minutes", "after which provider grafana.stack"},
		},
		"outside the user's window": {
			scene: scene{recording: "healthy", later: 46 * time.Minute, window: 5 * time.Minute},
		},
		"inside the user's window": {
			scene: scene{recording: "healthy", later: 31 * time.Minute, window: 30 * time.Minute}, want: expiring,
		},
		"not dead by a fast clock": {scene: scene{recording: "healthy", later: 2 * time.Hour}, want: expiring},
		"more than seven days": {
			scene: scene{
				recording: "healthy", later: -7 * day, project: entry(plainToken, `expires_at = "expiration"`),
			},
		},
		"seven days, its life unknown": {
			scene: scene{
				recording: "healthy", later: -6 * day, project: entry(plainToken, `expires_at = "expiration"`),
			},
			want: expiring,
		},
		"a window longer than its life": {
			scene: scene{recording: "healthy", window: day},
			want:  []string{"warning token-expiring " + plainToken},
			says:  []string{"a new token would be inside the expiry window too"},
		},
		"dead since the plan was saved": {
			scene: scene{recording: "healthy", later: 2 * time.Hour, saved: true},
			want:  []string{"error token-expired " + plainToken + " rotate review"},
		},
		"a fixed date": {
			scene: scene{recording: "fixed-date", env: rootLogin, later: -2 * day},
			want:  []string{"warning token-expiring " + cert + " edit review"},
		},
		"a date that cannot be read": {
			scene: scene{
				recording: "healthy", project: entry(plainToken, "expires_at = \"expiration\"\ntime_format = \"unix\""),
			},
			want: []string{"warning unchecked expiry:" + plainToken},
			says: []string{`expiration is not a time in the format "unix"`},
		},
	})
}

func TestRejection(t *testing.T) {
	for text, want := range map[string]bool{
		`[GET /folders/{folder_uid}][401] getFolderByUid {"message":"x"}`: true,
		"GET https://gitlab.example.com/api/v4/user: 401 {message: x}":    true,
		"status: 401, body: {}":                          true,
		"Code: 400. Errors: * invalid role or secret ID": true,
		"remote error: tls: expired certificate":         true,
		"Code: 403. Errors: * permission denied":         false,
		"dial tcp 127.0.0.1:401: connection refused":     false,
		"error reading folder 401: [404] not found":      false,
		`{"message":"invalid dashboard"}`:                false,
	} {
		if isRejection(tfdiags.Diagnostic{Summary: text}) != want {
			t.Errorf("%s: rejection is not %v", text, want)
		}
	}
}

func TestWords(t *testing.T) {
	for got, want := range map[string]string{
		words.About(59 * time.Second):  "less than a minute",
		words.About(119 * time.Minute): "1 hour", words.About(80 * time.Hour): "3 days",
		list([]string{"a", "b", "c", "d"}):      "a, b, c and d",
		list([]string{"a", "b", "c", "d", "e"}): "a, b, c and 2 more",
	} {
		if got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

// BenchmarkExpiredTokens has as many expired tokens as consumers of them. Its time
// must grow in step with their number.
func BenchmarkExpiredTokens(b *testing.B) {
	for _, n := range []int{500, 2000} {
		b.Run(fmt.Sprint(n), func(b *testing.B) {
			opts := runner.Options{Dir: b.TempDir()}
			const main = `
resource "tfe_team_token" "all" { count = %[1]d }
resource "terraform_data" "copy" {
  count = %[1]d
  input = tfe_team_token.all[count.index].token
}`
			if err := os.WriteFile(filepath.Join(opts.Dir, "main.tf"), fmt.Appendf(nil, main, n), 0o600); err != nil {
				b.Fatal(err)
			}
			instances := func(fields string) string {
				all := make([]string, n)
				for i := range all {
					all[i] = fmt.Sprintf(`{"index_key":%d,%s}`, i, fields)
				}
				return strings.Join(all, ",")
			}
			state := fmt.Appendf(nil, `{"version":4,"resources":[
{"type":"tfe_team_token","name":"all","instances":[%s]},{"type":"terraform_data","name":"copy","instances":[%s]}]}`,
				instances(`"attributes":{"token":"t","expired_at":"2020-01-01T00:00:00Z"}`),
				instances(`"dependencies":["tfe_team_token.all"]`))
			for b.Loop() {
				snapshot, err := runner.Replay(opts, terraform.Engine{}, runner.Recording{State: state})
				if err != nil {
					b.Fatal(err)
				}
				if found := len(diagnose(b, detecttest.Pass(snapshot, detect.Options{}))); found != n {
					b.Fatalf("%d findings, want %d", found, n)
				}
			}
		})
	}
}
