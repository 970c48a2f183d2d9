package terragrunt

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"path"
	"slices"
	"strings"

	"tfrepair/internal/attr"
	"tfrepair/internal/disk"
)

// rendered is the part of `terragrunt render --json` that affects a plan.
type rendered struct {
	Terraform struct {
		Source   string
		Excluded []string                  `json:"exclude_from_copy"`
		Extras   map[string]extraArguments `json:"extra_arguments"`
	}
	Binary     string `json:"terraform_binary"`
	Dependency map[string]dependency
	Inputs     json.RawMessage

	mocked bool // Terragrunt warned that it used mock outputs
}

type extraArguments struct {
	Commands  []string
	Arguments []string
	Required  []string          `json:"required_var_files"`
	Optional  []string          `json:"optional_var_files"`
	Env       map[string]string `json:"env_vars"`
}

type dependency struct {
	Mocks         attr.Value `json:"mock_outputs"`
	Skip          bool
	Merge         bool   `json:"mock_outputs_merge_with_state"`
	MergeStrategy string `json:"mock_outputs_merge_strategy_with_state"`
}

// mockStrings returns every string in the mocks that could be distinguished from a real value.
func (d dependency) mockStrings() []string {
	return slices.DeleteFunc(d.Mocks.AsSensitive().Secrets(), func(mock string) bool { return mock == "" })
}

// copiesOwnFiles reports whether Terragrunt runs a copy of the unit's directory and
// nothing else, and would put a new Terraform file there too.
func (r *rendered) copiesOwnFiles() bool {
	mayHideNewFile := func(pattern string) bool {
		name := strings.TrimPrefix(path.Clean(pattern), "**/")
		return !strings.Contains(name, "/") && (path.Ext(name) == ".tf" || strings.HasSuffix(name, "*"))
	}
	return path.Clean(r.Terraform.Source) == "." && !slices.ContainsFunc(r.Terraform.Excluded, mayHideNewFile)
}

// extras returns the arguments and variables that Terragrunt adds to a command.
// doubt is set if it is not certain which of two values for a variable would win.
func (r *rendered) extras(command, unitDir string) (args, env []string, doubt error) {
	var names, competing []string
	for name, block := range r.Terraform.Extras {
		if slices.Contains(block.Commands, command) {
			names = append(names, name)
			if block.setsVariables(unitDir) {
				competing = append(competing, name)
			}
		}
	}
	names, _ = inOrder(names, unitDir)
	for _, name := range names {
		block := r.Terraform.Extras[name]
		args = append(args, block.args(unitDir)...)
		for _, name := range slices.Sorted(maps.Keys(block.Env)) {
			env = append(env, name+"="+block.Env[name])
		}
	}
	if competing, certain := inOrder(competing, unitDir); !certain {
		doubt = fmt.Errorf("tfrepair cannot determine the order of the extra_arguments blocks %s; write them in "+
			"one file",
			strings.Join(competing, ", "))
	}
	return args, env, doubt
}

func (b extraArguments) setsVariables(unitDir string) bool {
	return len(b.Env) > 0 || slices.ContainsFunc(b.args(unitDir), func(arg string) bool {
		name, _ := flagName(arg)
		return name == "var" || name == "var-file"
	})
}

func (b extraArguments) args(unitDir string) []string {
	args := slices.Clone(b.Arguments)
	for _, file := range b.Required {
		args = append(args, "-var-file="+file)
	}
	for _, file := range b.Optional {
		if disk.Exists(disk.Resolve(unitDir, file)) {
			args = append(args, "-var-file="+file)
		}
	}
	return args
}

// mockDoubt returns an error if the inputs contain mocks of another unit's outputs.
func (r *rendered) mockDoubt() error {
	if r.mocked {
		return errors.New("a dependency of this unit has no outputs yet, so the inputs contain mock_outputs; apply " +
			"the dependency first")
	}
	// Terragrunt gives no warning about mocks that are merged, or that replace skipped outputs.
	for _, name := range slices.Sorted(maps.Keys(r.Dependency)) {
		d := r.Dependency[name]
		silent := d.Skip || d.Merge || d.MergeStrategy != "" && d.MergeStrategy != "no_merge"
		inInputs := func(mock string) bool { return bytes.Contains(r.Inputs, []byte(mock)) }
		if silent && slices.ContainsFunc(d.mockStrings(), inInputs) {
			return fmt.Errorf("the inputs contain mock_outputs of the dependency %q", name)
		}
	}
	return nil
}

// commandDoubt returns an error for a configuration that asks which command is being run,
// since Terragrunt answers "exec" to tfrepair, and "plan" to a plan.
func commandDoubt(unitDir string) error {
	for _, file := range configFiles(unitDir) {
		if source, _ := os.ReadFile(file); bytes.Contains(source, []byte("get_terraform_command()")) {
			return fmt.Errorf("%s calls get_terraform_command(); run tfrepair as a before_hook of plan", file)
		}
	}
	return nil
}
