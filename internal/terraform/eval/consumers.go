package eval

import (
	"slices"

	"tfrepair/internal/lists"
	"tfrepair/internal/terraform/addrs"
)

// Consumers lists the stored resources whose arguments are made from the given
// instances, directly or by way of others. Those that only reach them through a
// provider configuration hold nothing.
func (e *Evaluator) Consumers(sources []addrs.Address) []addrs.Address {
	var consumers []addrs.Address
	reached := lists.Set(sources)
	for len(sources) > 0 {
		blocks := map[string]bool{}
		for _, source := range sources {
			blocks[source.Block().String()] = true
		}
		sources = nil
		for _, object := range e.State.Objects {
			addr := object.Address
			// The state records no dependencies for a data source.
			if reached[addr] || !addr.Data && !slices.ContainsFunc(object.Dependencies, func(block string) bool { return blocks[block] }) {
				continue
			}
			if slices.ContainsFunc(e.Configured(addr).Flows, func(flow Flow) bool { return reached[flow.From] }) {
				reached[addr], sources = true, append(sources, addr)
			}
		}
		consumers = append(consumers, sources...)
	}
	return slices.DeleteFunc(consumers, func(addr addrs.Address) bool { return addr.Data })
}
