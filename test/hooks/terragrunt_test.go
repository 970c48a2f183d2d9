package hooks_test

import (
	"fmt"
	"testing"

	"tfrepair/internal/lab"
	"tfrepair/internal/lab/tools"
)

func TestTerragrunt(t *testing.T) {
	t.Parallel()
	vault := lab.StartVault(t)
	accessor := vault.Mount(lab.JWTMountPath, "jwt")
	unit := lab.NewStack(t, lab.Case(lab.HalfMadeMountCase), vault, lab.NoInit, lab.Env{"TF_VAR_jwks_url": ""},
		lab.Files{
			"terragrunt.hcl": recipe(t, "terragrunt.hcl") + fmt.Sprintf("inputs = { jwks_url = %q }\n", vault.JWKS()),
		})
	unit.Link(lab.Binary(t))
	unit.Link(lab.Tool(t, tools.Terragrunt))
	terragrunt := func(env lab.Env, args ...string) lab.Result {
		t.Helper()
		return lab.Exec(t, unit.With(env).Program(unit.Bin+"/terragrunt",
			append(args, "--non-interactive", "--no-color")...))
	}

	terragrunt(nil, "apply", "-auto-approve").WantExit(2).WantOutput(orphaned)
	terragrunt(nil, "plan").WantExit(0)
	if applies := unit.Calls("apply"); len(applies) > 0 || configured(vault) {
		t.Fatalf("something was changed without approval; the applies were %q", applies)
	}

	terragrunt(lab.Env{"REPAIR_APPROVED": "true"}, "plan").WantExit(0)
	terragrunt(nil, "apply", "-auto-approve").WantExit(0)
	if config := vault.Read(lab.JWTMountPath + "/config"); config["jwks_url"] != vault.JWKS() ||
		vault.Accessor(lab.JWTMountPath) != accessor {
		t.Errorf("want the same mount with the unit's input, got the config %v", config)
	}
}
