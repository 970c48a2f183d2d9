package tfplan

import (
	"encoding/json"
	"maps"
	"slices"

	tfjson "github.com/hashicorp/terraform-json"

	"tfrepair/internal/attr"
)

// An OutputChange is what a plan does to an output of the root module.
type OutputChange struct {
	Name   string
	Action Action

	values outputJSON
}

type outputJSON struct {
	Actions         tfjson.Actions  `json:"actions"`
	Before          json.RawMessage `json:"before"`
	After           json.RawMessage `json:"after"`
	AfterUnknown    json.RawMessage `json:"after_unknown"`
	BeforeSensitive json.RawMessage `json:"before_sensitive"`
	AfterSensitive  json.RawMessage `json:"after_sensitive"`
}

// Before returns the stored value, which is null if there is none.
func (c OutputChange) Before() attr.Value {
	return attr.OfJSON(c.values.Before).WithSensitive(attr.OfJSON(c.values.BeforeSensitive))
}

// After returns the planned value.
func (c OutputChange) After() attr.Value {
	after := attr.OfJSON(c.values.After).WithUnknown(attr.OfJSON(c.values.AfterUnknown))
	return after.WithSensitive(attr.OfJSON(c.values.AfterSensitive))
}

// Removes reports whether the output leaves the state, which holds none that is null.
func (c OutputChange) Removes() bool { return !c.Before().IsNull() && c.After().IsNull() }

func outputChanges(docs map[string]outputJSON) []OutputChange {
	var changes []OutputChange
	for _, name := range slices.Sorted(maps.Keys(docs)) {
		changes = append(changes, OutputChange{name, actionOf(docs[name].Actions), docs[name]})
	}
	return changes
}
