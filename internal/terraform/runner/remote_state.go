package runner

import (
	"tfrepair/internal/terraform"
	"tfrepair/internal/terraform/addrs"
	"tfrepair/internal/terraform/hcledit"
	"tfrepair/internal/terraform/tfplan"
	"tfrepair/internal/terraform/tfstate"
)

// declaredMoves are moved blocks that stand for a change to the state, by the addresses that they lead to.
type declaredMoves map[addrs.Address]addrs.Address

// declareState takes the state out of an overlay, since a remote run reads only the workspace's.
// Where it differs from that by plain moves alone, moved blocks give the same plan.
func declareState(s *terraform.Snapshot, overlay *terraform.Overlay) (declaredMoves, error) {
	if overlay.State == nil {
		return nil, nil
	}
	hidden := terraform.ErrStateHidden.Errorf("a remote run cannot be shown another state than the workspace's")
	moves := movesBetween(s.State, overlay.State)
	editor, err := s.State.Edit()
	if err != nil || len(moves) == 0 || !s.Engine.HasMovedBlocks() {
		return nil, hidden
	}
	for to, from := range moves {
		// A block cannot start at an address that is declared, or that another block starts at.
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

// movesBetween pairs each entry that has arrived with one of the same values that has left.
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

// hideIn makes a plan read as if the state had been changed.
func (m declaredMoves) hideIn(plan *tfplan.Plan) {
	for to := range m {
		if change := plan.Change(to); change != nil {
			change.MovedFrom = addrs.Address{}
		}
	}
}
