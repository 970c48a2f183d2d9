//go:build unix

package ui_test

import (
	"testing"

	"tfrepair/internal/lab"
	"tfrepair/internal/lab/screen"
)

func TestFoundingRepairsAndAnUndo(t *testing.T) {
	t.Parallel()
	s, vault := lab.FoundingStack(t)
	broken, accessor := s.State(), vault.Accessor(lab.JWTMountPath)
	app := open(t, s)
	app.Await("2 errors  1 warning", "Token expired", "Orphaned mount", "Stale etag", "└→ provider grafana.stack")

	app.Type(screen.Enter)
	app.Await("Cannot be undone", "key = (sensitive)")
	confirm(app, "Repaired", "Creation complete", "The plan passes")
	back(app)

	app.Resize(160, 48)
	app.Await("terraform 1.15.5", "is mounted in Vault but missing from the state, so apply will fail")
	app.Type("a")
	app.Await("Press y to run 2 fixes", "terraform import "+lab.JWTMount, "terraform apply -refresh-only")
	confirm(app, "Repaired", "3 fixed", "No errors or warnings")
	back(app)

	repaired := s.State()
	for address, name := range map[string]string{lab.CloudToken: "key", lab.Store: "etag"} {
		if repaired.Attr(address, name) == broken.Attr(address, name) {
			t.Errorf("the %s of %s is as it was", name, address)
		}
	}
	if got := repaired.Attr(lab.JWTMount, "accessor"); got != accessor ||
		vault.Read(lab.JWTMountPath+"/config") == nil {
		t.Errorf("the mount in state is %q, want %q with a config", got, accessor)
	}

	app.Resize(80, 24)
	app.Type("h")
	app.Await("History", "1 of 3")
	app.Type(screen.Escape, "/mount", screen.Enter, "u")
	app.Await("terraform state rm " + lab.JWTMount)
	confirm(app, "Undone", "✗ 1 error.")
	app.Type("q")
	app.WantExit(2)
	app.Await("tfrepair made 4 changes", "✓ fixed token-expired:",
		"✓ undid the fix for vault-mount-orphaned:", "1 error left")
	if s.State().Has(lab.JWTMount) || vault.Accessor(lab.JWTMountPath) != accessor {
		t.Error("the undo should forget the mount, and leave it in Vault")
	}
	wantNeverSent(t, app, broken.Attr(lab.CloudToken, "key"), repaired.Attr(lab.CloudToken, "key"))
}

func TestDeniedDescribeGivesTheStatementToAdd(t *testing.T) {
	t.Parallel()
	kvs := lab.StartKVS(t)
	s := lab.NewStack(t, lab.Case(lab.DescribeDeniedCase), kvs)
	lab.DenyDescribe(s, kvs)
	app := open(t, s)
	app.Type(screen.Enter, "G")
	app.Await("cloudfront-keyvaluestore:DescribeKeyValueStore", "c copy advice")
	app.Type("q")
	app.WantExit(2)
}

func TestAFailedFixAndThenADestructiveOne(t *testing.T) {
	t.Parallel()
	s, vault := halfMadeMount(t)
	s.Setenv("TF_VAR_jwks_url", vault.BadJWKS())
	app := open(t, s)
	app.Type(screen.Enter)
	confirm(app, "Not repaired", "jwks", "Nothing was changed", "Next:")
	back(app)

	app.Type(screen.Tab, screen.Tab, screen.Enter)
	app.Await("destructive: may lose")
	app.Type("y", "yes", screen.Enter)
	app.Await("The name does not match")
	if _, mounted := vault.Mounts()[lab.JWTMountPath]; !mounted {
		t.Fatalf("the mount went before its name was typed: %v", vault.Mounts())
	}
	app.Type(screen.CtrlU, lab.JWTMount, screen.Enter)
	app.Await("Repaired", "enter findings")
	app.Type("q")
	app.WantExit(0)
	if _, mounted := vault.Mounts()[lab.JWTMountPath]; mounted {
		t.Error("the mount is still there")
	}
}

func TestACorrectedImportIDIsWhatIsImported(t *testing.T) {
	t.Parallel()
	vault := lab.StartVault(t)
	s := lab.NewStack(t, vault, lab.Main(`resource "vault_mount" "app" {
  path = "app"
  type = "transit"
}`))
	vault.Mount("app", "transit")
	app := open(t, s)
	app.Type(screen.Enter)
	app.Await("i correct the ID")
	app.Type("i", "-typo", screen.Enter)
	app.Await("will not run", "Correct the ID")
	app.Type("i", screen.CtrlU, "app", screen.Enter)
	confirm(app, "Repaired")
	app.Type("q")
	app.WantExit(0)
	if got := s.State().Attr("vault_mount.app", "id"); got != "app" {
		t.Errorf("imported %q", got)
	}
}

func TestTwoRootsCannotAdoptOneMount(t *testing.T) {
	t.Parallel()
	vault := lab.StartVault(t)
	top := lab.NewStack(t, vault, lab.NoInit)
	blue, green := top.Root("blue", lab.Case(lab.HalfMadeMountCase)), top.Root("green", lab.Case(lab.HalfMadeMountCase))
	vault.Mount(lab.JWTMountPath, "jwt")
	app := open(t, top, "--recursive")
	app.Await("2 roots", "✗ blue   1 error", "✗ green  1 error")
	app.Type(screen.Enter, screen.Enter)
	confirm(app, "Repaired")
	app.Type(screen.Enter, screen.Escape)
	app.Await("✓ blue   healthy")
	app.Type("j", screen.Enter)
	app.Await("green · workspace", "enter read", "blue", idle)
	app.Type("q")
	app.WantExit(2)
	if !blue.State().Has(lab.JWTMount) || green.State().Has(lab.JWTMount) {
		t.Error("the mount should be in blue alone")
	}
}
