package detect

import "tfrepair/internal/terraform/addrs"

// An EditReach says what else is affected by an edit to the block of one instance.
type EditReach struct {
	// Repeated is set if count or for_each applies to the block, even if that
	// gives one instance now, as `count = var.enabled ? 1 : 0` does.
	Repeated bool
	// Instances is set if the block has other instances, or if the plan is too
	// incomplete to rule that out.
	Instances bool
	// Callers is set if several module blocks call its module.
	Callers bool
	// OtherRoots is set if other roots read, or may read, the block's file.
	OtherRoots bool
	// Workspaces is set if the root is known to have another workspace.
	Workspaces bool
}

// EditReach returns what else is affected by an edit to an instance's block.
func (p *Pass) EditReach(addr addrs.Address) EditReach {
	block := addr.Block()
	repeated := addr != block
	return EditReach{
		Repeated:   repeated,
		Instances:  p.instanceCounts()[block] > 1 || repeated && (p.Targeted || p.Plan.Failed()),
		Callers:    p.Config.Shared(block),
		OtherRoots: p.isSharedFile(p.Config.Location(addr).File),
		Workspaces: p.Workspace != "default",
	}
}

// Shared reports whether other objects are, or may be, made from the same block.
func (r EditReach) Shared() bool { return r.Instances || r.Callers || r.OtherRoots }

// TitleSuffix returns the end of a fix's title, which says what else the edit affects, or "".
func (r EditReach) TitleSuffix() string {
	switch {
	case r.Shared():
		return " in every instance"
	case r.Workspaces:
		return ", for every workspace"
	}
	return ""
}

func (p *Pass) instanceCounts() map[addrs.Address]int {
	type key struct{}
	return Memo(p, key{}, func() map[addrs.Address]int {
		counts := map[addrs.Address]int{}
		for _, change := range p.Plan.Changes {
			counts[change.Address.Block()]++
		}
		return counts
	})
}
