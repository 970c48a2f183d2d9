package fix

import (
	"tfrepair/internal/terraform"
	"tfrepair/internal/terraform/addrs"
	"tfrepair/internal/terraform/hcledit"
)

// Edit changes one configuration file, or creates it.
type Edit struct {
	Root
	File    string // relative to the root module, as in a Location
	Changes []hcledit.Change
	// Protects lists the objects that the edit should save. The edit is refused if the next plan would still destroy
	// one of them.
	Protects []addrs.Address
	// Replaces lists the objects that the edit is expected to replace. The edit is refused if it adds any other delete
	// or replacement to the next plan.
	Replaces []addrs.Address
	// Rehomes lists the new addresses of the objects that the edit moves to another provider configuration. The edit is
	// refused if that configuration cannot find one of the objects.
	Rehomes []addrs.Address
}

// Commands implements Step.
func (s Edit) Commands(terraform.Engine) []string {
	commands := make([]string, len(s.Changes))
	for i, change := range s.Changes {
		commands[i] = ByHand("edit %s: %s", s.File, change)
	}
	return commands
}

// An Environment is another workspace or root that uses an edited file.
type Environment struct {
	Name string // for people: "workspace prod"
	// Root is set if a root block says how to plan the environment.
	Root Root
}

// Archive moves a file out of the project and into the journal.
type Archive struct {
	Root
	File string // relative to the root module
}

// Commands implements Step.
func (s Archive) Commands(terraform.Engine) []string {
	return []string{ByHand("move %s out of the project", s.File)}
}

// RevertFile restores a file from the copy in the journal.
type RevertFile struct {
	Root
	File  string
	Saved string // "" if there was no file
}

// Commands implements Step.
func (s RevertFile) Commands(terraform.Engine) []string {
	if s.Saved == "" {
		return []string{Shell("rm", "--", s.File)}
	}
	return []string{Shell("cp", "--", s.Saved, s.File)}
}
