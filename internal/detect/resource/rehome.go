package resource

import (
	"cmp"
	"maps"
	"slices"

	"tfrepair/internal/detect"
	"tfrepair/internal/fix"
	"tfrepair/internal/lists"
	"tfrepair/internal/terraform/addrs"
	"tfrepair/internal/terraform/hcledit"
	"tfrepair/internal/terraform/tfstate"
	"tfrepair/internal/words"
)

// maxHomes bounds the provider configurations that one finding offers.
const maxHomes = 4

// rehomings returns the fixes for entries that have lost their provider configuration.
// Each deals with them all, since no plan starts while one is left: those that are
// declared elsewhere are moved, and the others are rebound.
func rehomings(pass *detect.Pass, entries []*tfstate.Object, moves succession) []fix.Fix {
	var blocks []hcledit.Block
	var kept []addrs.Address
	stays := map[addrs.Address]bool{}
	for _, entry := range entries {
		switch heir := moves.heirs[entry.Address]; {
		case heir.IsZero() || !pass.Engine.HasMovedBlocks():
			stays[entry.Address.Resource()] = true
		case entry.Deposed == "":
			blocks = append(blocks, hcledit.Moved{From: entry.Address.String(), To: heir.String()})
			if !entry.Tainted && !pass.Destroying {
				kept = append(kept, heir)
			}
		}
	}
	base := fix.Fix{Kind: fix.KindRebind, Risk: fix.Review}
	if len(blocks) > 0 {
		base.Kind, base.Title = fix.KindEdit, "Add "+words.Count(len(blocks), "moved block")
		base.Steps = []fix.Step{fix.Edit{
			File: movedFile, Changes: []hcledit.Change{hcledit.Append{Blocks: blocks}}, Protects: kept, Rehomes: kept,
		}}
	}
	rest := lists.Where(entries, func(o *tfstate.Object) bool { return stays[o.Address.Resource()] })
	byProvider := lists.GroupBy(rest, func(o *tfstate.Object) addrs.ProviderConfig { return o.Provider })
	if len(byProvider) == 0 {
		return []fix.Fix{base}
	}
	// An object that may only have moved is handed over for destruction only if the user says so.
	base.OnRequest = slices.ContainsFunc(rest, func(o *tfstate.Object) bool {
		return len(moves.claimants[o.Address]) > 0
	})
	best := lists.Map(byProvider, func(tied []*tfstate.Object) fix.Rebind { return rebinds(pass, tied)[0] })
	fixes := []fix.Fix{withRebinds(base, best...)}
	if len(byProvider) == 1 {
		for _, other := range rebinds(pass, rest)[1:] {
			fixes = append(fixes, withRebinds(base, other))
		}
	}
	return fixes[:min(len(fixes), maxHomes)]
}

func withRebinds(base fix.Fix, steps ...fix.Rebind) fix.Fix {
	homes := words.And(slices.Compact(lists.Map(steps, func(step fix.Rebind) string { return step.To.String() })))
	if base.Title == "" {
		base.Title = "Let the provider " + homes + " destroy what is left"
	} else {
		base.Title += ", and let the provider " + homes + " destroy the rest"
	}
	base.Steps = slices.Concat(base.Steps, lists.Map(steps, func(step fix.Rebind) fix.Step { return step }))
	base.Afterwards = "The next apply destroys the objects that are no longer declared. Make sure first that " +
		homes + " points at the server or account that has them."
	return base
}

// rebinds returns a step for each configuration of the entries' provider, the likeliest
// first. There is always one, since the root's default needs no block.
func rebinds(pass *detect.Pass, entries []*tfstate.Object) []fix.Rebind {
	lost := entries[0].Provider
	configs := lists.Where(slices.Collect(maps.Keys(pass.Config.Providers())), func(p addrs.ProviderConfig) bool {
		block := pass.Config.ProviderBlock(p)
		return p.Default() == lost.Default() && p != lost && block != nil && block.Arguments["for_each"] == nil
	})
	distance := func(p addrs.ProviderConfig) int {
		switch {
		case p.Module != "":
			return 3
		case p.Alias == lost.Alias:
			return 0
		case p.Alias == "":
			return 1
		}
		return 2
	}
	if !slices.ContainsFunc(configs, inRoot) {
		configs = append(configs, lost.Default())
	}
	slices.SortFunc(configs, func(a, b addrs.ProviderConfig) int {
		return cmp.Or(distance(a)-distance(b), cmp.Compare(a.String(), b.String()))
	})
	return lists.Map(configs, func(to addrs.ProviderConfig) fix.Rebind {
		return fix.Rebind{Addresses: detect.InstancesOf(entries), Source: entries[0].ProviderSource, To: to}
	})
}

func inRoot(p addrs.ProviderConfig) bool { return p.Module == "" }
