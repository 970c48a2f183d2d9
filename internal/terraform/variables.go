package terraform

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"tfrepair/internal/attr"
	"tfrepair/internal/hcledit"
)

// An Input is one -var or one -var-file.
type Input struct {
	Assignment string // NAME=value
	File       string // relative to the root module, as in Terraform
}

// variableValues holds what was given for the root's variables.
type variableValues map[string]attr.Value

// readVariables collects the values in Terraform's order of precedence. A plan
// has them too, but not if it fails early, and never the ephemeral ones.
func readVariables(opts Options, root *ModuleConfig) (variableValues, error) {
	values := variableValues{}
	for name, variable := range root.Variables {
		if text, ok := opts.Env.lookup("TF_VAR_" + name); ok {
			values[name] = variable.parse(text)
		}
	}
	files := []string{"terraform.tfvars", "terraform.tfvars.json"}
	entries, _ := os.ReadDir(opts.Dir)
	for _, entry := range entries {
		if strings.HasSuffix(strings.TrimSuffix(entry.Name(), ".json"), ".auto.tfvars") {
			files = append(files, entry.Name())
		}
	}
	for _, file := range files {
		_ = values.addFile(resolve(opts.Dir, file)) // these files are optional
	}
	for _, input := range opts.Inputs {
		if input.File != "" {
			if err := values.addFile(resolve(opts.Dir, input.File)); err != nil {
				return nil, fmt.Errorf("reading a variable file: %w", err)
			}
			continue
		}
		variable, text, err := input.assigned(root)
		if err != nil {
			return nil, err
		}
		values[variable.Name] = variable.parse(text)
	}
	return values, nil
}

func (v variableValues) addFile(path string) error {
	source, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	attributes, _ := parseFile(source, path).JustAttributes() // the plan reports a malformed file
	for name, attribute := range attributes {
		value, _ := attribute.Expr.Value(nil)
		v[name] = attr.FromCty(value)
	}
	return nil
}

// assigned never quotes the assignment in an error, since it may be a secret.
func (i Input) assigned(root *ModuleConfig) (*Variable, string, error) {
	name, text, ok := strings.Cut(i.Assignment, "=")
	if !ok || !hclsyntax.ValidIdentifier(name) {
		return nil, "", errors.New("a --var must have the form NAME=value")
	}
	variable := root.Variables[name]
	if variable == nil {
		return nil, "", fmt.Errorf("--var %s: the root module declares no such variable", name)
	}
	if variable.parse(text).HasUnknown() {
		return nil, "", fmt.Errorf("--var %s: its type needs a constant in Terraform's syntax, such as [\"a\"] or {a=\"b\"}", name)
	}
	return variable, text, nil
}

// takesText reports whether a value on the command line is plain text for this
// variable. For other types it is an expression.
func (v *Variable) takesText() bool {
	declared := v.body.Arguments["type"]
	return declared == nil || slices.Contains([]string{"string", "number", "bool"}, hcl.ExprAsKeyword(declared.expr))
}

// parse returns an unknown value for text that does not suit the variable.
func (v *Variable) parse(text string) attr.Value {
	if v.takesText() {
		return attr.String(text)
	}
	if expr, diags := hclsyntax.ParseExpression([]byte(text), "", hcl.InitialPos); !diags.HasErrors() {
		if value, diags := expr.Value(nil); !diags.HasErrors() {
			return attr.FromCty(value)
		}
	}
	return attr.Unknown()
}

// writeInputs returns the flags that pass the inputs on. Each -var becomes a
// private file, because any user of the machine can read a process's arguments.
func (r *Root) writeInputs(root *ModuleConfig) ([]string, error) {
	var flags []string
	for _, input := range r.Inputs {
		path := resolve(r.Dir, input.File)
		if input.File == "" {
			variable, text, err := input.assigned(root)
			if err != nil {
				return nil, err
			}
			if variable.takesText() {
				text = hcledit.Quote(text)
			}
			if path, err = r.scratch.WriteFile("input.tfvars", fmt.Appendf(nil, "%s = (\n%s\n)\n", variable.Name, text)); err != nil {
				return nil, err
			}
		}
		flags = append(flags, "-var-file="+path)
	}
	return flags, nil
}

// Assign gives a variable a value for later scans, as --var does. It changes
// nothing if the value does not suit the variable.
func (r *Root) Assign(name, text string) error {
	input := Input{Assignment: name + "=" + text}
	if _, _, err := input.assigned(LoadConfig(r.Dir, r.dataDir, r.Engine).Root); err != nil {
		return err
	}
	r.Inputs = append(r.Inputs, input)
	return nil
}

// MissingVariables lists the root's variables that have no value and no default.
func (s *Snapshot) MissingVariables() []*Variable {
	var missing []*Variable
	for _, name := range slices.Sorted(maps.Keys(s.Config.Root.Variables)) {
		if s.variable(name).IsUnknown() {
			missing = append(missing, s.Config.Root.Variables[name])
		}
	}
	return missing
}

// variable returns the value of a declared root variable, or an unknown one.
func (s *Snapshot) variable(name string) attr.Value {
	if value, ok := s.Plan.variables[name]; ok && s.Plan.Saved {
		return value
	}
	if value, ok := s.values[name]; ok {
		return value
	}
	if value, ok := s.Config.Root.Variables[name].body.Arguments["default"].constant(); ok {
		return value
	}
	return attr.Unknown()
}

// constant is Literal for the places where a JSON string is no template.
func (a *Argument) constant() (attr.Value, bool) {
	if a == nil {
		return attr.Value{}, false
	}
	value, diags := a.expr.Value(nil)
	return attr.FromCty(value), !diags.HasErrors()
}
