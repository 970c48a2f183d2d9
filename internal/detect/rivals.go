package detect

import (
	"context"
	"slices"

	"tfrepair/internal/fix"
	"tfrepair/internal/lists"
	"tfrepair/internal/terraform"
	"tfrepair/internal/terraform/addrs"
	"tfrepair/internal/terraform/tfstate"
)

// An OtherRoot is another root module, or another workspace of this root. This root must not import its objects.
type OtherRoot struct {
	Name string
	// Workspace is set for another workspace of this root.
	Workspace string
	State     *tfstate.State
	// Files is set for a scanned root. It has that root's configuration and State, and no plan.
	Files *terraform.Snapshot
	// Plan, which is set with Files, gives that root's plan. It may cost a run of the engine.
	Plan func(context.Context) (*Pass, error)
}

// A Gap lists the differences between a root's configuration and its state that are known without a plan.
type Gap struct {
	// Unmade lists the instances that are declared and not in the state.
	Unmade []addrs.Address
	// Undeclared lists the entries that are no longer declared. Doubtful lists the entries that may still
	// be declared, because their count or for_each may be impossible to evaluate.
	Undeclared, Doubtful []addrs.Address
}

// Gap compares the configuration with the state, for the resource types that matters accepts.
func (o OtherRoot) Gap(matters func(resourceType string) bool) (gap Gap) {
	if o.Files == nil {
		return gap
	}
	keep := func(addr addrs.Address) bool { return !addr.Data && matters(addr.Type) }
	instances := o.Files.Declared(keep)
	gap.Unmade = lists.Where(instances, func(addr addrs.Address) bool { return o.State.Object(addr) == nil })
	declared, unmade := lists.Set(instances), lists.Set(lists.Map(gap.Unmade, addrs.Address.Block))
	isComplete := o.Files.Config.Complete()
	for _, addr := range lists.Where(tfstate.Addresses(o.State.Current()), keep) {
		switch {
		case declared[addr]:
		case unmade[addr.Block()], !isComplete:
			gap.Doubtful = append(gap.Doubtful, addr)
		default:
			gap.Undeclared = append(gap.Undeclared, addr)
		}
	}
	return gap
}

// Rivals are the other states that may already have an object that this root is about to import.
type Rivals struct {
	Read []OtherRoot
	// Unread names the states that could not be read, each with the reason if it is known.
	Unread []string
}

// Neighbours are the other roots of the repository. Without a repository, they are the roots beside this root.
type Neighbours struct {
	Roots []Neighbour // in the order of their directories
	// Repository is the top directory of the repository, or "".
	Repository string
}

// A Neighbour is another root that is known only from its files, with no state and no plan. It has the same
// directory as this root if a root block describes another environment of that directory.
type Neighbour struct {
	*terraform.Snapshot
	Name string
	// Described is set if a root block says how to plan it.
	Described bool
}

// Rivals returns the scanned roots and this root's other workspaces. Each workspace costs a run of the
// engine, so call it only for an object that exists and is about to be imported.
func (p *Pass) Rivals(ctx context.Context) Rivals {
	workspaces := p.otherWorkspaces(ctx)
	return Rivals{slices.Concat(p.Others, workspaces.Read), slices.Concat(p.UnreadOthers, workspaces.Unread)}
}

// OtherEnvironments returns the other states that use this root's files: the states of its workspaces, and of the
// roots in its directory. If a root block sets another backend, that state is read only if the root is scanned.
func (p *Pass) OtherEnvironments(ctx context.Context) Rivals {
	type key struct{}
	return Memo(p, key{}, func() Rivals {
		workspaces := p.otherWorkspaces(ctx)
		here := lists.Where(p.Others, func(o OtherRoot) bool { return o.Files != nil && o.Files.Dir == p.Dir })
		others := Rivals{Read: slices.Clone(workspaces.Read), Unread: slices.Clone(workspaces.Unread)}
		for _, other := range here {
			other.Name = "the root " + other.Name
			others.Read = append(others.Read, other)
		}
		neighbours, _ := p.Neighbours() // without them, no root block is known
		for _, n := range neighbours.Roots {
			isScanned := slices.ContainsFunc(here, func(o OtherRoot) bool { return o.Name == n.Name })
			if n.Dir == p.Dir && len(n.BackendConfig) > 0 && n.DeclaredBackend().ID != p.Backend.ID && !isScanned {
				others.Unread = append(others.Unread, "the root "+n.Name)
			}
		}
		return others
	})
}

func (p *Pass) otherWorkspaces(ctx context.Context) Rivals {
	if p.ReadWorkspaces == nil {
		return Rivals{}
	}
	type key struct{}
	return Memo(p, key{}, func() Rivals { return p.ReadWorkspaces(ctx) })
}

// Neighbours returns the other roots of the repository. Finding them walks all of it.
func (p *Pass) Neighbours() (Neighbours, error) {
	if p.ReadNeighbours == nil {
		return Neighbours{}, nil
	}
	type key struct{}
	return onceOrError(&p.memo, key{}, func() (Neighbours, error) { return p.ReadNeighbours(p.Root) })
}

// WeighUnreadRivals is for a finding whose fixes assume that an object has no owner. If a rival's state could
// not be read, it adds that to the evidence and raises the risk of each fix by one level.
func (p *Pass) WeighUnreadRivals(ctx context.Context, f *Finding) {
	if len(f.Fixes) == 0 {
		return
	}
	unread := p.Rivals(ctx).Unread
	if len(unread) == 0 {
		return
	}
	f.Evidence = slices.Concat(f.Evidence, Listed(unread, func(rival string) string {
		return "the object may belong to a state that could not be read: " + rival
	}))
	f.Fixes = slices.Clone(f.Fixes)
	for i, offered := range f.Fixes {
		f.Fixes[i].Risk = min(offered.Risk+1, fix.Destructive)
	}
}
