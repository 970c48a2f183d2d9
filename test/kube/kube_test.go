//go:build unix

// Package kube_test runs the built binary with the real kubernetes and helm providers, on a real API server.
package kube_test

import (
	"fmt"
	"os"
	"testing"

	"tfrepair/internal/lab"
)

// TestOnOneCluster shares a server, which is slow to start. Each subtest uses different names.
func TestOnOneCluster(t *testing.T) {
	t.Parallel()
	cluster := lab.StartCluster(t)
	for name, test := range map[string]func(*testing.T, *lab.Cluster){
		"a killed upgrade":       killedUpgrade,
		"a killed install":       killedInstall,
		"a dead login":           deadLogin,
		"the ways to log in":     waysToLogIn,
		"taken names":            takenNames,
		"random names":           randomNames,
		"no schema":              customResourcesWithoutSchema,
		"secrets in manifests":   manifestSecrets,
		"binary secrets":         binarySecrets,
		"generated names":        generatedNames,
		"replacements":           replacements,
		"a replaced release":     replacedRelease,
		"a blocked namespace":    blockedNamespace,
		"a blocked object":       blockedObject,
		"drift":                  drift,
		"every type is imported": everyType,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			test(t, cluster.For(t))
		})
	}
}

// inNamespace makes a namespace, and returns the path of its core objects.
func inNamespace(cluster *lab.Cluster, name string) string {
	cluster.Create("/api/v1/namespaces", fmt.Sprintf(`{"metadata": {"name": %q}}`, name))
	return "/api/v1/namespaces/" + name
}

func configMap(name, namespace string) string {
	return fmt.Sprintf("resource \"kubernetes_config_map_v1\" %q {\n  metadata {\n    name      = %[1]q\n"+
		"    namespace = %q\n  }\n}\n", name, namespace)
}

// release gives a root the chart, and a release of it named web.
func release(t *testing.T, namespace string) lab.Files {
	t.Helper()
	return lab.Files{
		"chart/Chart.yaml":         read(t, "chart/Chart.yaml"),
		"chart/templates/all.yaml": read(t, "chart/templates/all.yaml"),
		"release.tf": fmt.Sprintf(`
variable "v" { default = "1" }
resource "helm_release" "web" {
  name      = "web"
  namespace = %q
  chart     = "./chart"
  values    = ["v: ${var.v}"]
}
`, namespace),
	}
}

// loseState also removes the backup, so that the state cannot be restored from it.
func loseState(s *lab.Stack) {
	for _, name := range []string{"terraform.tfstate", "terraform.tfstate.backup"} {
		if s.Exists(name) {
			s.Remove(name)
		}
	}
}

func read(t *testing.T, name string) string {
	t.Helper()
	text, err := os.ReadFile("testdata/" + name)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func wantNoFix(t *testing.T, f lab.Finding) {
	t.Helper()
	if len(f.Fixes) > 0 {
		t.Errorf("%s offers %+v", f.ID, f.Fixes)
	}
}
