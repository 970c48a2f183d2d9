package tfstate

import (
	"fmt"

	"tfrepair/internal/attr"
	"tfrepair/internal/terraform/addrs"
)

// Rebind rewrites the provider of the resources that the instances belong to. A state stores one provider for each
// resource, so the resource's other instances change too.
func (e *Editor) Rebind(addresses []addrs.Address, rewrite func(stored string) string) error {
	resources := map[*documentResource]bool{}
	for _, addr := range addresses {
		if len(e.doc.objects(addr)) == 0 {
			return fmt.Errorf("%s %w", addr, ErrAbsent)
		}
		resources[e.doc.resources[addr.Resource()]] = true
	}
	rebind := func(f fields) {
		if stored := f["provider"]; stored != nil {
			f["provider"] = encode(rewrite(attr.OfJSON(stored).Text()))
		}
	}
	for resource := range resources {
		rebind(resource.fields)
		for _, objects := range resource.instances {
			for _, object := range objects {
				rebind(object) // OpenTofu stores the provider here if it has for_each
			}
		}
	}
	return nil
}
