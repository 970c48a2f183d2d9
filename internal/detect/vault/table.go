package vault

import (
	"slices"
	"strings"

	"tfrepair/internal/service/vaultapi"
)

// A table is one of a server's mount tables, indexed. Paths are clean, and are
// compared as Vault compares them: by whole segments, with case.
type table struct {
	mounts     []vaultapi.Mount // in the order of their paths with a final slash
	byPath     map[string]vaultapi.Mount
	byAccessor map[string]vaultapi.Mount
}

func newTable(mounts []vaultapi.Mount) *table {
	t := &table{mounts: mounts, byPath: map[string]vaultapi.Mount{}, byAccessor: map[string]vaultapi.Mount{}}
	slices.SortFunc(t.mounts, func(a, b vaultapi.Mount) int { return strings.Compare(a.Path+"/", b.Path+"/") })
	for _, m := range mounts {
		t.byPath[m.Path] = m
		if m.Accessor != "" {
			t.byAccessor[m.Accessor] = m
		}
	}
	return t
}

func (t *table) at(path string) (vaultapi.Mount, bool) {
	m, ok := t.byPath[path]
	return m, ok
}

// around returns the mount whose path is a parent of this one.
func (t *table) around(path string) (vaultapi.Mount, bool) {
	for _, parent := range parents(path) {
		if m, ok := t.at(parent); ok {
			return m, true
		}
	}
	return vaultapi.Mount{}, false
}

// below returns the mounts whose paths are children of this one.
func (t *table) below(path string) []vaultapi.Mount {
	first, _ := slices.BinarySearchFunc(t.mounts, path+"/", func(m vaultapi.Mount, prefix string) int {
		return strings.Compare(m.Path+"/", prefix)
	})
	var found []vaultapi.Mount
	for _, m := range t.mounts[first:] {
		if !strings.HasPrefix(m.Path+"/", path+"/") {
			break
		}
		if m.Path != path {
			found = append(found, m)
		}
	}
	return found
}

// parents lists a, a/b for a/b/c.
func parents(path string) []string {
	var found []string
	for i, r := range path {
		if r == '/' {
			found = append(found, path[:i])
		}
	}
	return found
}
