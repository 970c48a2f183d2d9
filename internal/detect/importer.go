package detect

import (
	"fmt"

	"tfrepair/internal/config"
)

// CanImport is false for a type that the catalogue knows to have no importer.
func (p *Pass) CanImport(resourceType string) bool {
	entry, _ := p.Project.ImportID(resourceType)
	return !entry.NoImporter
}

// AdviseImport returns the given advice, which tells the user to import an object of the type. If the type has no
// importer, it returns a description of what an apply that creates the object again would do.
func (p *Pass) AdviseImport(resourceType, advice string) string {
	if entry, _ := p.Project.ImportID(resourceType); entry.NoImporter {
		return AdviseWithoutImporter(resourceType, entry.SecondCreate)
	}
	return advice
}

// AdviseWithoutImporter says how to go on with an existing object that cannot be imported.
func AdviseWithoutImporter(resourceType string, second config.SecondCreate) string {
	outcome := "may fail, overwrite the object or make a duplicate. Check the object before you apply."
	switch second {
	case config.CreateFails:
		outcome = "fails. Delete the object first, or use another name."
	case config.CreateTakesOver:
		outcome = "takes the object over and adds it to the state."
	case config.CreateOverwrites:
		outcome = "overwrites the object and adds it to the state. " +
			"Compare the object with the configuration before you apply."
	case config.CreateDuplicates:
		outcome = "makes a second object. Delete or revoke the first object when nothing uses it."
	}
	return fmt.Sprintf("The provider has no importer for %s. If the object exists, an apply that creates it again %s",
		resourceType, outcome)
}
