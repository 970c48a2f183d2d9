package resource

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

// A fight is an attribute that its own resource sets whole, while other resources add to it.
// The applies take turns: one removes what the rivals added, and the next has them add it again.
type fight struct {
	owner  *tfplan.Change
	path   attr.Path
	rivals []addrs.Address
	// undone holds the rivals whose work the last apply removed.
	undone []addrs.Address
	// explainsAll is unset if the attribute has also changed in a way that no rival asks for.
	explainsAll bool
}

// fightsOf finds the fights of the plan, by their owners.
func fightsOf(pass *detect.Pass) map[addrs.Address][]fight {
	type key struct{}
	return detect.Memo(pass, key{}, func() map[addrs.Address][]fight {
		fights := map[addrs.Address][]fight{}
		for _, outside := range pass.Plan.Drift {
			planned := pass.Plan.Change(outside.Address)
			if planned == nil || planned.Action != tfplan.Update || outside.Address.Data {
				continue
			}
			for _, d := range driftedAttributes(pass.IgnoredChanges(outside.Address), outside, planned) {
				if f := fightOver(pass, planned, d); len(f.rivals) > 0 {
					fights[outside.Address] = append(fights[outside.Address], f)
				}
			}
		}
		addKnownFights(pass, fights)
		return fights
	})
}

// fightOver looks for the resources that ask for what an attribute has gained.
func fightOver(pass *detect.Pass, owner *tfplan.Change, d driftedAttribute) fight {
	came, went := d.cameAndWent(d.configured)
	f := fight{owner: owner, path: d.path, explainsAll: len(went) == 0}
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
		} else if !slices.Contains(f.rivals, candidates[i].Address) {
			f.rivals = append(f.rivals, candidates[i].Address)
		}
	}
	return f
}

