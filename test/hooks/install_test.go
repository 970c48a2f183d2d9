package hooks_test

import (
	"debug/elf"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"testing"

	"tfrepair/internal/lab"
	"tfrepair/internal/lab/fakereleases"
	"tfrepair/internal/lab/tools"
)

func TestMakeInstallFromAClone(t *testing.T) {
	t.Parallel()
	user := withGo(t, lab.NewStack(t))
	git(t, user, "clone", "--quiet", "file://"+published(t).Dir, ".")
	lab.Exec(t, user.Program("make", "install")).WantExit(0)
	lab.Exec(t, user.Program(filepath.Join(user.Home, "go", "bin", "tfrepair"), "version")).WantExit(0).WantOutput(tag)
}

func TestRelease(t *testing.T) {
	lab.SkipUnlessExhaustive(t)
	t.Parallel()
	if runtime.GOOS != "linux" {
		t.Skip("this test runs the Linux archive")
	}
	goreleaser, source := lab.Tool(t, tools.GoReleaser), withGo(t, published(t))
	// Compiling for the other platforms would take minutes.
	config := regexp.MustCompile(`targets: .*`).ReplaceAllString(source.Read(".goreleaser.yaml"),
		"targets: ["+tools.Platform+"]")
	source.Write(source.Home+"/goreleaser.yaml", config)
	git(t, source, "remote", "add", "origin", "file://"+source.Dir)
	lab.Exec(t, source.Program(goreleaser, "release", "--config", source.Home+"/goreleaser.yaml")).WantExit(0)
	version := strings.TrimPrefix(tag, "v")
	artefact := source.Path("dist/tfrepair_" + version + "_" + tools.Platform)

	_, root, vault := halfMade(t, "infra")
	unpacked := root.Root(t.TempDir())
	lab.Exec(t, unpacked.Program("tar", "-xvf", artefact+".tar.gz")).WantExit(0).
		WantOutput("LICENSE", "completions/tfrepair.bash", "completions/tfrepair.zsh",
			"completions/tfrepair.fish", "man/tfrepair.1")
	binary := unpacked.Path("tfrepair")
	wantStatic(t, binary)
	lab.Exec(t, root.Program(binary, "version")).WantExit(0).WantOutput(version)
	lab.Exec(t, root.Program(binary, "--fix", "--format=json")).Report().Want(0).
		WantFixed(orphaned+":"+lab.JWTMount, "finish")
	if !configured(vault) || !root.State().Has(lab.JWTMount) {
		t.Error("want the mount configured and in the state")
	}

	if !source.Exists(artefact + ".deb") {
		t.Fatal("there is no .deb")
	}
	if dpkg, err := exec.LookPath("dpkg-deb"); err == nil {
		lab.Exec(t, root.Program(dpkg, "--contents", artefact+".deb")).WantExit(0).
			WantOutput("/usr/bin/tfrepair", "/usr/share/man/man1/tfrepair.1",
				"/usr/share/bash-completion/completions/tfrepair")
	}
}

func wantStatic(t *testing.T, path string) {
	t.Helper()
	binary, err := elf.Open(path)
	if err != nil {
		t.Fatal(err)
	}
	defer binary.Close()
	if slices.ContainsFunc(binary.Progs, func(p *elf.Prog) bool { return p.Type == elf.PT_INTERP }) {
		t.Error("the binary is dynamically linked")
	}
}

func TestTheLabIsNotShipped(t *testing.T) {
	t.Parallel()
	lab.Exec(t, exec.Command("go", "list", "-deps", "tfrepair/cmd/tfrepair")).WantExit(0).
		WantOutput("tfrepair/internal/discover/install").WantNoOutput("tfrepair/internal/lab")
}

// The binary trusts only HashiCorp's key, so the steps after a download is verified are tested in
// internal/discover/install.
func TestTerraformVersionFlag(t *testing.T) {
	t.Parallel()
	site := fakereleases.Start()
	defer site.Close()
	site.Publish("terraform", tools.Terraform15.Version, []byte("#!/bin/sh\n"))
	stack := lab.NewStack(t, lab.Main(`output "x" { value = 1 }`))
	flags := []string{"--terraform-version", tools.Terraform15.Version, "--terraform-mirror", site.URL}

	stack.Run(append([]string{"check"}, flags...)...).WantExit(1).WantOutput("signature")
	if site.Downloads() > 0 || len(stack.Calls()) > 0 {
		t.Error("want neither a download nor a fall back to the Terraform on PATH")
	}

	cache := stack.Getenv("XDG_CACHE_HOME")
	if runtime.GOOS == "darwin" {
		cache = stack.Home + "/Library/Caches"
	}
	if err := tools.Link(lab.Tool(t, tools.Terraform15),
		filepath.Join(cache, "tfrepair/terraform", tools.Terraform15.Version, "terraform")); err != nil {
		t.Fatal(err)
	}
	if got := stack.Check(flags...).Want(0).Roots[0].Engine.Version; got != tools.Terraform15.Version {
		t.Errorf("ran Terraform %s, want the cached %s", got, tools.Terraform15.Version)
	}
}
