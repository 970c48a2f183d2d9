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
	const includesParent = "include { path = find_in_parent_folders() }"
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
		{"a source that the environment chooses", files{
			"live/a/terragrunt.hcl": `terraform { source = "${(get_env("V") != "") ? "git::x//a?ref=${get_env("V")}" : "../../src//a"}" }`,
			"live/b/terragrunt.hcl": "locals {\n top = get_env(\"V\") ? \"../../src\" : \"../../old\"\n loop = local.loop\n}\n" +
				`terraform { source = get_env("V") ? local.loop : "${local.top}/b" }`,
			"src/a/main.tf": "", "src/b/main.tf": "", "old/b/main.tf": backend, "src/unused/main.tf": "",
		}, "live/a(unit) live/b(unit) old/b src/unused"},
		{"a source from an included file", files{
			"root.hcl": `locals { base = "${get_parent_terragrunt_dir()}/src" }` + "\n" +
				`terraform { source = "${path_relative_from_include()}/src//${basename(get_terragrunt_dir())}" }`,
			"live/a/terragrunt.hcl": `include { path = find_in_parent_folders("root.hcl") }`,
			"live/b/terragrunt.hcl": `include "root" { path = "${dirname(find_in_parent_folders("root.hcl"))}/root.hcl" }` +
				"\n" + `terraform { source = "${include.root.locals.base}/other?ref=1" }`,
			"src/a/main.tf": "", "src/b/main.tf": "", "src/other/main.tf": "",
		}, "live/a(unit) live/b(unit) src/b"},
		{"shared settings, and units that others include or lie below", files{
			"env/terragrunt.hcl": "", "env/variables.tf": `variable "a" {}`, "env/a/terragrunt.hcl": includesParent,
			"net/terragrunt.hcl": "", "net/main.tf": `resource "a" "b" {}`, "net/a/terragrunt.hcl": includesParent,
			"db/terragrunt.hcl": `terraform { source = "git::x" }`, "db/users/terragrunt.hcl": "",
			"common/terragrunt.hcl": "", "x/terragrunt.hcl": `include { path = "../common/terragrunt.hcl" }`,
			"y/terragrunt.hcl": `terraform { source = "git::x" }`, "z/terragrunt.hcl": `include { path = "../y/terragrunt.hcl" }`,
		}, "db(unit) db/users(unit) env/a(unit) net(unit) net/a(unit) x(unit) y(unit) z(unit)"},
		{"notes, and roots that were emptied", files{
			"notes/v2.tf": "moved {}\nmoved {}", "broken/main.tf": "moved {}\n}", "removed/main.tf": "removed {}",
			"remote/main.tf": emptyBackend, "remote/variables.tf": `variable "a" {}`,
			"run/moved.tf": "moved {}", "run/.terraform.lock.hcl": "",
			"local/moved.tf": "moved {}", "local/terraform.tfstate": "",
		}, "broken local remote removed run"},
		{"files for generate blocks", files{
			"a/terragrunt.hcl": `generate "p" { contents = file("../parts/aws.tf") }` + "\n" +
				`generate "q" { contents = file("../plain/aws.tf") }`,
			"parts/aws.tf": "", "plain/aws.tf": "", "plain/main.tf": "",
			"env/terragrunt.hcl": `generate "v" { contents = file("variables.tf") }`, "env/variables.tf": "",
			"env/.terraform.lock.hcl": "", "env/dev/b/terragrunt.hcl": includesParent,
		}, "a(unit) env/dev/b(unit) plain"},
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

func TestIsSource(t *testing.T) {
	inProject(t, files{
		"a/terragrunt.hcl": "", "a/main.tf": "", "b/terragrunt.hcl": `terraform { source = "../a" }`,
		"c/terragrunt.hcl": `terraform { source = "." }`, "c/main.tf": "",
	})
	for name, want := range map[string]bool{"a": true, "b": false, "c": false} {
		dir, _ := filepath.Abs(name)
		if got, err := IsSource(dir, nil); got != want || err != nil {
			t.Errorf("%s: got %t, %v", name, got, err)
		}
	}
}
