package vault

import (
	"context"
	"strings"

	"tfrepair/internal/detect"
	"tfrepair/internal/fix"
	"tfrepair/internal/service/vaultapi"
	"tfrepair/internal/terraform/addrs"
	"tfrepair/internal/terraform/tfplan"
)

// A serverPath identifies a path on a server, whichever provider configuration
// reaches it. It is "" if no client can be built for that provider.
type serverPath string

func (s *scan) serverPath(ctx context.Context, scope fix.Vault, table vaultapi.Table, path string) serverPath {
	client, ok := s.client(ctx, scope)
	if !ok {
		return ""
	}
	return serverPath(strings.Join([]string{client.Address(), client.Namespace(), string(table), path}, "\x00"))
}

// A mountKey identifies a mount in one of three ways. The accessor is the most reliable, but
// some entries have none, and a mount that is created again gets a new one.
type mountKey struct {
	accessor string
	// here is the path of one of this root's mounts.
	here serverPath
	// namespace, table and path locate a mount of another root, whose state does not name the server.
	namespace string
	table     vaultapi.Table
	path      string
}

// A mountIndex says which resource of this root manages each mount, and which resource the plan puts at each path.
type mountIndex struct {
	owners    detect.Owners[mountKey]
	resources map[addrs.Address]*resource // this root's, by the address of their detect.Owner
	arriving  map[serverPath]*resource    // the first in address order
}

func (s *scan) mountIndex(ctx context.Context) mountIndex {
	type key struct{}
	return detect.Memo(s.Pass, key{}, func() mountIndex {
		index := mountIndex{resources: map[addrs.Address]*resource{}, arriving: map[serverPath]*resource{}}
		for _, r := range s.resources() {
			if r.entry != nil {
				index.resources[r.entry.Address] = r
			} else if r.change.Importing {
				index.resources[r.addr] = r
			}
			if !r.arrives() {
				continue
			}
			if at := s.serverPath(ctx, r.planned.scope, r.table, r.planned.path); index.arriving[at] == nil {
				index.arriving[at] = r
			}
		}
		index.owners = detect.IndexOwners(s.Pass, func(owner detect.Owner) []mountKey {
			return s.mountKeys(ctx, owner, index.resources[owner.Address])
		})
		delete(index.owners, mountKey{}) // the key of the owners that have no accessor, or no client
		return index
	})
}

// mountKeys identifies the mount of an owner in this root. r is the resource at the owner's address, if any.
func (s *scan) mountKeys(ctx context.Context, owner detect.Owner, r *resource) []mountKey {
	switch {
	case r == nil || owner.Root != "" || owner.Deposed != "" || owner.Action == tfplan.Forget:
		return nil
	case owner.Importing:
		return []mountKey{{here: s.serverPath(ctx, r.planned.scope, r.table, r.planned.path)}}
	}
	return []mountKey{{accessor: r.accessor}, {here: s.serverPath(ctx, r.stored.scope, r.table, r.stored.path)}}
}

// localOwner returns the resource of this root that a live mount belongs to, or nil.
func (s *scan) localOwner(ctx context.Context, scope fix.Vault, m vaultapi.Mount) *resource {
	index := s.mountIndex(ctx)
	byPath := mountKey{here: s.serverPath(ctx, scope, m.Table, m.Path)}
	if owner, owned := index.owners.Find(detect.AnyOwner, mountKey{accessor: m.Accessor}, byPath); owned {
		return index.resources[owner.Address]
	}
	return nil
}

// otherOwner returns the resource of another root or workspace that a live mount belongs to.
func (s *scan) otherOwner(ctx context.Context, scope fix.Vault, m vaultapi.Mount) (detect.Owner, bool) {
	type key struct{}
	owners := detect.Memo(s.Pass, key{}, func() detect.Owners[mountKey] {
		owners := detect.IndexRivals(ctx, s.Pass, foreignMountKeys)
		delete(owners, mountKey{}) // the key of the owners that have no accessor
		return owners
	})
	isNear := func(owner detect.Owner) bool { return s.rootsOnServer(ctx, scope)[owner.Root] }
	byPath := mountKey{namespace: scope.Namespace, table: m.Table, path: m.Path}
	return owners.Find(isNear, mountKey{accessor: m.Accessor}, byPath)
}

func foreignMountKeys(owner detect.Owner) []mountKey {
	if owner.Root == "" || !isMount(owner.Address) {
		return nil
	}
	k, values := kinds[owner.Address.Type], owner.Attributes()
	namespace := vaultapi.CleanPath(values.Get("namespace").Text())
	return []mountKey{
		{accessor: values.Get("accessor").Text()},
		{namespace: namespace, table: k.table, path: k.storedPath(values)},
	}
}

// doomedAt returns a resource of this root that the plan deletes and that writes to
// an API path. A vault_generic_endpoint can write to any path.
func (s *scan) doomedAt(ctx context.Context, scope fix.Vault, path string) (detect.Owner, bool) {
	for _, owner := range s.DoomedOwners(path) {
		if strings.HasPrefix(owner.Address.Type, "vault_generic_") && s.mayOwnIn(ctx, scope, owner) {
			return owner, true
		}
	}
	return detect.Owner{}, false
}

// objectOwner returns the other resource, here or in a rival, that manages a planned object.
func (s *scan) objectOwner(ctx context.Context, c plannedObject) (detect.Owner, bool) {
	type key struct{ fix.Vault }
	owners := detect.Memo(s.Pass, key{c.scope}, func() detect.Owners[string] {
		return detect.IndexRivals(ctx, s.Pass, func(owner detect.Owner) []string {
			if _, listed := objectKinds[owner.Address.Type]; !listed || !s.mayOwnIn(ctx, c.scope, owner) {
				return nil
			}
			if o, ok := s.locate(ctx, c.scope, owner.Address, owner.Attributes()); ok {
				return []string{o.identity()}
			}
			return nil
		})
	})
	if owner, owned := owners.Find(detect.AnyOwner, c.identity()); owned {
		return owner, true
	}
	return s.doomedAt(ctx, c.scope, c.path())
}

// mayOwnIn reports whether an owner's object may be in the scope. An owner that the plan
// creates owns nothing, because the refresh did not find its object.
func (s *scan) mayOwnIn(ctx context.Context, scope fix.Vault, owner detect.Owner) bool {
	switch {
	case owner.Root != "":
		return s.rootsOnServer(ctx, scope)[owner.Root]
	case owner.Action == tfplan.Create || owner.Action == tfplan.Forget:
		return false
	}
	return s.serverPath(ctx, s.scopeOf(owner.Address, owner.Attributes()), "", "") == s.serverPath(ctx, scope, "", "")
}
