//go:build unix

package kube_test

import (
	"encoding/json"
	"strings"
	"testing"

	"tfrepair/internal/config"
	"tfrepair/internal/lab"
)

func takenNames(t *testing.T, cluster *lab.Cluster) {
	const prefix = "resource-orphaned:kubernetes_config_map_v1."
	in := inNamespace(cluster, "taken")
	s := lab.NewStack(t, cluster, release(t, "taken"))
	const live = "made-up-live-value"
	s.Apply("-var=v=" + live) // the chart makes the ConfigMap web
	loseState(s)
	cluster.Create(in+"/configmaps", `{"metadata": {"name": "free"}}`)
	cluster.Create(in+"/configmaps", `{"metadata": {"name": "owned", "ownerReferences": [
		{"apiVersion": "example.com/v1", "kind": "Database", "name": "orders", "uid": "1", "controller": true}]}}`)
	s.Write("main.tf", configMap("free", "taken")+configMap("owned", "taken")+configMap("web", "taken")+
		configMap("new", "taken"))

	if lab.Exhaustive() { // an import does not say which of a release's values are secret
		s.Run("--fix", "--allow", "review", "--dry-run").WantOutput("metadata").WantNoOutput(live)
	}
	report := s.Fix("--allow", "review").Want(2, prefix+"owned", prefix+"web").
		WantFixed(prefix+"free", "import").WantFixed("resource-orphaned:helm_release.web", "import")
	for name, owner := range map[string]string{"owned": "the Database orders", "web": "the Helm release taken/web"} {
		lab.WantSaid(t, report.Finding(prefix+name), owner+" owns it")
		wantNoFix(t, report.Finding(prefix+name))
	}
	if !lab.Exhaustive() {
		return
	}

	// A resource of a second type may not adopt the same object, and a saved plan is checked too.
	s.Write("main.tf", configMap("free", "taken")+`resource "kubernetes_manifest" "twin" {
  manifest = { apiVersion = "v1", kind = "ConfigMap", metadata = { name = "free", namespace = "taken" } }
}`)
	const twin = "resource-orphaned:kubernetes_manifest.twin"
	lab.WantSaid(t, s.Fix("--allow", "review").Want(2, twin).Finding(twin), "kubernetes_config_map_v1.free already manages it")
	s.Terraform("plan", "-out=saved").WantExit(0)
	s.Check("--plan", "saved").Want(2, twin)

	s.Write("main.tf", configMap("free", "taken"))
	s.Apply()
	s.WantPlan(nil)
}

func replacements(t *testing.T, cluster *lab.Cluster) {
	lab.SkipUnlessExhaustive(t)
	in := inNamespace(cluster, "replace")
	const addr = "kubernetes_config_map_v1.a"
	wantTaken := func(report lab.Report, want int) {
		t.Helper()
		if taken := report.Rule("resource-orphaned"); len(taken) != want {
			t.Errorf("the names that are taken: %+v", taken)
		}
	}
	s := lab.NewStack(t, cluster, lab.Main(configMap("a", "replace")))
	s.Apply()
	s.Terraform("taint", addr).WantExit(0)
	wantTaken(s.Check(), 0)
	s.Replace("main.tf", "  metadata {", "  lifecycle { create_before_destroy = true }\n  metadata {")
	wantTaken(s.Check(), 1)
	s.ApplyFails("already exists")

	s.Write("main.tf", strings.Replace(configMap("a", "replace"), `= "a"`, `= "b"`, 1))
	wantTaken(s.Check(), 0)
	cluster.Create(in+"/configmaps", `{"metadata": {"name": "b"}}`)
	wantTaken(s.Check(), 1)
	s.ApplyFails("already exists")
}

