package detect

import (
	"cmp"
	"context"
	"strings"

	"tfrepair/internal/attr"
	"tfrepair/internal/fix"
	"tfrepair/internal/terraform"
	"tfrepair/internal/terraform/addrs"
	"tfrepair/internal/terraform/tfplan"
)

// An Owner is a resource instance that manages an object, or will manage it once its import
// block is applied. Terraform imports an object at a second address without a warning, and a
// destroy at either address then deletes the object.
type Owner struct {
	Root    string        // the name of another root, or "" for this one
	Address addrs.Address // as in its state, even if a moved block is pending
	Deposed string
	// Workspace is set if Root is another workspace of this root.
	Workspace string
	// Importing is set if the owner gets the object from an import block, and the state does not have it yet.
	Importing bool
	// Unstored is set if a saved plan was given without its state. The owner's provider configuration is then unknown.
	Unstored bool
	// Action is the action in this root's plan, or "" if the plan has none. For an owner in another
	// root, it is Forget if a removed block in that root stops managing the object.
	Action tfplan.Action
	// Attributes parses the object's values at the first call.
	Attributes func() attr.Value
}

// String names the owner in a message.
func (o Owner) String() string {
	if o.Root == "" {
		return o.Address.String()
	}
	return o.Address.String() + " in " + o.Root
}

// WorkspaceAdvice returns a sentence, followed by a space, if the owner is in another
// workspace. The most likely cause is then that the wrong workspace is selected.
func (o Owner) WorkspaceAdvice() string {
	if o.Workspace == "" {
		return ""
	}
	return "If you meant to work in workspace " + o.Workspace + ", select it and run again. "
}

// AdviseOnDelete says how to keep an object that the planned delete of this owner would destroy.
func (o Owner) AdviseOnDelete(engine terraform.Engine) string {
	return "If both addresses are the same object, forget the old address with `" +
		fix.Shell(engine.Command(), "state", "rm", o.Address.String()) + "`, which deletes nothing, and run again. " +
		"If they are different objects, apply the delete first."
}

// Is reports whether the owner is that instance of this root.
func (o Owner) Is(addr addrs.Address) bool { return o.Root == "" && o.Address == addr }

// Owners finds the owners of an object by the keys that identify it.
type Owners[K comparable] map[K][]Owner

// IndexOwners indexes the owners that have been read: this root's state, its pending imports, and then
// the scanned roots. identify returns the keys of an owner's object, or none if the caller does not need
// the object. Building an index walks every state, so cache it with Memo.
func IndexOwners[K comparable](pass *Pass, identify func(Owner) []K) Owners[K] {
	type key struct{}
	return indexOf(Memo(pass, key{}, func() []Owner { return pass.allOwners(pass.Others) }), identify)
}

// IndexRivals is like IndexOwners, but also reads this root's other workspaces. That is slow,
// so use it before an import and at no other time: see Pass.Rivals.
func IndexRivals[K comparable](ctx context.Context, pass *Pass, identify func(Owner) []K) Owners[K] {
	type key struct{}
	return indexOf(Memo(pass, key{}, func() []Owner { return pass.allOwners(pass.Rivals(ctx).Read) }), identify)
}

func indexOf[K comparable](owners []Owner, identify func(Owner) []K) Owners[K] {
	index := Owners[K]{}
	for _, owner := range owners {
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

// Find returns the first owner for which counts is true. It tries the keys in order.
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

// AnyOwner is the filter for Find that accepts every owner.
func AnyOwner(Owner) bool { return true }

// DoomedOwners returns this root's instances, of any type, that have one of the IDs and that the next apply
// destroys. Two types can manage the same object, for example after a provider renames a type. The delete of
// the old type would then destroy the object that the new type has just imported.
func (p *Pass) DoomedOwners(ids ...string) []Owner {
	type key struct{}
	index := Memo(p, key{}, func() Owners[string] {
		return IndexOwners(p, func(owner Owner) []string {
			if !p.dooms(owner) {
				return nil
			}
			entry, _ := p.Project.ImportID(owner.Address.Type)
			return append(entry.Candidates(owner.Attributes()), ObjectIDs(owner.Attributes())...)
		})
	})
	var doomed []Owner
	for _, id := range ids {
		doomed = append(doomed, index[id]...)
	}
	return doomed
}

// dooms reports whether the next apply destroys an owner, even if a targeted or failed plan omits that owner.
func (p *Pass) dooms(owner Owner) bool {
	if owner.Root != "" || owner.Action != "" {
		return owner.Action.Destroys()
	}
	undeclared := owner.Deposed != "" || p.Config.Resource(owner.Address) == nil
	return undeclared && (p.Targeted || p.Plan.Failed())
}

// ObjectIDs returns the values that providers use to identify an object of any type.
func ObjectIDs(object attr.Value) []string {
	var ids []string
	for _, path := range []attr.Path{{"id"}, {"arn"}, {"self_link"}, {"uid"}, {"metadata", "0", "uid"}} {
		if id := strings.Trim(object.Get(path...).Text(), "/"); id != "" {
			ids = append(ids, id)
		}
	}
	return ids
}

func (p *Pass) allOwners(others []OtherRoot) []Owner {
	type entry struct {
		address addrs.Address
		deposed string
	}
	actions := make(map[entry]tfplan.Action, len(p.Plan.Changes))
	for _, change := range p.Plan.Changes {
		actions[entry{cmp.Or(change.MovedFrom, change.Address), change.Deposed}] = change.Action
	}
	owners := ownersIn(OtherRoot{State: p.State})
	for i, owner := range owners {
		owners[i].Action = actions[entry{owner.Address, owner.Deposed}]
	}
	for _, change := range p.Plan.Changes {
		unstored := p.Plan.Saved && len(p.State.Objects) == 0 && !change.Address.Data && !change.Before().IsNull()
		if change.Importing || unstored {
			owners = append(owners, Owner{
				Address: change.Address, Deposed: change.Deposed, Action: change.Action, Attributes: change.Before,
				Importing: change.Importing, Unstored: !change.Importing,
			})
		}
	}
	for _, root := range others {
		owners = append(owners, ownersIn(root)...)
	}
	return owners
}

func ownersIn(root OtherRoot) []Owner {
	var owners []Owner
	actions := map[addrs.Address]tfplan.Action{}
	if root.Files != nil {
		for _, removed := range root.Files.Config.Root.Removed {
			if !removed.Destroy {
				actions[removed.From.Resource] = tfplan.Forget
			}
		}
	}
	for _, object := range root.State.Objects {
		if !object.Address.Data {
			owners = append(owners, Owner{
				Root: root.Name, Workspace: root.Workspace, Action: actions[object.Address.Block()],
				Address: object.Address, Deposed: object.Deposed, Attributes: object.Attributes,
			})
		}
	}
	return owners
}
