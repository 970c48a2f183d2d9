package adopt

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"tfrepair/internal/attr"
	"tfrepair/internal/detect/adopt/stateonly"
	"tfrepair/internal/lists"
	"tfrepair/internal/terraform/addrs"
	"tfrepair/internal/terraform/eval"
	"tfrepair/internal/terraform/tfplan"
	"tfrepair/internal/terraform/tfstate"
)

// A lostValue is the origin of the entry of a resource that has no remote object, such as a random_pet or
// a tls_private_key. Its value was read from the existing objects that took it, or else from files.
type lostValue struct {
	addr  addrs.Address
	users []valueUser
	// outweighed are the few users for which no listed object fits.
	outweighed []valueUser
	files      []addrs.Address
}

// recoverValues rebuilds the lost entries whose value the existing objects determine. The next plan has these
// entries in its state. It shows whether the objects agree, and gives the names of the objects that are left.
func (x *search) recoverValues(ctx context.Context) {
	lost := x.lostValues()
	ready := lists.Where(lost, x.isRecoverable)
	if len(ready) == 0 {
		return
	}
	// All get a marker, because one unknown part would make a whole argument unknown.
	p := x.newProbe()
	for _, change := range lost {
		forms := stateonly.Forms(change.Address.Type, change.After())
		for _, name := range slices.Sorted(maps.Keys(forms)) {
			p.mark(output{change.Address, name}, forms[name])
		}
	}
	users := x.findValueUsers(ctx, p)
	for _, change := range ready {
		addr, parents := change.Address, x.valueParents(change)
		v, known := lostValue{addr: addr}, stateonly.Values{}
		v.users, v.outweighed = majority(users[addr])
		if len(v.users) == 0 {
			var readings []reading
			readings, v.files = x.readFiles(p, addr)
			for _, r := range readings {
				known[r.attribute] = r.value
			}
		}
		if len(v.users)+len(v.files) == 0 && (len(parents) == 0 || !stateonly.FollowsFromArguments(addr.Type)) {
			continue
		}
		entry, err := x.rebuild(ctx, change, known, v)
		if err != nil {
			x.unrecovered[addr] = err
			continue
		}
		x.Conceal(entry.Attributes) // an error from the next plan, or another attribute of an object, may quote it
		x.addRecovery(&recovery{Entry: entry, origin: v, parents: parents})
		delete(x.unrecovered, addr)
	}
}

// lostValues returns the planned creates of the types that can be rebuilt, as the latest plan has them.
func (x *search) lostValues() []*tfplan.Change {
	if !x.Recovers() {
		return nil
	}
	return lists.Where(x.latest.Changes, func(change *tfplan.Change) bool {
		return change.Action == tfplan.Create && stateonly.Supports(change.Address.Type)
	})
}

// isRecoverable reports whether a lost value's arguments are known, and nothing else has settled it.
func (x *search) isRecoverable(change *tfplan.Change) bool {
	addr := change.Address
	if x.Plan.Change(addr) == nil || x.Covered(addr) || len(x.State.Instance(addr)) > 0 ||
		x.recovered[addr] != nil || x.disproved[addr] != nil {
		return false
	}
	return !slices.ContainsFunc(x.Configured(addr).Flows, func(flow eval.Flow) bool {
		return change.After().Get(flow.Argument[0]).HasUnknown()
	})
}

var errSeveralValues = errors.New("the existing objects have several values that fit")

// rebuild returns the entry if exactly one value fits what is known and every user of the value.
func (x *search) rebuild(
	ctx context.Context, change *tfplan.Change, known stateonly.Values, v lostValue,
) (tfstate.Entry, error) {
	addr := change.Address
	options := []stateonly.Values{known}
	for _, u := range v.users {
		if options = u.narrow(options); len(options) == 0 {
			return tfstate.Entry{}, fmt.Errorf("no existing object for %s has a value that fits", u.create.addr)
		}
	}
	var objects []attr.Value
	var misfit error
	for _, values := range options {
		object, err := stateonly.Rebuild(addr.Type, change.After(), values)
		if misfit = err; err == nil {
			objects = append(objects, object)
		}
	}
	switch {
	case len(objects) == 0:
		return tfstate.Entry{}, misfit
	case len(objects) > 1:
		return tfstate.Entry{}, errSeveralValues
	case len(v.users) > 0 && v.evidenceFor(objects[0]) == noEvidence:
		return tfstate.Entry{}, errors.New("an existing object fits, but any name of that form would fit")
	}
	// Objects with another resource's value belong with that resource, even if its state does not have them.
	if owner, taken := x.entryOwner(ctx, stateonly.Fingerprints(addr.Type, objects[0])); taken {
		return tfstate.Entry{}, fmt.Errorf("the value in the existing objects belongs to %s", owner)
	}
	return x.entryFor(ctx, change, objects[0])
}

func (v lostValue) contradiction(b classifier) error {
	if len(v.files) > 0 {
		return b.confirmFiles(v.addr)
	}
	for _, u := range v.users {
		if s := u.create; !b.isCredible(s) {
			return fmt.Errorf("the object that has the value may not belong to %s", s.addr)
		} else if differences := u.contradictions(); len(differences) > 0 {
			return fmt.Errorf("the object that has the value differs from %s in its %s", s.addr, paths(differences))
		}
	}
	for _, u := range v.outweighed {
		if s := u.create; s.match != nil && (!b.isCredible(s) || len(u.contradictions()) > 0) {
			return fmt.Errorf("an object that has the value exists, but does not agree with %s", s.addr)
		}
	}
	isAdoptable := func(u valueUser) bool { return b.classify(u.create).outcome == found }
	if len(v.users) > 0 && !slices.ContainsFunc(v.users, isAdoptable) {
		return fmt.Errorf("%s has the value, but cannot be adopted", v.users[0].create.addr)
	}
	return nil
}
