package runner

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/mattn/go-shellwords"

	"tfrepair/internal/terraform"
	"tfrepair/internal/terraform/eval"
)

// A cliFlag is one flag from TF_CLI_ARGS.
type cliFlag struct{ name, value string }

var valuedFlags = []string{
	"var", "var-file", "target", "replace", "exclude", "parallelism", "lock-timeout", "state", "out", "backend-config",
	"plugin-dir", "lockfile",
}

// cliFlags returns the flags that Terraform would add to a subcommand, in the order that Terraform uses.
func cliFlags(env terraform.Env, subcommand string) ([]cliFlag, error) {
	var flags []cliFlag
	for _, name := range []string{"TF_CLI_ARGS_" + subcommand, "TF_CLI_ARGS"} {
		words, err := shellwords.Parse(env.Get(name))
		if err != nil {
			return nil, fmt.Errorf("%s cannot be split into arguments: check its quotes", name)
		}
		for i := 0; i < len(words); i++ {
			flag, value, attached := strings.Cut(strings.TrimLeft(words[i], "-"), "=")
			if !attached && slices.Contains(valuedFlags, flag) && i+1 < len(words) {
				i++
				value = words[i]
			}
			flags = append(flags, cliFlag{flag, value})
		}
	}
	return flags, nil
}

func inputsIn(flags []cliFlag) (inputs []eval.Input) {
	for _, flag := range flags {
		switch flag.name {
		case "var":
			inputs = append(inputs, eval.Input{Assignment: flag.value})
		case "var-file":
			inputs = append(inputs, eval.Input{File: flag.value})
		}
	}
	return inputs
}

// readCLIArgs copies the flags for plan and init from TF_CLI_ARGS into the options. The engine must not inherit
// those environment variables, because they would also change tfrepair's other commands. Flags that only change
// the output, or that hide failures (-refresh=false), are dropped.
func (r *Root) readCLIArgs() error {
	flags, err := cliFlags(r.Env, "plan")
	if err != nil {
		return err
	}
	own := Options{Parallelism: r.Parallelism, LockTimeout: r.LockTimeout}
	for _, flag := range flags {
		switch flag.name {
		case "target":
			r.Targets = append(slices.Clip(r.Targets), flag.value)
		case "replace", "exclude", "target-file", "exclude-file":
			r.planFlags = append(r.planFlags, "-"+flag.name+"="+flag.value)
		case "destroy":
			r.Destroy = r.Destroy || flag.value != "false"
		case "parallelism":
			if own.Parallelism == 0 {
				r.Parallelism, err = strconv.Atoi(flag.value)
			}
		case "lock-timeout":
			if own.LockTimeout == 0 {
				r.LockTimeout, err = time.ParseDuration(flag.value)
			}
		case "state":
			err = errors.New("tfrepair cannot use this flag, and would repair a different state from yours; " +
				"set the local backend's path instead")
		}
		if err != nil {
			return fmt.Errorf("-%s in TF_CLI_ARGS: %w", flag.name, err)
		}
	}
	if r.Destroy {
		r.planFlags = append(r.planFlags, "-destroy")
	}
	r.Inputs = append(inputsIn(flags), r.Inputs...)
	return r.readInitArgs()
}

func (r *Root) readInitArgs() error {
	flags, err := cliFlags(r.Env, "init")
	var settings []string
	for _, flag := range flags {
		switch flag.name {
		case "backend-config":
			settings = append(settings, flag.value)
		case "plugin-dir", "lockfile":
			r.initFlags = append(r.initFlags, "-"+flag.name+"="+flag.value)
		}
	}
	r.BackendConfig = append(settings, r.BackendConfig...)
	return err
}
