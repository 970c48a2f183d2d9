package vault

import (
	"cmp"
	"slices"

	"tfrepair/internal/detect"
	"tfrepair/internal/fix"
	"tfrepair/internal/terraform"
	"tfrepair/internal/terraform/addrs"
	"tfrepair/internal/terraform/tfstate"
)

// An importSet gathers the steps that import live objects.
type importSet struct {
	edits   []fix.Step
	stale   []addrs.Address // entries that must be forgotten before the import
	objects []terraform.Import

	reach   string // the title suffix of an edit that also affects other instances
	refusal error  // why the import is not offered: an edit cannot be made, or a secret would be lost
}

func (in *importSet) addEdit(edit *detect.BlockEdit) {
	steps, err := edit.Steps()
	in.edits = append(in.edits, steps...)
	in.reach, in.refusal = cmp.Or(in.reach, edit.Reach.TitleSuffix()), cmp.Or(in.refusal, err)
}

func (in *importSet) add(addr addrs.Address, id string, entry *tfstate.Object) {
	in.objects = append(in.objects, terraform.Import{Address: addr, ID: id})
	if entry != nil {
		in.stale = append(in.stale, entry.Address)
	}
}

// importNamespace is the variable without which the provider imports from the parent
// namespace, and then plans a replacement.
const importNamespace = "TERRAFORM_VAULT_NAMESPACE_IMPORT"

func (in *importSet) steps(scope fix.Vault) []fix.Step {
	steps := slices.Clone(in.edits)
	if len(in.stale) > 0 {
		steps = append(steps, fix.Forget{Addresses: in.stale})
	}
	if len(in.objects) == 0 {
		return steps
	}
	step := fix.Import{Objects: in.objects}
	if scope.Namespace != "" {
		step.Env = terraform.Env{importNamespace + "=" + scope.Namespace}
	}
	return append(steps, step)
}
