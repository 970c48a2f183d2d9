package kube_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"

	"tfrepair/internal/attr"
	"tfrepair/internal/detect"
	"tfrepair/internal/detect/detecttest"
	"tfrepair/internal/detect/kube"
	"tfrepair/internal/service/kubeapi"
	"tfrepair/internal/terraform/runner"
)

const (
	discovery = `{"resources": [{"name": "configmaps", "kind": "ConfigMap", "namespaced": true, "verbs": ["list", "delete"]},
		{"name": "namespaces", "kind": "Namespace"}, {"name": "namespaces/status", "kind": "Namespace"}]}`
	deleting = `"deletionTimestamp": "2020-01-01T00:00:00Z"`
	secrets  = "/api/v1/namespaces/shop/secrets"
	maps     = "/api/v1/namespaces/shop/configmaps"
)

// A scene is a plan, and a server that answers by path. An answer that is a number is a status.
type scene struct {
	*detect.Pass
	mu    sync.Mutex
	calls map[string]int
}

func newScene(t *testing.T, answers map[string]string, changes ...string) *scene {
	t.Helper()
	s := &scene{calls: map[string]int{}}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.calls[r.URL.Path]++
		switch answer := answers[r.URL.Path]; {
		case r.URL.Path == "/api/v1":
			fmt.Fprint(w, discovery)
		case answer == "403":
			w.WriteHeader(http.StatusForbidden)
		case answer == "":
			http.NotFound(w, r)
		default:
			fmt.Fprint(w, answer)
		}
	}))
	t.Cleanup(server.Close)
	dir := t.TempDir()
	detecttest.Write(t, dir, "main.tf", "resource \"helm_release\" \"r\" {}\nresource \"kubernetes_config_map\" \"m\" {}")
	plan := `{"format_version": "1.2", "planned_values": {}, "resource_changes": [` + strings.Join(changes, ",") + `]}`
	recording := runner.Recording{Plan: []byte(plan), State: []byte(`{"version": 4}`)}
	s.Pass = detecttest.Pass(detecttest.Snapshot(t, dir, recording, "KUBE_HOST="+server.URL), detect.Options{})
	return s
}

func (s *scene) findings(t *testing.T) []detect.Finding {
	t.Helper()
	return detecttest.RunAll(t, s.Pass, kube.Rules()...)
}

func release(action, status string) string {
	return fmt.Sprintf(`{"mode": "managed", "type": "helm_release", "name": "r", "change": {"actions": [%q],
		"before": {"name": "web", "namespace": "shop", "status": %q, "metadata": [{"revision": 7, "last_deployed": 86400}]},
		"after": {"name": "web", "namespace": "shop"}}}`, action, status)
}

func configMap(action string, index int) string {
	values := fmt.Sprintf(`{"metadata": [{"name": "m%d", "namespace": "shop"}]}`, index)
	return fmt.Sprintf(`{"mode": "managed", "type": "kubernetes_config_map", "name": "m", "index": %d,
		"change": {"actions": [%q], "before": %s, "after": %[3]s}}`, index, action, values)
}

func items(metadata ...string) string {
	return `{"items": [{"metadata": {` + strings.Join(metadata, `}}, {"metadata": {`) + `}}]}`
}

func record(revision int, status string) string {
	return fmt.Sprintf(`"name": "sh.helm.release.v1.web.v%d",
		"labels": {"name": "web", "version": "%[1]d", "status": %q, "createdAt": "3600"}`, revision, status)
}

func TestStuckReleases(t *testing.T) {
	for name, tt := range map[string]struct {
		change, records, said string
		cleared               []string
	}{
		"a rollback": {
			change:  release("update", "pending-rollback"),
			records: items(record(10, "pending-rollback"), record(8, "deployed"), record(9, "failed")),
			said:    "pending-rollback since 1970-01-01 01:00 UTC", cleared: []string{"v10"},
		},
		"two runs were killed": {
			change:  release("update", "pending-upgrade"),
			records: items(record(1, "pending-upgrade"), record(2, "deployed"), record(3, "pending-upgrade"), record(4, "pending-upgrade")),
			said:    "revision 2 is deployed", cleared: []string{"v4", "v3"},
		},
		"the records cannot be read": {
			change: release("update", "pending-upgrade"), records: "403", said: "delete secret sh.helm.release.v1.web.v7",
		},
		"it has ended since the plan": {change: release("update", "pending-upgrade"), records: items(record(7, "deployed"))},
		"it is to be uninstalled":     {change: release("delete", "pending-upgrade"), records: items(record(7, "pending-upgrade"))},
		"a Secret only has the labels": {
			change: release("create", ""), records: strings.Replace(items(record(1, "pending-install")), "sh.helm", "my", 1),
		},
	} {
		t.Run(name, func(t *testing.T) {
			answers := map[string]string{secrets: tt.records, "/api/v1/namespaces": "{}"}
			findings := newScene(t, answers, tt.change).findings(t)
			if tt.said == "" && len(findings) == 0 {
				return
			} else if len(findings) != 1 || findings[0].Rule != "release-stuck" || tt.said == "" {
				t.Fatalf("it finds %+v", findings)
			}
			detecttest.WantSaid(t, findings[0], tt.said)
			var cleared []string
			for word := range strings.FieldsSeq(detecttest.Offers(findings[0])) {
				if revision, ok := strings.CutPrefix(word, "sh.helm.release.v1.web."); ok {
					cleared = append(cleared, revision)
				}
			}
			if diff := cmp.Diff(tt.cleared, cleared); diff != "" {
				t.Errorf("the cleared revisions (-want +got):\n%s", diff)
			}
		})
	}
}

