package tfstate

import (
	"encoding/json"
	"fmt"
	"slices"
	"strconv"

	"tfrepair/internal/attr"
	"tfrepair/internal/terraform/addrs"
)

// A document is a state that is being edited. Fields that tfrepair does not
// know pass through untouched.
type document struct {
	fields    map[string]json.RawMessage
	resources []*documentResource
}

type documentResource struct {
	ResourceJSON
	fields    map[string]json.RawMessage
	instances []json.RawMessage
}

// Without returns a copy of the state that lacks the given instances.
func (s *State) Without(addresses ...addrs.Address) (*State, error) {
	return s.With(&State{}, addresses...)
}

// Succeeding returns a copy of the state that `state push` accepts over current,
// and refuses if anyone else has written in the meantime.
func (s *State) Succeeding(current *State) (*State, error) {
	doc, err := s.document()
	if err != nil {
		return nil, err
	}
	if len(current.Objects) == 0 && current.Lineage != "" {
		// A backend with nothing in it may have made a lineage up.
		doc.fields["lineage"] = strconv.AppendQuote(nil, current.Lineage)
	}
	return doc.state(current.Serial + 1)
}

// With returns a copy of the state in which the given instances are as they are
// in donor, which may lack them. Its serial is one higher: `state push` then
// refuses it if anyone else has written in the meantime.
func (s *State) With(donor *State, addresses ...addrs.Address) (*State, error) {
	doc, err := s.document()
	if err != nil {
		return nil, err
	}
	source, err := donor.document()
	if err != nil {
		return nil, err
	}
	for _, resource := range doc.resources {
		resource.instances = slices.DeleteFunc(resource.instances, resource.among(addresses))
	}
	for _, from := range source.resources {
		wanted := from.among(addresses)
		for _, instance := range from.instances {
			if wanted(instance) {
				to := doc.resource(from)
				to.instances = append(to.instances, instance)
			}
		}
	}
	return doc.state(s.Serial + 1)
}

func (r *documentResource) among(addresses []addrs.Address) func(json.RawMessage) bool {
	block := r.Address(attr.Value{})
	return func(raw json.RawMessage) bool {
		if !slices.ContainsFunc(addresses, func(a addrs.Address) bool { return a.Resource() == block }) {
			return false
		}
		var instance instanceJSON
		return json.Unmarshal(raw, &instance) == nil && slices.Contains(addresses, r.Address(instance.Index))
	}
}

// resource finds the counterpart of another document's resource, or adds it.
func (d *document) resource(like *documentResource) *documentResource {
	for _, resource := range d.resources {
		if resource.ResourceJSON == like.ResourceJSON {
			return resource
		}
	}
	added := &documentResource{ResourceJSON: like.ResourceJSON, fields: like.fields}
	d.resources = append(d.resources, added)
	return added
}

func (s *State) document() (*document, error) {
	if len(s.Raw) == 0 {
		return &document{fields: map[string]json.RawMessage{"version": []byte("4")}}, nil
	}
	var doc document
	var list struct{ Resources []json.RawMessage }
	if err := unmarshalAll(s.Raw, &doc.fields, &list); err != nil {
		return nil, fmt.Errorf("reading the state: %w", err)
	}
	for _, raw := range list.Resources {
		var resource documentResource
		var list struct{ Instances []json.RawMessage }
		if err := unmarshalAll(raw, &resource.ResourceJSON, &resource.fields, &list); err != nil {
			return nil, fmt.Errorf("reading the state: %w", err)
		}
		resource.instances = list.Instances
		doc.resources = append(doc.resources, &resource)
	}
	return &doc, nil
}

func (d *document) state(serial uint64) (_ *State, err error) {
	resources := []map[string]json.RawMessage{}
	for _, resource := range d.resources {
		if len(resource.instances) == 0 {
			continue
		}
		if resource.fields["instances"], err = json.Marshal(resource.instances); err != nil {
			return nil, err
		}
		resources = append(resources, resource.fields)
	}
	if d.fields["resources"], err = json.Marshal(resources); err != nil {
		return nil, err
	}
	d.fields["serial"] = strconv.AppendUint(nil, serial, 10)
	data, err := json.Marshal(d.fields)
	if err != nil {
		return nil, err
	}
	return Parse(data)
}

func unmarshalAll(data []byte, targets ...any) error {
	for _, target := range targets {
		if err := json.Unmarshal(data, target); err != nil {
			return err
		}
	}
	return nil
}
