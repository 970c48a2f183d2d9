package eval

import (
	"cmp"
	"slices"
	"strings"

	"tfrepair/internal/attr"
	"tfrepair/internal/lists"
	"tfrepair/internal/terraform/addrs"
	"tfrepair/internal/terraform/tfconfig"
	"tfrepair/internal/terraform/tfplan"
)

// A SourceKind says where a changed value comes from.
type SourceKind uint8

const (
	// FromLiteral is a literal value in a .tf or .tfvars file.
	FromLiteral SourceKind = iota + 1
	// FromExpression is an expression in which the changed part cannot be identified.
	FromExpression
	// FromOutside is a variable whose value does not come from a file.
	FromOutside
	// FromResource is an attribute of a resource or a data source that changes in the plan.
	FromResource
	// FromDefault is an argument that the configuration does not set.
	FromDefault
)

// A Source is where the new value of an argument comes from. The search stops at another resource.
type Source struct {
	Kind     SourceKind
	Location addrs.Location
	// Way lists the variables, locals and outputs between the source and the argument, starting at the source.
	Way []Hop
	// Flow is set for FromResource, Outside for FromOutside, and Inputs for FromExpression.
	Flow    Flow
	Outside string
	Inputs  []string
	// Place is set for a default, and for a literal that an edit can address.
	Place Place
	// Literal is the expression of a FromLiteral. Inside is the path from it to a part that the literal does not
	// contain.
	Literal *tfconfig.Argument
	Inside  attr.Path
	// Old is the value that the place must have for the argument to keep its old value. It may be unknown.
	Old attr.Value
}

// A Hop is a named value between a Source and the argument. From is unknown if it cannot be computed.
type Hop struct {
	Name     string
	Location addrs.Location
	From, To attr.Value
}

// A Place names a value within its file.
type Place struct {
	Block []string // the type and the labels; none in a variable file
	Path  attr.Path
	// Named has the same meaning as in Assignment.
	Named bool
}

func (p Place) inside(path ...string) Place {
	if len(p.Path) > 0 {
		p.Path = slices.Concat(p.Path, path)
	}
	return p
}

// SourceOf follows the attribute that forces a replacement back to where its value changed.
//
// The earlier configuration is not recorded anywhere. Only the attribute's old value is known, so each step looks for
// the part of an expression that disagrees with the old value.
func (e *Evaluator) SourceOf(change *tfplan.Change, path attr.Path) Source {
	addr, resource := change.Address, e.Config.Resource(change.Address)
	if resource == nil {
		return Source{}
	}
	after := change.After().Get(path...)
	flowing, ok := e.changedFlow(e.Configured(addr).Flows, path, after)
	if !ok {
		return e.writtenSource(change, resource, path)
	}
	// A flow names a whole attribute, which may have changed only in a part that is not used here.
	if _, whole := e.Values(flowing.Flow.From, flowing.Flow.Attribute); whole.Len() > 0 && !after.HasUnknown() {
		written := e.writtenSource(change, resource, path)
		if (written.Kind == FromLiteral || written.Kind == FromOutside) && !written.Old.HasUnknown() {
			return written
		}
	}
	return flowing
}

// writtenSource is SourceOf within the configuration and the variables.
func (e *Evaluator) writtenSource(change *tfplan.Change, resource *tfconfig.Resource, path attr.Path) Source {
	addr := change.Address
	if diff := attr.Diff(change.Before().Get(path...), change.After().Get(path...)); len(diff) == 1 &&
		change.After().Get(path...).Kind() == change.Before().Get(path...).Kind() {
		path = slices.Concat(path, diff[0].Path)
	}
	e.mu.Lock()
	defer e.mu.Unlock()
	old, place := change.Before().Get(path...), Place{Block: []string{"resource", addr.Type, addr.Name}}
	body, rest := resource.Body, path
	for len(rest) > 2 && len(body.Blocks[rest[0]]) == 1 && body.Blocks[rest[0]][0].Iterator == "" {
		body, rest = body.Blocks[rest[0]][0], rest[2:]
	}
	place.Path = path[:len(path)-len(rest)+1]
	switch argument, blocks := body.Arguments[rest[0]], body.Blocks[rest[0]]; {
	case len(blocks) > 0:
		return Source{Kind: FromExpression, Location: blocks[0].Location, Old: attr.Unknown()}
	case argument == nil:
		return Source{Kind: FromDefault, Location: body.Location, Place: place, Old: change.Before().Get(place.Path...)}
	default:
		return e.follow(e.siteIn(addr.Module, resource.Body, addr.Key), argument, rest[1:], place, old)
	}
}

// SourceOfArgument is like SourceOf, for a given argument of an instance's block. It returns where the part at the path
// rest is written, and what must be written there for that part to equal value.
func (e *Evaluator) SourceOfArgument(
	addr addrs.Address, argument *tfconfig.Argument, rest attr.Path, value attr.Value,
) Source {
	e.mu.Lock()
	defer e.mu.Unlock()
	at := e.siteIn(addr.Module, e.Config.Resource(addr).Body, addr.Key)
	at.forEach = Place{Block: []string{"resource", addr.Type, addr.Name}, Path: attr.Path{"for_each"}}
	return e.follow(at, argument, rest, Place{}, value)
}

// changedFlow returns a flow into path from an attribute that changes in the plan. If the new value is unknown, only an
// unknown attribute can be the cause. If it is known, only a known attribute can.
func (e *Evaluator) changedFlow(flows []Flow, path attr.Path, after attr.Value) (Source, bool) {
	flows = lists.Where(flows, func(flow Flow) bool {
		from, to := e.Values(flow.From, flow.Attribute)
		return flow.Argument.Overlaps(path) && to.HasUnknown() == after.HasUnknown() && !same(from, to)
	})
	if len(flows) == 0 {
		return Source{}, false
	}
	source := Source{
		Kind: FromResource, Flow: flows[0], Location: e.Config.Location(flows[0].From), Old: attr.Unknown(),
	}
	for _, name := range flows[0].Via {
		source.Way = append(source.Way, Hop{name, e.locate(name), attr.Unknown(), attr.Unknown()})
	}
	return source, true
}

// Values returns an attribute's value in state and its planned value.
func (e *Evaluator) Values(addr addrs.Address, path ...string) (stored, planned attr.Value) {
	planned, isRefreshed := e.Plan.Refreshed(addr)
	stored, storedAt := planned, addr
	if change := e.Plan.Change(addr); change != nil {
		stored, planned, storedAt = change.Before(), change.After(), cmp.Or(change.MovedFrom, addr)
	} else if !isRefreshed {
		return stored, planned
	}
	if object := e.State.Object(storedAt); object != nil {
		stored = object.Attributes()
	}
	if path[0] == "" { // a flow from an object that is entirely unknown
		return stored, planned
	}
	return stored.Get(path...), planned.Get(path...)
}

// locate returns where a variable, a local or an output gets its value, given its full name.
func (e *Evaluator) locate(qualified string) addrs.Location {
	parts := strings.Split(qualified, ".")
	last := len(parts) - 1
	at, kind, name := addrs.Module(strings.Join(parts[:last-1], ".")), parts[last-1], parts[last]
	var argument *tfconfig.Argument
	switch module := e.Config.Module(at); {
	case module == nil:
	case kind == "local":
		argument = module.Locals[name]
	case kind == "output":
		argument = module.Outputs[name].Arguments["value"]
	case at != "":
		_, call := e.callOf(at)
		argument = call.Arguments[name]
	}
	if argument == nil {
		return addrs.Location{}
	}
	return argument.Location
}
