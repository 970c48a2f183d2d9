package soak

import (
	"fmt"
	"maps"
	"strings"

	"tfrepair/internal/lab"
)

const policies = "sys/policies/acl/"

// readVault finds the seed's objects by their names in Vault, and does not rely on any state.
func (e *estate) readVault() live {
	found := live{}
	for mount, accessor := range e.mounts() {
		if !strings.HasPrefix(accessor, "kv_") {
			continue
		}
		for _, name := range e.listSecrets(mount) {
			path := mount + "/data/" + name
			if data, ok := e.vault.Read(path)["data"].(lab.Data); ok {
				found[accessor+"/"+name] = datum{object(path), object(mount), fmt.Sprint(data), true}
			}
		}
	}
	for _, name := range e.vault.List(policies) {
		if strings.HasPrefix(name, e.prefix) {
			path := policies + name
			found[name] = datum{object: object(path), value: fmt.Sprint(e.vault.Read(path)["policy"])}
		}
	}
	for _, accessor := range e.vault.List("auth/token/accessors") {
		if token, ours := e.accessors[accessor]; ours {
			found[accessor] = datum{object: token, value: accessor, secret: true}
		}
	}
	return found
}

// listSecrets first waits until the mount answers, since a new KV version 2 mount refuses requests for a moment.
func (e *estate) listSecrets(mount string) []string {
	lab.Eventually(e.t, mount+" to answer", func() bool {
		_, err := e.vault.Client.Logical().List(mount + "/metadata")
		return err == nil || !strings.Contains(err.Error(), "Upgrading from non-versioned")
	})
	return e.vault.List(mount + "/metadata")
}

// mounts returns the accessors of the seed's mounts by their paths. It includes the mounts that a fix has parked.
func (e *estate) mounts() map[string]string {
	mounts := e.vault.Mounts()
	maps.DeleteFunc(mounts, func(path, _ string) bool { return !strings.Contains(path, e.prefix) })
	return mounts
}

// unmount deletes the seed's mounts, so that the shared server stays fast during a long search.
func (e *estate) unmount() {
	for path := range e.mounts() {
		e.vault.Unmount(path)
	}
}

func (e *estate) writeSecret(mount, name string) {
	path := mount + "/data/" + name
	e.vault.Write(path, lab.Data{"data": lab.Data{"value": e.secrets.plant(path)}})
}

func (e *estate) writePolicy(name, text string) {
	e.vault.Write(policies+name, lab.Data{"policy": text})
}

// vaultText describes the mounts and the data that have a site's name in their paths.
func (e *estate) vaultText(name string, all live) string {
	mounts, data := e.vault.Read("sys/mounts"), maps.Clone(all)
	maps.Copy(mounts, e.vault.Read("sys/auth"))
	maps.DeleteFunc(mounts, func(path string, _ any) bool { return !strings.Contains(path, name) })
	maps.DeleteFunc(data, func(_ string, d datum) bool { return !strings.Contains(string(d.object), name) })
	return fmt.Sprint(mounts, data)
}
