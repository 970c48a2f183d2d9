package vault

import (
	"context"

	"tfrepair/internal/detect"
	"tfrepair/internal/fix"
	"tfrepair/internal/service/vaultapi"
	"tfrepair/internal/terraform/addrs"
	"tfrepair/internal/terraform/tfplan"
)

// A place is a path on a server, by whichever provider configuration it is reached.
type place struct {
	server, namespace string
	table             vaultapi.Table
	path              string
}

func (s *scan) place(ctx context.Context, site fix.Vault, table vaultapi.Table, path string) place {
	client, ok := s.client(ctx, site)
	if !ok {
		return place{}
	}
	return place{client.Address(), client.Namespace(), table, path}
}

// A ledger says which of this root's resources holds, or wants, each mount.
type ledger struct {
	byAccessor map[string]*resource
	stored     map[place]*resource
	arriving   map[place]*resource // the first in address order
}

func (s *scan) ledger(ctx context.Context) ledger {
	type key struct{}
	return detect.Memo(s.Pass, key{}, func() ledger {
		l := ledger{map[string]*resource{}, map[place]*resource{}, map[place]*resource{}}
		for _, r := range s.resources() {
			if r.entry != nil && !r.does(tfplan.Forget) {
				l.byAccessor[r.accessor] = r
				l.stored[s.place(ctx, r.stored.site, r.table, r.stored.path)] = r
			} else if r.change != nil && r.change.Importing {
				l.stored[s.place(ctx, r.planned.site, r.table, r.planned.path)] = r
			}
			if r.arrives() {
				if at := s.place(ctx, r.planned.site, r.table, r.planned.path); l.arriving[at] == nil {
					l.arriving[at] = r
				}
			}
		}
		delete(l.byAccessor, "")
		return l
	})
}

// holder returns the resource of this root that a live mount belongs to, or nil.
func (s *scan) holder(ctx context.Context, site fix.Vault, m vaultapi.Mount) *resource {
	l := s.ledger(ctx)
	if r := l.byAccessor[m.Accessor]; r != nil {
		return r
	}
	return l.stored[s.place(ctx, site, m.Table, m.Path)]
}

// An owner is a resource of another root.
type owner struct {
	root string
	addr addrs.Address
}

func (o owner) String() string { return o.addr.String() + " in " + o.root }

// neighbours returns the other roots that may use the site's server: all but
// those that hold accessors of which none is there.
func (s *scan) neighbours(ctx context.Context, site fix.Vault) []detect.OtherRoot {
	type key struct{ fix.Vault }
	return detect.Memo(s.Pass, key{site}, func() []detect.OtherRoot {
		var near []detect.OtherRoot
		for _, root := range s.Others {
			verdict := unproven
			for _, entry := range root.State.Objects {
				if !isMount(entry.Address) || entry.Attributes().Get("accessor").IsEmpty() {
					continue
				}
				if t, err := s.readTable(ctx, site, kinds[entry.Address.Type].table); err != nil {
					continue
				} else if _, found := t.byAccessor[entry.Attributes().Get("accessor").Text()]; found {
					verdict = familiar
				}
				verdict = max(verdict, stranger)
			}
			if verdict != stranger {
				near = append(near, root)
			}
		}
		return near
	})
}

// otherOwner finds a live mount in the other roots' states: by its accessor or,
// since some entries have none and a mount may have been made anew, by its path.
func (s *scan) otherOwner(ctx context.Context, site fix.Vault, m vaultapi.Mount) (owner, bool) {
	type key struct{ fix.Vault }
	type mark struct {
		table          vaultapi.Table
		accessor, path string
	}
	owners := detect.Memo(s.Pass, key{site}, func() map[mark]owner {
		owners := map[mark]owner{}
		for _, root := range s.neighbours(ctx, site) {
			for _, entry := range root.State.Objects {
				if k := kinds[entry.Address.Type]; isMount(entry.Address) {
					values := entry.Attributes()
					owners[mark{table: k.table, accessor: values.Get("accessor").Text()}] = owner{root.Name, entry.Address}
					if vaultapi.CleanPath(values.Get("namespace").Text()) == site.Namespace {
						owners[mark{table: k.table, path: k.storedPath(values)}] = owner{root.Name, entry.Address}
					}
				}
			}
		}
		return owners
	})
	if o, ok := owners[mark{table: m.Table, accessor: m.Accessor}]; ok && m.Accessor != "" {
		return o, true
	}
	o, ok := owners[mark{table: m.Table, path: m.Path}]
	return o, ok
}
