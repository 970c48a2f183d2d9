//go:build unix

package kube_test

import (
	"maps"
	"testing"

	"tfrepair/internal/lab"
)

const stuck = "release-stuck:helm_release.web"

// killApply starts an apply whose hook never ends, and kills it with its provider once the hook exists.
func killApply(s *lab.Stack, cluster *lab.Cluster, namespace string) {
	s.KillApply(func(string) bool { return cluster.Has("/apis/batch/v1/namespaces/" + namespace + "/jobs/web") },
		"-auto-approve", "-var=v=hang")
}

func killedUpgrade(t *testing.T, cluster *lab.Cluster) {
	in := inNamespace(cluster, "upgrade")
	first, second := in+"/secrets/sh.helm.release.v1.web.v1", in+"/secrets/sh.helm.release.v1.web.v2"
	s := lab.NewStack(t, cluster, release(t, "upgrade"))
	s.Apply()
	killApply(s, cluster, "upgrade")
	deployed, pending := cluster.Get(first), cluster.Get(second)

	report := s.Run("--fix", "--allow", "review", "--format", "json").Report()
	report.Want(2, stuck).WantOffer(stuck, "unlock", "destructive")
	lab.WantSaid(t, report.Finding(stuck), "pending-upgrade since 2", "revision 1 is deployed")

	s.Fix("--allow", "destructive", "--only", stuck).Want(0).WantFixed(stuck, "unlock")
	if cluster.Has(second) || cluster.Get(first).Metadata.ResourceVersion != deployed.Metadata.ResourceVersion {
		t.Fatal("only the pending revision should be gone")
	}

	s.Run("undo").WantExit(0)
	if back := cluster.Get(second); !maps.Equal(back.Data, pending.Data) ||
		!maps.Equal(back.Metadata.Labels, pending.Metadata.Labels) {
		t.Fatalf("undo has put back %+v", back.Metadata)
	}
	if lab.Exhaustive() {
		s.ApplyFails("another operation (install/upgrade/rollback) is in progress", "-var=v=2")
	}

	s.Run("--fix", "--allow", "destructive", "--only", stuck).WantExit(0)
	s.Apply("-var=v=2")
	s.Run("undo").WantExit(1).WantOutput("new revision 2")
	if cluster.Get(in + "/configmaps/web").Data["v"] != "2" || cluster.Get(second).Metadata.Labels["status"] != "deployed" {
		t.Error("the upgrade is not deployed")
	}
}

// A killed install leaves nothing in the state. This release keeps its records in ConfigMaps.
func killedInstall(t *testing.T, cluster *lab.Cluster) {
	lab.SkipUnlessExhaustive(t)
	in := inNamespace(cluster, "install")
	s := lab.NewStack(t, cluster, release(t, "install"), lab.Main(`provider "helm" { helm_driver = "configmap" }`))
	killApply(s, cluster, "install")
	made := cluster.Get(in + "/configmaps/web")
	s.Write("failed.log", s.ApplyFails("still in use").Output())

	report := s.Check("--adopt", "--log", "failed.log").Want(2, stuck)
	lab.WantSaid(t, report.Finding(stuck), "pending-install")
	if notes := report.Rule("unchecked"); len(notes) > 0 {
		t.Errorf("the log's error is left unexplained: %+v", notes)
	}
	s.Fix("--allow", "destructive", "--only", stuck).Want(0).WantFixed(stuck, "unlock")
	s.Apply()
	if now := cluster.Get(in + "/configmaps/web"); now.Metadata.UID != made.Metadata.UID || now.Data["v"] != "1" {
		t.Errorf("the install should have taken over the ConfigMap, which is %+v", now)
	}
}
