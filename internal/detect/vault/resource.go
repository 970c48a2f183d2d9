package vault

import (
	"cmp"
	"slices"

	"tfrepair/internal/attr"
	"tfrepair/internal/detect"
	"tfrepair/internal/fix"
	"tfrepair/internal/terraform"
	"tfrepair/internal/vault"
)

// A resource is an instance of one of the kinds, as state and plan have it.
type resource struct {
	kind
	addr   terraform.Address
	entry  *terraform.Object // nil if it is not in state
	change *terraform.Change // nil if the plan did not get to it

	stored, planned spot
	accessor        string // as stored; some kinds, and tainted entries, have none
}

// A spot is where a mount is meant to be. Its path is "" if it is not meant to
// be anywhere, or if that is known only after apply.
type spot struct {
	site fix.Vault
	path string
}

// resources returns every mount resource of the state and the plan, in address order.
func (s *scan) resources() []*resource {
	type key struct{}
	return detect.Memo(s.Pass, key{}, func() []*resource {
		var all []*resource
		planned := map[*terraform.Object]bool{}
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

func isMount(addr terraform.Address) bool {
	_, ok := kinds[addr.Type]
	return ok && !addr.Data
}

func (s *scan) newResource(addr terraform.Address, entry *terraform.Object, change *terraform.Change) *resource {
	r := &resource{kind: kinds[addr.Type], addr: addr, entry: entry, change: change}
	if entry != nil {
		r.stored = spot{s.siteOf(addr, entry.Attributes()), r.storedPath(entry.Attributes())}
		r.accessor = entry.Attributes().Get("accessor").Text()
	}
	if change == nil || change.Action == terraform.Delete || change.Action == terraform.Forget {
		return r
	}
	values := change.After()
	path := values.Get(r.pathArgument())
	if r.types == nil && r.table != vault.Engines && path.Text() == "" && s.Configured(addr).Settings.Get("path").IsEmpty() {
		path = values.Get("type") // the default, which the plan shows as unknown
	}
	if !values.Get("namespace").IsUnknown() {
		r.planned = spot{s.siteOf(addr, values), vault.CleanPath(path.Text())}
	}
	return r
}

func (s *scan) siteOf(addr terraform.Address, values attr.Value) fix.Vault {
	return fix.Vault{Provider: s.ProviderOf(addr), Namespace: vault.CleanPath(values.Get("namespace").Text())}
}

func (k kind) storedPath(values attr.Value) string {
	return vault.CleanPath(cmp.Or(values.Get(k.pathArgument()).Text(), values.Get("id").Text()))
}

func (r *resource) does(action terraform.Action) bool {
	return r.change != nil && r.change.Action == action
}

func (r *resource) tainted() bool { return r.entry != nil && r.entry.Tainted }

// arrives reports whether apply will mount it at a path that it does not hold now.
func (r *resource) arrives() bool {
	relocates := r.entry != nil && r.planned != r.stored && (r.does(terraform.Update) || r.does(terraform.Replace))
	return r.planned.path != "" && (r.does(terraform.Create) || relocates)
}

// leaves reports whether apply will vacate the path that it has in state.
func (r *resource) leaves() bool {
	return r.does(terraform.Delete) || r.arrives() && !r.does(terraform.Create)
}

// inDoubt reports whether the entry in state may not match the server. One that
// refresh has just confirmed needs no second look, so a healthy stack costs nothing.
func (s *scan) inDoubt(r *resource) bool {
	switch {
	case r.entry == nil:
		return false
	case r.change == nil:
		return s.Plan.Failed() // otherwise it is not targeted, or is gone and unwanted
	case r.does(terraform.Delete) || r.does(terraform.Forget):
		return false
	}
	return s.Plan.Saved || r.does(terraform.Create) || r.change.Before().Get("accessor").Text() != r.accessor
}
