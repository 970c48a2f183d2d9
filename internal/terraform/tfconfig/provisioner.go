package tfconfig

import (
	"maps"
	"slices"

	"github.com/hashicorp/hcl/v2"

	"tfrepair/internal/terraform/addrs"
)

// A Provisioner is a provisioner block.
type Provisioner struct {
	*Body
	Type string // such as local-exec
}

// OnDestroy reports whether the provisioner runs before its object is destroyed, rather than after the object is
// created.
func (p Provisioner) OnDestroy() bool {
	when := p.Arguments["when"]
	return when != nil && (hcl.ExprAsKeyword(when.Expr) == "destroy" || when.Text() == "destroy")
}

// Provisioners returns the provisioners of an instance's resource block. If there is no such block, it returns those of
// the instance's removed block.
func (c *Config) Provisioners(addr addrs.Address) []Provisioner {
	if resource := c.Resource(addr); resource != nil {
		return resource.provisioners()
	}
	var found []Provisioner
	for _, module := range slices.Sorted(maps.Keys(c.Modules)) {
		for from, block := range c.Modules[module].removedBodies {
			if module.Qualify(from.String()) == addr.Block().String() {
				found = append(found, block.provisioners()...)
			}
		}
	}
	return found
}

func (b *Body) provisioners() []Provisioner {
	var found []Provisioner
	for _, block := range b.children("provisioner") {
		if block.label != "" {
			found = append(found, Provisioner{block, block.label})
			continue
		}
		// In JSON the label is the key of an object around the block.
		for _, label := range slices.Sorted(maps.Keys(block.Arguments)) {
			for _, inner := range block.children(label) {
				found = append(found, Provisioner{inner, label})
			}
		}
	}
	return found
}
