package tools_test

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"tfrepair/internal/discover/install"
	"tfrepair/internal/lab"
	"tfrepair/internal/lab/fakereleases"
	"tfrepair/internal/lab/tools"
)

func TestMicromambaRunsOncePerTool(t *testing.T) {
	dir := t.TempDir()
	cache := tools.Cache{Dir: filepath.Join(dir, "cache"), Micromamba: filepath.Join(dir, "micromamba")}
	// The first run is interrupted, and leaves half a prefix.
	script := `cd "$(dirname "$0")"; echo "$*" >>calls; mkdir "$5" && [ "$(wc -l <calls)" -gt 1 ]`
	if err := tools.WriteScript(cache.Micromamba, script); err != nil {
		t.Fatal(err)
	}
	if _, err := cache.Path(t.Context(), tools.Moto); err == nil {
		t.Fatal("the interrupted installation succeeded")
	}
	var callers sync.WaitGroup
	for range 8 {
		callers.Go(func() {
			if _, err := cache.Path(t.Context(), tools.Moto); err != nil {
				t.Error(err)
			}
		})
	}
	callers.Wait()
	calls, _ := os.ReadFile(filepath.Join(dir, "calls"))
	if n := strings.Count(string(calls), "--override-channels --channel conda-forge moto==5.1.22\n"); n != 2 {
		t.Errorf("micromamba was run as\n%s", calls)
	}
}

func TestWithoutMicromamba(t *testing.T) {
	site := fakereleases.Start()
	defer site.Close()
	dir := t.TempDir()
	cache := tools.Cache{
		Dir:      filepath.Join(dir, "cache"),
		Releases: install.Source{Mirror: site.URL, Key: site.Key},
		Registry: filepath.Join(dir, "terraformrc"),
	}

	t.Run("vault", func(t *testing.T) {
		site.Publish("vault", tools.Vault.Version, []byte("#!/bin/sh\necho from the mirror"))
		path, err := cache.Path(t.Context(), tools.Vault)
		if err != nil {
			t.Fatal(err)
		}
		lab.Exec(t, exec.Command(path)).WantOutput("from the mirror")
	})

	t.Run("providers", func(t *testing.T) {
		site.Publish("terraform", tools.Terraform.Version,
			[]byte("#!/bin/sh\nexec "+tools.Quote(lab.Tool(t, tools.Terraform))+` "$@"`))
		site.PublishProvider("grafana", "grafana", "4.29.0", []byte("#!/bin/sh\necho a provider"))
		if err := os.WriteFile(cache.Registry, []byte(site.CLIConfig(tools.TerraformRegistry)), 0o600); err != nil {
			t.Fatal(err)
		}
		pkg, err := cache.Provider(t.Context(),
			tools.Provider{Namespace: "grafana", Name: "grafana", Version: "4.29.0"})
		if err != nil {
			t.Fatal(err)
		}
		lab.Exec(t, exec.Command(filepath.Join(pkg, "terraform-provider-grafana"))).WantOutput("a provider")
	})

	t.Run("the rest are missing", func(t *testing.T) {
		_, err := cache.Path(t.Context(), tools.Terragrunt)
		if missing, ok := errors.AsType[*tools.MissingError](err); !ok || missing.Tool != tools.Terragrunt {
			t.Errorf("got %v", err)
		}
	})
}
