package graph

import "tfrepair/internal/detect"

// otherType replaces the advice to import, if the new type has no importer.
func (f fault) otherType(finding *detect.Finding) {
	if entry, _ := f.pass.Project.ImportID(f.To.Resource.Type); entry.NoImporter {
		finding.Advice = f.fill("Replace the moved block with a removed block for {from} that has destroy = false. "+
			"If you only delete the moved block, the plan destroys the object. ") +
			detect.AdviseWithoutImporter(entry.Type, entry.SecondCreate)
	}
}

// unimportable says what the apply does after the import block is deleted.
func (f fault) unimportable(finding *detect.Finding) {
	entry, _ := f.pass.Project.ImportID(f.To.Resource.Type)
	finding.Advice = "Delete the import block. " + detect.AdviseWithoutImporter(f.To.Resource.Type, entry.SecondCreate)
}
