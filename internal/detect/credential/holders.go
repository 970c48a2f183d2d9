package credential

import (
	"maps"
	"slices"
	"strconv"

	"tfrepair/internal/terraform/addrs"
	"tfrepair/internal/terraform/eval"
	"tfrepair/internal/words"
)

// holders are the other places in a root that keep a credential's secret.
type holders struct {
	resources []string
	outputs   []string
}

// findHolders evaluates only the resources that depend on some credential, once each.
func (s *survey) findHolders() map[*credential]*holders {
	blocks := map[string]bool{}
	for _, c := range s.credentials {
		if c.stored != nil {
			blocks[c.stored.Address.Block().String()] = true
		}
	}
	found := map[*credential]*holders{}
	sources := func(flows []eval.Flow, holder addrs.Address) (all []*holders) {
		seen := map[*credential]bool{}
		for _, flow := range flows {
			c := s.byAddress[flow.From]
			if c == nil || seen[c] || !c.isSecret(flow.Attribute) || slices.Contains(c.carriers(), holder) {
				continue
			}
			if seen[c] = true; found[c] == nil {
				found[c] = &holders{}
			}
			all = append(all, found[c])
		}
		return all
	}
	for _, stored := range s.State.Objects {
		if stored.Address.Data || stored.Deposed != "" || !slices.ContainsFunc(stored.Dependencies, func(block string) bool { return blocks[block] }) {
			continue
		}
		for _, h := range sources(s.Configured(stored.Address).Flows, stored.Address) {
			h.resources = append(h.resources, stored.Address.String())
		}
	}
	for _, name := range slices.Sorted(maps.Keys(s.Config.Root.Outputs)) {
		for _, h := range sources(s.Output(name).Flows, addrs.Address{}) {
			h.outputs = append(h.outputs, "output "+strconv.Quote(name))
		}
	}
	return found
}

func (h *holders) evidence() string {
	return "its secret is also in " + list(slices.Concat(h.resources, h.outputs))
}

// afterwards names every holder, however many: each is something to put right.
func (h *holders) afterwards() string {
	var resources, outputs string
	if len(h.resources) > 0 {
		resources = "The old secret stays in " + words.And(h.resources) + " until the next full apply."
	}
	if len(h.outputs) > 0 {
		outputs = "Whatever has read " + words.And(h.outputs) + " still holds the old secret, and must read it again after a full apply."
	}
	return sentences(resources, outputs)
}
