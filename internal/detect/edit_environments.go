package detect

import (
	"context"
	"fmt"
	"path"
	"slices"

	"tfrepair/internal/fix"
	"tfrepair/internal/lists"
	"tfrepair/internal/terraform/addrs"
	"tfrepair/internal/terraform/hcledit"
)

// WeighOtherEnvironments adds an objection to each of a finding's edits that would change, import or declare
// an object in another workspace. It judges those workspaces by their states, because their variables are not
// known. The preview also plans each workspace that a root block describes.
func (p *Pass) WeighOtherEnvironments(ctx context.Context, f *Finding) {
	f.Fixes = slices.Clone(f.Fixes)
	for i, offered := range f.Fixes {
		var effects []string
		for _, step := range offered.Steps {
			edit, _ := step.(fix.Edit)
			if edit.In() != fix.OwnRoot {
				continue // this needs the Pass of the other root
			}
			for _, change := range edit.Changes {
				effects = append(effects, p.effectsElsewhere(ctx, edit.File, change)...)
			}
		}
		if len(effects) > 0 {
			f.Evidence = slices.Concat(f.Evidence, Listed(effects, func(effect string) string {
				return "the edit would also " + effect
			}))
			f.Fixes[i].Objection = "the edit would also " + effects[0] +
				"; make the edit by hand, with a variable or a count that differs between the environments"
		}
	}
}

// effectsElsewhere lists what a change to a file does in other environments. Each item completes "the edit would also".
func (p *Pass) effectsElsewhere(ctx context.Context, file string, change hcledit.Change) []string {
	switch c := change.(type) {
	case hcledit.SetAttribute:
		return p.changedElsewhere(ctx, file, c)
	case hcledit.RemoveAttribute:
		return p.changedElsewhere(ctx, file, hcledit.SetAttribute{Type: c.Type, Name: c.Name, Path: c.Path})
	case hcledit.TurnOff:
		return p.turnedOffElsewhere(ctx, file, c)
	case hcledit.AddBlock:
		return p.reachedElsewhere(ctx, c.Siblings)
	case hcledit.RemoveBlock:
		return p.reachedElsewhere(ctx, c.Siblings)
	case hcledit.Append:
		var effects []string
		for _, block := range c.Blocks {
			switch block := block.(type) {
			case hcledit.Import:
				effects = append(effects, p.declaredElsewhere(ctx, file, "import", block.To)...)
			case hcledit.Resource:
				effects = append(effects, p.declaredElsewhere(ctx, file, "declare", block.Type+"."+block.Name)...)
			}
		}
		return effects
	}
	return nil
}

// reachedElsewhere assumes that a change to nested blocks affects every other workspace.
func (p *Pass) reachedElsewhere(ctx context.Context, blocks hcledit.Siblings) []string {
	return append(lists.Map(p.otherWorkspaces(ctx).Read, func(other OtherRoot) string {
		return fmt.Sprintf("change %s of %s.%s in %s", blocks.Path, blocks.Type, blocks.Name, other.Name)
	}), p.unreadWorkspaces(ctx)...)
}

// A typeIn is one resource type in one other workspace.
type typeIn struct{ workspace, resourceType string }

func (p *Pass) changedElsewhere(ctx context.Context, file string, set hcledit.SetAttribute) []string {
	type key struct{}
	owners := Memo(p, key{}, func() Owners[typeIn] {
		return IndexRivals(ctx, p, func(owner Owner) []typeIn {
			return []typeIn{{owner.Workspace, owner.Address.Type}}
		})
	})
	var effects []string
	for _, other := range p.otherWorkspaces(ctx).Read {
		objects := p.madeFrom(path.Dir(file), set.Name, owners[typeIn{other.Workspace, set.Type}])
		for _, owner := range objects {
			if !Equivalent(owner.Attributes().Get(set.Path...), set.Value) {
				effects = append(effects, fmt.Sprintf("change %s of %s", set.Path, owner))
			}
		}
		if len(objects) == 0 {
			effects = append(effects, fmt.Sprintf("set %s for %s, which may later create %s.%s",
				set.Path, other.Name, set.Type, set.Name))
		}
	}
	return append(effects, p.unreadWorkspaces(ctx)...)
}

// madeFrom filters objects of one type down to the instances of the named block in a module's directory. It also
// keeps each object that no block declares, because a pending move may bring that object to the block.
func (p *Pass) madeFrom(dir, name string, objects []Owner) []Owner {
	return lists.Where(objects, func(owner Owner) bool {
		if p.Config.Resource(owner.Address) == nil {
			return true
		}
		return owner.Address.Name == name && p.Config.Module(owner.Address.Module).Dir == dir
	})
}

// declaredElsewhere lists the environments in which a new block would take effect. Terraform
// skips an import block if the state already has the block's address.
func (p *Pass) declaredElsewhere(ctx context.Context, file, verb, address string) []string {
	addr, _ := addrs.ParseAddress(address)
	var effects []string
	for _, other := range p.otherWorkspaces(ctx).Read {
		if other.State.Object(addr) == nil {
			effects = append(effects, fmt.Sprintf("%s %s in %s", verb, address, other.Name))
		}
	}
	for _, neighbour := range p.neighboursServed(file) {
		if neighbour.Dir != p.Dir {
			effects = append(effects, fmt.Sprintf("%s %s in the root %s", verb, address, neighbour.Name))
		}
	}
	return append(effects, p.unreadWorkspaces(ctx)...)
}

func (p *Pass) unreadWorkspaces(ctx context.Context) []string {
	return lists.Map(p.otherWorkspaces(ctx).Unread, func(name string) string {
		return "affect a state that could not be read: " + name
	})
}
