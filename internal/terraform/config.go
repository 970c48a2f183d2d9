package terraform

import (
	"github.com/hashicorp/hcl/v2"

	"tfrepair/internal/attr"
)

// A Config is the configuration as written. Reading it never fails: Terraform
// reports what is wrong with it, and whatever could be read is here.
type Config struct {
	Root *ModuleConfig
	// Modules holds each module by its address without keys. One that is not
	// installed is absent.
	Modules map[Module]*ModuleConfig
}

// A ModuleConfig is one module's directory. Calls with one source share it.
type ModuleConfig struct {
	Dir       string                // relative to the root module, with forward slashes
	Resources map[Address]*Resource // by an address with no module and no key
	Variables map[string]*Variable
	Outputs   map[string]*Body
	Calls     map[string]*Body

	callers   int
	locals    map[string]*Argument
	providers map[providerRef]*Body
	types     map[string]string // a provider's local name to its type
	backends  []hcl.Range       // backend and cloud blocks
	encrypted bool
}

// A Resource is a resource or data block.
type Resource struct {
	*Body
}

// A Variable is an input variable.
type Variable struct {
	Name        string
	Description string
	Sensitive   bool // or ephemeral

	ephemeral bool
	body      *Body
}

// Lifecycle holds a resource's lifecycle settings.
type Lifecycle struct {
	PreventDestroy      bool
	CreateBeforeDestroy bool
	IgnoreAll           bool
	IgnoreChanges       []attr.Path
}

// Module returns the configuration of a module instance, or nil.
func (c *Config) Module(module Module) *ModuleConfig { return c.Modules[module.Static()] }

// Resource returns the block that declares an instance, or nil.
func (c *Config) Resource(addr Address) *Resource {
	module := c.Module(addr.Module)
	if module == nil {
		return nil
	}
	return module.Resources[Address{Data: addr.Data, Type: addr.Type, Name: addr.Name}]
}

// Location returns where an instance is declared, if it is.
func (c *Config) Location(addr Address) Location {
	if resource := c.Resource(addr); resource != nil {
		return resource.Location
	}
	return Location{}
}

// Shared reports whether an edit to the instance's block could reach others:
// the block or a module around it repeats, or the module has several callers.
func (c *Config) Shared(addr Address) bool {
	calls := addr.Module.Calls()
	for i := range calls {
		if module := c.Module(moduleOf(calls[:i+1])); module == nil || module.callers > 1 {
			return true
		}
	}
	return addr != addr.Block()
}

// Lifecycle returns the resource's lifecycle settings.
func (r *Resource) Lifecycle() Lifecycle {
	args := r.nested("lifecycle")
	lifecycle := Lifecycle{
		PreventDestroy:      args["prevent_destroy"].text() == "true",
		CreateBeforeDestroy: args["create_before_destroy"].text() == "true",
	}
	if ignore := args["ignore_changes"]; ignore != nil {
		lifecycle.IgnoreAll = hcl.ExprAsKeyword(ignore.expr) == "all"
		items, _ := hcl.ExprList(ignore.expr)
		for _, item := range items {
			lifecycle.IgnoreChanges = append(lifecycle.IgnoreChanges, ignore.part(item).path())
		}
	}
	return lifecycle
}

// path reads a reference that is not evaluated, such as tags["Name"] or aws.east.
func (a *Argument) path() attr.Path {
	traversal, diags := hcl.AbsTraversalForExpr(a.expr)
	if diags.HasErrors() {
		if text := a.text(); text != "" {
			return attr.Path{text} // the quoted form of Terraform 0.11
		}
		// OpenTofu lets a provider reference end in a computed key.
		if references := a.expr.Variables(); len(references) > 0 {
			traversal = references[0]
		}
	}
	return pathOf(traversal)
}

func pathOf(traversal hcl.Traversal) attr.Path {
	var path attr.Path
	for _, part := range traversal {
		switch part := part.(type) {
		case hcl.TraverseRoot:
			path = append(path, part.Name)
		case hcl.TraverseAttr:
			path = append(path, part.Name)
		case hcl.TraverseIndex:
			path = append(path, attr.FromCty(part.Key).Text())
		}
	}
	return path
}
