//go:build unix

package launcher_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"tfrepair/internal/launcher"
)

func launch(t *testing.T, env map[string]string) (stderr string) {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), os.Args[0])
	for name, value := range env {
		cmd.Env = append(cmd.Env, name+"="+value)
	}
	output, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	return string(output)
}

func TestTheEngineGetsTheHiddenVariablesAndNoOrders(t *testing.T) {
	stdout := filepath.Join(t.TempDir(), "stdout")
	if err := os.WriteFile(stdout, nil, 0o600); err != nil {
		t.Fatal(err)
	}
	env := map[string]string{
		launcher.Engine: "/usr/bin/env", launcher.Stdout: stdout, "TF_LOG": "a=b", "TF_VAR_empty": "", "OTHER": "1",
	}
	launcher.Hide(env, []string{"TF_LOG", "TF_VAR_empty"})
	env["TF_LOG"] = "" // as terraform-exec does
	launch(t, env)

	output, _ := os.ReadFile(stdout)
	got := slices.Sorted(strings.FieldsSeq(string(output)))
	if want := []string{"OTHER=1", "TF_LOG=a=b", "TF_VAR_empty="}; !slices.Equal(got, want) {
		t.Errorf("the engine's environment is %q, want %q", got, want)
	}
}

func TestTheLauncherStartsBeforeMostPackages(t *testing.T) {
	trace := launch(t, map[string]string{launcher.Engine: "/usr/bin/env", "GODEBUG": "inittrace=1"})
	if !strings.Contains(trace, "init os ") || strings.Contains(trace, "init unicode ") {
		t.Errorf("these packages were initialised first:\n%s", trace)
	}
}
