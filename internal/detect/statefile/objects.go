package statefile

import (
	"fmt"
	"slices"

	"tfrepair/internal/detect"
	"tfrepair/internal/lists"
	"tfrepair/internal/terraform/addrs"
	"tfrepair/internal/terraform/tfstate"
)

// An objectKey identifies an object. The address is not enough, because a second
// apply creates a duplicate at the same address.
type objectKey struct {
	address addrs.Address
	id      string
}

func keyOf(o *tfstate.Object) objectKey {
	return objectKey{o.Address, o.Attributes().Get("id").Text()}
}

// missingFrom returns the managed objects of other that state lacks.
func missingFrom(state, other *tfstate.State) []*tfstate.Object {
	held := lists.Set(lists.Map(state.Objects, keyOf))
	return lists.Where(other.Managed(), func(o *tfstate.Object) bool { return !held[keyOf(o)] })
}

// changedBy lists the addresses at which pushing file would alter state.
func changedBy(file, state *tfstate.State) []addrs.Address {
	changed := lists.Where(file.Objects, func(o *tfstate.Object) bool {
		held := state.Object(o.Address)
		return held == nil || held.Digest() != o.Digest()
	})
	return slices.Compact(tfstate.Addresses(changed))
}

// onlyIn lists, as evidence, the objects that one side alone has.
func onlyIn(side string, objects []*tfstate.Object) []string {
	return detect.Listed(objects, func(o *tfstate.Object) string {
		return "only the " + side + " has " + describeObject(o)
	})
}

func describeObject(o *tfstate.Object) string {
	if id := o.Attributes().Get("id"); !id.IsEmpty() {
		return fmt.Sprintf("%s (id %s)", o.Address, id)
	}
	return o.Address.String()
}
