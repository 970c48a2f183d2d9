//go:build unix

package kube_test

import (
	"fmt"
	"strings"
	"testing"

	"tfrepair/internal/lab"
)

// randomNames loses the state of ConfigMaps that are named after random values.
func randomNames(t *testing.T, cluster *lab.Cluster) {
	lab.SkipUnlessExhaustive(t)
	in := inNamespace(cluster, "random")
	var main strings.Builder
	for pet, words := range map[string]int{"pair": 2, "twice": 2, "single": 1, "bare": 1, "drifted": 2, "worded": 2} {
		fmt.Fprintf(&main, "resource \"random_pet\" %q { length = %d }\n", pet, words)
	}
	for name, text := range map[string]string{
		"a": "a1-${random_pet.pair.id}-app", "b": "b1-${random_pet.pair.id}-app",
		"c": "c1-${random_pet.twice.id}-app", "d": "d1-${random_pet.single.id}-app", "e": "${random_pet.bare.id}",
		"f": "f1-${random_pet.drifted.id}-app", "g": "g1-${random_pet.drifted.id}-app",
		"h": "h1-${random_pet.worded.id}-app",
	} {
		fmt.Fprintf(&main, `resource "kubernetes_config_map_v1" %q {
  metadata {
    name      = "%s"
    namespace = "random"
  }
  data = { key = "ours" }
}
`, name, text)
	}
	s := lab.NewStack(t, cluster, lab.Main(main.String()))
	s.Apply()
	applied := s.State()
	loseState(s)
	cluster.Create(in+"/configmaps", `{"metadata": {"name": "a1-other-name-app"}}`)
	cluster.Create(in+"/configmaps", `{"metadata": {"name": "c1-other-name-app"}}`)
	cluster.Patch(in+"/configmaps/f1-"+applied.Attr("random_pet.drifted", "id")+"-app", `{"data": {"key": "theirs"}}`)

	const prefix = "resource-orphaned:random_pet."
	report := s.Fix("--adopt", "--allow", "review")
	report.WantFixed(prefix+"pair", "import").WantOffer(prefix+"single", "import", "destructive").WantExit(2)
	for pet, why := range map[string]string{
		"twice": "several values that fit", "bare": "any name of that form would fit", "drifted": "in its data.key",
	} {
		lab.WantSaid(t, report.Finding(prefix+pet), why)
		wantNoFix(t, report.Finding(prefix+pet))
	}
	adopted := s.State()
	if got := adopted.Addresses(); len(got) != 5 {
		t.Errorf("adopted %v, want random_pet.pair, random_pet.worded and their three objects", got)
	}
	for _, address := range adopted.Addresses() {
		if got, want := adopted.Attr(address, "id"), applied.Attr(address, "id"); got != want {
			t.Errorf("%s has the id %s, want %s", address, got, want)
		}
	}
}

// binarySecrets loses the state of Secrets with binary_data, which an import reads into data.
func binarySecrets(t *testing.T, cluster *lab.Cluster) {
	lab.SkipUnlessExhaustive(t)
	in := inNamespace(cluster, "binary")
	s := lab.NewStack(t, cluster, lab.Main(`
resource "kubernetes_secret_v1" "it" {
  for_each = { mixed = { host = "db" }, binary = null, changed = { host = "db" }, bytes = null, other = null }
  metadata {
    name      = each.key
    namespace = "binary"
  }
  data        = each.value
  binary_data = { text = base64encode("made-up"), bytes = each.key == "bytes" ? "Qf/+QgBD" : "QQBC" }
}`))
	s.Apply()
	loseState(s)
	cluster.Patch(in+"/secrets/changed", `{"data": {"text": "b3RoZXI="}}`)
	cluster.Patch(in+"/secrets/other", `{"data": {"text": "b3RoZXI="}}`)
	cluster.Patch(in+"/secrets/bytes", `{"data": {"bytes": "Qf38QgBD"}}`) // only bytes that are not UTF-8 differ

	const prefix = "resource-orphaned:kubernetes_secret_v1.it"
	report := s.Fix("--adopt", "--allow", "review")
	report.WantFixed(prefix+`["mixed"]`, "import").WantFixed(prefix+`["binary"]`, "import")
	for _, name := range []string{"changed", "other", "bytes"} {
		finding := report.Finding(prefix + `["` + name + `"]`)
		wantNoFix(t, finding)
		lab.WantSaid(t, finding, "overwrite the secret")
	}
	report.WantNoOutput("made-up")
	s.Apply(`-target=kubernetes_secret_v1.it["mixed"]`, `-target=kubernetes_secret_v1.it["binary"]`)
	for _, name := range []string{"mixed", "binary"} {
		if data := cluster.Get(in + "/secrets/" + name).Data; data["bytes"] != "QQBC" || data["text"] == "" {
			t.Errorf("after the apply, %s has the data %v", name, data)
		}
	}
}
