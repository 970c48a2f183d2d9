package vaultapi

import (
	"context"
)

// An Alias ties a login on an auth mount to an identity, and so to its policies.
type Alias struct {
	Kind          string // "entity" or "group"
	ID            string
	Name          string
	CanonicalID   string // the entity or group
	MountAccessor string
}

// Path returns the path at which the alias is read and written.
func (a Alias) Path() string { return "identity/" + a.Kind + "-alias/id/" + a.ID }

// Aliases returns every entity and group alias, including the aliases whose mount is gone.
func (c *Client) Aliases(ctx context.Context) ([]Alias, error) {
	var aliases []Alias
	for _, kind := range []string{"entity", "group"} {
		data, err := c.list(ctx, "identity/"+kind+"-alias/id")
		if err != nil {
			return nil, err
		}
		for _, id := range data.Get("keys").Texts() {
			info := data.Get("key_info", id)
			aliases = append(aliases, Alias{
				Kind:          kind,
				ID:            id,
				Name:          info.Get("name").Text(),
				CanonicalID:   info.Get("canonical_id").Text(),
				MountAccessor: info.Get("mount_accessor").Text(),
			})
		}
	}
	return aliases, nil
}
