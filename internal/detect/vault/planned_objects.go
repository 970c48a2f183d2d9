package vault

import (
	"cmp"
	"context"
	"path"
	"slices"

	"tfrepair/internal/attr"
	"tfrepair/internal/detect"
	"tfrepair/internal/fix"
	"tfrepair/internal/service/vaultapi"
	"tfrepair/internal/terraform/addrs"
	"tfrepair/internal/terraform/tfplan"
)

// A plannedObject is a planned create of an object inside a live mount.
type plannedObject struct {
	object
	addr   addrs.Address
	scope  fix.Vault
	values attr.Value
	// replaces is set if the resource manages another object now, and so cannot import this object.
	replaces bool
	// twin is another resource that the plan creates at the same path, or the zero address.
	twin addrs.Address
}

// importID returns "" if the object cannot be imported. live is what Vault holds.
// The mount is spelled as planned, since any other spelling forces a replacement.
func (c plannedObject) importID(live attr.Value) string {
	if c.replaces || c.isMisread() {
		return ""
	}
	mount := cmp.Or(c.values.Get(c.mountIn).Text(), c.mount.Path)
	return map[importID]string{
		byPath:         c.table.FullPath(mount) + "/" + path.Join(c.folder, c.name),
		byName:         c.name,
		byMount:        mount,
		byMountAndName: mount + "/" + c.name,
		byLiveID:       live.Get("id").Text(),
	}[c.id]
}

func (c plannedObject) Address() addrs.Address { return c.addr }

// builtIn replaces the mount table for the mounts that every server has. That saves a read, and the permission for it.
var builtIn = newTable([]vaultapi.Mount{
	{Table: vaultapi.Engines, Path: "sys"}, {Table: vaultapi.Engines, Path: "identity"},
	{Table: vaultapi.Auth, Path: "token"},
})

// locate finds the live mount of a resource that is of an objectKind.
func (s *scan) locate(ctx context.Context, scope fix.Vault, addr addrs.Address, values attr.Value) (object, bool) {
	k, listed := objectKinds[addr.Type]
	if !listed || addr.Data || values.Get("namespace").IsUnknown() {
		return object{}, false
	}
	if _, reachable := s.client(ctx, scope); reachable && k.isBuiltIn() {
		return k.locate(values, builtIn)
	}
	t, err := s.readTable(ctx, scope, k.table)
	if err != nil {
		return object{}, false
	}
	return k.locate(values, t)
}

// plannedObjects returns the planned objects by the mount that they are in.
func (s *scan) plannedObjects(ctx context.Context) map[serverPath][]plannedObject {
	type key struct{}
	return detect.Memo(s.Pass, key{}, func() map[serverPath][]plannedObject {
		byMount := map[serverPath][]plannedObject{}
		for _, change := range s.objectCreates() {
			scope := s.scopeOf(change.Address, change.After())
			if o, ok := s.locate(ctx, scope, change.Address, change.After()); ok {
				at := s.serverPath(ctx, scope, o.table, o.mount.Path)
				byMount[at] = append(byMount[at], plannedObject{
					object: o, addr: change.Address, scope: scope, values: change.After(), replaces: relocates(change),
				})
			}
		}
		for _, objects := range byMount {
			markTwins(objects)
		}
		return byMount
	})
}

// markTwins marks the creates in one mount that write the same object. Importing them would give it two owners.
func markTwins(objects []plannedObject) {
	first := map[string]*plannedObject{}
	for i := range objects {
		switch c := &objects[i]; {
		case c.adds:
		case first[c.path()] == nil:
			first[c.path()] = c
		default:
			c.twin, first[c.path()].twin = first[c.path()].addr, c.addr
		}
	}
}

// objectCreates returns the changes that write an object which their resource does not manage yet.
func (s *scan) objectCreates() []*tfplan.Change {
	return slices.DeleteFunc(s.Plan.Active(), func(change *tfplan.Change) bool {
		_, listed := objectKinds[change.Address.Type]
		return !listed || change.Action != tfplan.Create && !relocates(change)
	})
}

// relocates reports whether a change replaces an object by one of another name or mount.
func relocates(change *tfplan.Change) bool {
	k := objectKinds[change.Address.Type]
	differs := func(argument string) bool {
		before, after := change.Before().Get(argument), change.After().Get(argument)
		return vaultapi.CleanPath(before.Text()) != vaultapi.CleanPath(after.Text())
	}
	return change.Action == tfplan.Replace && slices.ContainsFunc([]string{"namespace", k.mountIn, k.nameIn}, differs)
}

func (s *scan) plannedObjectsIn(ctx context.Context, scope fix.Vault, m vaultapi.Mount) []plannedObject {
	return s.plannedObjects(ctx)[s.serverPath(ctx, scope, m.Table, m.Path)]
}
