// Package tfconfig reads a root module, and the modules that it calls, as written:
// their blocks in either syntax, with override files merged in, and the lock file.
// It evaluates only literals, and leaves the rest to package eval.
package tfconfig

import (
	"github.com/hashicorp/hcl/v2"

	"tfrepair/internal/attr"
	"tfrepair/internal/terraform/addrs"
)

// A Config is the configuration as written. Reading it never fails: it has everything that could be read, and Terraform
// reports the errors.
type Config struct {
	Root *Module
	// Modules has each module by its address without keys. A module that is not installed is absent.
	Modules map[addrs.Module]*Module

	dir  string                               // of the root module
	used func() map[addrs.ProviderConfig]bool // see usedProviders
}

// A Module is one module's directory. Calls with the same source share one Module.
type Module struct {
	Dir       string                      // relative to the root module, with forward slashes
	Resources map[addrs.Address]*Resource // by an address with no module and no key
	Ephemeral map[Label]*Body
	Actions   map[Label]*Body
	Variables map[string]*Variable
	Locals    map[string]*Argument
	Outputs   map[string]*Body
	Calls     map[string]*Body

	// These are in the order of their files.
	Moved   []Moved
	Imports []Import
	Removed []Removed

	Requirements map[string]Requirement // by a provider's local name
	UTF16        []string               // the files in UTF-16, which the engine cannot read
	Backend      Backend                // zero if it has none
	Encrypted    bool                   // it has an encryption block

	openTofu  bool
	callers   int
	providers map[providerRef]*Body
	backends  []hcl.Range // backend and cloud blocks

	removedBodies map[Endpoint]*Body
	statements    []Statement
}

// A Resource is a resource or data block.
type Resource struct {
	*Body
}

// Lifecycle holds a resource's lifecycle settings.
type Lifecycle struct {
	PreventDestroy      bool
	CreateBeforeDestroy bool
	IgnoreAll           bool
	IgnoreChanges       []attr.Path
}

// Module returns the configuration of a module instance, or nil.
func (c *Config) Module(module addrs.Module) *Module { return c.Modules[module.Static()] }

// Complete reports whether every module that is called is installed.
func (c *Config) Complete() bool {
	for addr, module := range c.Modules {
		for name := range module.Calls {
			if c.Modules[addr.Child(name, "")] == nil {
				return false
			}
		}
	}
	return true
}

// Resource returns the block that declares an instance, or nil.
func (c *Config) Resource(addr addrs.Address) *Resource {
	module := c.Module(addr.Module)
	if module == nil {
		return nil
	}
	return module.Resources[addrs.Address{Data: addr.Data, Type: addr.Type, Name: addr.Name}]
}

// Location returns where an instance is declared, if it is.
func (c *Config) Location(addr addrs.Address) addrs.Location {
	if resource := c.Resource(addr); resource != nil {
		return resource.Location
	}
	return addrs.Location{}
}

// Shared reports whether an edit to the instance's block could affect other instances: the block or an enclosing module
// has count or for_each, or the module has several callers.
func (c *Config) Shared(addr addrs.Address) bool {
	calls := addr.Module.Calls()
	for i := range calls {
		if module := c.Module(addrs.ModuleOf(calls[:i+1])); module == nil || module.callers > 1 {
			return true
		}
	}
	return addr != addr.Block()
}

// Lifecycle returns the resource's lifecycle settings.
func (r *Resource) Lifecycle() Lifecycle {
	args := r.lifecycleArguments()
	lifecycle := Lifecycle{
		PreventDestroy:      args["prevent_destroy"].Text() == "true",
		CreateBeforeDestroy: args["create_before_destroy"].Text() == "true",
	}
	if ignore := args["ignore_changes"]; ignore != nil {
		lifecycle.IgnoreAll = ignore.isAll()
		for _, item := range ignore.items() {
			lifecycle.IgnoreChanges = append(lifecycle.IgnoreChanges, item.path())
		}
	}
	return lifecycle
}

// path reads a reference that is not evaluated, such as tags["Name"] or aws.east.
func (a *Argument) path() attr.Path {
	traversal, diags := hcl.AbsTraversalForExpr(a.Expr)
	if diags.HasErrors() {
		if text := a.Text(); text != "" {
			return attr.Path{text} // the quoted form of Terraform 0.11
		}
		// OpenTofu lets a provider reference end in a computed key.
		if references := a.Expr.Variables(); len(references) > 0 {
			traversal = references[0]
		}
	}
	return PathOf(traversal)
}

// PathOf returns the names and keys of a reference.
func PathOf(traversal hcl.Traversal) attr.Path {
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
