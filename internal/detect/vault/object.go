package vault

import (
	"cmp"
	"path"
	"strings"

	"tfrepair/internal/attr"
	"tfrepair/internal/service/vaultapi"
)

// An object is the place in Vault to which a resource of an objectKind writes.
type object struct {
	objectKind
	mount vaultapi.Mount
	name  string
}

// locate finds the live mount that a resource with these values writes into.
func (k objectKind) locate(values attr.Value, mounts *table) (object, bool) {
	mountPath, name := values.Get(k.mountIn), values.Get(k.nameIn)
	if mountPath.IsUnknown() || name.IsUnknown() || k.nameIn != "" && name.IsEmpty() {
		return object{}, false
	}
	o := object{objectKind: k, name: vaultapi.CleanPath(name.Text())}
	var found bool
	if k.nameIn != "path" {
		o.mount, found = mounts.at(vaultapi.CleanPath(cmp.Or(mountPath.Text(), k.mount)))
		return o, found
	}
	// Reading an arbitrary path is safe only in a key/value store.
	o.mount, found = mounts.around(o.name)
	o.name = strings.TrimPrefix(o.name, o.mount.Path+"/")
	if o.mount.KVVersion() == 2 {
		o.folder, o.name = "data", strings.TrimPrefix(o.name, "data/")
	}
	return o, found && o.mount.KVVersion() > 0
}

func (o object) isSecret() bool { return o.noun == "secret" }

func (o object) isMisread() bool { return o.misread != nil && o.misread(o.mount.Path) }

func (o object) path() string {
	return vaultapi.CleanPath(o.mount.FullPath() + "/" + o.folder + "/" + o.name)
}

// identity is the same for two spellings of one object. Vault ignores the case of most names. Where
// it does not, treating two objects as one only means that a fix is not offered.
func (o object) identity() string {
	if !o.isSecret() {
		o.name = strings.ToLower(o.name)
	}
	return o.path()
}

// listing returns the path that lists the object's kind.
func (o object) listing() string {
	if o.isSecret() && o.folder == "data" {
		return o.mount.FullPath() + "/metadata"
	}
	return path.Join(o.mount.FullPath(), o.folder)
}

// mountOf returns the possible paths of the mount that contains a resource of any type.
// The provider's names are consistent enough that this needs no table.
func mountOf(resourceType string, values attr.Value) (vaultapi.Table, []string) {
	k, listed := objectKinds[resourceType]
	switch {
	case k.nameIn == "path":
		return k.table, parents(vaultapi.CleanPath(values.Get("path").Text()))
	case !listed:
		k = objectKind{table: vaultapi.Engines, mountIn: "backend"}
		if strings.Contains(resourceType, "_auth_backend_") {
			k.table = vaultapi.Auth
		}
	}
	return k.table, []string{vaultapi.CleanPath(values.Get(k.mountIn).Text())}
}
