package detect

import (
	"fmt"
	"slices"

	"tfrepair/internal/fix"
	"tfrepair/internal/lists"
	"tfrepair/internal/terraform/addrs"
	"tfrepair/internal/terraform/tfconfig"
	"tfrepair/internal/terraform/tfstate"
	"tfrepair/internal/words"
)

// InstancesOf returns the objects' addresses without duplicates. A deposed object has its instance's address.
func InstancesOf(objects []*tfstate.Object) []addrs.Address {
	return lists.Map(byInstance(objects), func(instance []*tfstate.Object) addrs.Address { return instance[0].Address })
}

func byInstance(objects []*tfstate.Object) [][]*tfstate.Object {
	return lists.GroupBy(objects, func(o *tfstate.Object) addrs.Address { return o.Address })
}

// OnlyData reports whether all the objects are data sources, which every plan reads again.
func OnlyData(objects []*tfstate.Object) bool {
	return !slices.ContainsFunc(objects, func(o *tfstate.Object) bool { return !o.Address.Data })
}

// OfferForget appends to a finding's fixes the fix that removes the objects from the state.
// The parameter afterwards says what then happens to the managed objects.
func (p *Pass) OfferForget(finding *Finding, objects []*tfstate.Object, afterwards string) {
	for _, s := range p.Config.Statements() {
		takes := func(o *tfstate.Object) bool { return !o.Address.Data && s.Takes(o.Address) }
		// The plan would create the object again, at its new address.
		if s.Type == tfconfig.MovedBlock && slices.ContainsFunc(objects, takes) && p.leadsOn(s) {
			finding.Evidence = append(finding.Evidence,
				fmt.Sprintf("the moved block at %s moves %s to %s", s.Location, s.From, s.To))
			return
		}
	}
	for _, instance := range byInstance(objects) {
		if len(instance) > 1 {
			deposed := lists.Where(instance, func(o *tfstate.Object) bool { return o.Deposed != "" })
			finding.Evidence = append(finding.Evidence,
				fmt.Sprintf("%s also has %s", instance[0].Address, words.Count(len(deposed), "deposed object")))
			finding.Advice += " Do not run `state rm` on that address: " +
				"it forgets the current and the deposed objects together."
			return
		}
	}
	forget := fix.Fix{
		Kind: fix.KindForget, Risk: fix.Destructive, Title: "Remove it from the state", Afterwards: afterwards,
		Steps: []fix.Step{fix.Forget{Addresses: tfstate.Addresses(objects)}},
	}
	if len(objects) > 1 {
		forget.Title = fmt.Sprintf("Remove all %d from the state", len(objects))
	}
	if OnlyData(objects) {
		forget.Risk, forget.Afterwards = fix.Safe, ""
	}
	finding.Fixes = append(finding.Fixes, forget)
}

// leadsOn reports whether a moved block's target is a declared instance, or the source of another moved block.
func (p *Pass) leadsOn(s tfconfig.Statement) bool {
	continues := func(next tfconfig.Statement) bool {
		return next.Type == tfconfig.MovedBlock && next.Module == s.Module && next.From == s.To
	}
	declared := p.Declared(func(block addrs.Address) bool { return !block.Data })
	return slices.ContainsFunc(declared, s.Gives) || slices.ContainsFunc(p.Config.Statements(), continues)
}
