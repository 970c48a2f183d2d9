package hooks_test

import (
	"net/http"
	"os"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"

	"tfrepair/internal/lab"
	"tfrepair/internal/lab/tools"
)

// atlantis runs a stage of the workflow as Atlantis documents it: each step under `sh -c` in the project's directory,
// until one fails. It returns the result of the last step that ran.
func atlantis(t *testing.T, project *lab.Stack, stage string, approved bool) (result lab.Result) {
	t.Helper()
	config := decode[struct {
		Workflows map[string]map[string]struct{ Steps []yaml.Node }
	}](t, recipe(t, "repos.yaml"))
	project = project.With(lab.Env{
		"DIR": project.Dir, "WORKSPACE": "prod", "PLANFILE": project.Path("prod.tfplan"),
		"ATLANTIS_TERRAFORM_DISTRIBUTION": "terraform", "ATLANTIS_TERRAFORM_VERSION": tools.Terraform.Version,
		"ATLANTIS_PR_APPROVED": map[bool]string{true: "true", false: "false"}[approved],
	})
	shell := func(command string) lab.Result { return lab.Exec(t, project.Program("sh", "-c", command)) }
	for _, node := range config.Workflows["tfrepair"][stage].Steps {
		var step struct {
			Run string
			Env struct{ Name, Command string }
		}
		switch {
		case node.Value == "init":
			project.Init()
		case node.Decode(&step) != nil:
			t.Fatalf("unknown step on line %d", node.Line)
		case step.Run == "":
			project.Setenv(step.Env.Name, strings.TrimSuffix(shell(step.Env.Command).WantExit(0).Stdout, "\n"))
		default:
			result = shell(step.Run)
			if result.Exit != 0 {
				return result
			}
		}
	}
	return result
}

func TestAtlantis(t *testing.T) {
	t.Parallel()
	vault := lab.StartVault(t)
	accessor, proxy := vault.Mount(lab.JWTMountPath, "jwt"), vault.Proxy()
	project := lab.NewStack(t, lab.Case(lab.HalfMadeMountCase), proxy)
	project.Link(lab.Binary(t))
	// Atlantis names a downloaded binary after its version, and plain `terraform` may be any other version.
	if err := os.Rename(project.Bin+"/terraform", project.Bin+"/terraform"+tools.Terraform.Version); err != nil {
		t.Fatal(err)
	}

	atlantis(t, project, "plan", false).WantExit(2).WantOutput("1 to add", orphaned)
	if plans := project.Calls("plan"); len(plans) != 1 {
		t.Errorf("checking a saved plan made another: %q", plans)
	}
	atlantis(t, project, "apply", true).WantExit(2).WantOutput(orphaned)
	if configured(vault) {
		t.Fatal("the mount was repaired by something other than an approved plan")
	}

	project.Write("more.tf", "resource \"vault_policy\" \"more\" {\n  name   = \"more\"\n  policy = \"# none\"\n}\n")
	atlantis(t, project, "plan", true).WantExit(0)
	atlantis(t, project, "apply", true).WantExit(0).WantOutput("Apply complete")
	if got := project.With(lab.Env{"TF_WORKSPACE": "prod"}).State().Attr(lab.JWTMount, "accessor"); got != accessor {
		t.Errorf("the workspace has the accessor %s, want %s", got, accessor)
	}

	// A failed apply is explained: here it leaves a second mount half made.
	project.Write("second.tf",
		"resource \"vault_jwt_auth_backend\" \"second\" {\n  path     = \"second\"\n  jwks_url = var.jwks_url\n}\n")
	atlantis(t, project, "plan", false).WantExit(0)
	proxy.Fail("PUT /v1/auth/second/config", lab.Fault{Status: http.StatusBadRequest})
	atlantis(t, project, "apply", true).WantExit(1).WantOutput(orphaned, "vault_jwt_auth_backend.second")

	// A failed plan is explained too.
	project.Write("third.tf", `output "x" { value = local.missing }`)
	atlantis(t, project, "plan", false).WantExit(1).WantOutput("plan-failed")
}
