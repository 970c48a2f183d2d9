package drift_test

import (
	"os"
	"strings"
	"testing"

	"tfrepair/internal/lab"
	"tfrepair/internal/lab/tools"
)

func TestADeploymentIsSettledByAttribute(t *testing.T) {
	lab.SkipUnlessExhaustive(t)
	t.Parallel()
	engine := lab.WithKubernetes(lab.Current)
	if !lab.InOwnNetwork(t, t.Name(), []lab.Engine{engine}, tools.KubeAPIServer, tools.Etcd) {
		return
	}
	const id, path = "drift:kubernetes_deployment_v1.web", "/apis/apps/v1/namespaces/default/deployments/orders"
	source, err := os.ReadFile("testdata/deployment/main.tf")
	if err != nil {
		t.Fatal(err)
	}
	cluster := lab.StartCluster(t)
	s := lab.NewStack(t, engine, lab.Main(string(source)), lab.Env{"KUBE_CONFIG_PATH": cluster.Config})
	s.Apply()
	patch := func(replicas, web string) {
		cluster.Patch(path, `{"spec": {"replicas": `+replicas+
			`, "template": {"spec": {"containers": [{"name": "proxy"}, {"name": "web", `+web+`}]}}}}`)
	}
	const debug = `"env": [{"name": "MODE"}, {"name": "DEBUG", "value": "1"}]`
	patch("5", `"image": "web:hotfix", `+debug)
	if lab.Updating() {
		s.Record(lab.Checkout(t, "internal", "detect", "drift", "testdata", "deployment"))
	}

	s.Run("--fix", "--allow", "review", "--use", "ignore", "--attribute", "*.env", "--dry-run").
		WantOutput("spec[0].template[0].spec[0].container[1].env]", "also stops managing", "MODE")
	s.Fix("--allow", "review", "--use", "ignore", "--attribute", "spec[0].replicas").Want(0, id)
	s.Fix("--allow", "review", "--use", "edit", "--attribute", "*.image").Want(0, id)
	s.Fix("--allow", "review").Want(0).WantFixed(id, "apply")
	want := strings.TrimSuffix(strings.Replace(string(source), `"1"`, `"hotfix"`, 1), "}\n") +
		"\n  lifecycle {\n    ignore_changes = [spec[0].replicas]\n  }\n}\n"
	lab.WantEqual(t, "main.tf", s.Read("main.tf"), want)
	state := s.Read("terraform.tfstate")
	if !strings.Contains(state, `"replicas": "5"`) || strings.Contains(state, "DEBUG") {
		t.Errorf("the Deployment should have 5 replicas and no DEBUG:\n%s", state)
	}

	// Keeping the variable adds a new block, and a later change of the image is still deployed.
	patch("7", debug)
	s.Fix("--allow", "review", "--use", "edit").Want(0).WantFixed(id, "edit")
	lab.WantEqual(t, "main.tf with the variable", s.Read("main.tf"), strings.Replace(want, "\"live\"\n          }\n",
		"\"live\"\n          }\n          env {\n"+
			"            name  = \"DEBUG\"\n            value = \"1\"\n          }\n", 1))
	s.WantPlan(nil)
	s.WantPlan(lab.Changes{"kubernetes_deployment_v1.web": "update"}, "-var=tag=2")
}

func TestAConfigMapAndWhatPatchesItStopFighting(t *testing.T) {
	lab.SkipUnlessExhaustive(t)
	t.Parallel()
	engine := lab.WithKubernetes(lab.Current)
	if !lab.InOwnNetwork(t, t.Name(), []lab.Engine{engine}, tools.KubeAPIServer, tools.Etcd) {
		return
	}
	const id = "diff-perpetual:kubernetes_config_map_v1.settings"
	source, err := os.ReadFile("testdata/fight/main.tf")
	if err != nil {
		t.Fatal(err)
	}
	s := lab.NewStack(t, engine, lab.Main(string(source)), lab.Env{"KUBE_CONFIG_PATH": lab.StartCluster(t).Config})
	for range 2 { // the second apply removes the label and the key
		s.Apply()
		wantReported(t, s.Check().Want(0, id).Finding(id), "kubernetes_labels.team", "kubernetes_config_map_v1_data.extra")
	}
	s.Fix("--allow", "review").Want(0).WantFixed(id, "ignore")
	s.WantPlan(nil)
}
