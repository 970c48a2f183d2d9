package graph

import (
	"fmt"
	"slices"

	"tfrepair/internal/detect"
	"tfrepair/internal/fix"
	"tfrepair/internal/lists"
	"tfrepair/internal/terraform/tfconfig"
)

func (f fault) stillDeclared(finding *detect.Finding) {
	importers := f.others(imported, func(s tfconfig.Statement) bool { return f.Takes(s.To.Resource) })
	hasOld, hasNew := len(f.stored(f.Takes)) > 0, len(f.stored(f.Gives)) > 0
	switch {
	case len(importers) > 0 && len(f.declared(f.Takes)) == 0:
		// Terraform treats the target of an import as a declaration.
		f.Statement = importers[0]
		finding.Subject, finding.Location = f.subject(), f.Location
		f.undeclaredTarget(finding)
	case len(f.declared(f.Gives)) == 0:
		finding.Evidence = append(finding.Evidence, f.fill("the configuration does not declare {to}"))
		finding.Advice = f.fill("If this is a rename, also give the block of {from} its new name. " +
			"Otherwise delete the moved block.")
		finding.Fixes = onRequest(f.turnOff(f.Statement))
	case hasNew && !hasOld:
		finding.Evidence = append(finding.Evidence, f.fill("the state has {to} and not {from}, so the move is done"))
		finding.Advice = f.fill("To use the old name for a new object, delete the moved block. If the block of " +
			"{from} was added again by mistake, delete that block.")
		finding.Fixes = onRequest(append([]fix.Fix{f.turnOff(f.Statement)}, f.undeclare()...)...)
	case hasNew:
		finding.Evidence = append(finding.Evidence, f.fill("the state has both {from} and {to}"))
		finding.Advice = "A moved block cannot swap objects, or shift them to addresses that stay declared. Delete " +
			"the moved block, and make the moves with `state mv` before the next apply. " +
			"Use a temporary address if necessary."
	default:
		keepBoth := f.turnOff(f.Statement)
		keepBoth.Title += ", and keep both resources"
		finding.Fixes = onRequest(append(f.undeclare(), keepBoth)...)
		if len(finding.Fixes) == 1 && hasOld {
			// The rename cannot be offered, so --use edit would leave the object at an address
			// that the author does not want.
			finding.Fixes = nil
		}
	}
}

func (f fault) redundant(finding *detect.Finding) { finding.Fixes = []fix.Fix{f.turnOff(f.Statement)} }

// twoDestinations offers to comment out the move whose destination is not declared.
func (f fault) twoDestinations(finding *detect.Finding) {
	f.chooseBetweenMoves(finding, "leads to an address that is not declared",
		func(s tfconfig.Statement) bool { return s.From == f.From },
		func(s tfconfig.Statement) bool {
			goesOn := func(next tfconfig.Statement) bool { return next.From == s.To }
			return len(f.declared(s.Gives)) == 0 && len(f.others(moved, goesOn)) == 0
		})
}

// twoSources offers to comment out the move that has nothing to move. That move may be meant
// for a state that tfrepair cannot read, so the fix runs only on request.
func (f fault) twoSources(finding *detect.Finding) {
	f.chooseBetweenMoves(finding, "has nothing to move in this state",
		func(s tfconfig.Statement) bool { return s.To == f.To },
		func(s tfconfig.Statement) bool {
			leadsHere := func(before tfconfig.Statement) bool { return before.To == s.From }
			return len(f.stored(s.Takes)) == 0 && len(f.others(moved, leadsHere)) == 0
		})
	finding.Fixes = onRequest(finding.Fixes...)
}

func (f fault) chooseBetweenMoves(
	finding *detect.Finding, why string, conflicts, isUnused func(tfconfig.Statement) bool,
) {
	blocks := append(f.others(moved, conflicts), f.Statement)
	unused := lists.Where(blocks, isUnused)
	for _, s := range unused {
		finding.Evidence = append(finding.Evidence, fmt.Sprintf("%s, at %s, %s", describe(s), s.Location, why))
	}
	if len(blocks) == 2 && len(unused) == 1 {
		finding.Fixes = []fix.Fix{f.turnOff(unused[0])}
	}
}

func (f fault) removedButDeclared(finding *detect.Finding) {
	finding.Fixes = onRequest(f.turnOff(f.Statement))
	if f.destroys() {
		finding.Evidence = append(finding.Evidence, "the removed block would destroy the object")
		return
	}
	finding.Fixes = append(onRequest(f.undeclare()...), finding.Fixes...)
}

func (f fault) destroys() bool {
	return slices.ContainsFunc(f.pass.Config.Modules[f.Module].Removed, func(r tfconfig.Removed) bool {
		return r.Location == f.Location && r.Destroy
	})
}
