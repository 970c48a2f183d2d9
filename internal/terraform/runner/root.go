// Package runner runs Terraform or OpenTofu in a root module. A Root scans, and a Planner answers questions.
// Neither changes the state. Every command that writes or locks the state is a method of Writer.
//
// The diagnosis's plan, and the commands that describe a root, run through terraform-exec: see question. Writes,
// speculative plans, and other commands that the library cannot express run detached, with os/exec: see command.
package runner

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"tfrepair/internal/disk"
	"tfrepair/internal/lists"
	"tfrepair/internal/scratch"
	"tfrepair/internal/secret"
	"tfrepair/internal/terraform"
	"tfrepair/internal/terraform/eval"
	"tfrepair/internal/terraform/tfconfig"
)

// Options say how the user would run Terraform.
type Options struct {
	Dir            string
	TerragruntUnit string // as in terraform.Root
	Binary         string // found on PATH if empty
	Workspace      string
	Inputs         []eval.Input // in command-line order, since the last one wins
	Targets        []string
	Destroy        bool // the plan is a destroy plan
	Parallelism    int
	LockTimeout    time.Duration
	BackendConfig  []string      // files or NAME=value, for init
	Env            terraform.Env // tfrepair's environment if nil
	// MayLackConfig lets the directory have no .tf files, for a scan of a saved plan.
	MayLackConfig bool
}

// A Root is a root module with everything needed to run the engine in it.
// After Open, Dir is absolute and Workspace and Env are filled in.
type Root struct {
	Options
	Engine terraform.Engine

	binary    string
	platform  string // as `version -json` reports it
	dataDir   string
	scratch   *scratch.Dir
	library   *library // nil where terraform-exec cannot be used
	varFlags  []string // the -var-file flags that pass Inputs
	planFlags []string // from TF_CLI_ARGS, for the user's own plan only
	initFlags []string
	noConfig  bool
	hasConst  bool // a variable of the root module is const
	confirmed bool // the workspace is known to exist

	pulledSize atomic.Int64 // the size of the state when it was last pulled

	// absentStatePlans maps a plan's file to its request, for each plan that used a private empty state because
	// the real state was absent.
	absentStatePlans sync.Map
}

// Open checks the directory and finds the engine. The caller must Close the Root.
func Open(ctx context.Context, opts Options) (*Root, error) {
	r := &Root{Options: opts}
	if r.Env == nil {
		r.Env = os.Environ()
	}
	var err error
	r.Dir, err = rootDir(cmp.Or(opts.Dir, "."))
	if err != nil {
		return nil, err
	}
	r.noConfig = len(tfconfig.Files(r.Dir, true)) == 0
	if r.noConfig && !opts.MayLackConfig {
		return nil, ErrNotARoot.Errorf(
			"no .tf files in %s; run tfrepair in a root module, or name one with --chdir", r.Dir)
	}
	r.binary, err = findBinary(opts.Binary, r.Dir, r.Env)
	if err != nil {
		return nil, err
	}
	if err := r.readCLIArgs(); err != nil {
		return nil, err
	}
	r.initEnv()
	r.scratch, err = scratch.New(r.Dir)
	if err != nil {
		return nil, err
	}
	r.library = newLibrary(r)
	r.Engine, err = r.identify(ctx)
	if err != nil {
		return nil, errors.Join(err, r.Close())
	}
	return r, nil
}

// initEnv chooses the data directory and the workspace, and makes Env the
// environment of every command.
func (r *Root) initEnv() {
	r.dataDir = disk.Resolve(r.Dir, cmp.Or(r.Env.Get("TF_DATA_DIR"), ".terraform"))
	record, _ := os.ReadFile(filepath.Join(r.dataDir, "environment"))
	selected := cmp.Or(strings.TrimSpace(string(record)), "default")
	r.Workspace = cmp.Or(r.Workspace, r.Env.Get("TF_WORKSPACE"), selected)
	// A cloud block with no workspaces block gets its workspace only from TF_WORKSPACE.
	named := r.Workspace != "default" && r.Env.Get("TF_WORKSPACE") == r.Workspace
	r.Env = r.Env.Without("TF_CLI_ARGS", "TF_WORKSPACE=").
		With("PWD="+r.Dir, "TF_IN_AUTOMATION=1", "TF_INPUT=0", "CHECKPOINT_DISABLE=1")
	if r.Env.Get("TF_LOG_PATH") == "" {
		// Debug logs would be mixed into the output that is shown, and they contain secrets.
		// A provider's SDK writes a trace even if the engine discards it, which is a quarter of a plan's CPU time.
		r.Env = r.Env.Without("TF_LOG").With("TF_LOG_SDK=off")
	}
	if r.Workspace != selected || named {
		// TF_WORKSPACE is set only if it is needed, because a cloud block that names its workspace refuses even
		// TF_WORKSPACE=default.
		r.Env = r.Env.With("TF_WORKSPACE=" + r.Workspace)
	}
}

func rootDir(dir string) (string, error) {
	if info, err := os.Stat(dir); err != nil || !info.IsDir() {
		return "", fmt.Errorf("%s is not a directory", dir)
	}
	abs, err := filepath.Abs(dir)
	if err == nil {
		// Terraform resolves "../" from the real directory, so a mirror must do the same.
		abs, err = filepath.EvalSymlinks(abs)
	}
	return abs, err
}

// Close removes the run's temporary files.
func (r *Root) Close() error { return r.scratch.Close() }

// withStaticVars adds the user's variables to a command that needs only the values that are known before a plan.
// OpenTofu uses them for backend settings and encryption keys. Terraform uses them for module sources, in each
// command that loads modules.
func (r *Root) withStaticVars(args ...string) []string {
	needed := r.Engine.AtLeast("1.8")
	if !r.Engine.IsOpenTofu() {
		needed = r.hasConst && r.Engine.AtLeast("1.15") && args[0] != "workspace" && args[0] != "force-unlock"
	}
	if needed {
		return slices.Concat(args, r.varFlags)
	}
	return args
}

// Backend returns where the root's state is kept. Encrypted is left unset.
func (r *Root) Backend() terraform.Backend {
	return terraform.ReadBackend(r.Dir, r.dataDir, r.Workspace, r.Env)
}

// Secrets returns the unmasked credentials in the environment and in the backend settings. It reads the settings
// from the places where the user gave them, because a failed init does not record them.
func (r *Root) Secrets() []string {
	secrets := r.Env.With(r.BackendConfig...).Secrets()
	files := lists.Where(r.BackendConfig, func(setting string) bool { return !strings.Contains(setting, "=") })
	for _, settings := range tfconfig.BackendSettings(r.Dir, r.Engine.IsOpenTofu(), files) {
		secrets = append(secrets, secret.ConcealCredentials(settings).Secrets()...)
	}
	return secrets
}

// in describes the root in the given workspace.
func (r *Root) in(workspace string) terraform.Root {
	return terraform.Root{
		Dir: r.Dir, DataDir: r.dataDir, Workspace: workspace, Engine: r.Engine, Env: r.Env,
		TerragruntUnit: r.TerragruntUnit,
	}
}
