package graph

import (
	"regexp"

	"tfrepair/internal/detect"
	"tfrepair/internal/terraform/tfconfig"
)

// A problem is one way in which a moved, removed or import block fails a plan.
type problem struct {
	// text matches the error in the words of each engine.
	text *regexp.Regexp
	// block is the type of the block at fault, or "" for any.
	block string
	title string
	// why ends the summary, and advice is the next step. In both, {from} and {to} stand for the block's addresses.
	why, advice string
	// suspects selects the block if the error has no location in a block. By default,
	// the block whose address is in the error is selected.
	suspects func(tfconfig.Statement) bool
	// examine, which may be nil, adds evidence from the state and the other blocks, and the fixes.
	examine func(fault, *detect.Finding)
	// ignoresState is set if the fix is right whatever the state contains. After an error in
	// reading the configuration, the engine cannot read the state either.
	ignoresState bool
}

const (
	moved    = tfconfig.MovedBlock
	removed  = tfconfig.RemovedBlock
	imported = tfconfig.ImportBlock
)

// problems is tried in order. The last entry matches any other error that is located in such a block.
var problems = []problem{{
	text: regexp.MustCompile(`^Moved object still exists`), block: moved, title: "Moved, but still declared",
	why: "{from} is still declared",
	advice: "If this is a rename, delete the block that declares {from}. " +
		"If you want both, delete the moved block.",
	examine: fault.stillDeclared,
}, {
	text: regexp.MustCompile(`^Redundant move statement`), block: moved, title: "Move to the same address",
	why: "both its addresses are the same", advice: "Correct one of the addresses, or delete the block.",
	examine: fault.redundant, ignoresState: true,
}, {
	text: regexp.MustCompile(`^Ambiguous move statements.*can move to only one`), block: moved, title: "Two moves",
	why: "another block moves {from} somewhere else",
	advice: "Keep one of the blocks. For two renames in a row, " +
		"make the from of the second block equal the to of the first.",
	examine: fault.twoDestinations,
}, {
	text: regexp.MustCompile(`^Ambiguous move statements`), block: moved, title: "Two moves",
	why: "another block moves something else to {to}",
	advice: "Keep one of the blocks. If different workspaces have different old names, " +
		"move the first old name to the second, and the second to {to}.",
	examine: fault.twoSources,
}, {
	text:  regexp.MustCompile(`^(Cyclic dependency|Self reference) in move statements`),
	block: moved, title: "Moves in a circle", why: "the moves lead back to where they start",
	advice: "Delete the block that moves away from the address that you want. To swap two objects, use `state mv` " +
		"with a temporary address.",
}, {
	text: regexp.MustCompile("^(Resource type mismatch|Unsupported `moved` across resource types|" +
		"Move Resource State Not Supported|Unable to Move Resource State)"),
	block: moved, title: "Move to another type", why: "the provider cannot convert the old type to the new type",
	advice: "Replace the moved block with an import block for {to}, and forget {from} with a removed block that " +
		"has destroy = false, or with `state rm`. If you only delete the moved block, the plan destroys the object.",
	suspects: func(s tfconfig.Statement) bool { return s.From.Resource.Type != s.To.Resource.Type },
	examine:  fault.otherType,
}, {
	text: regexp.MustCompile(`^resource \w+ doesn't support import`), block: imported, title: "Type has no importer",
	why: "the provider cannot import the type of {to}", examine: fault.unimportable,
}, {
	text: regexp.MustCompile(`^Cross-package move statement`), block: moved, title: "Move into another package",
	why:    "this release of Terraform cannot move an object into or out of a downloaded module",
	advice: "Use Terraform 1.3 or later, or delete the block and use `state mv`.",
}, {
	text:  regexp.MustCompile(`^Removed (resource|module) (block )?still exists`),
	block: removed, title: "Removed, but still declared", why: "{from} is still declared",
	advice:  "To remove {from}, delete the block that declares it. To keep managing it, delete the removed block.",
	examine: fault.removedButDeclared,
}, {
	text:  regexp.MustCompile(`^(Resource|Module) instance (keys not|address with keys is not) allowed`),
	block: removed, title: "Removal of one instance", why: "a removed block can name only a whole resource or module",
	advice: "Delete the block, and remove the key from the count or the for_each. " +
		"To keep the object, also forget it with `state rm` before the next apply.",
}, {
	text: regexp.MustCompile(`^Data source address (is )?not allowed`), block: removed, title: "Removed data source",
	why: "it names a data source", advice: "Delete the block. Terraform removes an undeclared " +
		"data source from the state automatically.",
	examine: fault.redundant, ignoresState: true,
}, {
	text: regexp.MustCompile(`^Unsupported block type: Blocks of type "removed"`), block: removed,
	title: "Block too new", why: "this release does not support removed blocks",
	advice: "Use Terraform or OpenTofu 1.7 or later. Or delete the block and, to keep the object, use `state rm`.",
}, {
	text: regexp.MustCompile(`^Unsupported block type: Blocks of type "(moved|import)"`), title: "Block too new",
	why:    "this release does not support such blocks",
	advice: "Use a later release: moved blocks need Terraform 1.1, and import blocks need 1.5.",
}, {
	text: regexp.MustCompile(`^Cannot import non-existent remote object`), block: imported, title: "Nothing to import",
	why: "the provider finds no object with its ID",
	advice: "Check the ID, and that the provider points at the right server or account. " +
		"If the object does not exist in this environment, comment out the block, so that the plan creates {to}.",
	examine: fault.nothingToImport,
}, {
	text: regexp.MustCompile(`^(Configuration for import target does not exist|Import block target does not exist|` +
		`Cannot import to non-existent resource address)`),
	block: imported, title: "Import target not declared", why: "the configuration does not declare {to}",
	advice: "Correct the address, or declare the resource. If only some environments have it, " +
		"give the import block a for_each that is empty in the other environments.",
	examine: fault.undeclaredTarget,
}, {
	text: regexp.MustCompile(`^Cannot import to a move source`), block: imported, title: "Import to an old address",
	why: importsToOldAddress, advice: importToNewAddress,
}, {
	text: regexp.MustCompile(`^Duplicate import configuration`), block: imported, title: "Imported twice",
	why: "another block imports {to} too", advice: "Keep the block that has the right ID, and delete the other.",
	examine: fault.importedTwice, ignoresState: true,
}, {
	text:  regexp.MustCompile(`^Invalid import configuration.*only allowed in the root module`),
	block: imported, title: "Import in a module", why: "only the root module may have import blocks",
	advice: "Move the block to the root module, and put the module's address before {to}.",
}, {
	text:  regexp.MustCompile(`(?i)^Invalid import (id|identity) argument.*(until apply|not be determined)`),
	block: imported, title: "Import ID not known", why: "its ID is known only after apply",
	advice: "Write the ID as a literal. Or comment out the block, " +
		"and first apply the resources that the ID depends on.",
}, {
	text: regexp.MustCompile(``), title: "Invalid block", why: "it is not written as Terraform requires",
	advice:   "Correct the problem that the error names.",
	suspects: func(tfconfig.Statement) bool { return false },
}}
