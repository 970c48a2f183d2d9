package resource

import (
	"fmt"
	"slices"

	"github.com/zclconf/go-cty/cty"
	ctyjson "github.com/zclconf/go-cty/cty/json"

	"tfrepair/internal/attr"
	"tfrepair/internal/terraform/tfdiags"
	"tfrepair/internal/terraform/tfstate"
)

// A correction makes one field of a state entry match its schema.
type correction struct {
	tfstate.Correction
	// why is a clause for the evidence. It contains no attribute value.
	why string
	// lossy is set if the correction drops a value that the provider might not read back.
	lossy bool
}

// findCorrections compares the entry with its schema. A provider drops unknown attributes when it
// reads an entry, so those attributes matter only if unread is set. unread means that entries are
// decoded without the provider, as the entries outside a targeted plan are.
func (m invalidEntry) findCorrections(unread bool) []correction {
	var corrections []correction
	unread = unread || slices.ContainsFunc(m.errs, func(d tfdiags.Diagnostic) bool {
		return failsToDecode(d) && !failsOnIdentity(d) && d.Mentions("unsupported attribute")
	})
	// An entry with an earlier schema version has a different structure, which only the provider knows.
	if stored := m.Attributes(); m.SchemaVersion == m.schema.Version {
		for _, name := range stored.Keys() {
			value := stored.Get(name)
			wanted, known := m.schema.Attributes[name]
			next := correction{Correction: tfstate.Correction{
				Deposed: m.Deposed, Path: attr.Path{tfstate.FieldAttributes, name},
			}}
			switch {
			case !known && unread:
				next.Remove, next.why = true, fmt.Sprintf("the provider no longer has the attribute %s", name)
			case !known || fits(value, wanted) || !unread && fits(withoutUnknown(value, wanted), wanted):
				continue
			case fits(withoutUnknown(value, wanted), wanted):
				next.Value, next.why = withoutUnknown(value, wanted), "the provider no longer has a part of "+name
			default:
				next.why = fmt.Sprintf("the stored %s does not have the type that the provider now expects, %s",
					name, wanted.FriendlyName())
				next.Value = reshaped(value, wanted)
				next.lossy = !fits(next.Value, wanted) || scalarsIn(next.Value) < scalarsIn(value)
			}
			if next.lossy {
				next.Value = attr.Value{}
			}
			// An older engine does not mark the attributes that the provider declares sensitive. An
			// attribute that the schema no longer has may have been sensitive too.
			if m.schema.Sensitive[name] || value.IsSensitive() || !known {
				next.Value = next.Value.AsSensitive()
			}
			corrections = append(corrections, next)
		}
	}
	return corrections
}

// correctIdentity removes an identity that the provider rejects. The next refresh stores the identity
// again. suspected is set if the plan has an identity error that does not name its entry.
func (m invalidEntry) correctIdentity(suspected bool) []correction {
	rejected := slices.ContainsFunc(m.errs, failsOnIdentity) ||
		suspected && !fits(m.Identity(), cty.Object(m.schema.Identity))
	if !rejected || m.Identity().IsNull() {
		return nil
	}
	const why = "the stored identity does not match the provider's schema"
	return []correction{{Correction: m.withoutIdentity(), why: why}}
}

func (m invalidEntry) withoutIdentity() tfstate.Correction {
	return tfstate.Correction{Deposed: m.Deposed, Path: attr.Path{tfstate.FieldIdentity}, Remove: true}
}

func scalarsIn(value attr.Value) (count int) {
	for _, item := range value.Items() {
		count += scalarsIn(item)
	}
	for _, name := range value.Keys() {
		count += scalarsIn(value.Get(name))
	}
	return count + min(len(value.Text()), 1)
}

// fits reports whether the engine can decode a value as the wanted type. It accepts any value
// for a type with a dynamic part.
func fits(value attr.Value, wanted cty.Type) bool {
	if wanted.HasDynamicTypes() {
		return true
	}
	_, err := ctyjson.Unmarshal(value.Reveal(), wanted)
	return err == nil
}

// reshaped converts a value to the wanted type where that loses nothing: an empty value becomes
// null, and a single item is wrapped in a list or unwrapped from a list.
func reshaped(value attr.Value, wanted cty.Type) attr.Value {
	wantsList := wanted.IsListType() || wanted.IsSetType()
	switch {
	case fits(value, wanted):
		return value
	case value.IsEmpty():
		return attr.Value{}
	case wantsList && value.Kind() != attr.KindList:
		return attr.List(reshaped(value, wanted.ElementType()))
	case !wantsList && value.Kind() == attr.KindList && value.Len() == 1:
		return reshaped(value.Items()[0], wanted)
	}
	return mapParts(value, wanted, reshaped)
}

// withoutUnknown drops, at any depth, the attributes that the schema lacks.
func withoutUnknown(value attr.Value, wanted cty.Type) attr.Value {
	return mapParts(value, wanted, withoutUnknown)
}

// mapParts converts each part of a value that the type has a place for, and drops the others.
func mapParts(value attr.Value, wanted cty.Type, convert func(attr.Value, cty.Type) attr.Value) attr.Value {
	switch {
	case value.Kind() == attr.KindList && (wanted.IsListType() || wanted.IsSetType()):
		items := value.Items()
		for i, item := range items {
			items[i] = convert(item, wanted.ElementType())
		}
		return attr.List(items...)
	case value.Kind() == attr.KindObject && (wanted.IsMapType() || wanted.IsObjectType()):
		fields := map[string]attr.Value{}
		for _, name := range value.Keys() {
			if wanted.IsMapType() {
				fields[name] = convert(value.Get(name), wanted.ElementType())
			} else if wanted.HasAttribute(name) {
				fields[name] = convert(value.Get(name), wanted.AttributeType(name))
			}
		}
		return attr.Object(fields)
	}
	return value
}

// isBlank reports whether every field of an identity is null, as it is after a failed create.
func isBlank(identity attr.Value) bool {
	return !identity.IsNull() &&
		!slices.ContainsFunc(identity.Keys(), func(name string) bool { return !identity.Get(name).IsNull() })
}
