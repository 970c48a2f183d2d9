package detect

import (
	"slices"

	"tfrepair/internal/attr"
	"tfrepair/internal/lists"
	"tfrepair/internal/terraform/addrs"
)

// IgnoredChanges is a resource's ignore_changes. The zero value ignores nothing.
type IgnoredChanges struct {
	All   bool
	Paths []attr.Path
}

// IgnoredChanges returns what the block of an instance ignores.
func (p *Pass) IgnoredChanges(addr addrs.Address) IgnoredChanges {
	resource := p.Config.Resource(addr)
	if resource == nil {
		return IgnoredChanges{}
	}
	lifecycle := resource.Lifecycle()
	// An entry that could not be read has an empty path, which would contain every other.
	paths := lists.Where(lifecycle.IgnoreChanges, func(path attr.Path) bool { return len(path) > 0 })
	return IgnoredChanges{lifecycle.IgnoreAll, paths}
}

// Covers reports whether Terraform ignores every change at a path. An entry
// covers its own path and all below it, so tags["a"] does not cover tags.
func (i IgnoredChanges) Covers(path attr.Path) bool {
	return i.All || slices.ContainsFunc(i.Paths, func(entry attr.Path) bool { return entry.Contains(path) })
}

// CoversPartOf reports whether Terraform ignores any change at or below a path. If so, a plan
// with no diff at that path does not prove that the values match.
func (i IgnoredChanges) CoversPartOf(path attr.Path) bool {
	return i.All || slices.ContainsFunc(i.Paths, path.Overlaps)
}
