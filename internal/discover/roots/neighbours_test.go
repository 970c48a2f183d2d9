package roots_test

import (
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
		"own/main.tf": module, "plain/main.tf": module, "envs/main.tf": module,
		"envs/prod.tfvars": {Data: []byte(`path = "prod"`)},
		".tfrepair.hcl": {Data: []byte("root \"prod\" {\n dir = \"envs\"\n var_files = [\"envs/prod.tfvars\"]\n}\n" +
			"root \"test\" {\n dir = \"envs\"\n var_files = [\"absent.tfvars\"]\n}\n")},
	})
	if err != nil {
		t.Fatal(err)
	}
	pathsSeenFrom := func(dir string) map[string]string {
		neighbours, err := roots.Neighbours(terraform.Root{Dir: filepath.Join(top, dir)}, nil)
		if err != nil {
			t.Fatal(err)
		}
		paths := map[string]string{}
		for name, snapshot := range neighbours {
			paths[name] = snapshot.Variable("path").Text()
		}
		return paths
	}
	if got := pathsSeenFrom("own"); len(got) > 0 {
		t.Errorf("outside a repository there are the neighbours %v", got)
	}

	if err := os.Mkdir(filepath.Join(top, ".git"), 0o700); err != nil {
		t.Fatal(err)
	}
	want := map[string]string{"plain": "default", "prod": "prod", "test": "default"}
	for _, dir := range []string{"own", "own/.terragrunt-cache/copy"} {
		if got := pathsSeenFrom(dir); !maps.Equal(got, want) {
			t.Errorf("from %s: got %v, want %v", dir, got, want)
		}
	}
}