func TestAPlanThatCreatesAndDeletesNothingAsksNothing(t *testing.T) {
	s := newScene(t, nil, release("update", "deployed"), configMap("update", 0), configMap("no-op", 1))
	if findings := s.findings(t); len(findings)+len(s.calls) > 0 {
		t.Errorf("it finds %+v with the calls %v", findings, s.calls)
	}
}

func TestOneListForEachKindAndNamespace(t *testing.T) {
	var changes []string
	for i := range 200 {
		changes = append(changes, configMap("create", i))
	}
	s := newScene(t, map[string]string{
		"/api/v1/namespaces": items(`"name": "shop"`),
		maps: items(`"name": "m1", "uid": "1", "finalizers": ["a"], `+deleting,
			`"name": "m2", "uid": "2", `+deleting, `"name": "m3", "uid": "3", "finalizers": ["a"]`),
	}, changes...)
	if findings := s.findings(t); len(findings) != 1 || findings[0].ID() != "deletion-blocked:kubernetes_config_map.m[1]" {
		t.Errorf("it finds %+v", findings)
	}
	for _, change := range s.Plan.Changes {
		occupant, err := s.OccupantOf(t.Context(), change.Address, change.After())
		if name := occupant.Name; err != nil || occupant.Exists != (name == "m1" || name == "m2" || name == "m3") {
			t.Errorf("%s has %+v, %v", change.Address, occupant, err)
		}
	}
	if diff := cmp.Diff(map[string]int{"/api/v1": 1, "/api/v1/namespaces": 1, maps: 1}, s.calls); diff != "" {
		t.Errorf("the calls (-want +got):\n%s", diff)
	}
}

func TestADeniedReadIsNoAbsence(t *testing.T) {
	s := newScene(t, map[string]string{
		"/api/v1/namespaces": "403", "/api/v1/namespaces/shop": "403", maps: "403", maps + "/m1": "403",
		maps + "/m0": `{"metadata": {"finalizers": ["a"], ` + deleting + `}}`,
	}, configMap("delete", 0), configMap("create", 1))
	got := map[string]bool{}
	for _, f := range s.findings(t) {
		got[f.ID()] = f.Severity == detect.Info
	}
	want := map[string]bool{
		"deletion-blocked:kubernetes_config_map.m[0]": false, "unchecked:cluster:kubernetes": false,
		"unchecked:namespace:shop": true,
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("the findings, and whether each is only a note (-want +got):\n%s", diff)
	}
}

func TestANamespaceNamesTheAPIThatDoesNotAnswer(t *testing.T) {
	findings := newScene(t, map[string]string{
		"/api/v1/namespaces": items(`"name": "shop", ` + deleting), maps: "{}", "/apis/metrics.example.com/v1": "403",
		"/apis": `{"groups": [{"preferredVersion": {"groupVersion": "metrics.example.com/v1"}}]}`,
		"/api/v1/namespaces/shop": `{"spec": {"finalizers": ["kubernetes"]}, "status": {"conditions": [
			{"status": "True", "message": "Discovery failed"}, {"status": "False", "message": "All is well"}]}}`,
	}, configMap("create", 0), configMap("create", 1)).findings(t)
	if len(findings) != 1 || len(findings[0].Covers) != 2 {
		t.Fatalf("it finds %+v", findings)
	}
	detecttest.WantSaid(t, findings[0], "says: Discovery failed\ncould not read the API metrics.example.com/v1")
}

