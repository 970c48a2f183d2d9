package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"tfrepair/internal/detect"
	"tfrepair/internal/discover/install"
	"tfrepair/internal/discover/roots"
	"tfrepair/internal/discover/terragrunt"
	"tfrepair/internal/lists"
	"tfrepair/internal/parallel"
	"tfrepair/internal/progress"
	"tfrepair/internal/repair"
	"tfrepair/internal/terraform/eval"
	"tfrepair/internal/terraform/runlog"
	"tfrepair/internal/terraform/runner"
)

// A target is a root to work on. Making a target starts no process and reads no big file.
type target struct {
	roots.Root
	// prepare does the slow part, when the root is opened.
	prepare func(context.Context) (repair.Options, error)
	// sourceDir is where the user edits the root's files, and home is the root as
	// the user would name it. For a Terragrunt unit, prepare changes both.
	sourceDir string
	home      roots.Root
}

// selectTargets returns the root in the directory, or with --recursive all below it.
func (p *program) selectTargets() ([]*target, error) {
	dir := filepath.Clean(cmp.Or(p.chdir, "."))
	found := []roots.Root{{Dir: dir}}
	if p.root != "" {
		named, err := roots.Named(dir, p.root, repair.RuleIDs())
		if err != nil {
			return nil, err
		}
		if named.Workspace != "" && p.workspace != "" && named.Workspace != p.workspace {
			return nil, fmt.Errorf("the root block %s sets workspace %s; leave out %s",
				p.root, named.Workspace, p.source("workspace"))
		}
		found = []roots.Root{named}
	}
	if p.recursive {
		var err error
		found, err = roots.Find(dir, repair.RuleIDs())
		if err != nil {
			return nil, err
		}
		if len(found) == 0 {
			return nil, fmt.Errorf("no root modules in or below %s; name another directory with --chdir", absolute(dir))
		}
		if filepath.IsAbs(os.Getenv("TF_DATA_DIR")) && len(found) > 1 {
			return nil, errors.New("TF_DATA_DIR is absolute, so every root module would use the same backend; " +
				"unset it, or make it relative")
		}
	}
	binary := once(p.binary)
	return lists.Map(found, func(root roots.Root) *target { return p.newTarget(root, binary) }), nil
}

func (p *program) newTarget(root roots.Root, binary func(context.Context) (string, error)) *target {
	t := &target{Root: root, sourceDir: root.Dir, home: root}
	t.prepare = func(ctx context.Context) (opts repair.Options, err error) {
		opts, err = p.repairOptions(root)
		if err != nil {
			return opts, err
		}
		opts.Detect.Log, err = p.readLog(ctx)
		if err != nil {
			return opts, err
		}
		opts.Terraform.Binary, err = binary(ctx)
		if err != nil || !terragrunt.Governs(root.Dir) {
			return opts, err
		}
		return p.underTerragrunt(ctx, t, opts)
	}
	return t
}

func (p *program) project(targets []*target) *repair.Project {
	roots := lists.Map(targets, func(t *target) repair.Root { return repair.Root{Name: t.Label(), Options: t.prepare} })
	return repair.NewProject(roots, repair.ProjectOptions{Jobs: p.jobs, Init: p.init})
}

// inRoot runs a job in a session on the one root that the flags name.
func (p *program) inRoot(ctx context.Context, job func(*target, *repair.Session) error) error {
	targets, err := p.selectTargets()
	if err != nil {
		return err
	}
	session, err := p.project(targets).Open(ctx, 0)
	if err != nil {
		return err
	}
	defer session.Close() // the next run removes any temporary files that remain
	return job(targets[0], session)
}

// repairOptions merges a root block's settings with the command line's. The command line wins, except for the
// workspace, which is part of the root's identity.
func (p *program) repairOptions(root roots.Root) (repair.Options, error) {
	opts := repair.Options{
		Terraform: runner.Options{
			Dir: root.Dir, Workspace: cmp.Or(root.Workspace, p.workspace),
			Inputs: p.inputsFor(root), Targets: p.targets, Destroy: p.destroy,
			Parallelism: p.parallelism, LockTimeout: p.lockTimeout,
			BackendConfig: slices.Concat(root.BackendConfig, p.backendConfig),
		},
		Detect: detect.Options{
			Unmanaged: p.unmanaged, Verbose: p.verbose, Adopt: p.adopt, ExpiryWindow: p.expiryWindow,
			ReadNeighbours: readNeighbours, Pairs: p.pairs, Past: detect.Past{From: p.from, Use: p.policy.Use},
		},
		Init: p.init, PlanFile: locate(p.planFile, root.Dir), Only: p.only, Ignore: p.ignore,
		Run: p.remoteRun, StateDir: p.stateDir, PlaintextBackup: p.plaintextBackup,
	}
	opts.OpenNeighbour, opts.OpenRecorded = neighbourOptions, p.recordedOptions
	return opts, useDataDir(&opts.Terraform, root)
}

// useDataDir sets TF_DATA_DIR for a root that has a separate data directory.
func useDataDir(opts *runner.Options, root roots.Root) error {
	if root.DataDir == "" {
		return nil
	}
	opts.Env = append(os.Environ(), "TF_DATA_DIR="+root.DataDir)
	// Init records the backend's settings there, credentials included.
	return os.MkdirAll(root.DataDir, 0o700)
}

func (p *program) inputsFor(root roots.Root) []eval.Input {
	return append(root.Inputs(), p.inputs...)
}

// binary returns the engine that the flags name, or "" if they name none.
func (p *program) binary(ctx context.Context) (string, error) {
	if p.terraformVersion == "" {
		return p.terraformBin, nil
	}
	return install.Terraform(ctx, p.terraformVersion, install.Source{Mirror: p.terraformMirror}, func() {
		progress.Say(ctx, progress.Waiting, "downloading Terraform "+p.terraformVersion)
	})
}

// readLog returns nil if there is no --log.
func (p *program) readLog(ctx context.Context) (*runlog.Log, error) {
	if p.logFile == "" {
		return nil, nil
	}
	progress.Say(ctx, progress.Phase, "Reading the log")
	// A read from a pipe can block for ever, and Ctrl-C must still stop the run.
	log, err := parallel.Await(ctx, func() (*runlog.Log, error) {
		if p.logFile == "-" {
			return runlog.ReadUnit(p.stdin, loggedUnit(p.chdir))
		}
		file, err := os.Open(locate(p.logFile, p.chdir))
		if err != nil {
			return nil, err
		}
		defer file.Close()
		return runlog.ReadUnit(file, loggedUnit(p.chdir))
	})
	if err != nil && ctx.Err() == nil {
		return nil, fmt.Errorf("%s: %w", p.source("log"), err)
	}
	return log, err
}

// locate finds a file that the user named. Under -chdir, Terraform saves a plan
// in the root module, while the shell saves a log in the working directory.
func locate(name, dir string) string {
	if name == "" || filepath.IsAbs(name) {
		return name
	}
	if _, err := os.Stat(filepath.Join(dir, name)); err == nil {
		return filepath.Join(dir, name)
	}
	return name
}

func absolute(path string) string {
	if abs, err := filepath.Abs(path); err == nil {
		return abs
	}
	return path
}

// once is sync.OnceValues for work that takes its first caller's context.
func once[T any](work func(context.Context) (T, error)) func(context.Context) (T, error) {
	var (
		first  sync.Once
		result T
		err    error
	)
	return func(ctx context.Context) (T, error) {
		first.Do(func() {
			err = parallel.Recover(func() (err error) {
				result, err = work(ctx)
				return err
			})
		})
		return result, err
	}
}
