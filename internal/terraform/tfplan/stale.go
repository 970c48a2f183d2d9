package tfplan

import (
	"maps"

	"tfrepair/internal/terraform/tfstate"
)

// StartedFrom reports whether a state has the objects that the plan was made from. It is used instead of a
// comparison of serials, since a plan's JSON has no serial.
func (p *Plan) StartedFrom(state *tfstate.State) bool {
	type identity struct{ resourceType, id string }
	planned, stored := map[identity]int{}, map[identity]int{}
	for addr, value := range p.refreshed {
		if !addr.Data && p.drift[addr] == nil {
			planned[identity{addr.Type, value.get().Get("id").Text()}]++
		}
	}
	for addr, drift := range p.drift {
		if !addr.Data {
			planned[identity{addr.Type, drift.Before().Get("id").Text()}]++
		}
	}
	for _, change := range p.changes {
		// An object that is being imported shows in the prior state too.
		if _, listed := p.refreshed[change.Address]; listed && change.Importing {
			imported := identity{change.Address.Type, change.Before().Get("id").Text()}
			planned[imported]--
			if planned[imported] == 0 {
				delete(planned, imported)
			}
		}
	}
	for _, object := range state.Current() {
		if addr := object.Address; !addr.Data {
			stored[identity{addr.Type, object.Attributes().Get("id").Text()}]++
		}
	}
	return maps.Equal(planned, stored)
}
