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

// maxProviderChoices limits how many provider configurations one finding offers.
const maxProviderChoices = 4

// providerFixes returns the fixes for entries that have lost their provider configuration. Each fix
// handles all the entries, because no plan can start while one remains. It moves the entries that are
// declared at another address, and gives the others a new provider configuration.
func providerFixes(pass *detect.Pass, entries []*tfstate.Object, moves succession) []fix.Fix {
	var blocks []hcledit.Block
	var kept []addrs.Address
	stays := map[addrs.Address]bool{}
	for _, entry := range entries {
		switch successor := moves.successors[entry.Address]; {
		case successor.IsZero() || !pass.Engine.HasMovedBlocks():
			stays[entry.Address.Resource()] = true
		case entry.Deposed == "":
			blocks = append(blocks, hcledit.Moved{From: entry.Address.String(), To: successor.String()})
			if !entry.Tainted && !pass.Destroying {
				kept = append(kept, successor)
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
	// An object that may only have moved is set up for destruction only if the user chooses that fix.
	base.OnRequest = slices.ContainsFunc(rest, func(o *tfstate.Object) bool {
		return len(moves.possible[o.Address]) > 0
	})
	best := lists.Map(byProvider, func(tied []*tfstate.Object) fix.Rebind { return rebinds(pass, tied)[0] })
	fixes := []fix.Fix{withRebinds(base, best...)}
	if len(byProvider) == 1 {
		for _, other := range rebinds(pass, rest)[1:] {
			fixes = append(fixes, withRebinds(base, other))
		}
	}
	return fixes[:min(len(fixes), maxProviderChoices)]
}

func withRebinds(base fix.Fix, steps ...fix.Rebind) fix.Fix {
	providers := words.And(slices.Compact(lists.Map(steps, func(step fix.Rebind) string { return step.To.String() })))
	if base.Title == "" {
		base.Title = "Let the provider " + providers + " destroy the remaining objects"
	} else {
		base.Title += ", and let the provider " + providers + " destroy the rest"
	}
	base.Steps = slices.Concat(base.Steps, lists.Map(steps, func(step fix.Rebind) fix.Step { return step }))
	base.Afterwards = "The next apply destroys the objects that are no longer declared. Make sure first that " +
		providers + " points at the server or account that has them."
	return base
}

// rebinds returns a step for each configuration of the entries' provider, the most likely first. There is
// always at least one, because the root module's default configuration needs no block.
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
