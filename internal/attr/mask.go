package attr

import (
	"maps"
	"strconv"
)

// WithUnknown marks as unknown the parts that are true in mask, which has the
// shape of a plan's after_unknown.
func (v Value) WithUnknown(mask Value) Value {
	return v.overlay(mask, func(Value) Value { return Unknown() })
}

// WithSensitive marks as sensitive the parts that are true in mask, which has
// the shape of a plan's after_sensitive.
func (v Value) WithSensitive(mask Value) Value { return v.overlay(mask, Value.AsSensitive) }

// WithSensitivePath marks one part as sensitive. The step "*" means every item of a list. If the value has no such
// part, it is returned unchanged.
func (v Value) WithSensitivePath(path ...string) Value {
	if len(path) == 0 {
		return v.AsSensitive()
	}
	if field, ok := v.fields[path[0]]; ok {
		return v.With(path[0], field.WithSensitivePath(path[1:]...))
	}
	if v.kind == KindList {
		v.items = v.Items()
		for i, item := range v.items {
			if path[0] == "*" || path[0] == strconv.Itoa(i) {
				v.items[i] = item.WithSensitivePath(path[1:]...)
			}
		}
	}
	return v
}

func (v Value) overlay(mask Value, mark func(Value) Value) Value {
	switch {
	case mask.kind == KindBool && mask.True():
		return mark(v)
	case mask.kind == KindObject && v.kind == KindObject:
		v.fields = maps.Clone(v.fields)
		for name, part := range mask.fields {
			if part.contains(Value.True) {
				v.fields[name] = v.fields[name].overlay(part, mark)
			}
		}
	case mask.kind == KindList && v.kind == KindList:
		v.items = v.Items()
		for i := range min(len(v.items), len(mask.items)) {
			v.items[i] = v.items[i].overlay(mask.items[i], mark)
		}
	}
	return v
}
