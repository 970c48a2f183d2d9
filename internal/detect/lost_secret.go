package detect

import (
	"fmt"
	"strings"

	"tfrepair/internal/attr"
	"tfrepair/internal/terraform/addrs"
)

// A SecretOverwrite is a reason to refuse an import: the next apply would replace a live secret with another value.
// After the import, that would look like an ordinary update of a sensitive value, and nothing would warn about it.
type SecretOverwrite struct {
	Address  addrs.Address
	Argument string
	// From is the resource that would make the new value, if there is one.
	From addrs.Address
	// trigger is the argument whose change makes the provider write the secret.
	trigger string
	// noImporter is set if From cannot be imported.
	noImporter bool
}

// Reason says what would be lost, as a clause about the object.
func (o SecretOverwrite) Reason() string {
	reason := "the next apply would overwrite the secret in " + o.Argument
	if !o.From.IsZero() {
		reason += " with a new value from " + o.From.String()
	}
	return reason
}

// Advice says what the user must do before the object can be imported safely.
func (o SecretOverwrite) Advice() string {
	how := "by importing the resource that generated it or by setting it"
	if o.noImporter {
		how = "by setting it"
	}
	return fmt.Sprintf("First restore the current secret, %s, or add %s to ignore_changes. Then run again.",
		how, o.trigger)
}

// OverwrittenSecret finds a secret among the differences between a live object and the instance that would import
// it. Every family calls it before offering an import. It skips a secret that cannot be read back and is set to a
// known value, because the apply writes the value that the configuration always had.
func (p *Pass) OverwrittenSecret(addr addrs.Address, differences []attr.Difference) (SecretOverwrite, bool) {
	ignored := p.IgnoredChanges(addr)
	for _, d := range differences {
		o, value := SecretOverwrite{Address: addr, Argument: d.Path[0], trigger: d.Path[0]}, d.After
		// A write-only secret never appears in a plan, but it is sent when its version changes.
		if strings.HasSuffix(o.trigger, "_wo_version") {
			o.Argument = strings.TrimSuffix(o.trigger, "_version")
			value = p.Configured(addr).Settings.Get(o.Argument).AsSensitive()
		}
		if ignored.Covers(d.Path) || !value.IsSensitive() || !value.HasUnknown() && d.Before.IsEmpty() {
			continue
		}
		if value.HasUnknown() {
			o.From = p.awaitedBy(addr, o.Argument)
			o.noImporter = !p.CanImport(o.From.Type)
		}
		return o, true
	}
	return SecretOverwrite{}, false
}

// awaitedBy returns a resource that must be applied before an argument is known, or the zero address.
func (p *Pass) awaitedBy(addr addrs.Address, argument string) (awaited addrs.Address) {
	for _, flow := range p.Configured(addr).Flows {
		change := p.Plan.Change(flow.From)
		if flow.Argument[0] != argument || flow.From.Data || change == nil {
			continue
		}
		// If there are several, prefer the resource that generates a secret, because that is the one to recover.
		value := change.After().Get(flow.Attribute)
		if value.HasUnknown() && (awaited.IsZero() || value.IsSensitive()) {
			awaited = flow.From
		}
	}
	return awaited
}
