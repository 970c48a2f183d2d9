package attr

// CameAndWent compares two lists as sets. It returns the indexes of the items
// that only after has, and of those that only before has.
func (t Tolerance) CameAndWent(before, after Value) (came, went []int) {
	kept, items := make([]bool, after.Len()), after.Items()
	for i, old := range before.Items() {
		found := false
		for offset := range items {
			// Most items have stayed where they were, so the search starts there.
			if j := (i + offset) % len(items); !kept[j] && t.Match(old, items[j]) {
				kept[j], found = true, true
				break
			}
		}
		if !found {
			went = append(went, i)
		}
	}
	for j := range items {
		if !kept[j] {
			came = append(came, j)
		}
	}
	return came, went
}

// Pruned returns the value without the fields that are empty, false or 0, as a person would write it.
func (v Value) Pruned() Value {
	switch v.kind {
	case KindList:
		v.items = v.Items()
		for i, item := range v.items {
			v.items[i] = item.Pruned()
		}
	case KindObject:
		fields := map[string]Value{}
		for name, field := range v.fields {
			if !field.IsZero() {
				fields[name] = field.Pruned()
			}
		}
		v.fields = fields
	default:
	}
	return v
}

// IsWhollySensitive reports whether the value itself is a secret, and not only some part of it.
func (v Value) IsWhollySensitive() bool { return v.sensitive }
