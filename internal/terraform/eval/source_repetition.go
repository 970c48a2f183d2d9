package eval

import (
	"slices"
	"strconv"
	"strings"

	"tfrepair/internal/attr"
	"tfrepair/internal/terraform/addrs"
	"tfrepair/internal/terraform/tfconfig"
	"tfrepair/internal/terraform/tfplan"
)

// SourceOfRepetition follows the count, for_each or enabled that no longer produces an instance. It looks at the module
// calls in the address first, and then at the resource. It returns the block that has the argument, and the argument's
// name, which is "" if the block itself was removed.
func (e *Evaluator) SourceOfRepetition(addr addrs.Address) (block, argument string, source Source) {
	e.mu.Lock()
	defer e.mu.Unlock()
	change := e.Plan.Change(addr)
	lostModule := change != nil && change.Reason == "delete_because_no_module"
	var module addrs.Module
	for _, call := range addr.Module.Calls() {
		block, body := module.Child(call.Name, ""), e.Config.Module(module).Calls[call.Name]
		if body == nil || e.Config.Module(block) == nil {
			return string(block), "", Source{}
		}
		instance := module.Child(call.Name, call.Key)
		gives, known := e.gives(module, body, call.Key)
		if !known {
			// The evaluator lacks most functions, such as length, so use the plan to decide.
			gives = !lostModule || !e.isGone(instance)
		}
		if !gives {
			argument, source = e.repetition(module, body, []string{"module", call.Name}, string(block))
			return string(block), argument, source
		}
		module = instance
	}
	if resource := e.Config.Resource(addr); resource != nil {
		labels := []string{"resource", addr.Type, addr.Name}
		argument, source = e.repetition(module, resource.Body, labels, addr.Resource().String())
	}
	return addr.Resource().String(), argument, source
}

// gives reports whether a block has an instance with a key, and whether that is known.
func (e *Evaluator) gives(module addrs.Module, body *tfconfig.Body, key addrs.Key) (gives, known bool) {
	if enabled := body.Argument("lifecycle", "0", "enabled"); enabled != nil {
		value := e.valueOf(site{scope: scope{module: module}}, enabled)
		return value.Text() != "false", !value.HasUnknown()
	}
	if !repeats(body) {
		return key == "", true
	}
	keys, known := e.keys(module, body)
	return slices.Contains(keys, key), known
}

// isGone reports whether the plan deletes everything in a module instance.
func (e *Evaluator) isGone(instance addrs.Module) bool {
	return !slices.ContainsFunc(e.Plan.Changes, func(change *tfplan.Change) bool {
		in := change.Address.Module
		return change.Action != tfplan.Delete && (in == instance || strings.HasPrefix(string(in), string(instance)+"."))
	})
}

// repetition follows the count, for_each or enabled of the block at address.
func (e *Evaluator) repetition(
	module addrs.Module, body *tfconfig.Body, block []string, address string,
) (string, Source) {
	at := site{scope: scope{module: module}}
	for _, path := range []attr.Path{{"count"}, {"for_each"}, {"lifecycle", "0", "enabled"}} {
		argument, name, old := body.Argument(path...), path[len(path)-1], attr.Unknown()
		if argument == nil {
			continue
		}
		if source, ok := e.changedFlow(flowsInto(path, e.evaluate(at.scope, argument).value), path, attr.Value{}); ok {
			return name, source
		}
		if count := e.earlierCount(address); name == "count" && count > 0 {
			old = attr.Int(count)
		} else if name == "enabled" {
			old = attr.Bool(true)
		}
		return name, e.follow(at, argument, nil, Place{Block: block, Path: path}, old)
	}
	return "count", Source{Kind: FromExpression, Location: body.Location, Old: attr.Unknown()}
}

// earlierCount returns one more than the highest index that the plan has of a resource or a module call.
func (e *Evaluator) earlierCount(address string) (count int64) {
	for _, name := range e.changed() {
		if rest, ok := strings.CutPrefix(name, address); ok && strings.HasPrefix(rest, "[") {
			digits, _, _ := strings.Cut(rest[1:], "]")
			if index, err := strconv.ParseInt(digits, 10, 64); err == nil {
				count = max(count, index+1)
			}
		}
	}
	return count
}
