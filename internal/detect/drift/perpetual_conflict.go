package drift

import (
	"fmt"
	"slices"
	"strings"

	"tfrepair/internal/attr"
	"tfrepair/internal/detect"
	"tfrepair/internal/fix"
	"tfrepair/internal/lists"
	"tfrepair/internal/terraform/addrs"
	"tfrepair/internal/terraform/tfplan"
	"tfrepair/internal/words"
)

// A conflict is an attribute that one resource, the owner, sets completely, while other resources, the contributors,
// add to it. The applies alternate: one removes the contributors' additions, and the next adds them again.
type conflict struct {
	owner        *tfplan.Change
	path         attr.Path
	contributors []addrs.Address
	// undone lists the contributors whose additions the last apply removed.
	undone []addrs.Address
	// explainsAll is false if the attribute also has a change that no contributor configures.
	explainsAll bool
}

// conflictsOf finds the plan's conflicts, indexed by the address of the owner.
func conflictsOf(pass *detect.Pass) map[addrs.Address][]conflict {
	type key struct{}
	return detect.Memo(pass, key{}, func() map[addrs.Address][]conflict {
		conflicts := map[addrs.Address][]conflict{}
		for _, outside := range pass.Plan.Drift {
			planned := pass.Plan.Change(outside.Address)
			if planned == nil || planned.Action != tfplan.Update || outside.Address.Data {
				continue
			}
			for _, d := range driftedAttributes(pass.IgnoredChanges(outside.Address), outside, planned) {
				if f := conflictOver(pass, planned, d); len(f.contributors) > 0 {
					conflicts[outside.Address] = append(conflicts[outside.Address], f)
				}
			}
		}
		addOverlaps(pass, conflicts)
		return conflicts
	})
}

// conflictOver looks for the resources that configure the items that an attribute has gained.
func conflictOver(pass *detect.Pass, owner *tfplan.Change, d driftedAttribute) conflict {
	came, went := d.cameAndWent(d.configured)
	f := conflict{owner: owner, path: d.path, explainsAll: len(went) == 0}
	isList := d.live.Kind() == attr.KindList
	if !isList && !d.live.IsEmpty() {
		came = []attr.Value{d.live}
	}
	candidates := lists.Where(pointingAt(pass, owner), func(other *tfplan.Change) bool {
		return addsTo(other, owner, d.path)
	})
	for _, item := range came {
		i := slices.IndexFunc(candidates, func(other *tfplan.Change) bool {
			switch {
			case isList:
				return holdsAll(other.After(), item)
			case len(d.path) == 2 && holdsAll(other.After(), attr.List(attr.String(d.path[1]), item)):
				return true // a key and its value, as aws_ec2_tag has them
			}
			return detect.Equivalent(other.After().Get(d.path...), item)
		})
		if i < 0 {
			f.explainsAll = false
		} else if !slices.Contains(f.contributors, candidates[i].Address) {
			f.contributors = append(f.contributors, candidates[i].Address)
		}
	}
	return f
}

// pointingAt lists the other resources that have an object's ID or name in an argument, and that the plan keeps.
func pointingAt(pass *detect.Pass, object *tfplan.Change) []*tfplan.Change {
	type key struct{}
	byValue := detect.Memo(pass, key{}, func() map[string][]*tfplan.Change {
		index := map[string][]*tfplan.Change{}
		for _, change := range lists.Where(pass.Plan.Changes, stays) {
			for _, name := range change.After().Keys() {
				if value := change.After().Get(name); value.Kind() == attr.KindString && value.Text() != "" {
					index[value.Text()] = append(index[value.Text()], change)
				}
			}
		}
		return index
	})
	var others []*tfplan.Change
	seen := map[*tfplan.Change]bool{object: true}
	for _, name := range []string{"id", "name", "arn"} {
		for _, other := range byValue[object.Before().Get(name).Text()] {
			if !seen[other] && pass.ProviderOf(other.Address) == pass.ProviderOf(object.Address) {
				seen[other], others = true, append(others, other)
			}
		}
	}
	return others
}

// addsTo reports whether a resource can set a part of the owner. Its type must include the noun of the owner's type,
// as postgresql_grant_role does, or the name of the attribute, as aws_route does. A resource of the same type must be
// the same object. A resource that only uses the object does not count, even if it has equal values.
func addsTo(other, owner *tfplan.Change, path attr.Path) bool {
	if other.Address.Type == owner.Address.Type {
		return other.Before().Get("id").Text() != "" && detect.Identical(other.Before(), owner.Before())
	}
	nouns, ownNouns := strings.Split(other.Address.Type, "_")[1:], strings.Split(owner.Address.Type, "_")
	return slices.Contains(nouns, ownNouns[len(ownNouns)-1]) || slices.Contains(nouns, strings.TrimSuffix(path[0], "s"))
}

// holdsAll reports whether every string and number of an item occurs somewhere in an object's attributes.
func holdsAll(object, item attr.Value) bool {
	held, wanted := lists.Set(textsOf(object)), textsOf(item.Pruned())
	return len(item.Pruned().Strings()) > 0 &&
		!slices.ContainsFunc(wanted, func(text string) bool { return !held[text] })
}

// textsOf lists the strings and the numbers in a value. Numbers count because two rules may differ only in a port.
func textsOf(value attr.Value) []string {
	if value.Kind() == attr.KindString || value.Kind() == attr.KindNumber {
		return []string{value.Text()}
	}
	parts := append(value.Items(), lists.Map(value.Keys(), func(key string) attr.Value { return value.Get(key) })...)
	return slices.Concat(lists.Map(parts, textsOf)...)
}

