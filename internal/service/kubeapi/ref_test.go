package kubeapi_test

import (
	"encoding/json"
	"strings"
	"testing"

	"tfrepair/internal/config"
	"tfrepair/internal/service/kubeapi"
)

func TestRefOf(t *testing.T) {
	const typed = `{"metadata": [{"name": "n", "namespace": "s"}]}`
	for _, tt := range []struct{ resourceType, values, want string }{
		{"kubernetes_daemonset", typed, "apps DaemonSet s/n"},
		{"kubernetes_daemon_set_v1", typed, "apps DaemonSet s/n"},
		{"kubernetes_horizontal_pod_autoscaler_v2beta2", typed, "autoscaling HorizontalPodAutoscaler s/n"},
		{"kubernetes_validating_admission_policy_v1", `{"metadata": {"name": "n"}}`, "admissionregistration.k8s.io ValidatingAdmissionPolicy n"},
		{"kubernetes_manifest", `{"manifest": {"apiVersion": "apps/v2", "kind": "DaemonSet", "metadata": {"name": "n", "namespace": "s"}}}`, "apps DaemonSet s/n"},
		{"kubernetes_manifest", `{"object": {"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": "n"}}}`, "v1 Namespace n"},
		{"helm_release", `{"name": "n"}`, " Helm release default/n"},
		{"kubernetes_config_map_v1_data", typed, ""},
		{"kubernetes_default_service_account", typed, ""},
		{"kubernetes_pod", `{"metadata": [{"generate_name": "n-"}]}`, ""},
		{"aws_service", typed, ""},
	} {
		ref, ok := kubeapi.RefOf(tt.resourceType, parse(t, tt.values))
		if ok != (tt.want != "") || ok && ref.Key() != tt.want {
			t.Errorf("%s gives %q, %t; want %q", tt.resourceType, ref.Key(), ok, tt.want)
		}
	}
}

func TestTheClusterIsAskedForEachTypeWhoseCreateFails(t *testing.T) {
	for _, entry := range new(config.File).ImportIDs() {
		if strings.HasPrefix(entry.Type, "kubernetes_") &&
			kubeapi.MakesObject(entry.Type) != (entry.SecondCreate == config.CreateFails) {
			t.Errorf("%s is %q in the catalogue", entry.Type, entry.SecondCreate)
		}
	}
}

func TestWhatAManagerSets(t *testing.T) {
	var manager kubeapi.FieldManager
	if err := json.Unmarshal([]byte(`{"fieldsV1": {"f:metadata": {"f:labels": {".": {}, "f:a_b": {}}}, "f:rules": {},
		"f:spec": {"f:ports": {"k:{\"containerPort\":81}": {"f:hostIP": {}}}}}}`), &manager); err != nil {
		t.Fatal(err)
	}
	live := parse(t, `{"metadata": [{}], "spec": [{"port": [{"container_port": 80}, {"container_port": 81}]}]}`)
	for path, want := range map[string]bool{
		"metadata.0.labels.a_b": true, "metadata.0.labels.c": false, "rule.3.verbs": true, "spec.0.port": true,
		"spec.0.port.1.host_ip": true, "spec.0.port.0.host_ip": false, "spec.0.port.1.name": false, "data": false,
	} {
		if got := manager.Sets("kubernetes_pod", live, strings.Split(path, ".")); got != want {
			t.Errorf("it sets %s: %t, want %t", path, got, want)
		}
	}
}
