package terraform

import (
	"github.com/hashicorp/go-version"
)

// The names of the engines.
const (
	Terraform = "terraform"
	OpenTofu  = "opentofu"
)

// An Engine is the program that runs the configuration.
type Engine struct {
	Name    string `json:"name"`
	Version string `json:"version"`
}

// IsOpenTofu reports whether the engine is OpenTofu.
func (e Engine) IsOpenTofu() bool { return e.Name == OpenTofu }

// Command returns the program's usual name, for commands that people will read.
func (e Engine) Command() string {
	if e.IsOpenTofu() {
		return "tofu"
	}
	return Terraform
}

// String returns the name and the version.
func (e Engine) String() string { return e.Name + " " + e.Version }

// AtLeast compares the version. The two engines number their versions differently.
func (e Engine) AtLeast(least string) bool {
	have, err := version.NewVersion(e.Version)
	return err == nil && have.Core().GreaterThanOrEqual(version.Must(version.NewVersion(least)))
}

// HasImportBlocks reports whether an import can be planned.
func (e Engine) HasImportBlocks() bool { return e.AtLeast("1.5") }

// HasMovedBlocks reports whether a rename can be planned.
func (e Engine) HasMovedBlocks() bool { return e.AtLeast("1.1") }

// HasRemovedBlocks reports whether a plan can forget an object.
func (e Engine) HasRemovedBlocks() bool { return e.AtLeast("1.7") }

// MovesAcrossTypes reports whether a moved block can change an object's type, if its provider agrees.
func (e Engine) MovesAcrossTypes() bool {
	return e.AtLeast("1.10") || !e.IsOpenTofu() && e.AtLeast("1.8")
}

// HasIdentity reports whether an import block can name an identity. Both engines
// gained that in 1.12.
func (e Engine) HasIdentity() bool { return e.AtLeast("1.12") }

// HasQuery reports whether the engine can list a provider's objects.
func (e Engine) HasQuery() bool { return !e.IsOpenTofu() && e.AtLeast("1.14") }
