package secret_test

import (
	"strings"
	"testing"

	"tfrepair/internal/attr"
	"tfrepair/internal/secret"
)

func TestUnmarkedSecretsOfKubernetes(t *testing.T) {
	for _, tt := range []struct {
		resourceType, values string
		hidden               bool
	}{
		{"kubernetes_manifest", `{"object": {"kind": "Secret", "data": {"a": "WORD"}}}`, true},
		{"kubernetes_manifest", `{"manifest": {"kind": "Secret", "stringData": {"a": "WORD"}}}`, true},
		{"kubernetes_manifest", `{"object": {"kind": "ConfigMap", "data": {"a": "WORD"}}}`, false},
		{"kubernetes_manifest", `{"object": {"kind": "Secret", "metadata": {"annotations":
			{"kubectl.kubernetes.io/last-applied-configuration": "WORD"}}}}`, true},
		{"helm_release", `{"status": "pending-upgrade", "values": ["a: b"], "metadata": {"values": "WORD"}}`, true},
		{"helm_release", `{"metadata": {"values": "WORD"}}`, true},
		{"helm_release", `{"set": [], "metadata": [{"values": "WORD"}]}`, true},
		{"helm_release", `{"values": ["a: b"], "metadata": {"values": "WORD"}}`, false},
	} {
		value, err := attr.Parse([]byte(tt.values))
		if err != nil {
			t.Fatal(err)
		}
		if shown := secret.Conceal(tt.resourceType, value).String(); strings.Contains(shown, "WORD") == tt.hidden {
			t.Errorf("%s is shown as %s", tt.values, shown)
		}
	}
}
