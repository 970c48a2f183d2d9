package adopt

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"tfrepair/internal/attr"
	"tfrepair/internal/detect"
	"tfrepair/internal/detect/adopt/stateonly"
	"tfrepair/internal/lists"
	"tfrepair/internal/terraform"
	"tfrepair/internal/terraform/addrs"
	"tfrepair/internal/terraform/eval"
	"tfrepair/internal/terraform/tfplan"
	"tfrepair/internal/terraform/tfstate"
)

// A recovery is the rebuilt state entry of a resource that has no remote object, such as a random_pet or
// a tls_private_key. Its value was read from the existing objects that took it.
type recovery struct {
	tfstate.Entry
	carriers []carrier
	// parents are the other recovered resources that its arguments come from.
	parents []addrs.Address
	// keyPair is set instead of carriers if the entry is that of an imported aws_key_pair.
	keyPair *plannedCreate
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
	carriers := x.findCarriers(ctx, p)
	for _, change := range ready {
		addr, r := change.Address, &recovery{carriers: carriers[change.Address], parents: x.valueParents(change)}
		if len(r.carriers) == 0 && (len(r.parents) == 0 || !stateonly.FollowsFromArguments(addr.Type)) {
			continue
		}
		var err error
		if r.Entry, err = x.rebuild(ctx, change, r.carriers); err != nil {
			x.unrecovered[addr] = err
			continue
		}
		x.Conceal(r.Attributes) // an error from the next plan, or another attribute of an object, may quote it
		x.recovered[addr], x.stale = r, true
		delete(x.unrecovered, addr)
	}
}

// lostValues returns the planned creates of the types that can be rebuilt, as the latest plan has them. A
// remote run cannot plan with a changed state, so it recovers nothing.
func (x *search) lostValues() []*tfplan.Change {
	if !x.Adopt || x.Plan.Saved || x.Remote != nil {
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

func (x *search) valueParents(change *tfplan.Change) []addrs.Address {
	sources := lists.Map(x.Configured(change.Address).Flows, func(flow eval.Flow) addrs.Address { return flow.From })
	return lists.Where(lists.Distinct(sources), func(addr addrs.Address) bool {
		return x.recovered[addr] != nil || x.at[addr] != nil
	})
}

var errSeveralValues = errors.New("the existing objects have several values that fit")

// rebuild returns the entry if exactly one value fits every carrier.
func (x *search) rebuild(ctx context.Context, change *tfplan.Change, carriers []carrier) (tfstate.Entry, error) {
	addr := change.Address
	options := []stateonly.Values{{}}
	for _, c := range carriers {
		if options = c.narrow(options); len(options) == 0 {
			return tfstate.Entry{}, fmt.Errorf("no existing object for %s has a value that fits", c.create.addr)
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
	case len(carriers) > 0 && evidenceFor(carriers, objects[0]) == noEvidence:
		return tfstate.Entry{}, errors.New("one existing object fits, but any name of that form would fit")
	}
	if owner, taken := x.valueOwner(ctx, addr.Type, objects[0]); taken {
		return tfstate.Entry{}, fmt.Errorf("the value in the existing objects belongs to %s", owner)
	}
	return x.entryFor(ctx, change, objects[0])
}

// valueOwner returns a resource of any readable state that has generated the value. Objects with that value
// belong with that resource, even if a failed apply has left them out of its state.
func (x *search) valueOwner(ctx context.Context, resourceType string, object attr.Value) (detect.Owner, bool) {
	type key struct{}
	owners := detect.Memo(x.Pass, key{}, func() detect.Owners[string] {
		return detect.IndexRivals(ctx, x.Pass, func(owner detect.Owner) []string {
			if !stateonly.Supports(owner.Address.Type) {
				return nil
			}
			return stateonly.Fingerprints(owner.Address.Type, owner.Attributes())
		})
	})
	return owners.Find(detect.AnyOwner, stateonly.Fingerprints(resourceType, object)...)
}

func (x *search) entryFor(ctx context.Context, change *tfplan.Change, object attr.Value) (tfstate.Entry, error) {
	type key struct{}
	type answer struct {
		schemas terraform.ResourceSchemas
		err     error
	}
	a := detect.Memo(x.Pass, key{}, func() (a answer) {
		a.schemas, a.err = x.ResourceSchemas(ctx)
		return a
	})
	addr, source := change.Address, change.ProviderSource()
	return tfstate.Entry{
		Address: addr, Provider: x.ProviderOf(addr).Stored(source),
		SchemaVersion: a.schemas[addrs.ConfigOf(source)][addr.Type].Version, Attributes: object,
	}, a.err
}

// stateWithRecovered returns the state for a speculative plan, or nil if that is the real state.
func (x *search) stateWithRecovered() (*tfstate.State, error) {
	if len(x.recovered) == 0 {
		return nil, nil //nolint:nilnil // an Overlay with a nil State uses the real state
	}
	editor, err := x.State.Edit()
	if err != nil {
		return nil, err
	}
	for _, r := range x.recovered {
		if err := editor.Add(r.Entry); err != nil {
			return nil, err
		}
	}
	return editor.State()
}

// disprove records the recovered values that the finished search contradicts, and reports whether there are any.
func (x *search) disprove() (found bool) {
	if len(x.recovered) == 0 {
		return false
	}
	b := x.classifier()
	for addr, r := range x.recovered {
		if err := b.contradiction(r); err != nil {
			x.disproved[addr], found = err, true
		}
	}
	return found
}

func (b classifier) contradiction(r *recovery) error {
	if change := b.latest.Change(r.Address); change == nil || change.Action.Destroys() || len(change.Diff()) > 0 {
		return errors.New("the next plan would change or replace the resource, even with that value")
	}
	for _, c := range r.carriers {
		if s := c.create; !b.isCredible(s) {
			return fmt.Errorf("the object that has the value may not belong to %s", s.addr)
		} else if differences := c.contradictions(); len(differences) > 0 {
			return fmt.Errorf("the object that has the value differs from %s in its %s", s.addr, paths(differences))
		}
	}
	isAdoptable := func(c carrier) bool { return b.classify(c.create).outcome == found }
	if len(r.carriers) > 0 && !slices.ContainsFunc(r.carriers, isAdoptable) {
		return fmt.Errorf("%s has the value, but cannot be adopted", r.carriers[0].create.addr)
	}
	return nil
}
