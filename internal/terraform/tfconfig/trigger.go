package tfconfig

import (
	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"tfrepair/internal/attr"
	"tfrepair/internal/terraform/addrs"
)

// A ReplaceTrigger is one reference of replace_triggered_by.
type ReplaceTrigger struct {
	// Resource is in the same module, and has a key only if that is a constant.
	Resource addrs.Address
	// OwnKey is set if the key is count.index or each.key, which is the key of the instance that has the trigger.
	OwnKey bool
	// Attribute is the first attribute name after the resource, or "" if any change triggers the replacement.
	Attribute string
}

// ReplaceTriggers returns the resource's replace_triggered_by.
func (r *Resource) ReplaceTriggers() []ReplaceTrigger {
	var triggers []ReplaceTrigger
	for _, item := range r.lifecycleArguments()["replace_triggered_by"].items() {
		steps, _ := constantSteps(item.reference())
		path := PathOf(steps)
		if len(path) < 2 {
			continue
		}
		resource, rest := addrs.Address{Type: path[0], Name: path[1]}, steps[2:]
		trigger := ReplaceTrigger{Resource: resource, OwnKey: hasOwnKey(item.reference())}
		if len(rest) > 0 {
			if index, ok := rest[0].(hcl.TraverseIndex); ok {
				trigger.Resource.Key, rest = addrs.KeyOf(attr.FromCty(index.Key)), rest[1:]
			}
		}
		if len(rest) > 0 {
			trigger.Attribute = PathOf(rest)[0]
		}
		triggers = append(triggers, trigger)
	}
	return triggers
}

func hasOwnKey(reference hcl.Expression) bool {
	switch expr := reference.(type) {
	case *hclsyntax.RelativeTraversalExpr:
		return hasOwnKey(expr.Source)
	case *hclsyntax.IndexExpr:
		indexed, direct := expr.Collection.(*hclsyntax.ScopeTraversalExpr)
		if !direct {
			return hasOwnKey(expr.Collection)
		}
		key, _ := hcl.AbsTraversalForExpr(expr.Key) // any other expression gives none
		name := PathOf(key).String()
		return len(indexed.Traversal) == 2 && (name == "count.index" || name == "each.key")
	}
	return false
}
