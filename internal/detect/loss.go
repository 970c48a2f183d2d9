package detect

import (
	"slices"

	"tfrepair/internal/attr"
	"tfrepair/internal/fix"
	"tfrepair/internal/lists"
	"tfrepair/internal/terraform/addrs"
	"tfrepair/internal/terraform/tfplan"
)

// A Loss is the data that is lost when an object is destroyed.
type Loss struct {
	// Holds completes the phrase "loses its". It is "" if the object is not known to hold data.
	Holds string
	// Sign says why the object is assumed to hold data, if the catalogue does not list its type.
	Sign string
	// Protection and Mitigation are as in config.Stateful.
	Protection, Mitigation string
}

// protectionArguments are the arguments that providers add only to types that are worth protecting.
var protectionArguments = []string{
	"deletion_protection", "deletion_protection_enabled", "enable_deletion_protection", "delete_protection",
	"termination_protection", "force_destroy",
}

// LossOf says what is lost when an object is destroyed, judging by its type and its stored
// attributes. Nothing is lost if a rule of an earlier stage found the object empty.
func (p *Pass) LossOf(addr addrs.Address, object attr.Value) Loss {
	if _, isEmpty := p.empty.Load(addr); isEmpty {
		return Loss{}
	}
	if entry, listed := p.Project.Stateful(addr.Type); listed {
		loss := Loss{Protection: entry.Protection(object)}
		if entry.HoldsData(object) {
			loss.Holds, loss.Mitigation = entry.Holds, entry.Mitigation(object)
		}
		return loss
	}
	if p.PreventsDestroy(addr) {
		return Loss{Holds: "contents", Sign: "its block has prevent_destroy"}
	}
	var loss Loss
	protects := func(name string) bool { return slices.Contains(protectionArguments, name) }
	for _, name := range lists.Where(object.Keys(), protects) {
		loss.Holds, loss.Sign = "contents", "its type has "+name
		if name != "force_destroy" && object.Get(name).True() {
			loss.Protection = name + " is on"
		}
	}
	return loss
}

// HoldsData reports whether a change is to an object that holds data.
func (p *Pass) HoldsData(change *tfplan.Change) bool {
	return p.LossOf(change.Address, change.Before()).Holds != ""
}

// RiskOfDestroying returns the risk of a fix that destroys objects that the plan would destroy anyway.
func (p *Pass) RiskOfDestroying(changes ...*tfplan.Change) fix.Risk {
	if slices.ContainsFunc(changes, p.HoldsData) {
		return fix.Destructive
	}
	return fix.Review
}

// SawEmpty records that a rule has inspected an object and found it empty. This overrides what its type suggests.
func (p *Pass) SawEmpty(addr addrs.Address) { p.seenEmpty.Store(addr, true) }

// EndStage makes the objects given to SawEmpty count as empty from now on. The rules of one stage run
// concurrently. If SawEmpty took effect at once, timing would decide the risk of their fixes.
func (p *Pass) EndStage() {
	for addr := range p.seenEmpty.Range {
		p.empty.Store(addr, true)
	}
}

// PreventsDestroy reports whether an instance's block has prevent_destroy.
func (p *Pass) PreventsDestroy(addr addrs.Address) bool {
	resource := p.Config.Resource(addr)
	return resource != nil && resource.Lifecycle().PreventDestroy
}

// Pending counts the plan's changes, or returns nil if the plan failed.
func (p *Pass) Pending() *tfplan.Pending {
	pending := p.Plan.Pending()
	for _, change := range p.Plan.Changes {
		if pending != nil && change.Action.Destroys() && p.HoldsData(change) {
			pending.WithData++
		}
	}
	return pending
}
