//go:build unix

package kube_test

import (
	"fmt"
	"testing"

	"tfrepair/internal/lab"
)

func deadLogin(t *testing.T, cluster *lab.Cluster) {
	inNamespace(cluster, "login")
	const id, token = "login-invalid:helm", "made-up-dead-token"
	s := lab.NewStack(t, cluster, release(t, "login"), lab.Main(configMap("a", "login")+configMap("b", "login")))
	dead := s.With(lab.Env{"KUBE_TOKEN": token})

	// A plan that only creates sends no request, and passes.
	dead.Check().Want(2, id)
	if !lab.Exhaustive() {
		return
	}

	s.Write("manifest.tf", `resource "kubernetes_manifest" "c" {
  manifest = { apiVersion = "v1", kind = "ConfigMap", metadata = { name = "c", namespace = "login" } }
}`)
	s.Apply()
	dead.Check().Want(2, id)
	dead.Run("check", "--verbose").WantOutput("KUBE_TOKEN").WantNoOutput(token)

	// The helm provider treats a release that it cannot read as deleted.
	dead.WantPlan(lab.Changes{"helm_release.web": "create"}, "-target=helm_release.web")
	dead.Check("--target", "helm_release.web").Want(2, id)
	s.With(lab.Env{"KUBE_HOST": s.Elsewhere.URL}).Check("--target", "helm_release.web").Want(2, id)
}

// Each root has its credentials only in its provider block, and finds that a name is taken only if it logs in.
func waysToLogIn(t *testing.T, cluster *lab.Cluster) {
	lab.SkipUnlessExhaustive(t)
	in := inNamespace(cluster, "ways")
	cluster.Create(in+"/configmaps", `{"metadata": {"name": "a"}}`)
	server := fmt.Sprintf("host = %q\ncluster_ca_certificate = file(%q)\n", cluster.URL, cluster.CAFile)
	const exec = `{
  api_version = "client.authentication.k8s.io/v1"
  command     = "sh"
  args        = ["login.sh"]
  env         = { TOKEN = var.token }
}
`
	s := lab.NewStack(t, lab.WithKubernetes(lab.Current), release(t, "ways"), lab.Env{"TF_VAR_token": cluster.Token},
		lab.Files{
			"login.sh": `[ -n "$LOGGED_OUT" ] && { echo "your session has expired" >&2; exit 1; }
echo '{"apiVersion": "client.authentication.k8s.io/v1", "kind": "ExecCredential", "status": {"token": "'$TOKEN'"}}'`,
			"providers.tf": "variable \"token\" {}\nprovider \"kubernetes\" {\n" + server + "exec " + exec + "}\n" +
				"provider \"helm\" {\nkubernetes = {\n" + server + "exec = " + exec + "}\n}\n",
		})
	s.Apply()
	loseState(s)
	s.Write("main.tf", configMap("a", "ways"))
	s.Check().Want(2, "resource-orphaned:helm_release.web", "resource-orphaned:kubernetes_config_map_v1.a")

	report := s.With(lab.Env{"LOGGED_OUT": "1"}).Check().Want(2, "login-invalid:helm")
	lab.WantSaid(t, report.Finding("login-invalid:helm"), "your session has expired")
}
