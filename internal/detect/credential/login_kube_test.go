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
