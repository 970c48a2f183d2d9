package credential

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"testing"

	"tfrepair/internal/detect"
	"tfrepair/internal/detect/detecttest"
	"tfrepair/internal/terraform/runner"
)

// The helm provider drops a release after any error in reading it.
func TestAReleaseThatCannotBeReadIsNotDeleted(t *testing.T) {
	const (
		resource = `"mode":"managed","type":"helm_release","name":"web"`
		values   = `{"name":"web","namespace":"shop"}`
	)
	for status, want := range map[int]string{
		http.StatusOK: "", http.StatusForbidden: "may not read Helm's records", http.StatusGatewayTimeout: "cannot reach",
	} {
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if r.URL.Path != "/api" {
				w.WriteHeader(status)
			}
			fmt.Fprint(w, "{}")
		}))
		t.Cleanup(server.Close)
		dir := t.TempDir()
		detecttest.Write(t, dir, "main.tf", `resource "helm_release" "web" {}`)
		findings := diagnose(t, detecttest.Pass(detecttest.Snapshot(t, dir, runner.Recording{
			Plan: []byte(`{"format_version":"1.2","planned_values":{},
				"resource_drift":[{` + resource + `,"change":{"actions":["delete"],"before":` + values + `}}],
				"resource_changes":[{` + resource + `,"change":{"actions":["create"],"after":` + values + `}}]}`),
			State: []byte(`{"version":4,"resources":[{` + resource + `,"instances":[{"attributes":` + values + `}]}]}`),
		}, "KUBE_HOST="+server.URL), detect.Options{}))
		if want == "" && len(findings) == 0 {
			continue
		} else if want == "" || len(findings) != 1 || len(findings[0].Covers) == 0 {
			t.Fatalf("status %d gives %+v", status, findings)
		}
		detecttest.WantSaid(t, findings[0], want)
	}
}

// The apply may create an EKS access entry, for example, before it first calls the cluster.
func TestALoginThatTheSameApplyMayGrantIsOnlyAWarning(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.WriteHeader(http.StatusUnauthorized)
	}))
	t.Cleanup(server.Close)
	const entry, authMap = "aws_eks_access_entry", "kubernetes_config_map_v1"
	for name, tt := range map[string]struct {
		first, action string // the type of the resource that is named first, and its change
		bothWait      bool   // otherwise only one of the two namespaces depends on it
		want          detect.Severity
	}{
		"the apply creates the grant first":   {entry, "create", true, detect.Warning},
		"the apply updates the grant first":   {entry, "update", true, detect.Warning},
		"one resource does not wait":          {entry, "create", false, detect.Error},
		"the provider itself writes aws-auth": {authMap, "create", true, detect.Error},
		"the grant exists already":            {entry, "no-op", true, detect.Error},
		"the dependency grants nothing":       {"aws_s3_bucket", "create", true, detect.Error},
	} {
		t.Run(name, func(t *testing.T) {
			dependsOn := map[bool]string{true: "depends_on = [" + tt.first + ".first]"}
			dir := t.TempDir()
			detecttest.Write(t, dir, "main.tf", fmt.Sprintf(`
				resource %q "first" {}
				resource "kubernetes_namespace_v1" "a" { %s }
				resource "kubernetes_namespace_v1" "b" { %s }`, tt.first, dependsOn[true], dependsOn[tt.bothWait]))
			const change = `{"mode":"managed","type":%q,"name":%q,"change":{"actions":[%q],` +
				`"after":{"metadata":[{"name":%q}]}}}`
			plan := fmt.Sprintf(
				`{"format_version":"1.2","planned_values":{},"resource_changes":[`+change+`,`+change+`,`+change+`]}`,
				tt.first, "first", tt.action, map[bool]string{true: "aws-auth"}[tt.first == authMap],
				"kubernetes_namespace_v1", "a", "create", "a", "kubernetes_namespace_v1", "b", "create", "b")
			snapshot := detecttest.Snapshot(t, dir, runner.Recording{Plan: []byte(plan)}, "KUBE_HOST="+server.URL)
			findings := diagnose(t, detecttest.Pass(snapshot, detect.Options{}))
			if len(findings) != 1 || findings[0].Severity != tt.want {
				t.Fatalf("want one %s, got %+v", tt.want, findings)
			}
			if tt.want == detect.Warning {
				detecttest.WantSaid(t, findings[0], tt.first+".first")
			}
		})
	}
}
