package lab

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// State is a stack's state.
type State struct {
	Text      string // empty if there is none
	Lineage   string
	Serial    int
	Instances map[string]Instance // by address; deposed objects are left out

	t T
}

// Instance is one object in a state.
type Instance struct {
	Tainted    bool
	Attributes map[string]any
}

// State pulls the state from the stack's backend.
func (s *Stack) State() State {
	s.t.Helper()
	state := State{Text: s.Terraform("state", "pull").WantExit(0).Stdout, Instances: map[string]Instance{}, t: s.t}
	if strings.TrimSpace(state.Text) == "" {
		return state
	}
	var file struct {
		Lineage   string
		Serial    int
		Resources []struct {
			Module, Mode, Type, Name string
			Instances                []struct {
				Key             json.RawMessage `json:"index_key"`
				Status, Deposed string
				Attributes      map[string]any
			}
		}
	}
	decoder := json.NewDecoder(strings.NewReader(state.Text))
	decoder.UseNumber()
	check(s.t, decoder.Decode(&file))
	state.Lineage, state.Serial = file.Lineage, file.Serial
	for _, r := range file.Resources {
		address := r.Type + "." + r.Name
		if r.Mode == "data" {
			address = "data." + address
		}
		if r.Module != "" {
			address = r.Module + "." + address
		}
		for _, object := range r.Instances {
			if object.Deposed == "" {
				state.Instances[address+index(object.Key)] = Instance{object.Status == "tainted", object.Attributes}
			}
		}
	}
	return state
}

func index(key json.RawMessage) string {
	var name string
	switch {
	case key == nil:
		return ""
	case json.Unmarshal(key, &name) == nil:
		return fmt.Sprintf("[%q]", name)
	}
	return fmt.Sprintf("[%s]", key)
}

// Addresses lists the instances in order.
func (s State) Addresses() []string { return slices.Sorted(maps.Keys(s.Instances)) }

// Has reports whether the state contains the instance.
func (s State) Has(address string) bool {
	_, ok := s.Instances[address]
	return ok
}

// Attr returns an attribute, which must exist, as text.
func (s State) Attr(address, name string) string {
	s.t.Helper()
	value, ok := s.Instances[address].Attributes[name]
	if !ok {
		s.t.Fatalf("the state has no %s.%s; it has %v", address, name, s.Addresses())
	}
	return fmt.Sprint(value)
}
