package tfstate

import (
	"fmt"

	"tfrepair/internal/attr"
	"tfrepair/internal/terraform/addrs"
)

// Rebind rewrites the provider of the resources that the instances belong to. A
// state has one for all the instances of a resource, so their siblings change too.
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
				rebind(object) // OpenTofu keeps it here if the provider has for_each
			}
		}
	}
	return nil
}

// Without returns the state as it would be if the instances were forgotten.
func (s *State) Without(addresses ...addrs.Address) (*State, error) {
	editor, err := s.Edit()
	if err != nil {
		return nil, err
	}
	for _, addr := range addresses {
		editor.doc.take(addr)
	}
	return editor.State()
}
