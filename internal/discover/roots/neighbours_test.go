package roots_test

import (
	"errors"
	"maps"
	"os"
	"path/filepath"
	"testing"
	"testing/fstest"

	"tfrepair/internal/discover/roots"
	"tfrepair/internal/terraform"
)

func TestNeighbours(t *testing.T) {
	top := t.TempDir()
	module := &fstest.MapFile{Data: []byte(`variable "path" { default = "default" }`)}
	err := os.CopyFS(top, fstest.MapFS{
		"own/main.tf": module, "plain/main.tf": module, "envs/main.tf": module, "far/down/main.tf": module,
		"envs/prod.tfvars": {Data: []byte(`path = "prod"`)},
		".tfrepair.hcl": {Data: []byte("root \"prod\" {\n dir = \"envs\"\n var_files = [\"envs/prod.tfvars\"]\n}\n" +
			"root \"test\" {\n dir = \"envs\"\n var_files = [\"absent.tfvars\"]\n}\n")},
	})
	if err != nil {
		t.Fatal(err)
	}
	pathsSeenFrom := func(dir string) map[string]string {
		neighbours, _, err := roots.Neighbours(terraform.Root{Dir: filepath.Join(top, dir)}, nil)
		if err != nil {
			t.Fatal(err)
		}
		paths := map[string]string{}
		for _, neighbour := range neighbours {
			paths[neighbour.Name] = neighbour.Snapshot.Variable("path").Text()
		}
		return paths
	}
	want := map[string]string{"plain": "default", "prod": "prod", "test": "default", "far/down": "default"}
	wantSeenFrom := func(dir string) {
		t.Helper()
		if got := pathsSeenFrom(dir); !maps.Equal(got, want) {
			t.Errorf("from %s: got %v, want %v", dir, got, want)
		}
	}
	wantSeenFrom("own") // by way of .tfrepair.hcl

	git := filepath.Join(top, ".git")
	if err := os.Mkdir(git, 0o700); err != nil {
		t.Fatal(err)
	}
	wantSeenFrom("own")
	wantSeenFrom("own/.terragrunt-cache/copy")

	if err := errors.Join(os.Remove(git), os.Remove(filepath.Join(top, ".tfrepair.hcl"))); err != nil {
		t.Fatal(err)
	}
	want = map[string]string{"plain": "default", "envs": "default"}
	wantSeenFrom("own")
}
