package credential

import (
	"fmt"
	"testing"

	"tfrepair/internal/detect"
	"tfrepair/internal/detect/detecttest"
	"tfrepair/internal/terraform/runner"
)

func TestLoginOfAnyProvider(t *testing.T) {
	for name, tt := range map[string]struct{ provider, settings, failure, planned, source string }{
		"a kubeconfig": {provider: "kubernetes", failure: "Unauthorized", source: "KUBE_CONFIG_PATH"},
		"a nested token": {
			provider: "helm", settings: `kubernetes = { token = "made-up" }`, source: "kubernetes.token",
			failure: "cluster unreachable: the server has asked for the client to provide credentials",
		},
		"a password": {
			provider: "postgresql", failure: `pq: password authentication failed for user "a"`, source: "PGPASSWORD",
		},
		"a lack of permission":     {provider: "kubernetes", failure: `configmaps "a" is forbidden`},
		"a provider with no login": {provider: "http", failure: "status: 401"},
		"it has read another object": {
			provider: "github", failure: "401 Bad credentials",
			planned: `{"mode":"managed","type":"github_thing","name":"b","change":{"actions":["no-op"]}}`,
		},
		"its address is not known yet": {
			provider: "kubernetes", settings: "host = t.cluster.url", failure: "Unauthorized",
			planned: `{"mode":"managed","type":"t","name":"cluster",` +
				`"change":{"actions":["update"],"after":{},"after_unknown":{"url":true}}}`,
		},
	} {
		t.Run(name, func(t *testing.T) {
			dir, resourceType := t.TempDir(), tt.provider+"_thing"
			detecttest.Write(t, dir, "main.tf", fmt.Sprintf("provider %q { %s }\nresource \"t\" \"cluster\" {}\n"+
				"resource %[3]q \"a\" {}\nresource %[3]q \"b\" {}", tt.provider, tt.settings, resourceType))
			snapshot := detecttest.Snapshot(t, dir, runner.Recording{
				Stream: fmt.Appendf(nil,
					`{"type":"diagnostic","diagnostic":{"severity":"error","address":%q,"summary":%q}}`,
					resourceType+".a", tt.failure),
				Plan: fmt.Appendf(nil, `{"format_version":"1.2","planned_values":{},"resource_changes":[%s]}`,
					tt.planned),
				State: fmt.Appendf(nil,
					`{"version":4,"resources":[{"mode":"managed","type":%q,"name":"b","instances":[{}]}]}`,
					resourceType),
			}, "KUBE_CONFIG_PATH=config", "PGPASSWORD=made-up")
			findings := diagnose(t, detecttest.Pass(snapshot, detect.Options{}))
			if tt.source == "" {
				if len(findings) > 0 {
					t.Fatalf("it finds %s", findings[0].ID())
				}
				return
			}
			if len(findings) != 1 || findings[0].ID() != "login-invalid:"+tt.provider ||
				!findings[0].Explains(snapshot.Plan.Diagnostics[0]) {
				t.Fatalf("it finds %+v", findings)
			}
			detecttest.WantSaid(t, findings[0], tt.source)
		})
	}
}