// addOverlaps adds the conflicts that follow from the types of two resources, whichever resource was applied last.
func addOverlaps(pass *detect.Pass, conflicts map[addrs.Address][]conflict) {
	if len(pass.Plan.Drift) == 0 {
		return
	}
	for _, contributor := range pass.Plan.Changes {
		if contributor.Address.Data || !stays(contributor) && !contributor.Action.Creates() {
			continue
		}
		for _, r := range overlapsOf(pass, contributor) {
			addr, wasUndone := r.owner.Address, r.wasUndone(pass)
			if pass.IgnoredChanges(addr).Covers(r.path) || !wasUndone && !r.wouldBeUndone() {
				continue
			}
			i := slices.IndexFunc(conflicts[addr], func(f conflict) bool { return slices.Equal(f.path, r.path) })
			if i < 0 {
				i = len(conflicts[addr])
				conflicts[addr] = append(conflicts[addr], conflict{owner: r.owner, path: r.path})
			}
			f := &conflicts[addr][i]
			if wasUndone {
				f.undone = append(f.undone, contributor.Address)
			}
			if !slices.Contains(f.contributors, contributor.Address) {
				f.contributors = append(f.contributors, contributor.Address)
			}
			f.explainsAll = f.explainsAll || r.key != nil || f.isAllAskedFor(pass)
		}
	}
}

// wasUndone reports whether the owner's last apply removed the contributor's addition. If the owner configures
// the same value as the contributor, the two agree, and someone else removed the value.
func (r overlap) wasUndone(pass *detect.Pass) bool {
	outside := pass.Plan.Drifted(r.contributor.Address)
	switch {
	case outside == nil || r.contributor.Action == tfplan.NoOp:
		return false
	case r.key != nil:
		wanted := r.contributor.After().Get(r.key...)
		return !detect.Equivalent(r.owner.After().Get(r.path...), wanted) &&
			!detect.Equivalent(r.owner.Before().Get(r.path...), wanted)
	}
	hasDrifted := outside.Action == tfplan.Delete || len(driftedAttributes(
		pass.IgnoredChanges(r.contributor.Address), outside, r.contributor)) > 0
	return hasDrifted && (r.owner.Action != tfplan.Update || !agrees(r.owner, r.contributor, r.path))
}

// wouldBeUndone reports whether the contributor was applied last, and the owner's plan removes its addition.
func (r overlap) wouldBeUndone() bool {
	live, planned := r.owner.Before().Get(r.path...), r.owner.After().Get(r.path...)
	if r.owner.Action != tfplan.Update || r.contributor.Action.Creates() || planned.IsUnknown() {
		return false
	}
	if r.key != nil {
		wanted := r.contributor.After().Get(r.key...)
		return detect.Equivalent(live, wanted) && !detect.Equivalent(planned, wanted)
	}
	extra, _ := driftedAttribute{live: live}.cameAndWent(planned)
	return slices.ContainsFunc(extra, func(item attr.Value) bool { return holdsAll(r.contributor.After(), item) })
}

// isAllAskedFor reports whether the contributors configure every item that the owner's plan
// removes, and the live value lacks none of the owner's items.
func (f conflict) isAllAskedFor(pass *detect.Pass) bool {
	live, planned := f.owner.Before().Get(f.path...), f.owner.After().Get(f.path...)
	extra, missing := driftedAttribute{live: live}.cameAndWent(planned)
	isStray := func(item attr.Value) bool {
		return !slices.ContainsFunc(f.contributors, func(contributor addrs.Address) bool {
			return holdsAll(pass.Plan.Change(contributor).After(), item)
		})
	}
	return detect.Satisfies(live, planned) ||
		len(extra) > 0 && len(missing) == 0 && !slices.ContainsFunc(extra, isStray)
}

func stays(change *tfplan.Change) bool {
	return !change.Address.Data && (change.Action == tfplan.NoOp || change.Action == tfplan.Update)
}

// agrees reports whether the owner's plan restores an item that the contributor also sets.
func agrees(owner, contributor *tfplan.Change, path attr.Path) bool {
	d := driftedAttribute{live: owner.Before().Get(path...)}
	_, restored := d.cameAndWent(owner.After().Get(path...))
	return slices.ContainsFunc(restored, func(item attr.Value) bool { return holdsAll(contributor.After(), item) })
}

func (f conflict) diff() perpetualDiff {
	contributors, owner := words.Few(words.Of(f.contributors), 3), f.owner.Address
	d := perpetualDiff{
		path: f.path, title: "Two resources set one attribute", remedy: fix.KindIgnore,
		summary: fmt.Sprintf("its %s is also set by %s", f.path, contributors),
		evidence: []string{fmt.Sprintf("an apply of %s removes what is set by %s, and the next apply puts it back",
			owner, contributors)},
		advice: "Set the attribute in one place only.",
	}
	if len(f.undone) > 0 {
		d.evidence = append(d.evidence, fmt.Sprintf("the values set by %s are missing now",
			words.Few(words.Of(f.undone), 3)))
	}
	if configured := f.owner.After().Get(f.path...); !configured.IsZero() {
		d.doubtful = true
		d.advice = fmt.Sprintf("Set the attribute in one place only: either in %s of %s, or in separate resources.",
			f.path, owner)
		d.caveat = fmt.Sprintf("Terraform also stops managing what %s itself sets in %s: %s.",
			owner, f.path, configured)
	}
	if !f.explainsAll {
		d.doubtful = true
		d.evidence = append(d.evidence, fmt.Sprintf("%s has also changed in a way that no resource configures", f.path))
		d.caveat = strings.TrimSpace(d.caveat +
			" The change that no resource configures will stay, and will not be reported again.")
	}
	return d
}
