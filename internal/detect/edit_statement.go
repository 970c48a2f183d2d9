package detect

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"tfrepair/internal/terraform/addrs"
	"tfrepair/internal/terraform/hcledit"
	"tfrepair/internal/terraform/tfconfig"
	"tfrepair/internal/terraform/tfstate"
)

// turnedOffElsewhere lists the effects in other environments of turning a block off. Another environment
// may still need the moved, removed or import block that this environment cannot use.
func (p *Pass) turnedOffElsewhere(ctx context.Context, file string, off hcledit.TurnOff) []string {
	removesData := off.Type == tfconfig.RemovedBlock && strings.HasPrefix(off.From, "data.")
	if off.Keep > 0 || off.From != "" && off.From == off.To || removesData {
		return nil // the block does nothing anywhere
	}
	var effects []string
	for _, other := range p.otherWorkspaces(ctx).Read {
		for _, s := range p.Config.Statements() {
			if effect := p.effectOfTurningOff(off, s, other.State); effect != "" {
				effects = append(effects, effect+" in "+other.Name)
			}
		}
	}
	for _, neighbour := range p.neighboursServed(file) {
		// An invalid move fails the plan in every environment, so no plan can show whether an
		// environment with another backend needs the block.
		if neighbour.Dir != p.Dir || neighbour.DataDir != p.DataDir && off.Type != tfconfig.ImportBlock {
			effects = append(effects, fmt.Sprintf("remove the block from the root %s", neighbour.Name))
		}
	}
	return append(effects, p.unreadWorkspaces(ctx)...)
}

func (p *Pass) effectOfTurningOff(off hcledit.TurnOff, s tfconfig.Statement, state *tfstate.State) string {
	holds := func(named func(addrs.Address) bool) bool {
		return slices.ContainsFunc(tfstate.Addresses(state.Managed()), named)
	}
	declaresSource := strings.TrimPrefix(s.From.String(), "module.") == strings.Join(off.Labels, ".")
	switch {
	case len(off.Labels) > 0 && declaresSource && holds(s.Takes) && holds(s.Gives):
		return fmt.Sprintf("delete %s, whose new address is already in use,", s.From)
	case s.Type != off.Type || s.Written("from") != off.From || s.Written("to") != off.To:
	case s.Type == tfconfig.ImportBlock && p.Config.Resource(s.To.Resource) != nil && !holds(s.Gives):
		return fmt.Sprintf("cancel the import of %s", s.To)
	case holds(s.Takes):
		return fmt.Sprintf("cancel the %s block for %s, which has not been applied yet", s.Type, s.From)
	}
	return ""
}
