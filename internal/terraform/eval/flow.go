package eval

import (
	"slices"

	"github.com/zclconf/go-cty/cty"

	"tfrepair/internal/attr"
	"tfrepair/internal/terraform/addrs"
)

// A Flow records that an argument uses one attribute of one resource instance.
type Flow struct {
	From      addrs.Address
	Attribute string
	Via       []string  // the outputs, variables and locals in between, starting at the resource
	Argument  attr.Path // the argument that uses the attribute
}

// A flowMark marks a value as computed from an attribute of a resource instance.
type flowMark struct {
	from      addrs.Address
	attribute string
	previous  *flowMark // the mark before the value passed through via
	via       string
}

// passing records that a value went through a local, a variable or an output.
func passing(name string, found result) result {
	// MarkWithPaths takes quadratic time in the number of marks, and a map may have thousands.
	value, _ := cty.Transform(found.value, func(_ cty.Path, part cty.Value) (cty.Value, error) {
		plain, marks := part.Unmark()
		passed := make(cty.ValueMarks, len(marks))
		for mark := range marks {
			if o, ok := mark.(*flowMark); ok {
				mark = &flowMark{o.from, o.attribute, o, name}
			}
			passed[mark] = struct{}{}
		}
		return plain.WithMarks(passed), nil
	})
	return result{value, found.opaque}
}

func flowsInto(argument attr.Path, value cty.Value) []Flow {
	var flows []Flow
	_, marks := value.UnmarkDeep()
	for mark := range marks {
		if o, ok := mark.(*flowMark); ok {
			flow := Flow{From: o.from, Attribute: o.attribute, Argument: argument}
			for ; o.previous != nil; o = o.previous {
				flow.Via = append(flow.Via, o.via)
			}
			slices.Reverse(flow.Via)
			flows = append(flows, flow)
		}
	}
	slices.SortFunc(flows, Flow.compare)
	return slices.CompactFunc(flows, func(a, b Flow) bool { return a.From == b.From && a.Attribute == b.Attribute })
}

func (f Flow) compare(g Flow) int {
	if order := f.From.Compare(g.From); order != 0 {
		return order
	}
	return slices.Compare(append([]string{f.Attribute}, f.Via...), append([]string{g.Attribute}, g.Via...))
}
