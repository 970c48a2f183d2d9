package adopt

import (
	"fmt"
	"testing"

	"github.com/google/go-cmp/cmp"

	"tfrepair/internal/detect"
	"tfrepair/internal/detect/detecttest"
	"tfrepair/internal/terraform"
)

func TestARemoteDiagnosisOnlyAsksTheCluster(t *testing.T) {
	const (
		taken     = `{"name": "taken", "namespace": "shop", "uid": "1"}`
		configMap = "kubernetes_config_map.a"
	)
	named := func(address, name string) scripted {
		return scripted{address: address, values: fields{"metadata": []fields{{"name": name, "namespace": "shop"}}}}
	}
	withInput := named(configMap, "taken")
	withInput.takes = map[string]string{"data": "terraform_data.input"}
	labelled := func(labels fields) scripted {
		metadata := fields{"name": "taken", "namespace": "shop", "labels": labels}
		return scripted{address: configMap, values: fields{"metadata": []fields{metadata}}}
	}
	const ofStaging = `{"name": "taken", "namespace": "shop", "uid": "1", "labels": {"env": "staging"}}`
	for name, c := range map[string]struct {
		live      string
		resources []scripted
		other     string // an entry in another root's state
		stored    string // an entry named "theirs" in this root's state, which a targeted plan leaves out
		want      map[string]string
	}{
		"an object that exists": {
			live: taken, resources: []scripted{named(configMap, "taken")},
			want: map[string]string{configMap: "import shop/taken"},
		},
		"a free name": {live: taken, resources: []scripted{named(configMap, "free")}, want: map[string]string{}},
		"a controller's object": {
			live:      `{"name": "taken", "ownerReferences": [{"kind": "Shop", "name": "s", "controller": true}]}`,
			resources: []scripted{named(configMap, "taken")}, want: map[string]string{configMap: "error"},
		},
		"a Secret": {
			live: taken, resources: []scripted{named("kubernetes_secret.a", "taken")},
			want: map[string]string{"kubernetes_secret.a": "error"},
		},
		"a value that is not known yet": {
			live: taken, resources: []scripted{{address: "terraform_data.input"}, withInput},
			want: map[string]string{configMap: "error"},
		},
		"two creates of one object": {
			live: taken, resources: []scripted{named(configMap, "taken"), named("kubernetes_config_map_v1.a", "taken")},
			want: map[string]string{configMap: "error", "kubernetes_config_map_v1.a": "error"},
		},
		"labels that agree": {
			live: ofStaging, resources: []scripted{labelled(fields{"env": "staging"})},
			want: map[string]string{configMap: "import shop/taken"},
		},
		"the label of another environment": {
			live: ofStaging, resources: []scripted{labelled(fields{"env": "prod"})},
			want: map[string]string{configMap: "error"},
		},
		"the label of an owner": {
			live:      `{"name": "taken", "labels": {"team": "billing"}}`,
			resources: []scripted{named(configMap, "taken")}, want: map[string]string{configMap: "error"},
		},
		"an object that a resource of another type will delete": {
			live: taken, resources: []scripted{named(configMap, "taken")},
			stored: `kubectl_manifest {"id": "/api/v1/namespaces/shop/configmaps/taken", "uid": "1"}`,
			want:   map[string]string{configMap: "error"},
		},
		"a deleted object of another kind with the same name": {
			live: taken, resources: []scripted{named(configMap, "taken")},
			stored: `kubernetes_service {"id": "shop/taken", "metadata": [{"name": "taken", "uid": "2"}]}`,
			want:   map[string]string{configMap: "import shop/taken"},
		},
		"an address that is still in the state": {
			live: taken, resources: []scripted{named("kubernetes_config_map.theirs", "taken")},
			stored: `kubernetes_config_map {"id": "shop/taken", "metadata": [` + taken + `]}`,
			want:   map[string]string{"kubernetes_config_map.theirs": "error"},
		},
		"another root's object": {
			live: taken, resources: []scripted{named(configMap, "taken")},
			other: `kubernetes_config_map {"id": "shop/taken", "metadata": [` + taken + `]}`,
			want:  map[string]string{configMap: "error"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			var opts detect.Options
			if c.other != "" {
				opts.Others = []detect.OtherRoot{detecttest.OtherRoot(t, "other", c.other)}
			}
			s := &script{t: t, resources: c.resources}
			pass := s.pass(fmt.Sprintf(`
provider "kubernetes" {
  host  = %q
  token = "of-the-workspace"
}
resource "terraform_data" "input" {}
resource "kubernetes_config_map" "a" { data = terraform_data.input.id }
resource "kubernetes_config_map_v1" "a" {}
resource "kubernetes_config_map" "theirs" {}
resource "kubernetes_secret" "a" {}
`, clusterWith(t, c.live)), opts)
			pass.Remote = &terraform.Remote{Name: "acme/app"}
			if c.stored != "" {
				pass.State, pass.Targeted = detecttest.OtherRoot(t, "", c.stored).State, true
			}
			if diff := cmp.Diff(c.want, verdicts(detecttest.Run(t, Rules()[0], pass))); diff != "" || s.plans > 0 {
				t.Errorf("after %d more runs (-want +got):\n%s", s.plans, diff)
			}
		})
	}
}
