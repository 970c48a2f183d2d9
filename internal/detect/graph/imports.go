package graph

import (
	"fmt"
	"slices"

	"tfrepair/internal/detect"
	"tfrepair/internal/fix"
	"tfrepair/internal/lists"
	"tfrepair/internal/terraform/addrs"
	"tfrepair/internal/terraform/tfconfig"
	"tfrepair/internal/words"
)

const (
	importsToOldAddress = "a moved block moves {to} to another address"
	importToNewAddress  = "Give the import block the new address, or delete it if the import is done."
)

func repeats(s tfconfig.Statement) bool { return s.Arguments["for_each"] != nil }

func (f fault) nothingToImport(finding *detect.Finding) {
	if repeats(f.Statement) {
		// Without the block, the plan would create the other objects a second time.
		finding.Advice = "Check the ID, and that the provider points at the right server or account. If the object " +
			"does not exist in this environment, remove its key from the import block's for_each."
		return
	}
	create := f.turnOff(f.Statement)
	create.Title += ", so that the plan creates the object"
	create.Afterwards = "The next apply creates the object. If the ID was only mistyped, that creates a second object."
	finding.Fixes = []fix.Fix{create}
}

func (f fault) undeclaredTarget(finding *detect.Finding) {
	target := f.To.Resource
	isDone := len(f.stored(f.Gives)) > 0
	renames := lists.Where(f.all, func(s tfconfig.Statement) bool { return s.Type == moved && s.Takes(target) })
	// The import may be meant for one of these instances, which the plan would otherwise create.
	unstored := f.declared(func(addr addrs.Address) bool {
		return addr.Type == target.Type && f.pass.State.Object(addr) == nil
	})
	switch {
	case len(renames) > 0:
		finding.Title = "Import to an old address"
		finding.Summary = f.summary(importsToOldAddress)
		finding.Evidence = append(finding.Evidence,
			fmt.Sprintf("%s is at %s", describe(renames[0]), renames[0].Location))
		finding.Advice = importToNewAddress
		if !repeats(f.Statement) && (isDone || len(f.stored(renames[0].Gives)) > 0) {
			finding.Fixes = []fix.Fix{f.turnOff(f.Statement)}
		}
	case isDone:
		finding.Evidence = append(finding.Evidence, f.fill("the state has {to}, so the import is done"))
		finding.Advice = "Without the import block, the plan deletes the object. To keep the object, declare the " +
			"resource again, or replace the import block with a moved block or with a removed " +
			"block that has destroy = false."
	case len(unstored) > 0:
		finding.Evidence = append(finding.Evidence,
			"the import may be meant for "+words.Few(words.Of(unstored), detect.MaxListed)+", which the state lacks")
	case !repeats(f.Statement):
		finding.Fixes = onRequest(f.turnOff(f.Statement))
	}
}

// importedTwice offers to comment out an import block that only repeats another block.
func (f fault) importedTwice(finding *detect.Finding) {
	twins := f.others(imported, func(s tfconfig.Statement) bool { return s.To == f.To })
	differs := func(s tfconfig.Statement) bool {
		return slices.ContainsFunc([]string{"to", "id", "identity", "provider", "for_each"}, func(name string) bool {
			return s.Written(name) != f.Written(name)
		})
	}
	if len(twins) == 0 || slices.ContainsFunc(twins, differs) {
		return
	}
	change := turnedOff(f.Statement)
	if twins[0].Location.File == f.Location.File {
		change.Keep = 1
	}
	finding.Evidence = append(finding.Evidence, "the blocks are identical")
	finding.Fixes = []fix.Fix{editFix("Comment out the repeated import "+
		"block", f.Location, change, f.named(f.Statement))}
}