// everyType loses a state that has every type that the catalogue marks as run.
func everyType(t *testing.T, cluster *lab.Cluster) {
	lab.SkipUnlessExhaustive(t)
	for _, name := range []string{"types", "types-legacy"} {
		// No controller makes this account here.
		cluster.Create(inNamespace(cluster, name)+"/serviceaccounts", `{"metadata": {"name": "default"}}`)
	}
	both := read(t, "both_spellings.tf")
	legacy := strings.NewReplacer("daemon_set_v1", "daemonset", `_v1"`, `"`, "new", "old",
		`"types"`, `"types-legacy"`)
	s := lab.NewStack(t, cluster, release(t, "types"),
		lab.Files{"v1.tf": both, "legacy.tf": legacy.Replace(both), "main.tf": read(t, "one_spelling.tf")})
	applyWithVolumes(t, s, cluster, "new", "old")
	before, endless := s.State(), s.Plan().Changes // the provider never stops updating some blocks
	loseState(s)

	report := s.Fix("--adopt", "--allow", "review").Want(0)
	imported := map[string]bool{}
	for _, addr := range before.Addresses() {
		report.WantFixed("resource-orphaned:"+addr, "import")
		resourceType, _, _ := strings.Cut(addr, ".")
		imported[resourceType] = true
	}
	s.Apply().WantOutput("0 added", "0 destroyed")
	s.WantPlan(endless)

	var output struct {
		Providers map[string]struct {
			Resources map[string]json.RawMessage `json:"resource_schemas"`
		} `json:"provider_schemas"`
	}
	if err := json.Unmarshal([]byte(s.Terraform("providers", "schema", "-json").Stdout), &output); err != nil {
		t.Fatal(err)
	}
	served := map[string]bool{}
	for _, provider := range output.Providers {
		for resourceType := range provider.Resources {
			served[resourceType] = true
			if _, ok := new(config.File).ImportID(resourceType); !ok {
				t.Errorf("the catalogue lacks %s", resourceType)
			}
		}
	}
	for _, entry := range new(config.File).ImportIDs() {
		if provider, _, _ := strings.Cut(entry.Type, "_"); provider != "kubernetes" && provider != "helm" {
			continue
		}
		if !served[entry.Type] || imported[entry.Type] != (entry.Verified == config.VerifiedRan) {
			t.Errorf("%s is marked %q; served: %t, imported: %t",
				entry.Type, entry.Verified, served[entry.Type], imported[entry.Type])
		}
	}
}

// applyWithVolumes does the work of the controller that the provider waits for when it creates a volume.
func applyWithVolumes(t *testing.T, s *lab.Stack, cluster *lab.Cluster, names ...string) {
	t.Helper()
	var output strings.Builder
	apply := s.TerraformCommand("apply", "-auto-approve", "-no-color")
	apply.Stderr = &output
	if err := apply.Start(); err != nil {
		t.Fatal(err)
	}
	done := make(chan error, 1)
	go func() { done <- apply.Wait() }()
	for _, name := range names {
		path := "/api/v1/persistentvolumes/" + name
		lab.Eventually(t, "the volume "+name, func() bool { return len(done) > 0 || cluster.Has(path) })
		if len(done) == 0 {
			cluster.Patch(path+"/status", `{"status": {"phase": "Available"}}`)
		}
	}
	if err := <-done; err != nil {
		t.Fatalf("the apply failed (%v):\n%s", err, &output)
	}
}

// The provider does not mark the data of a Secret as sensitive if the Secret is written as a manifest.
func manifestSecrets(t *testing.T, cluster *lab.Cluster) {
	lab.SkipUnlessExhaustive(t)
	const id, live = "resource-orphaned:kubernetes_manifest.", "bWFkZS11cC1saXZlLXBhc3N3b3Jk"
	in := inNamespace(cluster, "secrets")
	files := lab.Main(`resource "random_password" "p" { length = 20 }`)
	for name, data := range map[string]string{
		"same": `"` + live + `"`, "other": `base64encode("another")`, "lost": "base64encode(random_password.p.result)",
	} {
		cluster.Create(in+"/secrets", `{"data": {"password": "`+live+`"}, "metadata": {"name": "`+name+`", "annotations":
			{"kubectl.kubernetes.io/last-applied-configuration": "{\"data\": {\"password\": \"`+live+`\"}}"}}}`)
		files[name+".tf"] = `resource "kubernetes_manifest" "` + name + `" {
  manifest = {
    apiVersion = "v1", kind = "Secret", metadata = { name = "` + name + `", namespace = "secrets" }
    data = { password = ` + data + ` }
  }
}
`
	}
	s := lab.NewStack(t, cluster, files)
	s.Run("check", "--verbose").WantExit(2).WantNoOutput(live)
	report := s.Fix("--allow", "review").Want(2, id+"lost", id+"other").WantFixed(id+"same", "import")
	for _, name := range []string{"lost", "other"} {
		lab.WantSaid(t, report.Finding(id+name), "overwrite the secret")
	}
}

