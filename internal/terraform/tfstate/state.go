// Package tfstate reads a state, and changes a copy of it in memory.
package tfstate

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"strings"
	"sync"

	"tfrepair/internal/attr"
	"tfrepair/internal/disk"
	"tfrepair/internal/lists"
	"tfrepair/internal/secret"
	"tfrepair/internal/terraform/addrs"
)

// A State is a state as it is stored, before any refresh. The zero State is the state of a root module that was
// never applied.
type State struct {
	Serial  uint64
	Lineage string
	Objects []*Object // managed and data, current and deposed, in stored order
	Raw     []byte    // the whole document, secrets included

	current   map[addrs.Address]*Object
	instances map[addrs.Address][]*Object
	counts    map[addrs.Address]int // by resource
}

// An Object is one entry of a state.
type Object struct {
	Address        addrs.Address
	Deposed        string // the key of a deposed object, which create_before_destroy can leave
	Tainted        bool
	Provider       addrs.ProviderConfig
	ProviderSource addrs.Provider
	StoredProvider string   // Provider and ProviderSource, as the state writes them
	SchemaVersion  uint64   // of the provider's schema that the attributes are written in
	Dependencies   []string // blocks, without keys; includes those of the provider configuration
	// CreateFirst is set if create_before_destroy applied to the object at its last apply. It stays set after the
	// block is removed.
	CreateFirst bool

	attributes                                 func() attr.Value
	rawAttributes, rawIdentity, sensitivePaths rawJSON
}

// Identity returns the resource identity, which is null if none is stored.
func (o *Object) Identity() attr.Value { return attr.OfJSON(o.rawIdentity) }

// Attributes returns the stored values. Older Terraform versions do not record which attributes the provider calls
// sensitive, so prefer a Change's values for display.
func (o *Object) Attributes() attr.Value { return o.attributes() }

// Values is Attributes as a plan shows them: without the type that a state stores beside each value
// of dynamic type. It parses the attributes again at each call.
func (o *Object) Values() attr.Value { return o.marked(attr.OfStateJSON(o.rawAttributes)) }

// Secrets returns the object's sensitive strings, in clear.
func (o *Object) Secrets() []string {
	if !bytes.ContainsRune(o.sensitivePaths, '{') && !secret.Conceals(o.Address.Type) {
		return nil
	}
	return lists.Map(o.Values().Secrets(), strings.Clone) // or each would keep all the attributes in memory
}

func (o *Object) marked(attributes attr.Value) attr.Value {
	return secret.Conceal(o.Address.Type, markPaths(attributes, attr.OfJSON(o.sensitivePaths)))
}

// rawJSON is a part of State.Raw. Unlike a json.RawMessage it is not a copy, which halves a state's memory.
type rawJSON []byte

// UnmarshalJSON implements json.Unmarshaler. It may keep data only because Parse keeps its whole input.
func (r *rawJSON) UnmarshalJSON(data []byte) error {
	*r = data
	return nil
}

type stateJSON struct {
	Version   int    `json:"version"`
	Serial    uint64 `json:"serial"`
	Lineage   string `json:"lineage"`
	Resources []struct {
		ResourceJSON
		Provider  string `json:"provider"`
		Instances []struct {
			instanceJSON
			// Provider is here, and not on the resource, if OpenTofu's provider has for_each.
			Provider      string   `json:"provider"`
			SchemaVersion uint64   `json:"schema_version"`
			Status        string   `json:"status"`
			Attributes    rawJSON  `json:"attributes"`
			Identity      rawJSON  `json:"identity"`
			Sensitive     rawJSON  `json:"sensitive_attributes"`
			Dependencies  []string `json:"dependencies"`
			CreateFirst   bool     `json:"create_before_destroy"`
		} `json:"instances"`
	} `json:"resources"`
}

// EphemeralMode is the mode of an ephemeral resource. OpenTofu lists ephemeral resources among a plan's changes,
// but they have no objects, and one may have the same name as a managed resource.
const EphemeralMode = "ephemeral"

// ResourceJSON is how states and plans name a resource.
type ResourceJSON struct {
	Module addrs.Module `json:"module"`
	Mode   string       `json:"mode"`
	Type   string       `json:"type"`
	Name   string       `json:"name"`
}

// Address returns the address of the instance with an index, which may be null.
func (r ResourceJSON) Address(index attr.Value) addrs.Address {
	return addrs.Address{
		Module: r.Module.Canonical(), Data: r.Mode == "data", Type: r.Type, Name: r.Name, Key: addrs.KeyOf(index),
	}
}

type instanceJSON struct {
	Index   attr.Value `json:"index_key"`
	Deposed string     `json:"deposed"`
}

// Parse reads a state document. Blank input is the zero State.
func Parse(data []byte) (*State, error) {
	data = disk.TrimBOM(data)
	if len(bytes.TrimSpace(data)) == 0 {
		return &State{}, nil
	}
	var doc stateJSON
	if err := json.Unmarshal(data, &doc); err != nil {
		return nil, fmt.Errorf("not a state file: %w", err)
	}
	if doc.Version != 4 {
		return nil, fmt.Errorf("the state is encrypted or has format version %d; tfrepair reads version 4", doc.Version)
	}
	state := &State{Serial: doc.Serial, Lineage: doc.Lineage, Raw: data}
	state.current, state.instances = map[addrs.Address]*Object{}, map[addrs.Address][]*Object{}
	state.counts = map[addrs.Address]int{}
	for _, resource := range doc.Resources {
		if resource.Mode == EphemeralMode {
			continue
		}
		provider, source := addrs.ParseProviderConfig(resource.Provider)
		for _, instance := range resource.Instances {
			if instance.Provider != "" {
				provider, source = addrs.ParseProviderConfig(instance.Provider)
			}
			object := &Object{
				Address: resource.Address(instance.Index), Deposed: instance.Deposed,
				Tainted: instance.Status == "tainted", Dependencies: instance.Dependencies,
				CreateFirst: instance.CreateFirst,
				Provider:    provider, ProviderSource: source, SchemaVersion: instance.SchemaVersion,
				StoredProvider: cmp.Or(instance.Provider, resource.Provider),
				rawAttributes:  instance.Attributes, rawIdentity: instance.Identity, sensitivePaths: instance.Sensitive,
			}
			object.attributes = sync.OnceValue(func() attr.Value {
				return object.marked(attr.OfJSON(object.rawAttributes))
			})
			state.Objects = append(state.Objects, object)
			state.instances[object.Address] = append(state.instances[object.Address], object)
			state.counts[object.Address.Resource()]++
			if object.Deposed == "" {
				state.current[object.Address] = object
			}
		}
	}
	return state, nil
}

// markPaths applies a state's sensitive_attributes, a list of lists of steps.
func markPaths(value, paths attr.Value) attr.Value {
	for _, steps := range paths.Items() {
		var path []string
		for _, step := range steps.Items() {
			if step.Get("type").Text() == "get_attr" {
				path = append(path, step.Get("value").Text())
			} else {
				path = append(path, step.Get("value", "value").Text())
			}
		}
		value = value.WithSensitivePath(path...)
	}
	return value
}

// Object returns the current object at an address, or nil.
func (s *State) Object(addr addrs.Address) *Object { return s.current[addr] }

// Instance returns the current object at an address and its deposed ones.
func (s *State) Instance(addr addrs.Address) []*Object { return s.instances[addr] }

// CountIn counts the objects of all the instances of a resource, deposed ones too.
func (s *State) CountIn(resource addrs.Address) int { return s.counts[resource] }
