//go:build unix

package kube_test

import (
	"testing"

	"tfrepair/internal/lab"
)

func drift(t *testing.T, cluster *lab.Cluster) {
	in := inNamespace(cluster, "drift")
	const id, web = "drift:kubernetes_deployment_v1.web", "/apis/apps/v1/namespaces/drift/deployments/web"
	s := lab.NewStack(t, cluster, lab.Main(read(t, "drift.tf")))
	s.Apply()
	cluster.Patch(web+"?fieldManager=kubectl-set",
		`{"spec": {"template": {"spec": {"containers": [{"name": "proxy"}, {"name": "web", "image": "web:hotfix"}]}}}}`)
	cluster.Patch(web+"?fieldManager=autoscaler", `{"spec": {"replicas": 5}}`)
	cluster.Patch(web+"?fieldManager=tidy", `{"metadata": {"labels": {"team": null}}}`)

	lab.WantSaid(t, s.Check().Want(0, id).Finding(id),
		"container.1.image was set by the field manager kubectl-set, whose last change was at 2",
		"replicas was set by the field manager autoscaler", "no record of who changed metadata.0.labels.team")
	if !lab.Exhaustive() {
		return
	}

	s.Write("main.tf", `resource "kubernetes_manifest" "m" {
  manifest = { apiVersion = "v1", kind = "ConfigMap", metadata = { name = "m", namespace = "drift" }, data = { a = "1" } }
}`)
	s.Apply()
	cluster.Patch(in+"/configmaps/m?fieldManager=kubectl-edit", `{"data": {"a": "2"}}`)
	const manifest = "drift:kubernetes_manifest.m"
	lab.WantSaid(t, s.Check().Want(0, manifest).Finding(manifest), "was set by the field manager kubectl-edit")
}
