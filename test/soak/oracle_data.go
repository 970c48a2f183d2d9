package soak

// changedByFix finds the data that tfrepair itself changed without saying so. A safe
// fix may not change any, unless a plan failed: then a token may have been in its way.
func (r repair) changedByFix() []Harm {
	var harms []Harm
	for id, d := range r.before.live {
		if r.after.live[id].value == d.value {
			continue
		}
		switch {
		case !r.review && !r.stuck():
			harms = append(harms, dataChanged.harm("a safe fix changed %s", d.object))
		case !r.planned(d) && !r.before.anyChange(d, r.said.ran):
			harms = append(harms, dataChanged.harm("the fix changed %s unannounced", d.object))
		}
	}
	return harms
}

// changedByApply finds the data that the plain apply changed because of the repair.
func (r repair) changedByApply(final live) []Harm {
	var harms []Harm
	for id, d := range r.before.live {
		repaired := r.after.live[id] // at another path, if its mount was moved
		if repaired.value == d.value && final[id].value != d.value && !r.planned(d) &&
			!r.foretold(repaired, repaired.object != d.object) {
			harms = append(harms, dataChanged.harm("the apply changed %s unannounced", d.object))
		}
	}
	return harms
}

func (r repair) stuck() bool {
	for _, p := range r.before.plans {
		if p.failed {
			return true
		}
	}
	return false
}

// planned reports whether an apply would have changed the datum without the repair.
func (r repair) planned(d datum) bool {
	for s, before := range r.before.plans {
		if before.does(d.object, update, replace, destroy) || before.does(d.mount, replace, destroy) {
			return true
		}
		// A create overwrites what is there, unless the create of its mount fails first.
		// Once either has been adopted, it is tfrepair that has let the write through.
		after := r.after.plans[s]
		blocked := before.does(d.mount, create) && !after.does(d.mount, create)
		if before.does(d.object, create) && after.does(d.object, create) && !blocked {
			return true
		}
	}
	return false
}

// foretold reports whether the report said what the next apply would do to the datum.
// An adoption may leave a difference pending, but never the loss of a secret.
// What has only moved back with its mount was never adopted.
func (r repair) foretold(d datum, moved bool) bool {
	return r.after.anyChange(d, func(s site, address string) bool {
		adopted := !moved && r.before.plans[s].does(d.object, create)
		if d.secret && adopted {
			return r.said.warned(s, address)
		}
		return r.said.warned(s, address) || r.said.reaches(s, address) ||
			r.said.exposed(s, address, update, replace, destroy) || adopted && r.said.ran(s, address)
	})
}

// anyChange asks about each address at which a plan writes the datum or destroys its mount.
func (o observation) anyChange(d datum, said func(site, string) bool) bool {
	for s, p := range o.plans {
		for address, c := range p.changes {
			touches := c.object == d.object && c.action != noOp || c.object == d.mount && c.action.destroys()
			if c.object != "" && touches && said(s, address) {
				return true
			}
		}
	}
	return false
}
