// Package terraform describes a root module at one moment, and the questions that
// can be asked of the engine about it. It starts no process: package runner does.
package terraform

import (
	"cmp"
	"runtime"
	"slices"

	"tfrepair/internal/terraform/cliconfig"
	"tfrepair/internal/terraform/eval"
	"tfrepair/internal/terraform/tfconfig"
	"tfrepair/internal/terraform/tfplan"
	"tfrepair/internal/terraform/tfstate"
)

// A Root says which root module is meant, and what it is run with.
type Root struct {
	Dir       string // absolute
	DataDir   string // .terraform, or TF_DATA_DIR
	Workspace string
	Engine    Engine
	Env       Env
	// TerragruntUnit is the unit's directory, if Dir is Terragrunt's copy of the files in that directory.
	TerragruntUnit string
}

// A Snapshot is a root module at one moment. It is safe for concurrent use.
type Snapshot struct {
	Root
	*eval.Evaluator
	Backend Backend
	// Remote is nil unless the plans and applies run on a service.
	Remote *Remote
	Config *tfconfig.Config
	// State is never nil. If StateErr is set, State is empty, and says nothing about what is stored.
	State    *tfstate.State
	StateErr error
	// StateAbsent is set if the backend holds no state, and the engine was kept from
	// storing an empty one. LookErr says why the backend could not be asked.
	StateAbsent bool
	LookErr     error
	// Plan is never nil.
	Plan *tfplan.Plan
	// Targeted is set if the user limited the plan; a resource that is not in the plan may still be declared.
	// Destroying is set for a plan made with -destroy.
	Targeted, Destroying bool
	// Targets are the addresses that the user limited the plan to.
	Targets []string
	// Inputs are the -var and -var-file flags of the plan.
	Inputs []eval.Input
	// NoConfig is set if a saved plan is checked where there are no .tf files.
	NoConfig bool
	// Platform is the one that the engine was built for, such as linux_amd64.
	Platform string
	// BackendConfig and PluginDirs are the values of init's -backend-config and -plugin-dir flags.
	// BackendConfig may contain secrets.
	BackendConfig, PluginDirs []string
}

// Load reads a root's files. The snapshot has an empty state and no plan yet.
func Load(root Root, inputs []eval.Input) (*Snapshot, error) {
	config := tfconfig.Load(root.Dir, root.DataDir, root.Engine.IsOpenTofu())
	variables, err := eval.ReadVariables(root.Dir, inputs, root.Env.Lookup, config.Root)
	if err != nil {
		return nil, err
	}
	s := Snapshot{
		Root: root, Inputs: inputs, Config: config, State: &tfstate.State{}, Plan: &tfplan.Plan{Missing: true},
		Platform: runtime.GOOS + "_" + runtime.GOARCH,
	}
	s.Backend = ReadBackend(root.Dir, root.DataDir, root.Workspace, root.Env)
	s.Backend.Encrypted = root.Engine.IsOpenTofu() && (config.Root.Encrypted || root.Env.Get("TF_ENCRYPTION") != "")
	return s.evaluated(variables), nil
}

// WithState returns a copy of the snapshot with the outcome of reading the state.
func (s *Snapshot) WithState(state *tfstate.State, err error) *Snapshot {
	next := *s
	next.State, next.StateErr = cmp.Or(state, &tfstate.State{}), err
	return next.evaluated(s.Variables)
}

// WithPlan returns a copy of the snapshot with a plan.
func (s *Snapshot) WithPlan(plan *tfplan.Plan) *Snapshot {
	next := *s
	next.Plan = plan
	if plan.Saved && s.PastRun() == nil {
		next.Destroying = next.looksLikeDestroy()
	}
	return next.evaluated(s.Variables)
}

// Under returns a copy of the snapshot whose expressions are evaluated as they would be in another workspace,
// or with other inputs. It has no plan.
func (s *Snapshot) Under(workspace string, inputs []eval.Input) (*Snapshot, error) {
	variables, err := eval.ReadVariables(s.Dir, inputs, s.Env.Lookup, s.Config.Root)
	next := *s
	next.Workspace, next.Inputs, next.Plan = workspace, inputs, &tfplan.Plan{Missing: true}
	return next.evaluated(variables), err
}

func (s *Snapshot) evaluated(variables eval.Variables) *Snapshot {
	s.Evaluator = eval.New(eval.Context{
		Dir: s.Dir, Workspace: s.Workspace, Config: s.Config, Variables: variables,
		State: s.State, Plan: s.Plan, Destroying: s.Destroying,
	})
	return s
}

// looksLikeDestroy recognises -destroy in a saved plan, whose JSON does not
// record its mode: only then is a declared resource deleted for no reason.
func (s *Snapshot) looksLikeDestroy() bool {
	return slices.ContainsFunc(s.Plan.Changes, func(c *tfplan.Change) bool {
		unexplained := c.Action == tfplan.Delete && c.Deposed == "" && c.Reason == ""
		return unexplained && !c.Address.Data && s.Config.Resource(c.Address) != nil
	})
}

// Getenv reads the environment that the providers run in. PWD is the root.
func (s *Snapshot) Getenv(name string) string {
	if s.Remote != nil {
		return s.Remote.Env.Get(name)
	}
	return s.Env.Get(name)
}

// CLIConfig returns the settings that determine where init downloads providers from. It reads no file yet.
func (s *Snapshot) CLIConfig() cliconfig.Run {
	return cliconfig.Run{Dir: s.Dir, OpenTofu: s.Engine.IsOpenTofu(), Getenv: s.Env.Get, PluginDirs: s.PluginDirs}
}
