package detect

import (
	"slices"

	"tfrepair/internal/attr"
)

// These are the senses in which two values can be the same, from the strictest
// to the most lenient. Each is a set of tolerances for the one walk in package attr.

// Identical reports whether two known values are equal byte for byte. It tells
// null from empty, and a JSON document from the same one reformatted.
func Identical(a, b attr.Value) bool { return attr.Exact.Match(a, b) }

// ExactDiff lists the parts in which two values are not Identical.
func ExactDiff(before, after attr.Value) []attr.Difference { return attr.Exact.Diff(before, after) }

// Equivalent reports whether two known values mean the same: null is empty, and
// a JSON document is its content. attr.Diff lists the parts that are not.
func Equivalent(a, b attr.Value) bool { return attr.Loose.Match(a, b) }

// EquivalentUntyped is Equivalent for an argument and the answer of an API that
// does not keep its type or its order. That leniency stops at the top level:
// inside a map, "false" is a setting like any other.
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

// IsZeroUntyped is attr.Value.IsZero for such an API, which may spell zero as a string.
func IsZeroUntyped(v attr.Value) bool {
	return v.IsZero() || slices.Contains([]string{"false", "0", "0s"}, v.Text())
}

// Satisfies reports whether an object with the actual value needs no change to
// have the planned one. What the plan does not know yet is satisfied by anything,
// and older providers store false or 0 for an argument that was left out.
func Satisfies(actual, planned attr.Value) bool {
	return (attr.Loose | attr.AllowZero | attr.AllowUnknown).Match(planned, actual)
}

// CameAndWent compares two lists as sets, by Satisfies. It returns the indexes of the items
// that only the actual list has, and of those that only the planned one has.
func CameAndWent(planned, actual attr.Value) (came, went []int) {
	return (attr.Loose | attr.AllowZero | attr.AllowUnknown).CameAndWent(planned, actual)
}

// Describes reports whether a listed object has all that the planned value asks
// for. It may have more, in any order, and need not show what a service never
// returns. That is enough to pick a candidate, and never to skip a check.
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
