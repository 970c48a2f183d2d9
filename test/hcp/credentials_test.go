package hcp_test

import (
	"fmt"
	"slices"
	"testing"

	"tfrepair/internal/lab"
	"tfrepair/internal/lab/fakehcp"
)

func (s scene) wantOnlyTheCredentialsNote() {
	s.t.Helper()
	if found := s.check(1).Want(0).Findings(); len(found) != 1 || found[0].ID != "unchecked:workspace-credentials" {
		s.t.Errorf("the findings are %+v", found)
	}
}

func TestCredentialsOfTheWorkspaceGiveOneNote(t *testing.T) {
	inEachKind(t, noSample, func(t *testing.T, settings fakehcp.Settings) {
		s, vault := vaultScene(t, settings, true)
		vault.Write("sys/policies/acl/read", lab.Data{"policy": "# nothing"})
		s.Setenv("VAULT_TOKEN", "of-another-server")
		s.wantOnlyTheCredentialsNote()
		if asked := s.Elsewhere.Requests(""); len(asked) > 0 {
			t.Errorf("this machine's Vault was asked %v", asked)
		}

		// With --adopt the provider looks for the object in a remote run, which has the credentials.
		const id = "resource-orphaned:vault_policy.read"
		s.fix(4, "--adopt", "--only", id).WantFixed(id, "import")
		wantIn(t, s.Read("imports.tf"), "vault_policy.read")
	})
}

func TestTheChecksOfAWSAreOneNoteToo(t *testing.T) {
	t.Parallel()
	lab.SkipUnlessExhaustive(t)
	kvs := lab.StartKVS(t)
	local := lab.NewStack(t, kvs)
	settings := fakehcp.Settings{Variables: []fakehcp.Variable{{Name: "endpoint", Value: kvs.URL}}}
	for _, name := range []string{
		"AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY", "AWS_REGION", "AWS_ENDPOINT_URL", "HTTP_PROXY",
	} {
		settings.Variables = append(settings.Variables, fakehcp.Variable{
			Name: name, Value: local.Getenv(name), Environment: true, Sensitive: name == "AWS_SECRET_ACCESS_KEY",
		})
	}
	// The plan creates a store, and only a call to AWS can show whether that store already exists.
	s := newScene(t, settings, lab.Case("kvs/stale-store-etag"))
	s.wantOnlyTheCredentialsNote()
	s.run(1, "check").WantNoOutput("No problems")
}

const inCluster = `
provider "kubernetes" {
  host                   = %[1]q
  cluster_ca_certificate = file("ca.pem")
}

provider "helm" {
  kubernetes = { host = %[1]q, cluster_ca_certificate = file("ca.pem") }
}

resource "kubernetes_config_map_v1" "taken" {
  metadata { name = "taken" }
}

resource "helm_release" "web" {
  name  = "web"
  chart = "./chart"
}`

const otherPriority = `
resource "kubernetes_priority_class_v1" "urgent" {
  metadata { name = "urgent" }
  value = 7
}`

func TestTheChecksOfKubernetesAreOneNoteToo(t *testing.T) {
	lab.SkipUnlessExhaustive(t)
	shared := lab.StartCluster(t)
	shared.Create("/api/v1/namespaces/default/configmaps", `{"metadata": {"name": "taken"}}`)
	shared.Create("/apis/scheduling.k8s.io/v1/priorityclasses", `{"metadata": {"name": "urgent"}, "value": 5}`)
	// The lab's mirror lacks these two providers, so init takes them from a stack that has links to them.
	plugins := "-plugin-dir=" + lab.NewStack(t, shared, lab.Main("\n")).Path(".terraform/providers")
	inEachKind(t, noSample, func(t *testing.T, settings fakehcp.Settings) {
		// This machine has a kubeconfig for the same cluster. If tfrepair used it, it would find the ConfigMap.
		s := newScene(t, settings, shared.For(t), lab.Env{"TF_CLI_ARGS_init": plugins}, lab.Files{
			"cluster.tf":       fmt.Sprintf(inCluster, shared.URL),
			"chart/Chart.yaml": "apiVersion: v2\nname: web\nversion: 1.0.0\n",
		})
		s.Write("ca.pem", s.Read(shared.CAFile))
		setToken := func(sensitive bool) {
			s.set(func(w *fakehcp.Settings) {
				w.Variables = slices.Concat(variables, []fakehcp.Variable{
					{Name: "KUBE_TOKEN", Value: shared.Token, Environment: true, Sensitive: sensitive},
					{Name: "TF_CLI_ARGS_init", Value: plugins, Environment: true},
				})
			})
		}
		setToken(true)
		s.wantOnlyTheCredentialsNote()

		// Once tfrepair can read the token it finds the ConfigMap, with no further run.
		const id = "resource-orphaned:kubernetes_config_map_v1.taken"
		setToken(false)
		report := s.check(1).Want(2, id)
		report.WantNoOutput(shared.Token)
		if fixes := report.Finding(id).Fixes; len(fixes) != 1 {
			t.Errorf("want the import block once, got %+v", fixes)
		}
		// An import and an edit are the same fix here, so --use accepts either kind.
		use := map[bool]string{false: "import", true: "edit"}[settings.VCS]
		s.fix(3, "--use", use).Want(0).WantFixed(id, "import")
		s.wantPlan("1 to import")

		// Only the proof can show that the next apply would replace an object, because of its other value.
		const urgent = "resource-orphaned:kubernetes_priority_class_v1.urgent"
		imports := s.Read("imports.tf")
		s.Write("urgent.tf", otherPriority)
		wantIn(t, s.fix(2).Want(2, urgent).Finding(urgent).Reason, "replace")
		if s.Read("imports.tf") != imports {
			t.Errorf("imports.tf is now\n%s", s.Read("imports.tf"))
		}
	})
}
