package adopt

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/google/go-cmp/cmp"

	"tfrepair/internal/detect"
	"tfrepair/internal/detect/detecttest"
)

// clusterWith answers every list with the objects whose metadata is given.
func clusterWith(t *testing.T, metadata string) string {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprintf(w, `{"resources": [{"name": "configmaps", "kind": "ConfigMap", "namespaced": true},
			{"name": "secrets", "kind": "Secret", "namespaced": true}],
			"items": [{"metadata": %s}]}`, metadata)
	}))
	t.Cleanup(server.Close)
	return server.URL
}

func TestOneNameInTwoClusters(t *testing.T) {
	const record = `{"name": "sh.helm.release.v1.web.v1", "uid": %q,
		"labels": {"name": "web", "version": "1", "status": "deployed"}}`
	for uid, want := range map[string]string{"another": "import shop/web", "one": "error"} {
		config := fmt.Sprintf(`
provider "helm" { kubernetes = { host = %q } }
provider "helm" {
  alias      = "west"
  kubernetes = { host = %q }
}
resource "helm_release" "east" {}
resource "helm_release" "west" { provider = helm.west }
`, clusterWith(t, fmt.Sprintf(record, "one")), clusterWith(t, fmt.Sprintf(record, uid)))
		values := fields{"name": "web", "namespace": "shop"}
		s := &script{t: t, resources: []scripted{
			{address: "helm_release.east", values: values, id: "shop/web"},
			{address: "helm_release.west", values: values, id: "shop/web"},
		}}
		both := map[string]string{"helm_release.east": want, "helm_release.west": want}
		if diff := cmp.Diff(both, verdicts(s.findings(config, detect.Options{}))); diff != "" {
			t.Errorf("with %s object behind the second provider (-want +got):\n%s", uid, diff)
		}
	}
}

func TestAManifestThatAnotherTypeWillDeleteIsNotAdopted(t *testing.T) {
	const address = "kubernetes_manifest.new"
	values := fields{"manifest": fields{
		"apiVersion": "v1", "kind": "ConfigMap", "metadata": fields{"name": "taken", "namespace": "shop"},
	}}
	const id = "apiVersion=v1,kind=ConfigMap,namespace=shop,name=taken"
	for uid, want := range map[string]string{"the-same": "error", "another": "import " + id} {
		s := &script{t: t, resources: []scripted{{address: address, values: values, id: id}}}
		pass := s.pass(fmt.Sprintf("provider \"kubernetes\" { host = %q }\n"+`resource "kubernetes_manifest" "new" {}`,
			clusterWith(t, `{"name": "taken", "uid": "the-same"}`)), detect.Options{Adopt: true})
		pass.State = detecttest.OtherRoot(t, "", fmt.Sprintf(`kubectl_manifest {"id": "/api/x", "uid": %q}`, uid)).State
		pass.Targeted = true // the script's plan omits the delete, as a targeted plan does
		if got := verdicts(detecttest.Run(t, Rules()[0], pass))[address]; got != want {
			t.Errorf("if the deleted entry has %s UID, the result is %q, want %q", uid, got, want)
		}
	}
}

func TestASiblingsGeneratedNameIsNoMatch(t *testing.T) {
	host := clusterWith(t, `{"name": "m-a", "generateName": "m-"}}, {"metadata": {"name": "m-b", "generateName": "m-"}`)
	values := fields{"metadata": []fields{{"generate_name": "m-", "namespace": "shop"}}}
	s := &script{t: t, resources: []scripted{{address: "kubernetes_config_map.theirs[1]", values: values, id: "shop/m-b"}}}
	pass := s.pass(fmt.Sprintf("provider \"kubernetes\" { host = %q }\n"+
		`resource "kubernetes_config_map" "theirs" { count = 2 }`, host), detect.Options{Adopt: true})
	pass.State = detecttest.OtherRoot(t, "", `kubernetes_config_map {"id": "shop/m-a"}`).State
	want := map[string]string{"kubernetes_config_map.theirs[1]": "import shop/m-b"}
	if diff := cmp.Diff(want, verdicts(detecttest.Run(t, Rules()[0], pass))); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}
