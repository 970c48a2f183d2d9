// Package addrs names resources, modules, providers and places in the configuration.
package addrs

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"tfrepair/internal/attr"
	"tfrepair/internal/terraform/hcledit"
)

// An Address names a resource instance. Addresses are comparable, and the zero
// Address names nothing.
type Address struct {
	Module Module
	Data   bool
	Type   string
	Name   string
	Key    Key
}

// A Module is the address of a module instance, such as module.a["x"].module.b.
// The root module is "".
type Module string

// A Key is a count or for_each key as it is written in an address: [0] or ["x"].
type Key string

// StringKey returns the key of a for_each instance.
func StringKey(key string) Key { return Key("[" + hcledit.Quote(key) + "]") }

// IntKey returns the key of a count instance.
func IntKey(index int) Key { return Key("[" + strconv.Itoa(index) + "]") }

// KeyOf returns the key for a string or a number, and no key for anything else.
func KeyOf(index attr.Value) Key {
	switch index.Kind() {
	case attr.KindString:
		return StringKey(index.Text())
	case attr.KindNumber:
		return Key("[" + index.Text() + "]")
	default:
		return ""
	}
}

// Value returns the key as a string or a number, or null if there is none.
func (k Key) Value() attr.Value {
	if steps, err := parseSteps("x" + string(k)); err == nil {
		return steps[0].index
	}
	return attr.Value{}
}

// ParseAddress reads an address as Terraform prints it.
func ParseAddress(text string) (Address, error) {
	steps, err := parseSteps(text)
	var addr Address
	for ; len(steps) > 2 && steps[0].is("module"); steps = steps[2:] {
		addr.Module = addr.Module.Child(steps[1].name, KeyOf(steps[1].index))
	}
	addr.Data = len(steps) == 3 && steps[0].is("data")
	if addr.Data {
		steps = steps[1:]
	}
	if err != nil || len(steps) != 2 || !steps[0].index.IsNull() || steps[0].is("module") || steps[0].is("data") {
		return Address{}, fmt.Errorf("%q is not a resource address", text)
	}
	addr.Type, addr.Name, addr.Key = steps[0].name, steps[1].name, KeyOf(steps[1].index)
	return addr, nil
}

// String returns the address as Terraform's commands take it.
func (a Address) String() string {
	if a.IsZero() {
		return ""
	}
	local := a.Type + "." + a.Name + string(a.Key)
	if a.Data {
		local = "data." + local
	}
	return a.Module.Qualify(local)
}

// IsZero reports whether the address names nothing.
func (a Address) IsZero() bool { return a.Type == "" }

// Resource returns the address without its instance key. Module keys stay.
func (a Address) Resource() Address {
	a.Key = ""
	return a
}

// Block returns the address without any key: the block that declares it.
func (a Address) Block() Address {
	a.Module = a.Module.Static()
	return a.Resource()
}

// Compare orders addresses, the root module's first.
func (a Address) Compare(b Address) int {
	return cmp.Or(
		cmp.Compare(a.Module, b.Module),
		cmp.Compare(a.Resource().String(), b.Resource().String()),
		cmp.Compare(a.Key, b.Key),
	)
}

// MarshalText implements encoding.TextMarshaler.
func (a Address) MarshalText() ([]byte, error) { return []byte(a.String()), nil }

// UnmarshalText implements encoding.TextUnmarshaler.
func (a *Address) UnmarshalText(text []byte) (err error) {
	if len(text) > 0 {
		*a, err = ParseAddress(string(text))
	}
	return err
}

// A Call is one step of a Module's path.
type Call struct {
	Name string
	Key  Key
}

// Child returns the address of a module that m calls.
func (m Module) Child(name string, key Key) Module {
	return Module(m.Qualify("module." + name + string(key)))
}

// Calls lists the steps from the root module to m.
func (m Module) Calls() []Call {
	if m == "" {
		return nil
	}
	steps, _ := parseSteps(string(m))
	var calls []Call
	for pair := range slices.Chunk(steps, 2) {
		last := pair[len(pair)-1]
		calls = append(calls, Call{last.name, KeyOf(last.index)})
	}
	return calls
}

// Static returns the module's address without keys.
func (m Module) Static() Module {
	if !strings.Contains(string(m), "[") {
		return m
	}
	var static Module
	for _, call := range m.Calls() {
		static = static.Child(call.Name, "")
	}
	return static
}

// Canonical rewrites the keys in one standard form, because Terraform versions escape them differently.
func (m Module) Canonical() Module {
	if !strings.Contains(string(m), `"`) {
		return m
	}
	return ModuleOf(m.Calls())
}

// ModuleOf is the inverse of Calls.
func ModuleOf(calls []Call) Module {
	var m Module
	for _, call := range calls {
		m = m.Child(call.Name, call.Key)
	}
	return m
}

// Qualify returns the full address of a name in the module.
func (m Module) Qualify(local string) string {
	if m == "" {
		return local
	}
	return string(m) + "." + local
}

// A step is a name in an address, with the index that follows it.
type step struct {
	name  string
	index attr.Value
}

func (s step) is(keyword string) bool { return s.name == keyword && s.index.IsNull() }

func parseSteps(text string) ([]step, error) {
	if steps, ok := plainSteps(text); ok {
		return steps, nil
	}
	return hclSteps(text)
}

func hclSteps(text string) ([]step, error) {
	traversal, diags := hclsyntax.ParseTraversalAbs([]byte(text), "", hcl.InitialPos)
	if diags.HasErrors() {
		return nil, diags
	}
	steps := []step{{name: traversal.RootName()}}
	for _, part := range traversal[1:] {
		last := &steps[len(steps)-1]
		switch part := part.(type) {
		case hcl.TraverseAttr:
			steps = append(steps, step{name: part.Name})
		case hcl.TraverseIndex:
			if !last.index.IsNull() || part.Key.Type() != cty.String && part.Key.Type() != cty.Number {
				return nil, fmt.Errorf("unexpected index in %q", text)
			}
			last.index = attr.FromCty(part.Key)
		}
	}
	return steps, nil
}
