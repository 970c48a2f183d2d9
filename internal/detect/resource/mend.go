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

// A mend is a correction that makes one field of an entry fit its schema.
type mend struct {
	tfstate.Correction
	// why is a clause for the evidence, with no value in it.
	why string
	// lossy is set if it drops a value that the provider might not give back.
	lossy bool
}

// findMends compares the entry with its schema. A provider drops the attributes that
// it does not know when it reads an entry, so these matter only if unread is set: some
// entries are decoded without it, as those outside a targeted plan are.
func (m misfit) findMends(unread bool) []mend {
	var mends []mend
	unread = unread || slices.ContainsFunc(m.errs, func(d tfdiags.Diagnostic) bool {
		return failsToDecode(d) && !failsOnIdentity(d) && d.Mentions("unsupported attribute")
	})
	// An entry of an earlier version has another shape, which only the provider knows.
	if stored := m.Attributes(); m.SchemaVersion == m.schema.Version {
		for _, name := range stored.Keys() {
			value := stored.Get(name)
			wanted, known := m.schema.Attributes[name]
			next := mend{Correction: tfstate.Correction{
				Deposed: m.Deposed, Path: attr.Path{tfstate.FieldAttributes, name},
			}}
			switch {
			case !known && unread:
				next.Remove, next.why = true, fmt.Sprintf("the provider no longer has %s", name)
			case !known || fits(value, wanted) || !unread && fits(withoutUnknown(value, wanted), wanted):
				continue
			case fits(withoutUnknown(value, wanted), wanted):
				next.Value, next.why = withoutUnknown(value, wanted), "the provider no longer has a part of "+name
			default:
				next.why = fmt.Sprintf("the stored %s is not of the type that the provider now wants, %s",
					name, wanted.FriendlyName())
				next.Value = reshaped(value, wanted)
				next.lossy = !fits(next.Value, wanted) || scalarsIn(next.Value) < scalarsIn(value)
			}
			if next.lossy {
				next.Value = attr.Value{}
			}
			// An older engine does not mark what the provider calls sensitive, and it may have been so.
			if m.schema.Sensitive[name] || value.IsSensitive() || !known {
				next.Value = next.Value.AsSensitive()
			}
			mends = append(mends, next)
		}
	}
	return mends
}

// mendIdentity removes an identity that is rejected. Suspected is set if the plan has
// such an error about an entry that it does not name. The next refresh stores it again.
func (m misfit) mendIdentity(suspected bool) []mend {
	rejected := slices.ContainsFunc(m.errs, failsOnIdentity) ||
		suspected && !fits(m.Identity(), cty.Object(m.schema.Identity))
	if !rejected || m.Identity().IsNull() {
		return nil
	}
	return []mend{{Correction: m.withoutIdentity(), why: "the stored identity does not fit the provider's schema"}}
}

func (m misfit) withoutIdentity() tfstate.Correction {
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

// fits decodes as the engine does. A type that is open in any part is not judged.
func fits(value attr.Value, wanted cty.Type) bool {
	if wanted.HasDynamicTypes() {
		return true
	}
	_, err := ctyjson.Unmarshal(value.Reveal(), wanted)
	return err == nil
}

// reshaped returns the same value in the wanted shape, as far as that loses nothing:
// an empty value becomes null, and a single item goes into a list or comes out of one.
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

// isBlank reports whether an identity is all nulls, as a create that failed leaves it.
func isBlank(identity attr.Value) bool {
	return !identity.IsNull() &&
		!slices.ContainsFunc(identity.Keys(), func(name string) bool { return !identity.Get(name).IsNull() })
}
