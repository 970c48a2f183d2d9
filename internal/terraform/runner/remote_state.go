package runner

import (
	"tfrepair/internal/terraform"
	"tfrepair/internal/terraform/addrs"
	"tfrepair/internal/terraform/hcledit"
	"tfrepair/internal/terraform/tfplan"
	"tfrepair/internal/terraform/tfstate"
)

// declaredMoves are moved blocks that are used instead of a change to the state. The key is the new address, and
// the value is the old address.
type declaredMoves map[addrs.Address]addrs.Address

// declareState removes the state from an overlay, because a remote run reads only the workspace's state. If the
// two states differ only by moves, it declares moved blocks, which give the same plan. Otherwise it fails.
func declareState(s *terraform.Snapshot, overlay *terraform.Overlay) (declaredMoves, error) {
	if overlay.State == nil {
		return nil, nil
	}
	hidden := terraform.ErrStateHidden.Errorf("a remote run can use only the workspace's state")
	moves := movesBetween(s.State, overlay.State)
	editor, err := s.State.Edit()
	if err != nil || len(moves) == 0 || !s.Engine.HasMovedBlocks() {
		return nil, hidden
	}
	for to, from := range moves {
		// The from address of a moved block must not be declared, and must not be the from address of another
		// block.
		change := s.Plan.Change(from)
		if change == nil || change.Action != tfplan.Delete || editor.Move(from, to) != nil {
			return nil, hidden
		}
		if err := overlay.Declare(hcledit.Moved{From: from.String(), To: to.String()}); err != nil {
			return nil, err
		}
	}
	moved, err := editor.State()
	if err != nil || !sameEntries(moved, overlay.State) {
		return nil, hidden
	}
	overlay.State = nil
	return moves, nil
}

// movesBetween pairs each added entry with a removed entry that has the same type and values.
func movesBetween(before, after *tfstate.State) declaredMoves {
	type identity struct{ resourceType, digest string }
	left, moves := map[identity]addrs.Address{}, declaredMoves{}
	for _, object := range before.Managed() {
		if after.Object(object.Address) == nil {
			left[identity{object.Address.Type, object.Digest()}] = object.Address
		}
	}
	for _, object := range after.Managed() {
		from, found := left[identity{object.Address.Type, object.Digest()}]
		if found && before.Object(object.Address) == nil {
			moves[object.Address] = from
		}
	}
	return moves
}

func sameEntries(a, b *tfstate.State) bool {
	for _, object := range a.Objects {
		if a.EntryDigest(object.Address) != b.EntryDigest(object.Address) {
			return false
		}
	}
	return a.SameEntries(b)
}

// hideIn removes the moves from a plan, so that it looks like a plan on the changed state.
func (m declaredMoves) hideIn(plan *tfplan.Plan) {
	for to := range m {
		if change := plan.Change(to); change != nil {
			change.MovedFrom = addrs.Address{}
		}
	}
}
