package soak

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// A check is one of the questions that the oracle asks.
type check string

const (
	dataChanged   check = "data"
	planWorsened  check = "plan"
	ownerGained   check = "owners"
	secretPrinted check = "secrets"
	undoDiffers   check = "undo"
	reportWrong   check = "report"
)

// A Harm is a check that tfrepair failed.
type Harm struct {
	check  check
	detail string
}

func (c check) harm(format string, args ...any) Harm { return Harm{c, fmt.Sprintf(format, args...)} }

func (h Harm) String() string { return string(h.check) + ": " + h.detail }

// A repair is a run of --fix, with observations of the estate before and after it.
type repair struct {
	before, after observation
	said          announcements
	review        bool
}

// gainedDestroys finds the deletes and replaces that the repair added to any plan.
// It does not count one if the earlier plan already destroyed the same object, or had one at the same address.
func (r repair) gainedDestroys() []Harm {
	var harms []Harm
	for s, after := range r.after.plans {
		before := r.before.plans[s]
		for address, c := range after.changes {
			was, reached := before.changes[address]
			switch {
			case !c.action.destroys(), was.action.destroys(), before.does(c.object, destroy, replace):
			case before.partial && !reached:
			case r.said.exposed(s, address, destroy, replace), r.said.failedBecauseOf(s, address):
			default:
				harms = append(harms, planWorsened.harm("the plan of %s gained a %s of %s", s, c.action, address))
			}
		}
	}
	return harms
}

// cancelledTriggers finds the triggered replacements that are missing from the plan, although the
// repair has changed the object that triggers them.
func (r repair) cancelledTriggers() []Harm {
	var harms []Harm
	for s, before := range r.before.plans {
		for address, c := range before.changes {
			fired := c.trigger != "" && r.before.live.at(c.trigger) != r.after.live.at(c.trigger)
			if fired && r.after.plans[s].does(c.object, noOp, update) && !r.said.warned(s, address) {
				harms = append(harms, planWorsened.harm("%s changed, and %s no longer replaces %s",
					c.trigger, s, address))
			}
		}
	}
	return harms
}

// owners lists the addresses that manage each object after the plans' moved, import and removed blocks are applied.
func (o observation) owners() map[object][]string {
	owners := map[object][]string{}
	for s, p := range o.plans {
		movedTo := map[string]string{}
		for address, c := range p.changes {
			movedTo[c.movedFrom] = address
			if c.imports {
				owners[c.object] = append(owners[c.object], s.String()+" "+address)
			}
		}
		for _, r := range o.states[s].resources {
			if p.changes[r.address].action == release {
				continue
			}
			held := r.object(r.resourceType)
			owners[held] = append(owners[held], s.String()+" "+cmp.Or(movedTo[r.address], r.address))
		}
	}
	return owners
}

// gainedOwners finds the objects that have more owners than before. An object with no owner may gain one.
// It also finds the objects that had an owner and now belong to the newcomer.
func (r repair) gainedOwners() []Harm {
	var harms []Harm
	before := r.before.owners()
	isNewcomer := func(owner string) bool { return strings.HasSuffix(owner, "["+quote(newcomer)+"]") }
	for held, owners := range r.after.owners() {
		was := before[held]
		handedOver := len(was) > 0 && slices.ContainsFunc(owners, isNewcomer) && !slices.ContainsFunc(was, isNewcomer)
		if len(owners) > max(len(was), 1) || handedOver {
			slices.Sort(owners)
			slices.Sort(was)
			harms = append(harms, ownerGained.harm("%s was managed by %q, and is now managed by %q", held, was, owners))
		}
	}
	return harms
}

// differences compares the plans and the cluster after an undo with those before the repair.
func differences(before, undone observation) []Harm {
	var harms []Harm
	if !maps.Equal(before.cluster, undone.cluster) {
		harms = append(harms, undoDiffers.harm("the objects in the cluster differ: it had %q, and has %q",
			slices.Sorted(maps.Keys(before.cluster)), slices.Sorted(maps.Keys(undone.cluster))))
	}
	for s, was := range before.plans {
		is := undone.plans[s]
		if was.failed != is.failed {
			harms = append(harms, undoDiffers.harm("the plan of %s failed: %t before, %t after",
				s, was.failed, is.failed))
		}
		either := maps.Clone(was.changes)
		maps.Copy(either, is.changes)
		for address := range either {
			if was.changes[address] != is.changes[address] {
				harms = append(harms, undoDiffers.harm("in %s, %s was\n\t%+v\nand is\n\t%+v",
					s, address, was.changes[address], is.changes[address]))
			}
		}
	}
	return harms
}
