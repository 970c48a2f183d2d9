package vaultapi

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"tfrepair/internal/attr"
)

// A Table is one of Vault's three lists of mounts. The same path may be in
// use in each.
type Table string

// The tables, by their names under sys/.
const (
	Auth    Table = "auth"
	Engines Table = "mounts"
	Audit   Table = "audit"
)

// FullPath returns the path by which requests reach a mount of this table.
func (t Table) FullPath(path string) string {
	if t == Auth {
		return "auth/" + path
	}
	return path
}

// A Mount is an auth method, a secrets engine or an audit device.
type Mount struct {
	Table       Table
	Path        string // clean, and without "auth/"
	Type        string
	Accessor    string // survives a move; audit devices have none
	Description string
	Local       bool
	SealWrap    bool
	Entropy     bool // it may use an external source of entropy
	Options     attr.Value
	Tuning      attr.Value // lease lifetimes, headers and visibility
}

// FullPath returns the path by which requests reach the mount.
func (m Mount) FullPath() string { return m.Table.FullPath(m.Path) }

// KVVersion returns 1 or 2 for a key/value store, and 0 for any other mount.
func (m Mount) KVVersion() int {
	switch {
	case m.Type != "kv" && m.Type != "generic":
		return 0
	case m.Options.Get("version").Text() == "2":
		return 2
	}
	return 1
}

// BuiltIn reports whether Vault makes the mount itself, in every namespace.
func (m Mount) BuiltIn() bool {
	builtIn := []string{"system", "identity", "cubbyhole", "token", "agent_registry"}
	return slices.Contains(builtIn, strings.TrimPrefix(m.Type, "ns_"))
}

// CleanPath spells a mount path as Vault stores it, less the final slash.
// Letter case is significant.
func CleanPath(path string) string {
	return strings.Join(strings.FieldsFunc(path, func(r rune) bool { return r == '/' }), "/")
}

// Mounts returns a whole table, in path order. Asking for one path would not
// do: Vault answers for the enclosing mount.
func (c *Client) Mounts(ctx context.Context, table Table) ([]Mount, error) {
	body, err := c.send(ctx, request{verb: read, path: "sys/" + string(table)})
	if err != nil {
		return nil, err
	}
	data := body.Get("data")
	if data.Kind() != attr.KindObject || data.Len() == 0 && table != Audit {
		// Even a new server has its built-in mounts.
		return nil, c.failure(nil, fmt.Sprintf("the response to sys/%s is not a mount table", table))
	}
	mounts := make([]Mount, 0, data.Len())
	for _, path := range data.Keys() {
		entry := data.Get(path)
		mounts = append(mounts, Mount{
			Table:       table,
			Path:        CleanPath(path),
			Type:        entry.Get("type").Text(),
			Accessor:    entry.Get("accessor").Text(),
			Description: entry.Get("description").Text(),
			Local:       entry.Get("local").True(),
			SealWrap:    entry.Get("seal_wrap").True(),
			Entropy:     entry.Get("external_entropy_access").True(),
			Options:     entry.Get("options"),
			Tuning:      entry.Get("config"),
		})
	}
	return mounts, nil
}
