package detect

import (
	"slices"

	"tfrepair/internal/attr"
)

// This file defines the ways in which two values can be the same, from the strictest to the most
// lenient. Each way is a set of tolerances for the comparison in package attr.

// Identical reports whether two known values are equal byte for byte. Null differs from empty,
// and a JSON document differs from the same document reformatted.
func Identical(a, b attr.Value) bool { return attr.Exact.Match(a, b) }

// ExactDiff lists the parts in which two values are not Identical.
func ExactDiff(before, after attr.Value) []attr.Difference { return attr.Exact.Diff(before, after) }

// Equivalent reports whether two known values mean the same: null equals empty, and JSON documents
// are compared by content. attr.Diff lists the parts that are not equivalent.
func Equivalent(a, b attr.Value) bool { return attr.Loose.Match(a, b) }

// EquivalentUntyped is like Equivalent, for an argument and a value from an API that does not preserve types or
// order. The extra tolerance applies only at the top level: inside a map, "false" is an ordinary value.
func EquivalentUntyped(planned, live attr.Value) bool {
	switch {
	case IsZeroUntyped(planned) || IsZeroUntyped(live):
		return IsZeroUntyped(planned) && IsZeroUntyped(live)
	case planned.Kind() == attr.KindList:
		return attr.AllowReordering.Match(planned, live)
	case planned.Kind() == attr.KindObject:
		return Equivalent(planned, live)
	}
	return (attr.Loose | attr.AllowConversion).Match(planned, live)
}

// IsZeroUntyped is like attr.Value.IsZero, for an API that may return a zero value as a string.
func IsZeroUntyped(v attr.Value) bool {
	return v.IsZero() || slices.Contains([]string{"false", "0", "0s"}, v.Text())
}

// Satisfies reports whether the actual value already matches the planned value. Any value matches an unknown
// planned value. False and 0 match an unset argument, because older providers store those for it.
func Satisfies(actual, planned attr.Value) bool {
	return (attr.Loose | attr.AllowZero | attr.AllowUnknown).Match(planned, actual)
}

// CameAndWent compares two lists as sets, using Satisfies. It returns the indexes of the items that only
// the actual list has, and the indexes of the items that only the planned list has.
func CameAndWent(planned, actual attr.Value) (came, went []int) {
	return (attr.Loose | attr.AllowZero | attr.AllowUnknown).CameAndWent(planned, actual)
}

// Describes reports whether a listed object has everything that the planned value sets. The
// object may have more, in any order, and may lack values that a service never returns. That is
// enough to pick a candidate, but never enough to skip a check.
func Describes(planned, listed attr.Value) bool {
	const partial = attr.Loose | attr.AllowUnknown | attr.AllowReordering | attr.AllowExtras |
		attr.AllowUnreturned | attr.AllowConversion | attr.AllowFinalDot
	return partial.Match(planned, listed)
}

// DescribesFully reports whether a listed object also has the planned defaults,
// and nothing that the configuration leaves out.
func DescribesFully(planned, listed attr.Value) bool {
	return !slices.ContainsFunc(planned.Keys(), func(name string) bool {
		want, have := planned.Get(name), listed.Get(name)
		if want.HasUnknown() || have.IsNull() || want.IsZero() && have.IsZero() {
			return false
		}
		return !Describes(want, have) || !Describes(have, want)
	})
}
