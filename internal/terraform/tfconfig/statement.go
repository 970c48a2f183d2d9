package tfconfig

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"tfrepair/internal/terraform/addrs"
)

// The types of Statement.
const (
	MovedBlock   = "moved"
	RemovedBlock = "removed"
	ImportBlock  = "import"
)

// A Statement is a moved, removed or import block in one module of the configuration.
type Statement struct {
	*Body
	Type   string
	Module addrs.Module // without keys
	// From and To are relative to Module. A removed block has no To, and an import no From.
	From, To Endpoint

	computedKey bool
}

// Statements lists the moved, removed and import blocks of all modules, sorted by location.
func (c *Config) Statements() []Statement {
	var all []Statement
	for _, addr := range slices.Sorted(maps.Keys(c.Modules)) {
		for _, s := range c.Modules[addr].statements {
			s.Module = addr
			all = append(all, s)
		}
	}
	slices.SortStableFunc(all, func(a, b Statement) int {
		return cmp.Or(cmp.Compare(a.Location.File, b.Location.File), a.Location.Line-b.Location.Line)
	})
	return all
}

// Spans reports whether a location is in the block.
func (s Statement) Spans(at addrs.Location) bool {
	for _, arg := range s.Arguments {
		if at.File == arg.Location.File && arg.Location.Line <= at.Line && at.Line <= arg.Expr.Range().End.Line {
			return true
		}
	}
	return s.hasLine(at)
}

// Written returns an argument as it is written, or "".
func (s Statement) Written(name string) string {
	if arg := s.Arguments[name]; arg != nil {
		return arg.Source()
	}
	return ""
}

// Takes reports whether From matches an instance.
func (s Statement) Takes(addr addrs.Address) bool { return s.names(s.From, addr) }

// Gives reports whether To matches an instance.
func (s Statement) Gives(addr addrs.Address) bool { return s.names(s.To, addr) }

func (s Statement) names(endpoint Endpoint, addr addrs.Address) bool {
	calls, depth := addr.Module.Calls(), len(s.Module.Calls())
	if endpoint == (Endpoint{}) || len(calls) < depth || addrs.ModuleOf(calls[:depth]).Static() != s.Module {
		return false
	}
	addr.Module = addrs.ModuleOf(calls[depth:])
	switch {
	case s.computedKey:
		return addr.Block() == endpoint.Resource.Block()
	case s.Type == ImportBlock, s.From.Resource.Key != "", s.To.Resource.Key != "":
		return addr == endpoint.Resource
	case s.Type == RemovedBlock && endpoint.Module == endpoint.Module.Static():
		addr = addr.Block()
	}
	rest, ok := strings.CutPrefix(addr.String(), endpoint.String())
	return ok && (rest == "" || rest[0] == '.' || rest[0] == '[')
}
