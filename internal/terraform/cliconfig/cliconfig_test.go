package cliconfig

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"tfrepair/internal/terraform/addrs"
)

const (
	unpacked = "/registry.terraform.io/hashicorp/null/3.2.0/linux_amd64/program"
	packed   = "/registry.terraform.io/hashicorp/null/terraform-provider-null_3.2.0_linux_amd64.zip"
	network  = `provider_installation { network_mirror { url = "https://me:hunter2@mirror.example/" } }`
)

type files = map[string]string

func runWith(t *testing.T, content files, env files) Run {
	t.Helper()
	dir := t.TempDir()
	for name, text := range content {
		path := filepath.Join(dir, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700),
			os.WriteFile(path, []byte(text), 0o600)); err != nil {
			t.Fatal(err)
		}
	}
	return Run{Dir: dir, Getenv: func(name string) string {
		if name == "HOME" || name == "APPDATA" || name == "XDG_DATA_DIRS" {
			return dir
		}
		return env[name]
	}}
}

func TestWhereAProviderComesFrom(t *testing.T) {
	const registry, mirror = "the provider's registry", "the mirror https://mirror.example/"
	for name, tt := range map[string]struct {
		files, env files
		openTofu   bool
		pluginDirs []string
		want       string
	}{
		"no configuration": {want: registry},
		"an implied mirror": {
			files: files{"terraform.d/plugins" + unpacked: ""}, want: "the mirror DIR/terraform.d/plugins",
		},
		"the usual file": {files: files{".terraformrc": network}, want: mirror},
		"a file in the directory": {
			files: files{".terraformrc": `disable_checkpoint = true`, ".terraform.d/a.tfrc": network}, want: mirror,
		},
		"a named file alone counts": {
			files: files{".terraformrc": network, "rc": ""}, env: files{"TF_CLI_CONFIG_FILE": "rc"}, want: registry,
		},
		"OpenTofu prefers its own": {
			files: files{".terraformrc": "", ".tofurc": network}, openTofu: true, want: mirror,
		},
		"Terraform ignores that": {files: files{".tofurc": network}, want: registry},
		"JSON": {
			files: files{".terraformrc": `{"provider_installation": [{"network_mirror": [{"url": "https://mirror.example/"}]}]}`},
			want:  mirror,
		},
		"patterns, overrides and a mirror that lacks it": {
			files: files{"b" + packed: "", "c" + packed: "", ".terraformrc": `
credentials "app.example" { token = "t" }
provider_installation {
  dev_overrides { "acme/thing" = "/src" }
  direct { exclude = ["HashiCorp/*"] }
  filesystem_mirror { path = "a" }
  filesystem_mirror {
    path    = "b"
    include = ["example.com/*/*"]
  }
  filesystem_mirror {
    path    = "c"
    include = ["*/*/*"]
  }
}`},
			want: "the mirror DIR/c",
		},
		"nowhere": {files: files{".terraformrc": `provider_installation { filesystem_mirror { path = "a" } }`}},
		"-plugin-dir": {
			files:      files{".terraformrc": network, "p" + unpacked: ""},
			pluginDirs: []string{"p"}, want: "the mirror DIR/p",
		},
		"a kind that cannot be locked from": {
			files: files{".terraformrc": `provider_installation { oci_mirror { repository_template = "x" } }`},
			want:  "the oci_mirror",
		},
	} {
		run := runWith(t, tt.files, tt.env)
		run.OpenTofu, run.PluginDirs = tt.openTofu, tt.pluginDirs
		methods, err := run.Methods()
		var got string
		if source, ok := run.Source(methods, addrs.ParseProvider("hashicorp/null", false), "3.2.0", "linux_amd64"); ok {
			got = strings.ReplaceAll(source.String(), run.Dir, "DIR")
		}
		if got != tt.want || err != nil {
			t.Errorf("%s: got %q and %v, want %q", name, got, err, tt.want)
		}
	}
}

func TestAFileThatCannotBeReadNamesNoSource(t *testing.T) {
	methods, err := runWith(t, files{".terraformrc": `credentials "a" { token = hunter2 }`}, nil).Methods()
	if !errors.Is(err, ErrUnreadable) || len(methods) > 0 || strings.Contains(err.Error(), "hunter2") {
		t.Errorf("got %v and %v", methods, err)
	}
}
