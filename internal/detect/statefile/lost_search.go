package statefile

import (
	"context"
	"slices"

	"tfrepair/internal/detect"
	"tfrepair/internal/lists"
	"tfrepair/internal/terraform/addrs"
	"tfrepair/internal/terraform/tfhistory"
	"tfrepair/internal/terraform/tfstate"
)

// A search looks for the entries that the state has lost.
type search struct {
	*detect.Pass
	creates  []addrs.Address
	suspect  bool           // the state itself shows a loss
	unsaved  *tfstate.State // errored.tfstate, or nil
	timeline *tfhistory.Timeline

	losses  []*loss  // newest first
	entries []*entry // the entries that an earlier version may restore
	unread  []string // the rivals whose states could not be read
}

// A status says what happened to an entry.
type status uint8

const (
	missing    status = iota
	rolledBack        // the state has an older version of the entry
	remade            // an apply has since created another object at its address
	disputed          // both sides of a race changed it
)

// An entry is an object of the version before a loss.
type entry struct {
	*tfstate.Object
	loss   *loss
	status status
	// leftOut says why it is not restored.
	leftOut string
	// owner is set if the entry is left out because another resource now manages its object.
	owner *detect.Owner
	// oldConsumers and newConsumers are the objects that contain the earlier and the new secret of a remade entry.
	oldConsumers, newConsumers []addrs.Address
}

func (s *search) run(ctx context.Context) (err error) {
	limit := tfhistory.PageSize
	if s.Past.From != "" {
		limit = 0
	}
	s.timeline, err = tfhistory.Open(ctx, s.History(), limit)
	if err != nil {
		return err
	}
	if s.Past.From == "" {
		s.timeline.Survey(ctx, s.suspect)
		s.findLosses(ctx)
	} else if err := s.takeNamedVersion(ctx); err != nil {
		return err
	}
	s.leaveToOwners(ctx)
	s.tryEntries(ctx)
	return nil
}

// wanted lists the addresses that the state lacks and an apply would create. A
// failed or targeted plan does not name all of them.
func (s *search) wanted() []addrs.Address {
	wanted := slices.Clone(s.creates)
	if s.Plan.Failed() || s.Targeted && len(s.State.Managed()) == 0 {
		for _, state := range s.timeline.States() {
			wanted = append(wanted, lists.Where(tfstate.Addresses(state.Managed()), func(addr addrs.Address) bool {
				return s.State.Object(addr) == nil && s.Plan.Change(addr) == nil && s.Config.Resource(addr) != nil
			})...)
		}
	}
	slices.SortFunc(wanted, addrs.Address.Compare)
	return lists.Where(slices.Compact(wanted), func(addr addrs.Address) bool {
		return s.unsaved == nil || s.unsaved.Object(addr) == nil
	})
}

// formerNames lists the addresses at which earlier versions may have the objects that an empty state is
// about to create. The configuration may have been refactored since those versions.
func (s *search) formerNames() []addrs.Address {
	if len(s.State.Managed()) > 0 {
		return nil
	}
	var names []addrs.Address
	wanted := lists.Set(s.wanted())
	for _, state := range s.timeline.States() {
		unmatched := map[string]bool{}
		for _, addr := range s.creates {
			unmatched[addr.Type] = unmatched[addr.Type] || state.Object(addr) == nil
		}
		names = append(names, lists.Where(tfstate.Addresses(state.Managed()), func(addr addrs.Address) bool {
			return unmatched[addr.Type] && !wanted[addr] && (s.unsaved == nil || s.unsaved.Object(addr) == nil)
		})...)
	}
	slices.SortFunc(names, addrs.Address.Compare)
	return slices.Compact(names)
}

func (s *search) findLosses(ctx context.Context) {
	for _, addr := range s.wanted() {
		if departure, ok := s.timeline.Departure(ctx, addr); ok {
			s.addIfLost(ctx, departure, departure.Before.Object(addr))
		}
	}
	for _, addr := range s.formerNames() {
		if departure, ok := s.timeline.Departure(ctx, addr); ok && departure.Restarts() {
			s.addIfLost(ctx, departure, departure.Before.Object(addr))
		}
	}
	for _, transition := range s.timeline.Transitions() {
		if transition.Rewinds() {
			s.lossAt(ctx, transition)
		}
	}
	slices.SortFunc(s.losses, func(a, b *loss) int { return a.Older - b.Older })
	for _, l := range s.losses {
		if l.parent != nil || slices.ContainsFunc(s.entries, func(e *entry) bool { return e.loss == l }) {
			s.compareWithPresent(l)
		}
	}
}

// addIfLost adds an entry for an object, unless the object was removed from the state on purpose.
func (s *search) addIfLost(ctx context.Context, departure tfhistory.Transition, object *tfstate.Object) {
	var removal detect.Removal
	if s.Past.RemovalOf != nil {
		removal = s.Past.RemovalOf(object)
	}
	// A tainted object would have been replaced in any case.
	if object.Tainted || removal == detect.RemovedByRepair || wasMoved(departure, object) {
		return
	}
	l := s.lossAt(ctx, departure)
	if removal == detect.RemovedByUndoneRestore {
		l.cause = undone
	}
	destroyedByOtherRun := l.cause == raced && l.parent.Object(object.Address) != nil
	if l.cause != applied && !destroyedByOtherRun {
		s.entries = append(s.entries, &entry{Object: object, loss: l})
	}
}

// takeNamedVersion uses the version that --from names. It needs no sign of a loss, because the user has reported one.
func (s *search) takeNamedVersion(ctx context.Context) error {
	at, err := s.timeline.Find(s.Past.From)
	if err != nil {
		return err
	}
	transition, err := s.timeline.SetbackAfter(ctx, at)
	if err != nil {
		return err
	}
	l := s.lossAt(ctx, transition)
	for _, addr := range s.wanted() {
		if object := l.Before.Object(addr); object != nil {
			s.entries = append(s.entries, &entry{Object: object, loss: l})
		}
	}
	s.compareWithPresent(l)
	return nil
}

// compareWithPresent adds the entries that the current state still has, but with other values.
func (s *search) compareWithPresent(l *loss) {
	var take, conflicts []addrs.Address
	if l.parent != nil {
		take, conflicts = tfhistory.Reconcile(l.parent, l.After, l.Before)
	}
	taken, conflicting, seen := lists.Set(take), lists.Set(conflicts), lists.Set(addressesOf(s.entries))
	for _, c := range tfhistory.Compare(l.Before, s.State) {
		if c.Before == nil || c.After == nil || c.Before.Tainted || seen[c.Address] {
			continue
		}
		e, next := &entry{Object: c.Before, loss: l}, l.After.Object(c.Address)
		switch untouched := tfhistory.Same(next, c.After); {
		case taken[c.Address] && untouched:
			e.status = rolledBack
		case conflicting[c.Address] && untouched:
			e.status = disputed
		case (next == nil || l.Restarts()) && isAnother(c.Before, c.After):
			e.status = remade
		default:
			continue
		}
		s.entries = append(s.entries, e)
	}
}

func (s *search) versionOf(l *loss) string { return s.timeline.Versions[l.Older].ID }

func lossOf(e *entry) *loss { return e.loss }

func addressesOf(entries []*entry) []addrs.Address {
	return lists.Map(entries, func(e *entry) addrs.Address { return e.Address })
}
