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

// AdviseImport returns the advice, which is to import an object of the type. If the
// type has no importer, it says instead what an apply that creates the object again does.
func (p *Pass) AdviseImport(resourceType, advice string) string {
	if entry, _ := p.Project.ImportID(resourceType); entry.NoImporter {
		return AdviseWithoutImporter(resourceType, entry.SecondCreate)
	}
	return advice
}

// AdviseWithoutImporter says how to go on with an existing object that cannot be imported.
func AdviseWithoutImporter(resourceType string, second config.SecondCreate) string {
	outcome := "may fail, overwrite it or make a duplicate. Look at the object before you apply."
	switch second {
	case config.CreateFails:
		outcome = "fails. Delete the object first, or use another name."
	case config.CreateTakesOver:
		outcome = "takes it over, which puts it into the state."
	case config.CreateOverwrites:
		outcome = "overwrites it and puts it into the state. Compare it with the configuration before you apply."
	case config.CreateDuplicates:
		outcome = "makes a second one. Delete or revoke the first when nothing uses it."
	}
	return fmt.Sprintf("The provider has no importer for %s. If the object exists, an apply that creates it again %s",
		resourceType, outcome)
}