func TestOwners(t *testing.T) {
	const helm = `"annotations": {"meta.helm.sh/release-name": "web", "meta.helm.sh/release-namespace": "shop"}`
	for _, tt := range []struct{ live, configured, want string }{
		{live: helm, want: "the Helm release shop/web owns it"},
		{live: helm, configured: ", " + helm},
		{live: helm, configured: `, "annotations": {"meta.helm.sh/release-name": "mine"}`, want: "the Helm release shop/web owns it"},
		{live: `"ownerReferences": [{"kind": "A", "name": "a"}]`, configured: `, "ownerReferences": [{"kind": "A", "name": "a"}]`},
		{live: `"ownerReferences": [{"kind": "A", "name": "b"}]`, configured: `, "ownerReferences": [{"kind": "A", "name": "a"}]`, want: "the A b owns it"},
		{live: `"labels": {"argocd.argoproj.io/instance": "shop"}`, want: "the Argo CD application shop owns it"},
		{live: `"labels": {"endpoints.kubernetes.io/managed-by": "endpoint-controller"}`, want: "the controller endpoint-controller owns it"},
		{live: `"labels": {"addonmanager.kubernetes.io/mode": "Reconcile"}`, want: "the cluster's add-on manager owns it"},
		{live: `"labels": {"addonmanager.kubernetes.io/mode": "EnsureExists"}`},
		{live: `"labels": {"kubernetes.io/bootstrapping": "rbac-defaults"}`, want: "the API server owns it"},
		{live: `"labels": {"app.kubernetes.io/managed-by": "Helm"}`},
		{live: `"ownerReferences": [{"kind": "A", "name": "a"}, {"kind": "B", "name": "b", "controller": true}]`, want: "the B b owns it"},
		{live: `"annotations": {"argocd.argoproj.io/tracking-id": "shop:/ConfigMap:shop/m0"}`, want: "the Argo CD application shop owns it"},
		{live: `"labels": {"kustomize.toolkit.fluxcd.io/name": "apps"}`, want: "the Flux Kustomization apps owns it"},
		{live: deleting, want: "it is being deleted"},
	} {
		s := newScene(t, map[string]string{maps: items(`"name": "m0", ` + tt.live)})
		occupant, err := s.OccupantOf(t.Context(), detecttest.Address(t, "kubernetes_config_map.m"),
			detecttest.Value(t, `{"metadata": [{"name": "m0", "namespace": "shop"`+tt.configured+`}]}`))
		if err != nil || !occupant.Exists || occupant.Objection != tt.want {
			t.Errorf("%s gives %+v, %v", tt.live, occupant, err)
		}
	}
}

func TestUnknownAnnotationsHideNoOwner(t *testing.T) {
	s := newScene(t, map[string]string{maps: items(`"name": "m0", "annotations": {"meta.helm.sh/release-name": "web"}`)})
	metadata := detecttest.Value(t, `{"name": "m0", "namespace": "shop"}`).With("annotations", attr.Unknown())
	occupant, err := s.OccupantOf(t.Context(), detecttest.Address(t, "kubernetes_config_map.m"),
		attr.At(attr.Path{"metadata"}, metadata))
	if err != nil || occupant.Objection == "" {
		t.Errorf("it gives %+v, %v", occupant, err)
	}
}

func TestAMissingAPIIsAnAbsenceOnlyIfItIsACustomOne(t *testing.T) {
	s := newScene(t, nil)
	for apiVersion, absent := range map[string]bool{"apps/v1": false, "example.com/v1": true} {
		_, err := s.ClusterObject(t.Context(), detecttest.Address(t, "kubernetes_config_map.m"),
			kubeapi.Ref{APIVersion: apiVersion, Kind: "Deployment", Namespace: "shop", Name: "web"})
		if (err == nil) != absent {
			t.Errorf("%s gives %v", apiVersion, err)
		}
	}
}

func TestWhichReleasesACreateMayTakeThePlaceOf(t *testing.T) {
	for _, tt := range []struct {
		setting, status string
		fails           bool
	}{
		{"replace", "deployed", true}, {"replace", "failed", false}, {"replace", "uninstalled", false},
		{"upgrade_install", "deployed", false}, {"upgrade_install", "failed", false},
		{"upgrade_install", "uninstalled", true}, {"atomic", "failed", true},
	} {
		s := newScene(t, map[string]string{secrets: items(record(1, tt.status))})
		o, err := s.OccupantOf(t.Context(), detecttest.Address(t, "helm_release.r"),
			detecttest.Value(t, `{"name": "web", "namespace": "shop", "`+tt.setting+`": true}`))
		if err != nil || (o.Exists && !o.Reused) != tt.fails || !tt.fails && o.Objection != "" {
			t.Errorf("%s over a release that is %s gives %+v, %v", tt.setting, tt.status, o, err)
		}
	}
}

func TestAPendingReleaseThatThePlanLeavesAloneIsAWarning(t *testing.T) {
	findings := newScene(t, map[string]string{secrets: items(record(2, "pending-upgrade"))},
		release("no-op", "pending-upgrade")).findings(t)
	if len(findings) != 1 || findings[0].Severity != detect.Warning {
		t.Errorf("it finds %+v", findings)
	}
}

func TestSeveralFieldsOfOneManager(t *testing.T) {
	s := newScene(t, map[string]string{
		maps: items(`"name": "m0", "managedFields": [{"manager": "kubectl-edit", "fieldsV1": {"f:data": {}}}]`),
	}, configMap("update", 0))
	for want, paths := range map[string][]attr.Path{
		"data.a was set by": {{"data", "a"}}, "data.a and data.b were set by": {{"data", "a"}, {"data", "b"}},
	} {
		lines := s.WhoChanged(t.Context(), s.Plan.Changes[0], paths)
		if len(lines) != 1 || !strings.HasPrefix(lines[0], want) {
			t.Errorf("it says %q, want %q", lines, want)
		}
	}
}
