// Package hooks_test runs the recipes of docs/hooks.md as they are written there, and
// each way of installing tfrepair.
package hooks_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"

	"tfrepair/internal/lab"
)

const orphaned = "vault-mount-orphaned"

func read(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

// recipe returns the code block whose first line is a comment with this file name.
func recipe(t *testing.T, name string) string {
	t.Helper()
	_, rest, found := strings.Cut(read(t, lab.Checkout(t, "docs", "hooks.md")), "\n# "+name+"\n")
	if !found {
		t.Fatalf("docs/hooks.md has no %s", name)
	}
	block, _, _ := strings.Cut(rest, "```")
	return block
}

func decode[V any](t *testing.T, text string) (value V) {
	t.Helper()
	if err := yaml.Unmarshal([]byte(text), &value); err != nil {
		t.Fatal(err)
	}
	return value
}

// halfMade creates the half-made Vault mount in a directory of a new repository, with tfrepair on the PATH.
func halfMade(t *testing.T, dir string) (repo, root *lab.Stack, vault *lab.Vault) {
	t.Helper()
	vault = lab.StartVault(t)
	repo = lab.NewStack(t, vault)
	repo.Link(lab.Binary(t))
	root = repo.Root(dir, lab.Case(lab.HalfMadeMountCase))
	lab.HalfMakeMount(root, vault)
	return repo, root, vault
}

func configured(vault *lab.Vault) bool { return vault.Read(lab.JWTMountPath+"/config") != nil }

func git(t *testing.T, stack *lab.Stack, args ...string) string {
	t.Helper()
	args = append([]string{"-c", "user.name=lab", "-c", "user.email=lab@example.test", "-c", "init.defaultBranch=main"},
		args...)
	return strings.TrimSpace(lab.Exec(t, stack.Program("git", args...)).WantExit(0).Stdout)
}

func commitAll(t *testing.T, stack *lab.Stack) {
	t.Helper()
	git(t, stack, "init", "--quiet")
	git(t, stack, "add", "--all")
	git(t, stack, "commit", "--quiet", "--message=Everything")
}

const tag = "v9.8.7"

// published is a git repository of this checkout as it is now, committed or not.
func published(t *testing.T) *lab.Stack {
	t.Helper()
	repo := lab.NewStack(t)
	list := exec.Command("git", "ls-files", "-z", "--cached", "--others", "--exclude-standard")
	list.Dir = lab.Checkout(t)
	for name := range strings.SplitSeq(lab.Exec(t, list).WantExit(0).Stdout, "\x00") {
		// The last name is empty, and a tracked file may have been deleted.
		if text, err := os.ReadFile(filepath.Join(list.Dir, name)); err == nil {
			repo.Write(name, string(text))
		}
	}
	commitAll(t, repo)
	git(t, repo, "tag", tag)
	return repo
}

// withGo lets a stack build tfrepair from the caches that this test was built from.
func withGo(t *testing.T, stack *lab.Stack) *lab.Stack {
	t.Helper()
	env := decode[lab.Env](t, lab.Exec(t, exec.Command("go", "env", "-json", "GOROOT", "GOCACHE",
		"GOMODCACHE", "GOFLAGS", "CGO_ENABLED")).WantExit(0).Stdout)
	env["GOPROXY"] = "off"
	env["PATH"] = filepath.Join(env["GOROOT"], "bin") + ":" + stack.Getenv("PATH")
	// With telemetry on, the go command leaves a child writing to a home that is about to be removed.
	stack = stack.With(env)
	lab.Exec(t, stack.Program(filepath.Join(env["GOROOT"], "bin", "go"), "telemetry", "off")).WantExit(0)
	return stack
}
