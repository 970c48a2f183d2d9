package tfstate

import (
	"fmt"
	"maps"
	"slices"

	"tfrepair/internal/terraform/addrs"
)

// Rearrange moves instances to other keys of the same block, all at once. Dependencies name blocks and not
// instances, so they stay correct, and still set the order of later deletes.
func (e *Editor) Rearrange(moves map[addrs.Address]addrs.Address) error {
	sources := slices.SortedFunc(maps.Keys(moves), addrs.Address.Compare)
	filled := map[addrs.Address]bool{}
	for _, from := range sources {
		to := moves[from]
		switch _, isFreed := moves[to]; {
		case len(e.doc.objects(from)) == 0:
			return fmt.Errorf("%s %w", from, ErrAbsent)
		case from.Block() != to.Block():
			return fmt.Errorf("%s %w than %s", to, ErrOtherBlock, from)
		case filled[to], len(e.doc.objects(to)) > 0 && !isFreed:
			return fmt.Errorf("%s %w", to, ErrTaken)
		}
		filled[to] = true
	}
	origins, objects := make([]fields, len(sources)), make([][]fields, len(sources))
	for i, from := range sources {
		origins[i], objects[i] = e.doc.resources[from.Resource()].fields, e.doc.take(from)
	}
	for i, from := range sources {
		e.doc.put(moves[from], origins[i], objects[i])
	}
	return nil
}
