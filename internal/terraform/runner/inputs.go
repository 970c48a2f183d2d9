package runner

import (
	"fmt"

	"tfrepair/internal/disk"
	"tfrepair/internal/terraform/eval"
	"tfrepair/internal/terraform/hcledit"
	"tfrepair/internal/terraform/tfconfig"
)

// writeInputs returns the flags that pass the inputs to the engine. Each -var becomes a private file, because any
// user of the machine can read a process's arguments.
func (r *Root) writeInputs(root *tfconfig.Module) ([]string, error) {
	var flags []string
	for _, input := range r.Inputs {
		path := disk.Resolve(r.Dir, input.File)
		if input.File == "" {
			variable, text, err := input.Assigned(root)
			if err != nil {
				return nil, err
			}
			if variable.TakesText() {
				text = hcledit.Quote(text)
			}
			assignment := fmt.Appendf(nil, "%s = (\n%s\n)\n", variable.Name, text)
			path, err = r.scratch.WriteFile("input.tfvars", assignment)
			if err != nil {
				return nil, err
			}
		}
		flags = append(flags, "-var-file="+path)
	}
	return flags, nil
}

// Assign gives a variable a value for later scans, as --var does. It changes nothing if the value is not valid for
// the variable.
func (r *Root) Assign(name, text string) error {
	input := eval.Input{Assignment: name + "=" + text}
	if _, _, err := input.Assigned(tfconfig.Load(r.Dir, r.dataDir, r.Engine.IsOpenTofu()).Root); err != nil {
		return err
	}
	r.Inputs = append(r.Inputs, input)
	return nil
}
