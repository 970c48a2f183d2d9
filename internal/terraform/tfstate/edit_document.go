package tfstate

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"slices"

	"tfrepair/internal/attr"
	"tfrepair/internal/terraform/addrs"
)

// fields is a JSON object whose values are kept as they were written.
type fields map[string]json.RawMessage

// A document is a state that is parsed just far enough to rearrange its objects.
type document struct {
	fields    fields
	resources map[addrs.Address]*documentResource // by an address with no key
	order     []*documentResource
}

type documentResource struct {
	fields    fields
	instances map[addrs.Key][]fields // the current object and the deposed ones
}

func parseDocument(data []byte) (*document, error) {
	doc := &document{fields: fields{"version": encode(4)}, resources: map[addrs.Address]*documentResource{}}
	if len(data) == 0 {
		return doc, nil
	}
	var names struct{ Resources []ResourceJSON }
	var contents struct{ Resources []fields }
	for _, target := range []any{&doc.fields, &names, &contents} {
		if err := json.Unmarshal(data, target); err != nil {
			return nil, fmt.Errorf("reading the state: %w", err)
		}
	}
	for i, resource := range contents.Resources {
		var objects []fields
		if list := resource["instances"]; list != nil {
			if err := json.Unmarshal(list, &objects); err != nil {
				return nil, fmt.Errorf("reading the state: %w", err)
			}
		}
		for _, object := range objects {
			doc.put(names.Resources[i].Address(attr.OfJSON(object["index_key"])), resource, []fields{object})
		}
	}
	return doc, nil
}

func (d *document) objects(addr addrs.Address) []fields {
	if resource := d.resources[addr.Resource()]; resource != nil {
		return resource.instances[addr.Key]
	}
	return nil
}

func (d *document) current(addr addrs.Address) fields { return currentOf(d.objects(addr)) }

func currentOf(objects []fields) fields {
	for _, object := range objects {
		if object["deposed"] == nil {
			return object
		}
	}
	return nil
}

// take removes an instance's objects, and returns them.
func (d *document) take(addr addrs.Address) []fields {
	objects := d.objects(addr)
	if len(objects) > 0 {
		delete(d.resources[addr.Resource()].instances, addr.Key)
	}
	return objects
}

// put adds objects at an address. If the resource has no instances yet, it takes its other fields, such as the
// provider, from origin.
func (d *document) put(addr addrs.Address, origin fields, objects []fields) {
	resource := d.resources[addr.Resource()]
	if resource == nil {
		resource = &documentResource{instances: map[addrs.Key][]fields{}}
		d.resources[addr.Resource()], d.order = resource, append(d.order, resource)
	}
	if len(resource.instances) == 0 {
		resource.fields = maps.Clone(origin)
		resource.fields["name"] = encode(addr.Name)
		resource.fields.setOrDelete("module", encode(addr.Module), addr.Module != "")
	}
	for _, object := range objects {
		object.setOrDelete("index_key", addr.Key.Value().Reveal(), addr.Key != "")
	}
	resource.instances[addr.Key] = append(resource.instances[addr.Key], objects...)
}

func (f fields) setOrDelete(name string, value json.RawMessage, set bool) {
	if set {
		f[name] = value
	} else {
		delete(f, name)
	}
}

func (r *documentResource) keys() []addrs.Key { return slices.Sorted(maps.Keys(r.instances)) }

func (d *document) encode() []byte {
	resources := []fields{}
	for _, resource := range d.order {
		var objects []fields
		for _, key := range resource.keys() {
			objects = append(objects, resource.instances[key]...)
		}
		if len(objects) > 0 {
			resource.fields["instances"] = encode(objects)
			resources = append(resources, resource.fields)
		}
	}
	d.fields["resources"] = encode(resources)
	return encode(d.fields)
}

// encode cannot fail: it is given only strings, numbers, and JSON that was parsed.
func encode(value any) json.RawMessage {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value)
	return bytes.TrimSpace(out.Bytes())
}
