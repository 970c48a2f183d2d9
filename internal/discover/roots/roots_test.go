package roots

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"tfrepair/internal/config"
)

type files map[string]string

func (f files) write(t *testing.T) {
	t.Helper()
	for name, text := range f {
		if err := os.MkdirAll(filepath.Dir(name), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(name, []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
}

func inProject(t *testing.T, project files) {
	t.Helper()
	t.Chdir(t.TempDir())
	files{".git/HEAD": ""}.write(t)
	project.write(t)
}

func mustFind(t *testing.T, dir string) []Root {
	t.Helper()
	found, err := Find(dir, nil)
	if err != nil {
		t.Fatal(err)
	}
	return found
}

func labels(found []Root) string {
	var names []string
	for _, root := range found {
		name := root.Label()
		if root.Terragrunt {
			name += "(unit)"
		}
		names = append(names, name)
	}
	return strings.Join(names, " ")
}

func TestFind(t *testing.T) {
	const emptyBackend, backend = "terraform {\n backend \"s3\" {}\n}",
		"terraform {\n backend \"s3\" { key = \"k\" }\n}"
	for _, test := range []struct {
		name    string
		project files
		want    string
	}{
		{
			"every kind of file",
			files{"main.tf": "", "a/main.tf.json": "{}", "b/main.tofu": "", "c/notes.txt": "", "d/x.tfvars": ""},
			". a b",
		},
		{
			"a broken root",
			files{"a/main.tf": "resource {", "b/main.tf.json": "[", "c/main.tf": `module "m" { source = null }`},
			"a b c",
		},
		{"called modules", files{
			"app/main.tf":      "\uFEFFmodule \"m\" {\r\n source = \"../lib\"\r\n}\r\n",
			"lib/main.tf.json": `{"module": {"n": {"source": "./inner"}}}`, "lib/inner/main.tf": "",
		}, "app"},
		{
			"a registry source is no path", files{"main.tf": `module "m" { source = "a/b/c" }`, "a/b/c/main.tf": ""},
			". a/b/c",
		},
		{
			"filed under modules",
			files{"modules/a/main.tf": "", "modules/b/main.tf": emptyBackend, "modules/c/main.tf": backend},
			"modules/c",
		},
		{
			"called, but with a state",
			files{"main.tf": `module "m" { source = "./a" }`, "a/main.tf": "", "a/terraform.tfstate": ""}, ". a",
		},
		{"caches", files{
			"main.tf": "", ".terraform/modules/m/main.tf": "", ".terragrunt-cache/x/y/main.tf": "",
			"node_modules/p/main.tf":    "",
			"data/modules/modules.json": "", "data/modules/m/main.tf": backend,
		}, "."},
		{"units", files{
			"live/terragrunt.hcl":   "remote_state {}",
			"live/a/terragrunt.hcl": "include {}\nterraform { source = \"../../src//a\" }",
			"live/b/terragrunt.hcl": `terraform { source = "${get_repo_root()}/src/b" }`,
			"live/c/terragrunt.hcl": "", "live/c/main.tf": "",
			"src/a/main.tf": emptyBackend, "src/b/main.tf": "", ".terragrunt-stack/d/terragrunt.hcl": "",
		}, ".terragrunt-stack/d(unit) live/a(unit) live/b(unit) live/c(unit)"},
		{"root blocks", files{
			".tfrepair.hcl": "root \"prod\" { dir = \"app\" }\nroot \"dev\" { dir = \"app\" }\nroot \"gone\" { dir = \"missing\" }", "app/main.tf": "", "other/main.tf": "",
		}, "dev prod gone other"},
		{"root blocks further down", files{
			"a/.tfrepair.hcl": `root "prod" {}`, "a/main.tf": "", "b/.tfrepair.hcl": `root "prod" {}`, "b/main.tf": "",
			"c/.tfrepair.hcl": "root {", "c/main.tf": "",
		}, "a:prod b:prod c"},
	} {
		t.Run(test.name, func(t *testing.T) {
			inProject(t, test.project)
			if got := labels(mustFind(t, ".")); got != test.want {
				t.Errorf("got %q, want %q", got, test.want)
			}
		})
	}
}

func TestRootBlocksFromBelowTheirFile(t *testing.T) {
	inProject(t, files{"envs/app/main.tf": "", "backends/prod.hcl": `key = "one"`, ".tfrepair.hcl": `
root "prod" {
  dir            = "envs/app"
  workspace      = "blue"
  var_files      = ["vars/prod.tfvars"]
  backend_config = ["backends/prod.hcl", "region=eu"]
}
root "plain" { dir = "envs/app" }
root "elsewhere" { dir = "other" }`})
	found := mustFind(t, "envs")
	if got := labels(found); got != "plain prod" {
		t.Fatalf("got %q", got)
	}
	want := []string{
		"--chdir=envs/app", "--workspace=blue", "--var-file=../../vars/prod.tfvars",
		"--backend-config=../../backends/prod.hcl", "--backend-config=region=eu",
	}
	if diff := cmp.Diff(want, found[1].Args()); diff != "" {
		t.Error(diff)
	}
	private := found[1].DataDir
	if found[0].DataDir != "" || !filepath.IsAbs(private) || mustFind(t, ".")[1].DataDir != private {
		t.Errorf("want a lasting data directory for the root with a backend alone, got %+v", found)
	}
	files{"backends/prod.hcl": `key = "two"`}.write(t)
	if mustFind(t, ".")[1].DataDir == private {
		t.Error("the data directory outlived the backend that it was connected to")
	}
}

func TestFindThroughALink(t *testing.T) {
	inProject(t, files{"real/app/main.tf": ""})
	if os.Symlink("real", "link") != nil || os.Symlink("..", "real/loop") != nil {
		t.Skip("symbolic links cannot be made here")
	}
	if got := labels(mustFind(t, "link")); got != "link/app" {
		t.Errorf("got %q", got)
	}
}

func TestFindRefuses(t *testing.T) {
	inProject(t, files{".tfrepair.hcl": "\nroot {"})
	if _, err := Find("absent", nil); !errors.Is(err, ErrNoDirectory) {
		t.Errorf("with no directory, got %v", err)
	}
	_, err := Find(".", nil)
	if fault, ok := errors.AsType[*config.Error](err); !ok || fault.Line != 2 {
		t.Errorf("with a fault on line 2, got %v", err)
	}
}
