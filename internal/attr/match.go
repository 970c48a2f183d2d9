package attr

import (
	"slices"
	"strings"
)

// A Tolerance is a set of differences that a comparison ignores. Rules use the combinations that package detect
// defines, and do not make others.
type Tolerance uint16

const (
	// AllowEmpty treats null, "" and an empty collection as equal.
	AllowEmpty Tolerance = 1 << iota
	// AllowZero also treats false and 0 as empty.
	AllowZero
	// AllowReformatting compares strings that contain JSON documents by their content.
	AllowReformatting
	// AllowUnknown lets an unknown part of the wanted value match anything.
	AllowUnknown
	// AllowReordering ignores the order of the items in a list.
	AllowReordering
	// AllowExtras lets the actual value have parts that the wanted value omits.
	AllowExtras
	// AllowUnreturned lets the actual value lack a secret, a number or a boolean,
	// which many services accept and never return.
	AllowUnreturned
	// AllowConversion compares strings, numbers and booleans by their text.
	AllowConversion
	// AllowFinalDot ignores the dot at the end of a domain name.
	AllowFinalDot
)

const (
	// Exact ignores nothing.
	Exact Tolerance = 0
	// Loose ignores differences that have no meaning: providers write null and empty interchangeably, and services
	// reorder and reformat JSON documents.
	Loose = AllowEmpty | AllowReformatting
)

func (t Tolerance) has(allowance Tolerance) bool { return t&allowance != 0 }

// Match reports whether the actual value equals the wanted value, apart from the differences that t ignores.
// Without AllowUnknown, an unknown value matches nothing.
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
		// A partial item can match several actual items. If its match were removed, a later item might find none.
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