func generatedNames(t *testing.T, cluster *lab.Cluster) {
	lab.SkipUnlessExhaustive(t)
	const id = "resource-orphaned:kubernetes_config_map_v1."
	in := inNamespace(cluster, "generated")
	generated := func(name string) string {
		return strings.Replace(configMap(name, "generated"), "name     ",
			"annotations = { \"kubernetes.io/description\" = \"x\" }\ngenerate_name", 1)
	}
	s := lab.NewStack(t, cluster, lab.Main(generated("one")+generated("two")))
	s.Apply()
	before := s.State().Attr("kubernetes_config_map_v1.one", "id")
	loseState(s)
	cluster.Create(in+"/configmaps", `{"metadata": {"generateName": "two",
		"annotations": {"kubernetes.io/description": "x"}}}`)
	s.Write("new.tf", generated("new"))

	s.Check().Want(0) // such a create does not fail
	s.Fix("--adopt", "--allow", "review").Want(2, id+"two").WantFixed(id+"one", "import")
	if now := s.State().Attr("kubernetes_config_map_v1.one", "id"); now != before {
		t.Errorf("%s was adopted in place of %s", now, before)
	}
}

// Helm's replace option reuses a name only if that release has failed or was uninstalled.
func replacedRelease(t *testing.T, cluster *lab.Cluster) {
	lab.SkipUnlessExhaustive(t)
	inNamespace(cluster, "reuse")
	s := lab.NewStack(t, cluster, release(t, "reuse"))
	s.Replace("release.tf", "  chart ", "  replace = true\n  chart ")
	s.Apply()
	loseState(s)
	s.Check().Want(2, "resource-orphaned:helm_release.web")
	s.ApplyFails("still in use")
}

// The provider replaces such an object for any change, and a plain import leaves the manifest to be filled in.
func customResourcesWithoutSchema(t *testing.T, cluster *lab.Cluster) {
	lab.SkipUnlessExhaustive(t)
	inNamespace(cluster, "schemaless")
	cluster.Create("/apis/apiextensions.k8s.io/v1/customresourcedefinitions", `{
		"metadata": {"name": "tasks.example.com"},
		"spec": {"group": "example.com", "scope": "Namespaced", "names": {"plural": "tasks", "kind": "Task"},
			"versions": [{"name": "v1", "served": true, "storage": true,
				"schema": {"openAPIV3Schema": {"type": "object", "x-kubernetes-preserve-unknown-fields": true}}}]}}`)
	s := lab.NewStack(t, cluster, lab.Main(`resource "kubernetes_manifest" "it" {
  for_each = { same = 1, changed = 2 }
  manifest = {
    apiVersion = "example.com/v1", kind = "Task", metadata = { name = each.key, namespace = "schemaless" }
    spec       = { steps = ["build", "test"], retries = each.value }
  }
}`))
	s.Apply()
	loseState(s)
	s.Replace("main.tf", "changed = 2", "changed = 3")

	const same, changed = `kubernetes_manifest.it["same"]`, `kubernetes_manifest.it["changed"]`
	s.Fix("--adopt", "--allow", "review").Want(2, "resource-orphaned:"+changed).
		WantFixed("resource-orphaned:"+same, "import")
	s.WantPlan(lab.Changes{changed: "create"})
}
