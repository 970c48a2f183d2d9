package resource

import (
	"slices"

	"tfrepair/internal/attr"
)

// agrees reports whether an object with the actual value needs no change to
// satisfy the planned one. What the plan does not know yet agrees with anything.
func agrees(planned, actual attr.Value) bool {
	switch {
	case planned.IsUnknown(), isUnset(planned) && isUnset(actual):
		return true
	case isObjectOrNull(planned) && isObjectOrNull(actual):
		return !slices.ContainsFunc(append(planned.Keys(), actual.Keys()...), func(name string) bool {
			return !agrees(planned.Get(name), actual.Get(name))
		})
	case planned.Kind() == attr.KindList && actual.Kind() == attr.KindList:
		return slices.EqualFunc(planned.Items(), actual.Items(), agrees) || agreesInAnyOrder(planned, actual)
	}
	return attr.Equivalent(planned, actual)
}

func isObjectOrNull(v attr.Value) bool { return v.Kind() == attr.KindObject || v.IsNull() }

// agreesInAnyOrder allows for sets of blocks: their order depends on every
// value in them, so a plan with unknown parts may list them differently.
func agreesInAnyOrder(planned, actual attr.Value) bool {
	if planned.Len() != actual.Len() || !planned.HasUnknown() {
		return false
	}
	unmatched := actual.Items()
	for _, want := range planned.Items() {
		i := slices.IndexFunc(unmatched, func(got attr.Value) bool { return agrees(want, got) })
		if i < 0 {
			return false
		}
		unmatched = slices.Delete(unmatched, i, i+1)
	}
	return true
}

// isUnset also counts false and 0, which older providers store for an argument
// that was left out.
func isUnset(v attr.Value) bool {
	return v.IsEmpty() || v.Kind() == attr.KindBool && !v.True() || v.Kind() == attr.KindNumber && v.Text() == "0"
}

// overlaps reports whether one path leads into the other.
func overlaps(a, b attr.Path) bool {
	shared := min(len(a), len(b))
	return slices.Equal(a[:shared], b[:shared])
}

func overlapsAny(paths []attr.Path, path attr.Path) bool {
	return slices.ContainsFunc(paths, func(other attr.Path) bool { return overlaps(other, path) })
}
