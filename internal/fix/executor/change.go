package executor

import (
	"crypto/sha256"
	"fmt"

	"tfrepair/internal/attr"
	"tfrepair/internal/terraform/tfplan"
)

// A Change is one thing that happens to one object.
type Change struct {
	Subject    string // an address, or a path in Vault
	Action     string
	Attributes []Attribute

	digest string // of the values in clear
}

// An Attribute is one changing value, rendered and masked.
type Attribute struct{ Name, Before, After string }

func (c Change) same(d Change) bool {
	return c.Subject == d.Subject && c.Action == d.Action && c.digest == d.digest
}

func (r *round) describe(subject, action string, differences []attr.Difference) Change {
	change := Change{Subject: subject, Action: action}
	hash, mask := sha256.New(), r.Masker.Mask
	for _, d := range differences {
		fmt.Fprintf(hash, "%q %s %s\n", d.Path, d.Before.Reveal(), d.After.Reveal())
		shown := Attribute{mask(d.Path.String()), mask(d.Before.String()), mask(d.After.String())}
		change.Attributes = append(change.Attributes, shown)
	}
	change.digest = string(hash.Sum(nil))
	return change
}

// describeAll describes those of a plan's changes that do something.
func (r *round) describeAll(changes []*tfplan.Change) []Change {
	var described []Change
	for _, change := range changes {
		if !change.MovedFrom.IsZero() {
			described = append(described, describeMove(change))
		}
		if !change.Action.Idle() {
			described = append(described, r.describeChange(change))
		}
	}
	return described
}

func describeMove(change *tfplan.Change) Change {
	return Change{Subject: change.Address.String(), Action: "move from " + change.MovedFrom.String()}
}

func (r *round) describeChange(change *tfplan.Change) Change {
	var differences []attr.Difference
	if change.Action != tfplan.Delete {
		differences = change.Diff()
	}
	return r.describe(nameOf(change), string(change.Action), differences)
}

func nameOf(change *tfplan.Change) string {
	if change.Deposed != "" {
		return fmt.Sprintf("%s (deposed object %s)", change.Address, change.Deposed)
	}
	return change.Address.String()
}
