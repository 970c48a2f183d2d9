// Package terraform runs Terraform or OpenTofu in a root module and reads what
// they work with: the configuration, the state and the plan.
//
// A Snapshot only reads. Whatever writes or locks the state is a method of
// Writer, which only the executor makes.
package terraform

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"tfrepair/internal/scratch"
)

// Options say how the user would run Terraform.
type Options struct {
	Dir           string
	Binary        string // found on PATH if empty
	Workspace     string
	Inputs        []Input // in command-line order, since the last one wins
	Targets       []string
	Parallelism   int
	LockTimeout   time.Duration
	BackendConfig []string // files or NAME=value, for init
	Env           Env      // the process's own if nil
}

// A Root is a root module with everything needed to run the engine in it.
// After Open, Dir is absolute and Workspace and Env are filled in.
type Root struct {
	Options
	Engine Engine

	binary    string
	dataDir   string
	scratch   *scratch.Dir
	varFlags  []string // -var-file flags that stand for Inputs
	planFlags []string // from TF_CLI_ARGS, for the user's own plan only
	initFlags []string
	confirmed bool // the workspace is known to exist
}

// Open checks the directory and finds the engine. The caller must Close the Root.
func Open(ctx context.Context, opts Options) (*Root, error) {
	r := &Root{Options: opts}
	if r.Env == nil {
		r.Env = os.Environ()
	}
	var err error
	if r.Dir, err = rootDir(cmp.Or(opts.Dir, ".")); err != nil {
		return nil, err
	}
	if r.binary, err = findBinary(opts.Binary, r.Dir, r.Env); err != nil {
		return nil, err
	}
	if err := r.adoptCLIArgs(); err != nil {
		return nil, err
	}
	r.dataDir = resolve(r.Dir, cmp.Or(r.Env.Get("TF_DATA_DIR"), ".terraform"))
	selected, _ := os.ReadFile(filepath.Join(r.dataDir, "environment"))
	r.Workspace = cmp.Or(opts.Workspace, r.Env.Get("TF_WORKSPACE"), strings.TrimSpace(string(selected)), "default")
	r.Env = r.Env.without("TF_CLI_ARGS", "TF_WORKSPACE=").with("PWD="+r.Dir, "TF_IN_AUTOMATION=1", "TF_INPUT=0", "CHECKPOINT_DISABLE=1")
	if r.Env.Get("TF_LOG_PATH") == "" {
		// Debug logs would mix with the output that is shown, and they quote secrets.
		r.Env = r.Env.without("TF_LOG")
	}
	if r.Workspace != cmp.Or(strings.TrimSpace(string(selected)), "default") {
		// Set only where it says something: a cloud block that names its own
		// workspace refuses even TF_WORKSPACE=default.
		r.Env = r.Env.with("TF_WORKSPACE=" + r.Workspace)
	}
	if r.Engine, err = r.identify(ctx); err != nil {
		return nil, err
	}
	if r.scratch, err = scratch.New(r.Dir); err != nil {
		return nil, err
	}
	return r, nil
}

func rootDir(dir string) (string, error) {
	if info, err := os.Stat(dir); err != nil || !info.IsDir() {
		return "", fmt.Errorf("%s is not a directory", dir)
	}
	abs, err := filepath.Abs(dir)
	if err == nil {
		// Terraform sees ../ from the real directory, and so must a shadow of it.
		abs, err = filepath.EvalSymlinks(abs)
	}
	if err == nil && len(ConfigFiles(abs, true)) == 0 {
		err = fmt.Errorf("no .tf files in %s; run tfrepair in a root module, or name one with --chdir", abs)
	}
	return abs, err
}

// Close removes the run's temporary files.
func (r *Root) Close() error { return r.scratch.Close() }

// confirmWorkspace exists because Terraform creates a workspace that it is
// asked to plan in, so a typing mistake would plan to create everything.
func (r *Root) confirmWorkspace(ctx context.Context) error {
	if r.confirmed || r.Workspace == "default" {
		return nil
	}
	out, err := r.read(ctx, command{args: r.withStaticVars("workspace", "list")})
	var failed *CommandError
	if errors.As(err, &failed) && len(failed.Diagnostics.Mentioning("init", "Init")) > 0 {
		return nil // the plan stops at the same point, and is diagnosed
	} else if err != nil {
		return fmt.Errorf("checking that workspace %q exists: %w", r.Workspace, err)
	}
	var names []string
	for line := range strings.Lines(string(out)) {
		if name := strings.TrimSpace(line[min(1, len(line)):]); name != "" && line[1] == ' ' {
			names = append(names, name)
		}
	}
	if r.confirmed = slices.Contains(names, r.Workspace); !r.confirmed {
		return fmt.Errorf("workspace %q does not exist; there are: %s", r.Workspace, strings.Join(names, ", "))
	}
	return nil
}

// withStaticVars adds the user's variables to a command that Terraform runs
// without them. OpenTofu needs them for backend settings and encryption keys.
func (r *Root) withStaticVars(args ...string) []string {
	if r.Engine.IsOpenTofu() && r.Engine.AtLeast("1.8") {
		return slices.Concat(args, r.varFlags)
	}
	return args
}
