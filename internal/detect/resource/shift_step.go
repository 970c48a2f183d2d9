package resource

import (
	"maps"
	"slices"

	"tfrepair/internal/detect"
	"tfrepair/internal/fix"
	"tfrepair/internal/lists"
	"tfrepair/internal/terraform/addrs"
	"tfrepair/internal/terraform/tfplan"
)

// step returns the moves of all the columns. It also lists the objects that it moves to unused indexes
// because an apply created them too early, such as the password of the last index.
func (s *shift) step(pass *detect.Pass) (step fix.Shift, surplus []addrs.Address) {
	for _, c := range s.columns {
		// The apply may have updated more of this column than of the leader. These objects have no
		// data besides their values.
		isPlain := s.failure != nil && c != s.leader() && !detect.IsLogical(c.first.Type) &&
			!slices.ContainsFunc(c.changes(), pass.HoldsData)
		if isPlain && s.hasBegun(pass, c) {
			continue
		}
		for _, i := range s.moves.moved() {
			object, move := pass.State.Object(c.at(i)), fix.Relocation{From: c.at(i), To: c.at(s.moves[i])}
			switch {
			case object == nil:
				continue
			case c.after[s.moves[i]] == nil, object.Tainted, s.dictated, isPlain:
				step.Others = append(step.Others, move)
			default:
				step.Kept = append(step.Kept, move)
			}
			// An object on a server may be the same object that another index has. It is not moved, so the
			// fix is refused.
			if s.leader().before[s.moves[i]] == nil && pass.State.Object(move.To) != nil &&
				detect.IsLogical(c.first.Type) {
				step.Others = append(step.Others, fix.Relocation{From: move.To, To: c.at(s.firstUnused() + i)})
				surplus = append(surplus, move.To)
			}
		}
	}
	return step, surplus
}

// hasBegun reports whether an instance that should move already has the values that are declared for its index.
func (s *shift) hasBegun(pass *detect.Pass, c *column) bool {
	places := identityOf(pass, c).follow(valuesOf(c.before, (*tfplan.Change).Before), c)
	stays := func(index int) bool {
		to, found := places[index]
		return found && to == index
	}
	return slices.ContainsFunc(s.moves.moved(), func(i int) bool { return stays(i) || stays(s.moves[i]) })
}

// firstUnused returns the lowest index above all the indexes that are in use before or after the moves.
func (s *shift) firstUnused() int {
	used := slices.Concat(lists.Map(s.columns, func(c *column) []int {
		return append(indexesOf(c.before), indexesOf(c.after)...)
	})...)
	return slices.Max(slices.AppendSeq(used, maps.Values(s.moves))) + 1
}
