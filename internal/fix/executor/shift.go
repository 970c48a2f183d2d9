package executor

import (
	"context"
	"slices"

	"tfrepair/internal/fix"
	"tfrepair/internal/terraform/addrs"
	"tfrepair/internal/terraform/tfstate"
)

type shift struct{ fix.Shift }

func (s shift) effect() effect {
	var addresses []addrs.Address
	for _, move := range s.All() {
		addresses = append(addresses, move.From, move.To)
	}
	slices.SortFunc(addresses, addrs.Address.Compare)
	return onEntries(slices.Compact(addresses)...)
}

func (s shift) preview(_ context.Context, k *task) error {
	for _, move := range s.Kept {
		k.job.does(move.To, "move from "+move.From.String())
		k.protects = append(k.protects, move.To)
	}
	for _, move := range s.Others {
		k.job.does(move.To, "move from "+move.From.String())
		k.mayDestroy = append(k.mayDestroy, move.To)
	}
	// The plan may already have had a delete at such an address, but that delete was for another object.
	k.refills = k.mayDestroy
	return nil
}

func (s shift) edit(_ *target, state *tfstate.Editor) error {
	moves := map[addrs.Address]addrs.Address{}
	for _, move := range s.All() {
		moves[move.From] = move.To
	}
	return state.Rearrange(moves)
}
