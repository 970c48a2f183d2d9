package eval

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"tfrepair/internal/attr"
	"tfrepair/internal/disk"
	"tfrepair/internal/refusal"
	"tfrepair/internal/terraform/tfconfig"
)

// An Input is one -var or one -var-file.
type Input struct {
	Assignment string // NAME=value
	File       string // relative to the root module, as in Terraform
}

// Variables has the values that were given for the root module's variables.
type Variables map[string]Assignment

// An Assignment is the effective value of a variable, and where it was given.
type Assignment struct {
	Value attr.Value
	// Argument is set for a value from a file. For any other value, Outside says how it was given.
	Argument *tfconfig.Argument
	Outside  string
	// Named is set if the file was passed with -var-file, so that not every plan reads it.
	Named bool
}

// ReadVariables collects the variables' values in Terraform's order of precedence. A plan also contains them, but not
// if it fails early, and it never contains ephemeral variables.
func ReadVariables(
	dir string, inputs []Input, lookupEnv func(string) (string, bool), root *tfconfig.Module,
) (Variables, error) {
	values := Variables{}
	for name, variable := range root.Variables {
		if text, ok := lookupEnv("TF_VAR_" + name); ok {
			values[name] = Assignment{Value: variable.Parse(text), Outside: "by TF_VAR_" + name}
		}
	}
	for _, file := range automaticVarFiles(dir) {
		_ = values.addFile(dir, file, false) // these files are optional
	}
	for _, input := range inputs {
		if input.File != "" {
			if err := values.addFile(dir, input.File, true); err != nil {
				return nil, fmt.Errorf("reading a variable file: %w", err)
			}
			continue
		}
		variable, text, err := input.Assigned(root)
		if err != nil {
			return nil, err
		}
		values[variable.Name] = Assignment{Value: variable.Parse(text), Outside: "on the command line"}
	}
	return values, nil
}

func (v Variables) addFile(dir, file string, named bool) error {
	path := disk.Resolve(dir, file)
	source, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	if relative, err := filepath.Rel(dir, path); err == nil {
		file = relative
	}
	for name, argument := range tfconfig.ParseAssignments(source, file) {
		value, _ := argument.Constant()
		v[name] = Assignment{Value: value, Argument: argument, Named: named}
	}
	return nil
}

// ErrUTF16 means that a variable may be declared in a file that cannot be read.
const ErrUTF16 refusal.Reason = "a file is in UTF-16"

// Assigned returns the variable and the text of a -var. It never quotes the
// assignment in an error, since that may be a secret.
func (i Input) Assigned(root *tfconfig.Module) (*tfconfig.Variable, string, error) {
	name, text, ok := strings.Cut(i.Assignment, "=")
	if !ok || !hclsyntax.ValidIdentifier(name) {
		return nil, "", errors.New("a --var must have the form NAME=value")
	}
	variable := root.Variables[name]
	if variable == nil && len(root.UTF16) > 0 {
		return nil, "", ErrUTF16.Errorf("--var %s: the variable was not found, and %s is encoded in UTF-16, "+
			"which Terraform cannot read; save the file as UTF-8", name, root.UTF16[0])
	}
	if variable == nil {
		return nil, "", fmt.Errorf("--var %s: the root module declares no such variable", name)
	}
	if variable.Parse(text).HasUnknown() {
		return nil, "", fmt.Errorf("--var %s: the variable's type needs a constant in Terraform's syntax, "+
			"such as [\"a\"] or {a=\"b\"}", name)
	}
	return variable, text, nil
}

// MissingVariables lists the root's variables that have no value and no default.
func (e *Evaluator) MissingVariables() []*tfconfig.Variable {
	var missing []*tfconfig.Variable
	for _, name := range slices.Sorted(maps.Keys(e.Config.Root.Variables)) {
		if e.Variable(name).IsUnknown() {
			missing = append(missing, e.Config.Root.Variables[name])
		}
	}
	return missing
}

// Variable returns the value of a declared root variable, or an unknown one.
func (e *Evaluator) Variable(name string) attr.Value {
	if value, ok := e.Plan.Variables[name]; ok && e.Plan.Saved {
		return value
	}
	if given, ok := e.Variables[name]; ok {
		return given.Value
	}
	if value, ok := e.Config.Root.Variables[name].Body.Arguments["default"].Constant(); ok {
		return value
	}
	return attr.Unknown()
}
