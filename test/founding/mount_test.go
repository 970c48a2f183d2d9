package founding_test

import (
	"maps"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	"tfrepair/internal/lab"
)

const (
	orphaned  = "vault-mount-orphaned:" + lab.JWTMount
	jwtConfig = lab.JWTMountPath + "/config"
)

// The failure was first reported on a Terraform without import blocks.
var vaultEngines = append(slices.Clone(engines), lab.NoImportBlocks)

func brokenMount(t *testing.T, engine lab.Engine, breakIt func(*lab.Stack, *lab.Vault)) (*lab.Stack, *lab.Vault) {
	t.Helper()
	vault := lab.StartVault(t)
	stack := lab.NewStack(t, lab.Case(lab.HalfMadeMountCase), vault, engine)
	breakIt(stack, vault)
	addUnrelatedChange(stack)
	return stack, vault
}

// recommended returns the expected kind of fix. It is park on provider 3.0.1, which would replace an imported mount
// that has a description.
func recommended(engine lab.Engine) string {
	if slices.Equal(engine.Providers, lab.Old.Providers) {
		return "park"
	}
	return "finish"
}

func wantMounts(t *testing.T, vault *lab.Vault, want map[string]string) {
	t.Helper()
	if got := vault.Mounts(); !maps.Equal(got, want) {
		t.Fatalf("the mounts are %v, want %v", got, want)
	}
}

// wantRepaired checks the server after a fix, and again after the next apply.
func wantRepaired(t *testing.T, stack *lab.Stack, vault *lab.Vault, kind string, before map[string]string) {
	t.Helper()
	if kind == "park" {
		after := vault.Mounts()
		if after[lab.JWTMountPath] != "" ||
			!slices.Equal(slices.Sorted(maps.Values(after)), slices.Sorted(maps.Values(before))) {
			t.Fatalf("parking turned the mounts %v into %v", before, after)
		}
		applyReplacesNothing(t, stack)
		return
	}
	if config := vault.Read(jwtConfig); config["jwks_url"] != vault.JWKS() ||
		config["bound_issuer"] != "example-issuer" {
		t.Fatalf("the mount's config is %v", config)
	}
	applyReplacesNothing(t, stack)
	wantMounts(t, vault, before)
	if got := stack.State().Attr(lab.JWTMount, "accessor"); got != before[lab.JWTMountPath] {
		t.Errorf("the state has the accessor %s, want %s", got, before[lab.JWTMountPath])
	}
}

func TestHalfMadeMount(t *testing.T) {
	onEach(t, vaultEngines, func(t *testing.T, engine lab.Engine) {
		stack, vault := brokenMount(t, engine, lab.HalfMakeMount)
		files, mounts := stack.Snapshot(), vault.Mounts()

		report := stack.Check().Want(2, orphaned).WantOffer(orphaned, recommended(engine), "safe")
		if at := report.Finding(orphaned).Location; at.File != "main.tf" || at.Line != 5 {
			t.Errorf("the finding is at %v, want main.tf:5", at)
		}
		if got := report.Roots[0].Engine; got.Name != engine.Tool.Package || got.Version != engine.Tool.Version {
			t.Errorf("the report names the engine %v", got)
		}
		files.WantUnchanged()
		wantMounts(t, vault, mounts)
		if config := vault.Read(jwtConfig); config != nil {
			t.Fatalf("check wrote the config %v", config)
		}

		stack.Fix().Want(0).WantFixed(orphaned, recommended(engine))
		files.WantUnchanged(lab.LocalState...)
		wantRepaired(t, stack, vault, recommended(engine), mounts)
	})
}

// Straight after the first failed apply, the next one would destroy the mount. Untainting
// needs no import, so the mount is kept on provider 3.0.1 too.
func TestTaintedMount(t *testing.T) {
	onEach(t, lab.Sample(vaultEngines...), func(t *testing.T, engine lab.Engine) {
		stack, vault := brokenMount(t, engine, lab.TaintMount)
		if !stack.State().Instances[lab.JWTMount].Tainted {
			t.Fatal("the failed apply left no tainted entry")
		}
		files, mounts := stack.Snapshot(), vault.Mounts()

		stack.Fix().Want(0).WantFixed(orphaned, "finish")
		files.WantUnchanged(lab.LocalState...)
		wantRepaired(t, stack, vault, "finish", mounts)
	})
}

func TestCleanup(t *testing.T) {
	onEach(t, lab.Sample(vaultEngines...), func(t *testing.T, engine lab.Engine) {
		stack, vault := brokenMount(t, engine, lab.HalfMakeMount)
		mounts := vault.Mounts()

		stack.Fix("--use", "cleanup", "--allow", "review", "--only", lab.JWTMount).Want(2, orphaned)
		wantMounts(t, vault, mounts)

		stack.Fix("--use", "cleanup", "--allow", "destructive", "--only", lab.JWTMount).
			Want(0).WantFixed(orphaned, "cleanup")
		delete(mounts, lab.JWTMountPath)
		wantMounts(t, vault, mounts)
		applyReplacesNothing(t, stack)
	})
}

func TestConfigStillWrong(t *testing.T) {
	t.Parallel()
	for name, stage := range map[string]func(*lab.Stack, *lab.Vault){
		"tainted": lab.TaintMount, "forgotten": lab.HalfMakeMount,
	} {
		t.Run(name, func(t *testing.T) {
			onEach(t, lab.Sample(lab.Current, lab.OpenTofu), func(t *testing.T, engine lab.Engine) {
				stack, vault := brokenMount(t, engine, stage)
				files, state, mounts := stack.Snapshot(), stack.State(), vault.Mounts()

				stack.Run("--fix", "--var", "jwks_url="+vault.BadJWKS()).WantExit(1).
					WantOutput("error checking jwks URL")
				// The taint is removed for the attempt and then restored, which raises the serial.
				files.WantUnchanged(lab.LocalState...)
				if diff := cmp.Diff(state.Instances, stack.State().Instances); diff != "" {
					t.Errorf("the state changed (-before +after):\n%s", diff)
				}
				wantMounts(t, vault, mounts)
				if config := vault.Read(jwtConfig); config != nil {
					t.Errorf("the mount has the config %v", config)
				}
			})
		})
	}
}

func TestWorkspaceFromEnvironment(t *testing.T) {
	onEach(t, lab.Sample(engines...), func(t *testing.T, engine lab.Engine) {
		vault := lab.StartVault(t)
		stack := lab.NewStack(t, lab.Case(lab.HalfMadeMountCase), vault, engine)
		stack.Terraform("workspace", "new", "prod").WantExit(0)
		stack.Terraform("workspace", "select", "default").WantExit(0)
		stack.Setenv("TF_WORKSPACE", "prod")
		lab.HalfMakeMount(stack, vault)
		addUnrelatedChange(stack)
		files, mounts := stack.Snapshot(), vault.Mounts()

		if got := stack.Fix().Want(0).WantFixed(orphaned, recommended(engine)).Roots[0].Workspace; got != "prod" {
			t.Errorf("the report names the workspace %q", got)
		}
		files.WantUnchanged("terraform.tfstate.d/prod/*")
		wantRepaired(t, stack, vault, recommended(engine), mounts)
	})
}
