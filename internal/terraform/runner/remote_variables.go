package runner

import (
	"context"
	"slices"
	"strings"

	"tfrepair/internal/attr"
	"tfrepair/internal/service/hcpapi"
	"tfrepair/internal/terraform"
	"tfrepair/internal/terraform/eval"
	"tfrepair/internal/terraform/tfconfig"
)

// describeRemote reads the variables and the environment that the workspace gives to its runs.
func describeRemote(ctx context.Context, w *hcpapi.Workspace, s *terraform.Snapshot) (*terraform.Remote, error) {
	variables, known, err := w.Variables(ctx)
	if err != nil {
		return nil, err
	}
	remote := &terraform.Remote{ID: w.ID, Name: w.String(), Variables: eval.Variables{}}
	if w.VCS {
		remote.RunsEndpoint = w.RunsEndpoint()
	}
	if !addVariables(remote, s, variables) || !known {
		for name := range s.Config.Root.Variables {
			if !remote.Variables[name].Value.IsSensitive() {
				remote.Variables[name] = eval.Assignment{
					Value: attr.Unknown(), Outside: "by a file or by the workspace, whose variables cannot be read",
				}
			}
		}
	}
	return remote, nil
}

// addVariables determines the values that a workspace's variables give, and reports whether all are known. TF_VAR_
// has the lowest precedence, and a flag in TF_CLI_ARGS has the highest.
func addVariables(remote *terraform.Remote, s *terraform.Snapshot, variables []hcpapi.Variable) (known bool) {
	hidden := attr.Unknown().AsSensitive()
	var sensitive []string // the names of the sensitive environment variables
	for _, v := range variables {
		given := eval.Assignment{Value: attr.String(v.Value), Outside: "by a variable of the workspace " + remote.Name}
		switch {
		case v.Environment:
			remote.Env = remote.Env.With(v.Name + "=" + v.Value)
			if v.Sensitive {
				sensitive = append(sensitive, v.Name)
			}
			continue
		case v.Sensitive:
			given.Value = hidden
		case v.HCL:
			given.Value = tfconfig.Literals([]byte("value = " + v.Value + "\n")).Get("value")
		}
		remote.Variables[v.Name] = given
	}
	flags, flagsErr := cliFlags(remote.Env, "plan")
	fromEnv, readErr := eval.ReadVariables(s.Dir, inputsIn(flags), remote.Env.Lookup, s.Config.Root)
	for name, given := range fromEnv {
		_, set := remote.Variables[name]
		byName := strings.Contains(given.Outside, "TF_VAR_")
		switch {
		case given.Named:
		case given.Outside == "", byName && set:
			continue
		case !byName:
			given.Outside = "by TF_CLI_ARGS in the workspace " + remote.Name
		default:
			given.Outside += " in the workspace " + remote.Name
			if slices.Contains(sensitive, "TF_VAR_"+name) {
				given.Value = hidden
			}
		}
		remote.Variables[name] = given
	}
	return flagsErr == nil && readErr == nil &&
		!slices.Contains(sensitive, "TF_CLI_ARGS") && !slices.Contains(sensitive, "TF_CLI_ARGS_plan")
}
