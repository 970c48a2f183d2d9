package tfplan

import (
	"maps"
	"slices"

	tfjson "github.com/hashicorp/terraform-json"

	"tfrepair/internal/attr"
)

// An OutputChange is what a plan does to an output of the root module.
type OutputChange struct {
	Name   string
	Action Action

	before, after func() attr.Value
}

type outputJSON struct {
	Actions         tfjson.Actions `json:"actions"`
	Before          rawJSON        `json:"before"`
	After           rawJSON        `json:"after"`
	AfterUnknown    rawJSON        `json:"after_unknown"`
	BeforeSensitive rawJSON        `json:"before_sensitive"`
	AfterSensitive  rawJSON        `json:"after_sensitive"`
}

func (j outputJSON) before() attr.Value {
	return j.Before.parse().WithSensitive(j.BeforeSensitive.parse())
}

func (j outputJSON) after() attr.Value {
	return j.After.parse().WithUnknown(j.AfterUnknown.parse()).WithSensitive(j.AfterSensitive.parse())
}

// Before returns the stored value, which is null if there is none.
func (c OutputChange) Before() attr.Value { return c.before() }

// After returns the planned value.
func (c OutputChange) After() attr.Value { return c.after() }

// Removes reports whether the plan removes the output from the state. A state does not store null outputs.
func (c OutputChange) Removes() bool { return !c.Before().IsNull() && c.After().IsNull() }

func outputChanges(docs map[string]outputJSON) []OutputChange {
	var changes []OutputChange
	for _, name := range slices.Sorted(maps.Keys(docs)) {
		doc := docs[name]
		changes = append(changes, OutputChange{name, actionOf(doc.Actions), doc.before, doc.after})
	}
	return changes
}
