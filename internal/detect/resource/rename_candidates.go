package resource

import (
	"slices"
	"strconv"

	"tfrepair/internal/attr"
	"tfrepair/internal/detect"
	"tfrepair/internal/terraform/addrs"
	"tfrepair/internal/terraform/tfconfig"
	"tfrepair/internal/terraform/tfplan"
)

// deletesOf returns the objects that a plan destroys because they are no longer declared.
func deletesOf(pass *detect.Pass, plan *tfplan.Plan) []*candidate {
	var candidates []*candidate
	for _, change := range plan.Changes {
		if from := leaverOf(pass, plan, change); from != nil && change.Action == tfplan.Delete {
			candidates = append(candidates, from)
		}
	}
	return candidates
}

// leaverOf returns the object that a change deletes or forgets, or nil.
func leaverOf(pass *detect.Pass, plan *tfplan.Plan, change *tfplan.Change) *candidate {
	leaves := change.Action == tfplan.Delete || change.Action == tfplan.Forget
	object := pass.State.Object(storedAt(change))
	// A tainted object would be replaced at its new address too.
	if !leaves || change.Deposed != "" || change.Address.Data || object == nil || object.Tainted {
		return nil
	}
	from := &candidate{change.Address, kindOf(change.Address, object.Provider), []attr.Value{change.Before()}}
	if outside := plan.Drifted(change.Address); outside != nil {
		from.values = append(from.values, outside.Before())
	}
	return from
}

// storedAt returns where the state has a change's object, which differs from
// its address while a moved block is pending.
func storedAt(change *tfplan.Change) addrs.Address {
	if change.MovedFrom.IsZero() {
		return change.Address
	}
	return change.MovedFrom
}

// createsOf returns the planned creates that have the same types as the deletes. A create is
// waiting if its configuration uses a value that is not known yet. It may depend on a renamed
// resource or on a new resource, and its other attributes do not show which.
func createsOf(pass *detect.Pass, plan *tfplan.Plan, deletes []*candidate) (ready, waiting []*candidate) {
	types := map[string]bool{}
	for _, from := range deletes {
		types[from.address.Type] = true
	}
	for _, change := range plan.Changes {
		if !types[change.Address.Type] || !isNew(pass, change) {
			continue
		}
		if to, waits := createOf(pass, change.Address, change.After()); waits {
			waiting = append(waiting, to)
		} else {
			ready = append(ready, to)
		}
	}
	return ready, waiting
}

// isNew reports whether a change creates an object at an address that never had one.
func isNew(pass *detect.Pass, change *tfplan.Change) bool {
	addr := change.Address
	return change.Action == tfplan.Create && pass.State.Object(addr) == nil && pass.Config.Resource(addr) != nil
}

func createOf(pass *detect.Pass, addr addrs.Address, after attr.Value) (to *candidate, waits bool) {
	// Timeouts are stored in the state, but are not part of the object.
	planned := after.With("timeouts", attr.Unknown())
	// ignore_changes = all is not used here: with every attribute ignored, the create would match any object.
	ignored := detect.IgnoredChanges{Paths: pass.IgnoredChanges(addr).Paths}
	for _, path := range ignored.Paths {
		planned = withUnknownAt(planned, path)
	}
	to = &candidate{addr, kindOf(addr, pass.ProviderOf(addr)), []attr.Value{planned}}
	return to, awaitsValue(pass.Config.Resource(addr).Body, after, ignored)
}

func kindOf(addr addrs.Address, provider addrs.ProviderConfig) string {
	return addr.Type + " " + provider.String()
}

// withUnknownAt makes one part of a value unknown, so that it agrees with anything.
func withUnknownAt(v attr.Value, path attr.Path) attr.Value {
	if len(path) == 0 {
		return attr.Unknown()
	}
	if v.Kind() == attr.KindList {
		items := v.Items()
		if i, err := strconv.Atoi(path[0]); err == nil && i >= 0 && i < len(items) {
			items[i] = withUnknownAt(items[i], path[1:])
		}
		return attr.List(items...)
	}
	if v.IsUnknown() {
		return v
	}
	return v.With(path[0], withUnknownAt(v.Get(path[0]), path[1:]))
}

// awaitsValue reports whether an argument that the block sets is unknown. An unknown attribute
// that the block does not set is computed by the provider, and does not count.
func awaitsValue(body *tfconfig.Body, planned attr.Value, ignored detect.IgnoredChanges) bool {
	for _, name := range planned.Keys() {
		value := planned.Get(name)
		if !value.HasUnknown() || ignored.CoversPartOf(attr.Path{name}) {
			continue
		}
		if argument := body.Arguments[name]; argument != nil {
			if _, isLiteral := argument.Literal(); !isLiteral {
				return true
			}
		}
		for _, block := range body.Blocks[name] {
			if content := block.Blocks["content"]; len(content) == 1 && block.Arguments["for_each"] != nil {
				block = content[0]
			}
			awaits := func(item attr.Value) bool { return awaitsValue(block, item, detect.IgnoredChanges{}) }
			if value.IsUnknown() || awaits(value) || slices.ContainsFunc(value.Items(), awaits) {
				return true
			}
		}
	}
	return false
}

// byName reduces creates to the attribute that their type uses as its ID, such as a bucket's name.
// This finds a rename even if other arguments were edited at the same time.
func byName(creates, deletes []*candidate) []*candidate {
	naming := map[string]string{}
	for _, from := range deletes {
		live := from.values[0]
		for _, name := range []string{"name", "path", "bucket", "identifier"} {
			if id := live.Get("id").Text(); id != "" && live.Get(name).Text() == id {
				naming[from.kind] = name
			}
		}
	}
	var named []*candidate
	for _, to := range creates {
		name, planned := naming[to.kind], to.values[0]
		if name == "" || planned.Get(name).Text() == "" {
			continue
		}
		fields := map[string]attr.Value{}
		for _, field := range planned.Keys() {
			fields[field] = attr.Unknown()
			if field == name || slices.Contains(detect.Scopes, field) {
				fields[field] = planned.Get(field)
			}
		}
		named = append(named, &candidate{to.address, to.kind, []attr.Value{attr.Object(fields)}})
	}
	return named
}
