package tfstate

import (
	"fmt"

	ctyjson "github.com/zclconf/go-cty/cty/json"

	"tfrepair/internal/attr"
	"tfrepair/internal/terraform/addrs"
)

// An Entry is a managed object that no state has yet.
type Entry struct {
	Address       addrs.Address
	Provider      string // as a state writes it
	SchemaVersion uint64
	Attributes    attr.Value
}

// Add writes an entry at a free address. The next apply records its dependencies.
func (e *Editor) Add(entry Entry) error {
	if len(e.doc.objects(entry.Address)) > 0 {
		return fmt.Errorf("%s %w", entry.Address, ErrTaken)
	}
	sensitive := [][]fields{}
	for _, name := range entry.Attributes.Keys() {
		if entry.Attributes.Get(name).IsSensitive() {
			sensitive = append(sensitive, []fields{{"type": encode("get_attr"), "value": encode(name)}})
		}
	}
	resource := fields{
		"mode": encode("managed"), "type": encode(entry.Address.Type), "provider": encode(entry.Provider),
	}
	e.doc.put(entry.Address, resource, []fields{{
		"schema_version": encode(entry.SchemaVersion), "attributes": entry.Attributes.Reveal(),
		"sensitive_attributes": encode(sensitive),
	}})
	e.ensureLineage()
	return nil
}

// Dynamic returns a value in the form that a state has for an attribute of any type. It assumes the type that
// jsondecode would give.
func Dynamic(value attr.Value) (attr.Value, error) {
	implied, err := ctyjson.ImpliedType(value.Reveal())
	if err != nil {
		return attr.Value{}, err
	}
	encoded, err := ctyjson.MarshalType(implied)
	return attr.Object(map[string]attr.Value{"value": value, "type": attr.OfJSON(encoded)}), err
}

// ensureLineage gives a root's first state a lineage.
func (e *Editor) ensureLineage() {
	if attr.OfJSON(e.doc.fields["lineage"]).Text() == "" {
		e.doc.fields["lineage"] = encode(newLineage())
	}
}
