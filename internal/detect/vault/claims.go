package vault

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"path"
	"slices"
	"strings"

	"tfrepair/internal/attr"
	"tfrepair/internal/detect"
	"tfrepair/internal/fix"
	"tfrepair/internal/terraform"
	"tfrepair/internal/vault"
)

// A claim is a planned create of an object inside a live mount.
type claim struct {
	object
	addr   terraform.Address
	site   fix.Vault
	values attr.Value
}

// importID returns "" if the object cannot be imported. live is what Vault holds.
// The mount is spelled as planned, since any other spelling forces a replacement.
func (c claim) importID(live attr.Value) string {
	mount := cmp.Or(c.values.Get(c.mountIn).Text(), c.mount.Path)
	return map[importID]string{
		byPath:         c.table.FullPath(mount) + "/" + path.Join(c.folder, c.name),
		byName:         c.name,
		byMount:        mount,
		byMountAndName: mount + "/" + c.name,
		byLiveID:       live.Get("id").Text(),
	}[c.id]
}

func addresses(claims []claim) []terraform.Address {
	addrs := make([]terraform.Address, len(claims))
	for i, c := range claims {
		addrs[i] = c.addr
	}
	return addrs
}

// builtIn stands in for the mount table where a kind's mount is always there,
// which spares a read and the right to make it.
var builtIn = newTable([]vault.Mount{
	{Table: vault.Engines, Path: "sys"}, {Table: vault.Engines, Path: "identity"}, {Table: vault.Auth, Path: "token"},
})

// locate finds the live mount of a resource that is of an objectKind.
func (s *scan) locate(ctx context.Context, site fix.Vault, addr terraform.Address, values attr.Value) (object, bool) {
	k, listed := objectKinds[addr.Type]
	if !listed || addr.Data || values.Get("namespace").IsUnknown() {
		return object{}, false
	}
	if _, reachable := s.client(ctx, site); reachable && k.isBuiltIn() {
		return k.locate(values, builtIn)
	}
	t, err := s.readTable(ctx, site, k.table)
	if err != nil {
		return object{}, false
	}
	return k.locate(values, t)
}

// claims returns the plan's claims by the mount that they are in.
func (s *scan) claims(ctx context.Context) map[place][]claim {
	type key struct{}
	return detect.Memo(s.Pass, key{}, func() map[place][]claim {
		claims := map[place][]claim{}
		for _, change := range s.objectCreates() {
			site := s.siteOf(change.Address, change.After())
			if o, ok := s.locate(ctx, site, change.Address, change.After()); ok {
				at := s.place(ctx, site, o.table, o.mount.Path)
				claims[at] = append(claims[at], claim{o, change.Address, site, change.After()})
			}
		}
		return claims
	})
}

func (s *scan) objectCreates() []*terraform.Change {
	return slices.DeleteFunc(s.Plan.Active(), func(change *terraform.Change) bool {
		_, listed := objectKinds[change.Address.Type]
		return !listed || change.Action != terraform.Create
	})
}

func (s *scan) claimsIn(ctx context.Context, site fix.Vault, m vault.Mount) []claim {
	return s.claims(ctx)[s.place(ctx, site, m.Table, m.Path)]
}

// A liveObject is what Vault has where a claim would write.
type liveObject struct {
	data   attr.Value
	unread error // it is listed, but its data could not be read
}

// probe looks for a claim's object, or reports that it could not. Folders are
// listed once, so only the objects that do exist cost a call of their own.
func (s *scan) probe(ctx context.Context, c claim) (liveObject, bool) {
	exactly := true
	if c.nameIn != "" || c.adds {
		keys, err := s.folderOf(ctx, c)
		if err != nil {
			s.notChecked(c.site, c.listing(), "what is in "+c.listing(), err)
		}
		if c.adds {
			return liveObject{}, len(keys) > 0
		}
		// Vault folds the case of most names, though not of all.
		spellings := keys[strings.ToLower(path.Base(c.name))]
		if exactly = slices.Contains(spellings, path.Base(c.name)); len(spellings) == 0 {
			return liveObject{}, false
		}
	}
	data, err := s.read(ctx, c.site, c.path())
	refusal, _ := errors.AsType[*vault.Error](err)
	switch {
	case err == nil && c.nameIn == "":
		return liveObject{data: data}, slices.ContainsFunc(data.Keys(), func(name string) bool { return !isZero(data.Get(name)) })
	case err == nil:
		return liveObject{data: data}, !data.IsNull()
	case refusal != nil && (refusal.Status == http.StatusNotFound || refusal.Status == http.StatusBadRequest && c.nameIn == ""):
		return liveObject{}, false // a secret whose last version is deleted; a config that was never written
	case c.nameIn == "" || !exactly:
		s.notChecked(c.site, c.path(), c.path(), err)
		return liveObject{}, false
	}
	return liveObject{unread: err}, true
}

// folderOf returns the keys beside a claim's object, by their lower-case form.
// It descends from the top, so that a folder that does not exist is never asked for.
func (s *scan) folderOf(ctx context.Context, c claim) (map[string][]string, error) {
	folder, segments := c.listing(), strings.Split(c.name, "/")
	for _, segment := range segments[:len(segments)-1] {
		// A token may well see a folder and not its parent.
		if keys, err := s.list(ctx, c.site, folder); err == nil && len(keys[strings.ToLower(segment)+"/"]) == 0 {
			return nil, nil
		}
		folder += "/" + segment
	}
	return s.list(ctx, c.site, folder)
}

func (s *scan) read(ctx context.Context, site fix.Vault, path string) (attr.Value, error) {
	type key spot
	return remember(s, key{site, path}, func() (attr.Value, error) {
		client, _ := s.client(ctx, site)
		return client.Read(ctx, path)
	})
}

func (s *scan) list(ctx context.Context, site fix.Vault, folder string) (map[string][]string, error) {
	type key spot
	return remember(s, key{site, folder}, func() (map[string][]string, error) {
		client, _ := s.client(ctx, site)
		keys, err := client.List(ctx, folder)
		folded := make(map[string][]string, len(keys))
		for _, key := range keys {
			folded[strings.ToLower(key)] = append(folded[strings.ToLower(key)], key)
		}
		return folded, err
	})
}

// objectHolder returns the other resource that manages a claim's object, or nil.
// Its root is "" if it is in this one.
func (s *scan) objectHolder(ctx context.Context, c claim) *owner {
	type key struct{ fix.Vault }
	holders := detect.Memo(s.Pass, key{c.site}, func() map[string]*owner {
		holders := map[string]*owner{}
		for _, root := range append(slices.Clone(s.neighbours(ctx, c.site)), detect.OtherRoot{State: s.State}) {
			for _, entry := range root.State.Objects {
				if _, listed := objectKinds[entry.Address.Type]; !listed || root.Name == "" && !s.keeps(ctx, c.site, entry) {
					continue
				}
				if o, ok := s.locate(ctx, c.site, entry.Address, entry.Attributes()); ok {
					holders[o.identity()] = &owner{root.Name, entry.Address}
				}
			}
		}
		return holders
	})
	return holders[c.identity()]
}

// keeps reports whether an entry of this state stands for an object at the site.
func (s *scan) keeps(ctx context.Context, site fix.Vault, entry *terraform.Object) bool {
	if change := s.Plan.Change(entry.Address); change != nil && (change.Action == terraform.Create || change.Action == terraform.Forget) {
		return false
	}
	return s.place(ctx, s.siteOf(entry.Address, entry.Attributes()), "", "") == s.place(ctx, site, "", "")
}
