// Package terragrunt determines how Terragrunt would run Terraform for a unit: in which directory, with which
// binary, inputs and arguments. It says so if that is not certain, since a repair could then write the wrong
// values.
package terragrunt

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"tfrepair/internal/disk"
	"tfrepair/internal/terraform"
	"tfrepair/internal/terraform/runner"
)

const cacheDir = ".terragrunt-cache"

// A Unit is a Terragrunt unit, ready to be planned.
type Unit struct {
	// Terraform is the given options with Terragrunt's added.
	Terraform runner.Options
	// Dir holds the unit's terragrunt.hcl, and is "" if it could not be found.
	Dir string
	// SourceDir holds the originals of the Terraform files, if they are local.
	SourceDir string
	// Doubt, if set, is why a plan may not be the one that Terragrunt would make.
	Doubt error
}

// Governs reports whether a directory is a unit, or Terragrunt's copy of one.
func Governs(dir string) bool { return hasConfig(dir) || isCopy(dir) }

// DirOf returns the absolute directory of the unit that dir is, or is a copy of, or "".
func DirOf(dir string) string {
	abs, err := filepath.Abs(dir)
	if err != nil || !Governs(abs) {
		return ""
	}
	return unitOf(abs, os.Environ())
}

// Resolve returns the unit in a directory that Terragrunt Governs. Outside a hook
// it makes Terragrunt fetch and initialise the unit, as any Terragrunt command does.
func Resolve(ctx context.Context, opts runner.Options) (_ *Unit, err error) {
	if opts.Env == nil {
		opts.Env = os.Environ()
	}
	opts.Dir, err = filepath.Abs(opts.Dir)
	if err != nil {
		return nil, err
	}
	u := &Unit{Terraform: opts, Dir: unitOf(opts.Dir, opts.Env), SourceDir: opts.Dir}
	switch command := opts.Env.Get("TG_CTX_COMMAND"); {
	case u.Dir == "":
		u.Doubt = errors.New("this directory is Terragrunt's copy of a unit, and tfrepair cannot find that unit, " +
			"so its var files are unknown")
	case command != "" && isCopy(opts.Dir):
		u.Doubt = u.asHook(ctx, command)
	default:
		err = u.standalone(ctx)
	}
	if u.Doubt != nil {
		u.Doubt = fmt.Errorf("nothing is repaired, since this plan may differ from Terragrunt's plan: %w", u.Doubt)
	}
	return u, cmp.Or(ctx.Err(), err)
}

// asHook adds the arguments that a hook is not given. A hook gets the inputs and the binary, but not the unit's
// extra_arguments or the arguments of Terragrunt's command line.
func (u *Unit) asHook(ctx context.Context, command string) (doubt error) {
	caller, unseen := findCaller()
	config, err := newClient(caller.binary(), u.Dir, u.Terraform).render(ctx)
	if err != nil {
		return err
	}
	if !slices.Contains([]string{"apply", "destroy"}, command) {
		command = "plan"
	}
	return cmp.Or(u.addExtraArguments(config, command, caller.planArgs()), config.mockDoubt(), unseen, caller.doubt())
}

// standalone makes Terragrunt prepare the unit, and copies the settings that Terragrunt would give Terraform.
func (u *Unit) standalone(ctx context.Context) error {
	opts := &u.Terraform
	run := newClient(program, u.Dir, *opts)
	config, err := run.render(ctx)
	if err != nil {
		return err
	}
	setting, err := run.prepare(ctx)
	if err != nil && config.mocked {
		return errors.New("a dependency of this unit has no outputs yet; apply the dependency first, " +
			"or run tfrepair as a before_hook of plan, which gets the mock outputs")
	} else if err != nil {
		return err
	}
	if isCopy(opts.Dir) && !disk.SameFile(opts.Dir, setting.Dir) {
		return fmt.Errorf("%s is a copy that Terragrunt no longer uses; run tfrepair in %s", opts.Dir, u.Dir)
	}
	opts.Binary = run.engine
	if opts.Binary == "" {
		opts.Binary, err = run.unitEngine(ctx, config)
		if err != nil {
			return err
		}
	}
	// The user's var files are relative to the user's directory, not to the copy.
	opts.Inputs = slices.Clone(opts.Inputs)
	for i, input := range opts.Inputs {
		if input.File != "" {
			opts.Inputs[i].File = disk.Resolve(opts.Dir, input.File)
		}
	}
	opts.Dir, opts.Env, u.SourceDir = setting.Dir, setting.Env, setting.Dir
	u.Doubt = cmp.Or(u.addExtraArguments(config, "plan", nil), config.mockDoubt(), commandDoubt(u.Dir))
	return nil
}

// addExtraArguments adds the unit's extra_arguments for a command, and then the arguments in more. They go at
// the end of TF_CLI_ARGS, which gives them the precedence that they have under
// Terragrunt, and keeps their values out of any process's arguments.
func (u *Unit) addExtraArguments(config *rendered, command string, more []string) (doubt error) {
	args, env, doubt := config.extras(command, u.Dir)
	args = append(args, more...)
	if command == "destroy" {
		args = append(args, "-destroy")
	}
	u.Terraform.Env = slices.Concat(u.Terraform.Env, env)
	words := []string{"TF_CLI_ARGS=" + u.Terraform.Env.Get("TF_CLI_ARGS")}
	for _, arg := range args {
		words = append(words, "'"+strings.ReplaceAll(arg, "'", `'\''`)+"'")
	}
	u.Terraform.Env = append(u.Terraform.Env, strings.Join(words, " "))
	if source := disk.Resolve(u.Dir, config.Terraform.Source); disk.Exists(source) {
		u.SourceDir = source
	}
	if config.copiesOwnFiles() && u.Terraform.Env.Get("TG_SOURCE") == "" && !disk.SameFile(u.Dir, u.Terraform.Dir) {
		u.Terraform.TerragruntUnit = u.Dir
	}
	return doubt
}

// unitOf returns the directory of the unit that dir is, or is a copy of.
func unitOf(dir string, env terraform.Env) string {
	if !isCopy(dir) {
		return dir
	}
	if unit, _, ok := strings.Cut(dir, string(filepath.Separator)+cacheDir); ok && hasConfig(unit) {
		return unit
	}
	return env.Get("TG_CTX_TERRAGRUNT_DIR")
}

func hasConfig(dir string) bool {
	return disk.Exists(filepath.Join(dir, "terragrunt.hcl")) || disk.Exists(filepath.Join(dir, "terragrunt.hcl.json"))
}

// isCopy also checks for Terragrunt's manifest, since download_dir can name any directory.
func isCopy(dir string) bool {
	abs, _ := filepath.Abs(dir)
	return slices.Contains(strings.Split(filepath.ToSlash(abs), "/"), cacheDir) ||
		disk.Exists(filepath.Join(dir, terraform.TerragruntManifest))
}