// pointingAt lists the other resources that have an object's ID or name in an argument, and will stay.
func pointingAt(pass *detect.Pass, object *tfplan.Change) []*tfplan.Change {
	type key struct{}
	byValue := detect.Memo(pass, key{}, func() map[string][]*tfplan.Change {
		index := map[string][]*tfplan.Change{}
		for _, change := range pass.Plan.Changes {
			if change.Address.Data || change.Action != tfplan.NoOp && change.Action != tfplan.Update {
				continue
			}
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

// addsTo reports whether a resource is of a kind that sets a part of another: its type names
// the other's, as postgresql_grant_role does, or names the attribute, as aws_route does. One of the
// same type does if it is the same object. A mere user of the object, with equal values, does not.
func addsTo(other, owner *tfplan.Change, path attr.Path) bool {
	if other.Address.Type == owner.Address.Type {
		return other.Before().Get("id").Text() != "" && detect.Identical(other.Before(), owner.Before())
	}
	nouns, ownNouns := strings.Split(other.Address.Type, "_")[1:], strings.Split(owner.Address.Type, "_")
	return slices.Contains(nouns, ownNouns[len(ownNouns)-1]) || slices.Contains(nouns, strings.TrimSuffix(path[0], "s"))
}

// holdsAll reports whether an object has every text and number of an item somewhere among its attributes.
func holdsAll(object, item attr.Value) bool {
	held, wanted := lists.Set(textsOf(object)), textsOf(item.Pruned())
	return len(item.Pruned().Strings()) > 0 &&
		!slices.ContainsFunc(wanted, func(text string) bool { return !held[text] })
}

// textsOf lists the strings and the numbers in a value. Two rules may differ in nothing but a port.
func textsOf(value attr.Value) []string {
	if value.Kind() == attr.KindString || value.Kind() == attr.KindNumber {
		return []string{value.Text()}
	}
	parts := append(value.Items(), lists.Map(value.Keys(), func(key string) attr.Value { return value.Get(key) })...)
	return slices.Concat(lists.Map(parts, textsOf)...)
}

// A knownFight is a pair of types that always fight. In every second plan only the
// rival has a diff, and nothing in that plan shows who undid it.
type knownFight struct {
	owner, attribute string
	// pointer is the rival's argument that has the owner's ID, and unless is the owner's flag that gives way.
	pointer, unless string
}

var knownFights = map[string]knownFight{
	"postgresql_grant_role": {"postgresql_role", "roles", "role", ""},
	"vault_identity_group_member_entity_ids": {
		"vault_identity_group", "member_entity_ids", "group_id", "external_member_entity_ids",
	},
	"vault_identity_group_member_group_ids": {
		"vault_identity_group", "member_group_ids", "group_id", "external_member_group_ids",
	},
	"vault_identity_group_policies":  {"vault_identity_group", "policies", "group_id", "external_policies"},
	"vault_identity_entity_policies": {"vault_identity_entity", "policies", "entity_id", "external_policies"},
}

// addKnownFights adds those in which the owner had the last word.
func addKnownFights(pass *detect.Pass, fights map[addrs.Address][]fight) {
	for _, outside := range pass.Plan.Drift {
		known, ok := knownFights[outside.Address.Type]
		planned := pass.Plan.Change(outside.Address)
		if !ok || planned == nil || !planned.Action.Creates() && planned.Action != tfplan.Update {
			continue
		}
		path, id := attr.Path{known.attribute}, outside.Before().Get(known.pointer)
		for _, owner := range pass.Plan.Changes {
			addr := owner.Address
			if addr.Type != known.owner || addr.Data || owner.Action != tfplan.NoOp && owner.Action != tfplan.Update ||
				!detect.Identical(owner.Before().Get("id"), id) || owner.After().Get(known.unless).True() ||
				pass.IgnoredChanges(addr).Covers(path) || pass.ProviderOf(addr) != pass.ProviderOf(outside.Address) {
				continue
			}
			// An owner that lists the same items agrees with its rival, so someone else has removed them.
			if pass.Config.Resource(addr) == nil || owner.Action == tfplan.Update && agrees(owner, planned, path) {
				continue
			}
			i := slices.IndexFunc(fights[addr], func(f fight) bool { return slices.Equal(f.path, path) })
			if i < 0 {
				alone := detect.Satisfies(owner.Before().Get(path...), owner.After().Get(path...))
				i, fights[addr] = len(fights[addr]),
					append(fights[addr], fight{owner: owner, path: path, explainsAll: alone})
			}
			f := &fights[addr][i]
			f.undone = append(f.undone, outside.Address)
			if !slices.Contains(f.rivals, outside.Address) {
				f.rivals = append(f.rivals, outside.Address)
			}
		}
	}
}

// agrees reports whether the owner's plan brings back an item that the rival sets too.
func agrees(owner, rival *tfplan.Change, path attr.Path) bool {
	d := driftedAttribute{live: owner.Before().Get(path...)}
	_, restored := d.cameAndWent(owner.After().Get(path...))
	return slices.ContainsFunc(restored, func(item attr.Value) bool { return holdsAll(rival.After(), item) })
}

func (f fight) diff() endlessDiff {
	rivals, owner := words.Few(words.Of(f.rivals), 3), f.owner.Address
	d := endlessDiff{
		path: f.path, title: "Two resources set one thing", remedy: fix.KindIgnore,
		summary: fmt.Sprintf("its %s is also set by %s", f.path, rivals),
		evidence: []string{fmt.Sprintf("an apply of %s takes away what is set by %s, and the next apply puts it back",
			owner, rivals)},
		advice: "Set it in one place only.",
	}
	if configured := f.owner.After().Get(f.path...); !configured.IsZero() {
		d.doubtful = true
		d.caveat = fmt.Sprintf("Terraform also stops managing what %s itself sets in %s: %s.",
			owner, f.path, configured)
	}
	if !f.explainsAll {
		d.doubtful = true
		d.evidence = append(d.evidence, fmt.Sprintf("%s has also changed in a way that no resource asks for", f.path))
		d.caveat = strings.TrimSpace(d.caveat +
			" The change that no resource asks for will stay, and will not be reported again.")
	}
	return d
}
