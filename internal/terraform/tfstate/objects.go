package tfstate

import (
	"os"

	"tfrepair/internal/lists"
	"tfrepair/internal/terraform/addrs"
)

// ReadFile reads a state from a file.
func ReadFile(path string) (*State, error) {
	content, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	return Parse(content)
}

// Managed lists the objects that are not data sources.
func (s *State) Managed() []*Object {
	return lists.Where(s.Objects, func(o *Object) bool { return !o.Address.Data })
}

// Current lists the objects that are not deposed, in stored order.
func (s *State) Current() []*Object {
	return lists.Where(s.Objects, func(o *Object) bool { return o.Deposed == "" })
}

// Addresses returns the address of each object.
func Addresses(objects []*Object) []addrs.Address {
	return lists.Map(objects, func(o *Object) addrs.Address { return o.Address })
}
