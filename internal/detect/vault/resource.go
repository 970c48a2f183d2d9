package vault

import (
	"cmp"
	"slices"

	"tfrepair/internal/attr"
	"tfrepair/internal/detect"
	"tfrepair/internal/fix"
	"tfrepair/internal/service/vaultapi"
	"tfrepair/internal/terraform/addrs"
	"tfrepair/internal/terraform/tfplan"
	"tfrepair/internal/terraform/tfstate"
)

// A resource is an instance of a mount type, as the state and the plan have it.
type resource struct {
	kind
	addr   addrs.Address
	entry  *tfstate.Object // nil if it is not in state
	change *tfplan.Change  // nil if the plan did not reach the instance

	stored, planned location
	accessor        string // as stored; some kinds, and tainted entries, have none
}

// A location is a mount's path in a scope, which is a provider configuration and a namespace. The
// path is "" if there is no mount, or if the path is known only after apply.
type location struct {
	scope fix.Vault
	path  string
}

// resources returns every mount resource of the state and the plan, in address order.
func (s *scan) resources() []*resource {
	type key struct{}
	return detect.Memo(s.Pass, key{}, func() []*resource {
		var all []*resource
		planned := map[*tfstate.Object]bool{}
		for _, change := range s.Plan.Changes {
			if isMount(change.Address) && change.Deposed != "" {
				all = append(all, s.newResource(change.Address, nil, change))
			} else if isMount(change.Address) {
				entry := s.State.Object(cmp.Or(change.MovedFrom, change.Address))
				planned[entry] = true
				all = append(all, s.newResource(change.Address, entry, change))
			}
		}
		for _, entry := range s.State.Objects {
			if isMount(entry.Address) && entry.Deposed == "" && !planned[entry] {
				all = append(all, s.newResource(entry.Address, entry, nil))
			}
		}
		slices.SortStableFunc(all, func(a, b *resource) int { return a.addr.Compare(b.addr) })
		return all
	})
}

func isMount(addr addrs.Address) bool {
	_, ok := kinds[addr.Type]
	return ok && !addr.Data
}

func (s *scan) newResource(addr addrs.Address, entry *tfstate.Object, change *tfplan.Change) *resource {
	r := &resource{kind: kinds[addr.Type], addr: addr, entry: entry, change: change}
	if entry != nil {
		r.stored = location{s.scopeOf(addr, entry.Attributes()), r.storedPath(entry.Attributes())}
		r.accessor = entry.Attributes().Get("accessor").Text()
	}
	if change == nil || change.Action == tfplan.Delete || change.Action == tfplan.Forget {
		return r
	}
	values := change.After()
	path := values.Get(r.pathArgument())
	namedByType := r.types == nil && r.table != vaultapi.Engines
	if namedByType && path.Text() == "" && s.Configured(addr).Settings.Get("path").IsEmpty() {
		path = values.Get("type") // the default, which the plan shows as unknown
	}
	if !values.Get("namespace").IsUnknown() {
		r.planned = location{s.scopeOf(addr, values), vaultapi.CleanPath(path.Text())}
	}
	return r
}

func (s *scan) scopeOf(addr addrs.Address, values attr.Value) fix.Vault {
	return fix.Vault{Provider: s.ProviderOf(addr), Namespace: vaultapi.CleanPath(values.Get("namespace").Text())}
}

func (k kind) storedPath(values attr.Value) string {
	return vaultapi.CleanPath(cmp.Or(values.Get(k.pathArgument()).Text(), values.Get("id").Text()))
}

func (r *resource) does(action tfplan.Action) bool {
	return r.change != nil && r.change.Action == action
}

// replaces reports whether apply destroys the mount m before it creates the new mount.
func (r *resource) replaces(m vaultapi.Mount) bool {
	return r.does(tfplan.Replace) && !r.change.CreateFirst && m.Accessor != "" && m.Accessor == r.accessor
}

func (r *resource) tainted() bool { return r.entry != nil && r.entry.Tainted }

// arrives reports whether apply will put the resource's mount at a path that the resource does not have now.
func (r *resource) arrives() bool {
	relocates := r.entry != nil && r.planned != r.stored && (r.does(tfplan.Update) || r.does(tfplan.Replace))
	return r.planned.path != "" && (r.does(tfplan.Create) || relocates)
}

// leaves reports whether apply will free the path that the resource has in the state.
func (r *resource) leaves() bool {
	return r.does(tfplan.Delete) || r.arrives() && !r.does(tfplan.Create)
}

// inDoubt reports whether the state entry may not match the server. An entry that the refresh
// has just confirmed is not checked again, so a healthy root costs no call.
func (s *scan) inDoubt(r *resource) bool {
	switch {
	case r.entry == nil:
		return false
	case r.change == nil:
		return s.Plan.Failed() // otherwise the instance is not targeted, or is gone and no longer declared
	case r.does(tfplan.Delete) || r.does(tfplan.Forget):
		return false
	}
	return s.Plan.Saved || r.does(tfplan.Create) || r.change.Before().Get("accessor").Text() != r.accessor
}
