package detect

import (
	"context"
	"fmt"
	"path"
	"slices"

	"tfrepair/internal/attr"
	"tfrepair/internal/fix"
	"tfrepair/internal/lists"
	"tfrepair/internal/terraform/addrs"
	"tfrepair/internal/terraform/hcledit"
	"tfrepair/internal/terraform/tfplan"
)

// An assignment is one value that an edit gives to a resource block.
type assignment struct {
	hcledit.SetAttribute
	file string
	// averts is set if the edit is there to keep an object from being replaced.
	averts bool
}

// WeighOtherWorkspaces names each object of another workspace that a finding's
// edits would change, and objects to an edit that would have one replaced. Those
// workspaces are judged from their states, since their variables are not known.
func (p *Pass) WeighOtherWorkspaces(ctx context.Context, f *Finding) {
	f.Fixes = slices.Clone(f.Fixes)
	for i, offered := range f.Fixes {
		var reached []string
		for _, set := range assignmentsOf(offered) {
			for _, owner := range p.changedElsewhere(ctx, set) {
				reached = append(reached, fmt.Sprintf("the edit also changes %s of %s", set.Path, owner))
				if p.forcesReplacement(set) {
					f.Fixes[i].Objection = fmt.Sprintf("the edit of %s would have %s replaced; "+
						"give each workspace its own value, with a variable", set.Path, owner)
				}
			}
		}
		f.Evidence = slices.Concat(f.Evidence, Listed(reached, func(line string) string { return line }))
	}
}

func assignmentsOf(offered fix.Fix) []assignment {
	var all []assignment
	for _, step := range offered.Steps {
		edit, _ := step.(fix.Edit)
		for _, change := range edit.Changes {
			switch c := change.(type) {
			case hcledit.SetAttribute:
				all = append(all, assignment{c, edit.File, len(edit.Protects) > 0})
			case hcledit.RemoveAttribute:
				unset := hcledit.SetAttribute{Type: c.Type, Name: c.Name, Path: c.Path}
				all = append(all, assignment{unset, edit.File, len(edit.Protects) > 0})
			}
		}
	}
	return all
}

func (p *Pass) isSetBy(set assignment, addr addrs.Address) bool {
	if addr.Data || addr.Type != set.Type || addr.Name != set.Name {
		return false
	}
	module := p.Config.Module(addr.Module)
	return module != nil && module.Dir == path.Dir(set.file)
}

func (p *Pass) changedElsewhere(ctx context.Context, set assignment) []Owner {
	var changed []Owner
	for _, other := range lists.Where(p.Rivals(ctx).Read, func(o OtherRoot) bool { return o.Workspace != "" }) {
		changed = append(changed, lists.Where(ownersIn(other), func(owner Owner) bool {
			return p.isSetBy(set, owner.Address) && !Equivalent(owner.Attributes().Get(set.Path...), set.Value)
		})...)
	}
	return changed
}

// forcesReplacement goes by what a change of that argument does in this workspace.
func (p *Pass) forcesReplacement(set assignment) bool {
	return set.averts || slices.ContainsFunc(p.Plan.Changes, func(change *tfplan.Change) bool {
		return p.isSetBy(set, change.Address) &&
			slices.ContainsFunc(change.ReplacePaths, func(forcing attr.Path) bool { return forcing[0] == set.Path[0] })
	})
}
