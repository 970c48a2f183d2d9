package executor

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	"tfrepair/internal/attr"
	"tfrepair/internal/lists"
	"tfrepair/internal/secret"
	"tfrepair/internal/terraform/tfplan"
)

// A Change is one thing that happens to one object.
type Change struct {
	Subject    string // an address, or a path in Vault
	Action     string
	Attributes []Attribute

	digest string // of the unmasked values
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
		before, after := renderBoth(d)
		change.Attributes = append(change.Attributes, Attribute{mask(d.Path.String()), mask(before), mask(after)})
	}
	change.digest = string(hash.Sum(nil))
	return change
}

// maxWholeList is the length in bytes up to which a list is shown whole.
const maxWholeList = 100

// renderBoth shows a long list as its removed and added items, with "..." for the unchanged items.
func renderBoth(d attr.Difference) (before, after string) {
	before, after = d.Before.String(), d.After.String()
	if max(len(before), len(after)) <= maxWholeList || d.Before.IsWhollySensitive() || d.After.IsWhollySensitive() {
		return before, after
	}
	came, went := attr.Loose.CameAndWent(d.Before, d.After)
	if len(came)+len(went) == 0 || len(went) == len(d.Before.Items()) {
		return before, after
	}
	only := func(items []attr.Value, indexes []int) string {
		shown := lists.Map(indexes, func(i int) string { return items[i].String() })
		return "[" + strings.Join(append([]string{"..."}, shown...), ",") + "]"
	}
	return only(d.Before.Items(), went), only(d.After.Items(), came)
}

// describeAll describes a plan's moves and changes, and leaves out no-ops and reads.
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
		differences = slices.Clone(change.Diff())
	}
	// A value that someone has set by hand may be a secret, although the provider does not mark it as
	// sensitive.
	live := secret.ConcealSuspected(change.Before())
	for i, d := range differences {
		if concealed := live.Get(d.Path...); concealed.IsSensitive() && !d.Before.IsSensitive() {
			differences[i].Before = concealed
		}
	}
	return r.describe(nameOf(change), string(change.Action), differences)
}

func nameOf(change *tfplan.Change) string {
	if change.Deposed != "" {
		return fmt.Sprintf("%s (deposed object %s)", change.Address, change.Deposed)
	}
	return change.Address.String()
}
