//go:build unix

package kube_test

import (
	"testing"

	"tfrepair/internal/lab"
)

func blockedNamespace(t *testing.T, cluster *lab.Cluster) {
	const id = "deletion-blocked:kubernetes_namespace_v1.old"
	s := lab.NewStack(t, cluster, lab.Main(`resource "kubernetes_namespace_v1" "old" {
  metadata { name = "old" }
  timeouts { delete = "1s" }
}
`))
	s.Apply()
	cluster.Create("/api/v1/namespaces/old/configmaps", `{"metadata": {"name": "kept", "finalizers": ["example.com/backup"]}}`)
	s.Write("failed.log", s.ApplyFails("context deadline exceeded", "-destroy").Output())

	report := s.Check("--log", "failed.log").Want(2, id)
	lab.WantSaid(t, report.Finding(id), "finalizer kubernetes", "ConfigMap kept", "example.com/backup")
	wantNoFix(t, report.Finding(id))
	if len(report.Findings()) != 1 {
		t.Errorf("the log's error is left unexplained: %+v", report.Findings())
	}
	if !lab.Exhaustive() {
		return
	}

	// The delete still has a separate finding, which says what else is deleted with it.
	if findings := s.Check("--destroy"); len(findings.Rule("deletion-blocked")) != 1 || len(findings.Findings()) < 2 {
		t.Errorf("the destroy plan has %+v", findings.Findings())
	}
	s.Write("more.tf", configMap("a", "old")+configMap("b", "old"))
	s.Check().Want(2, "deletion-blocked:namespace/old")
	s.ApplyFails("because it is being terminated")

	// An object that is being deleted is not adopted.
	loseState(s)
	s.Fix("--adopt", "--allow", "review").Want(2, id)
}

func blockedObject(t *testing.T, cluster *lab.Cluster) {
	lab.SkipUnlessExhaustive(t)
	const id = "deletion-blocked:kubernetes_config_map_v1.a"
	in := inNamespace(cluster, "held")
	s := lab.NewStack(t, cluster, lab.Main(configMap("a", "held")))
	s.Apply()
	cluster.Patch(in+"/configmaps/a", `{"metadata": {"finalizers": ["example.com/backup"]}}`)
	if blocked := s.Check("--destroy").Rule("deletion-blocked"); len(blocked) > 0 {
		t.Errorf("a finalizer alone blocks nothing: %+v", blocked)
	}

	cluster.Delete(in + "/configmaps/a")
	loseState(s)
	lab.WantSaid(t, s.Check().Want(2, id).Finding(id), "example.com/backup", "create will fail")
	s.ApplyFails("object is being deleted")

	cluster.Patch(in+"/configmaps/a", `{"metadata": {"finalizers": null}}`)
	s.Check().Want(0)
	s.Apply()
}
