package detect

import (
	"cmp"

	"tfrepair/internal/attr"
	"tfrepair/internal/terraform/addrs"
	"tfrepair/internal/terraform/tfplan"
	"tfrepair/internal/terraform/tfstate"
)

// An Owner is a resource instance that manages an object, or will once its import
// block is applied. Terraform imports an object at a second address without a
// word, and a destroy at either then deletes it.
type Owner struct {
	Root    string        // the name of another root, or "" for this one
	Address addrs.Address // as in its state, even if a moved block is pending
	Deposed string
	// Importing is set if only an import block, and no state, gives it the object.
	Importing bool
	// Action is what this root's plan does to it, or "" if the plan does not say.
	Action tfplan.Action
	// Attributes parses the object's values at the first call.
	Attributes func() attr.Value
}

// String names the owner for people.
func (o Owner) String() string {
	if o.Root == "" {
		return o.Address.String()
	}
	return o.Address.String() + " in " + o.Root
}

// Is reports whether the owner is that instance of this root.
func (o Owner) Is(addr addrs.Address) bool { return o.Root == "" && o.Address == addr }

// Owners finds the owners of an object by the keys that identify it.
type Owners[K comparable] map[K][]Owner

// IndexOwners indexes every owner that can be read: this root's state, its
// pending imports, and then the other roots. identify returns the keys of an
// owner's object, or none if the object is of no concern to the caller. Building
// an index walks every state, so keep it with Memo.
func IndexOwners[K comparable](pass *Pass, identify func(Owner) []K) Owners[K] {
	type key struct{}
	index := Owners[K]{}
	for _, owner := range Memo(pass, key{}, pass.allOwners) {
		index.Add(owner, identify(owner)...)
	}
	return index
}

// Add records an owner under each of the keys.
func (o Owners[K]) Add(owner Owner, keys ...K) {
	for _, key := range keys {
		o[key] = append(o[key], owner)
	}
}

// Find returns the first owner that counts, trying the keys in their order.
func (o Owners[K]) Find(counts func(Owner) bool, keys ...K) (Owner, bool) {
	for _, key := range keys {
		for _, owner := range o[key] {
			if counts(owner) {
				return owner, true
			}
		}
	}
	return Owner{}, false
}

// AnyOwner is the test for Find by which every owner counts.
func AnyOwner(Owner) bool { return true }

func (p *Pass) allOwners() []Owner {
	type entry struct {
		address addrs.Address
		deposed string
	}
	actions := make(map[entry]tfplan.Action, len(p.Plan.Changes))
	for _, change := range p.Plan.Changes {
		actions[entry{cmp.Or(change.MovedFrom, change.Address), change.Deposed}] = change.Action
	}
	owners := ownersIn("", p.State)
	for i, owner := range owners {
		owners[i].Action = actions[entry{owner.Address, owner.Deposed}]
	}
	for _, change := range p.Plan.Changes {
		if change.Importing {
			owner := Owner{Address: change.Address, Importing: true, Action: change.Action, Attributes: change.Before}
			owners = append(owners, owner)
		}
	}
	for _, root := range p.Others {
		owners = append(owners, ownersIn(root.Name, root.State)...)
	}
	return owners
}

func ownersIn(root string, state *tfstate.State) []Owner {
	var owners []Owner
	for _, object := range state.Objects {
		if !object.Address.Data {
			owner := Owner{Root: root, Address: object.Address, Deposed: object.Deposed, Attributes: object.Attributes}
			owners = append(owners, owner)
		}
	}
	return owners
}
