package attr

import (
	"slices"
	"strings"
)

// A Tolerance is a set of differences that a comparison overlooks. Rules do not
// combine their own: package detect names the combinations that mean something.
type Tolerance uint16

const (
	// AllowEmpty takes null, "" and an empty collection for one another.
	AllowEmpty Tolerance = 1 << iota
	// AllowZero counts false and 0 among the empty values.
	AllowZero
	// AllowReformatting compares strings that hold JSON documents by their content.
	AllowReformatting
	// AllowUnknown lets an unknown part of the wanted value match anything.
	AllowUnknown
	// AllowReordering compares lists as multisets.
	AllowReordering
	// AllowExtras lets the actual value hold whatever the wanted one leaves out.
	AllowExtras
	// AllowUnreturned lets the actual value lack a secret, a number or a boolean,
	// which many services accept and never return.
	AllowUnreturned
	// AllowConversion compares strings, numbers and booleans by their text.
	AllowConversion
	// AllowFinalDot overlooks the dot that may end a domain name.
	AllowFinalDot
)

const (
	// Exact overlooks nothing.
	Exact Tolerance = 0
	// Loose overlooks what carries no meaning: providers write null and empty
	// interchangeably, and services reorder and reformat JSON documents.
	Loose = AllowEmpty | AllowReformatting
)

func (t Tolerance) has(allowance Tolerance) bool { return t&allowance != 0 }

// Match reports whether the actual value is the wanted one, but for what t
// overlooks. Without AllowUnknown, an unknown value matches nothing.
func (t Tolerance) Match(want, actual Value) bool {
	switch {
	case want.IsUnknown():
		return t.has(AllowUnknown)
	case t.has(AllowExtras) && want.IsEmpty():
		return true
	case actual.IsUnknown():
		return false
	case t.isUnset(want) && t.isUnset(actual):
		return true
	case t.has(AllowUnreturned) && isUnreturned(want, actual):
		return true
	case t.isObject(want) && t.isObject(actual):
		return t.matchFields(want, actual)
	case want.kind == KindList && actual.kind == KindList:
		return t.matchItems(want.Items(), actual.Items())
	}
	return want.isScalar() && actual.isScalar() && t.matchScalars(want, actual)
}

func (t Tolerance) isUnset(v Value) bool {
	return v.IsNull() || t.has(AllowEmpty) && v.IsEmpty() || t.has(AllowZero) && v.IsZero()
}

func (t Tolerance) isObject(v Value) bool {
	return v.kind == KindObject || t.has(AllowEmpty) && v.IsNull()
}

func (v Value) isScalar() bool {
	return v.kind == KindString || v.kind == KindNumber || v.kind == KindBool
}

func isUnreturned(want, actual Value) bool {
	if want.kind == KindString {
		return want.sensitive && actual.IsEmpty()
	}
	return want.isScalar() && actual.IsNull()
}

func (t Tolerance) matchFields(want, actual Value) bool {
	for name, field := range want.fields {
		if !t.Match(want.pass(field), actual.fields[name]) {
			return false
		}
	}
	for name, field := range actual.fields {
		if _, compared := want.fields[name]; !compared && !t.Match(Value{}, field) {
			return false
		}
	}
	return true
}

func (t Tolerance) matchItems(want, actual []Value) bool {
	if slices.EqualFunc(want, actual, t.Match) {
		return true
	}
	// The order of a set depends on every value in it, so a plan with unknown
	// parts may list its items differently.
	anyOrder := t.has(AllowReordering) || t.has(AllowUnknown) && slices.ContainsFunc(want, Value.HasUnknown)
	if !anyOrder || len(want) != len(actual) && !t.has(AllowExtras) {
		return false
	}
	for _, item := range want {
		i := slices.IndexFunc(actual, func(other Value) bool { return t.Match(item, other) })
		if i < 0 {
			return false
		}
		// A partial item fits several others, so using one up could leave a later item without its match.
		if !t.has(AllowExtras) {
			actual = slices.Delete(actual, i, i+1)
		}
	}
	return true
}

func (t Tolerance) matchScalars(want, actual Value) bool {
	switch {
	case want.kind != actual.kind && !t.has(AllowConversion):
		return false
	case want.text == actual.text:
		return true
	case t.has(AllowFinalDot) && strings.TrimSuffix(want.text, ".") == strings.TrimSuffix(actual.text, "."):
		return true
	}
	return t.has(AllowReformatting) && want.CanonicalText() == actual.CanonicalText()
}
