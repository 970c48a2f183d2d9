package tfconfig

import (
	"github.com/hashicorp/hcl/v2"

	"tfrepair/internal/lists"
	"tfrepair/internal/terraform/addrs"
)

// A Label is the type and the name of an ephemeral or action block. Neither is
// ever in a state, so neither has an addrs.Address.
type Label struct{ Type, Name string }

// An ActionTrigger runs actions when its resource is changed.
type ActionTrigger struct {
	Events    []string  // such as after_create
	Actions   []string  // addresses in the module, such as action.a.b, without computed keys
	Condition *Argument // nil if there is none
	Location  addrs.Location
}

// ActionTriggers returns the action_trigger blocks of the resource's lifecycle.
func (r *Resource) ActionTriggers() []ActionTrigger {
	return lists.Map(r.triggerBlocks(), func(block *Body) ActionTrigger {
		trigger := ActionTrigger{Condition: block.Arguments["condition"], Location: block.Location}
		for _, event := range block.Arguments["events"].items() {
			trigger.Events = append(trigger.Events, hcl.ExprAsKeyword(event.Expr))
		}
		for _, action := range block.Arguments["actions"].items() {
			address, _ := action.address()
			trigger.Actions = append(trigger.Actions, address)
		}
		return trigger
	})
}

func (b *Body) triggerBlocks() []*Body {
	if lifecycle := b.children("lifecycle"); len(lifecycle) > 0 {
		return lifecycle[0].children("action_trigger")
	}
	return nil
}
