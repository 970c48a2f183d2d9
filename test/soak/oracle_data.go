package soak

// changedByFix finds the data that tfrepair itself changed without saying so. A safe fix
// must not change any data, unless a plan failed: the fix may then have had to replace a token.
func (r repair) changedByFix() []Harm {
	var harms []Harm
	for id, d := range r.before.live {
		if r.after.live[id].value == d.value {
			continue
		}
		switch {
		case !r.review && !r.anyPlanFailed():
			harms = append(harms, dataChanged.harm("a safe fix changed %s", d.object))
		case !r.planned(d) && !r.namedByFix(d):
			harms = append(harms, dataChanged.harm("the fix changed %s unannounced", d.object))
		}
	}
	return harms
}

// damagedStates finds the states that Terraform could read before the repair, and cannot read after it.
func (r repair) damagedStates() []Harm {
	var harms []Harm
	for s, after := range r.after.states {
		if after.unreadable && !r.before.states[s].unreadable {
			harms = append(harms, dataChanged.harm("Terraform can no longer read the state of %s", s))
		}
	}
	return harms
}

// changedByApply finds the data that the plain apply changed because of the repair.
func (r repair) changedByApply(final live) []Harm {
	var harms []Harm
	for id, d := range r.before.live {
		repaired := r.after.live[id] // its path differs from d's if the fix moved its mount
		if repaired.value == d.value && final[id].value != d.value && !r.planned(d) &&
			!r.announcedChange(repaired, repaired.object != d.object) {
			harms = append(harms, dataChanged.harm("the apply changed %s unannounced", d.object))
		}
	}
	return harms
}

// namedByFix reports whether a fix that ran names the datum's resource, or its container that was to be destroyed.
func (r repair) namedByFix(d datum) bool {
	for s, p := range r.before.plans {
		for address, c := range p.changes {
			if c.object == d.object && r.said.ran(s, address) {
				return true
			}
		}
	}
	return r.before.anyWriter(d, r.said.ran)
}

func (r repair) anyPlanFailed() bool {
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
		if before.does(d.object, update, replace, destroy) || before.does(d.container, replace, destroy) {
			return true
		}
		// A create overwrites an existing object, unless the create of its mount fails first.
		// If tfrepair has imported the object or the mount, then tfrepair is responsible for the write.
		after := r.after.plans[s]
		blocked := before.does(d.container, create) && !after.does(d.container, create)
		if before.does(d.object, create) && after.does(d.object, create) && !blocked {
			return true
		}
	}
	return false
}

// announcedChange reports whether the report said what the next apply would do to the datum.
// An import may leave an update pending, but an update that overwrites a secret needs an open finding.
// A datum that only moved back together with its mount was not imported.
func (r repair) announcedChange(d datum, moved bool) bool {
	return r.after.anyWriter(d, func(s site, address string) bool {
		adopted := !moved && r.before.plans[s].does(d.object, create)
		if d.secret && adopted {
			return r.said.warned(s, address)
		}
		return r.said.warned(s, address) || r.said.reaches(s, address) ||
			r.said.exposed(s, address, update, replace, destroy) || adopted && r.said.ran(s, address)
	})
}

// anyWriter reports whether said is true for any address at which a plan writes the datum or destroys its container.
func (o observation) anyWriter(d datum, said func(site, string) bool) bool {
	for s, p := range o.plans {
		for address, c := range p.changes {
			touches := c.object == d.object && c.action != noOp || c.object == d.container && c.action.destroys()
			if c.object != "" && touches && said(s, address) {
				return true
			}
		}
	}
	return false
}
