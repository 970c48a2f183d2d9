package resource

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"tfrepair/internal/attr"
	"tfrepair/internal/detect"
	"tfrepair/internal/lists"
	"tfrepair/internal/terraform/addrs"
	"tfrepair/internal/terraform/tfplan"
)

// A dependent is a resource whose old object and new block are both known.
type dependent struct {
	was *tfplan.Change
	is  addrs.Address
}

func (d dependent) hasMoved() bool { return storedAt(d.was) != d.is }

// dependents lists the resources that may help to pair objects with equal arguments.
func (p *pairing) dependents(waiting []*candidate) []dependent {
	var found []dependent
	for _, change := range p.plan.Changes {
		if change.Action == tfplan.Update || change.Action == tfplan.Replace {
			found = append(found, dependent{change, change.Address})
		}
	}
	// A create that waits for an unknown value cannot be paired yet, but its name may show its likely match.
	likely := lists.Where(new(matcher).pair(p.free(p.deletes), p.free(waiting)), func(m match) bool {
		return m.isOneToOne() && len(p.texts.distinct(m.to[0])) > 0 &&
			(keyChange(m.from.address, m.to[0].address) == "" || p.texts.identify(m))
	})
	for _, m := range slices.Concat(p.matches, likely) {
		if m.isOneToOne() {
			found = append(found, dependent{p.plan.Change(m.from.address), m.to[0].address})
		}
	}
	return found
}

// throughDependents pairs a delete with a create if a dependent's argument has a value that the deleted
// object generated, and the configuration now takes that argument from the created object.
func (p *pairing) throughDependents(deletes, creates []*candidate, dependents []dependent) []match {
	byAddress, byKind := map[addrs.Address]*candidate{}, map[string]*generators{}
	for _, to := range creates {
		byAddress[to.address] = to
	}
	for _, from := range deletes {
		if byKind[from.kind] == nil {
			byKind[from.kind] = &generators{byValue: map[string]map[string][]*candidate{}}
		}
		byKind[from.kind].all = append(byKind[from.kind].all, from)
	}
	var ties []match
	for _, d := range dependents {
		object := p.pass.State.Object(storedAt(d.was))
		if object == nil {
			continue
		}
		for _, flow := range p.pass.Configured(d.is).Flows {
			to := byAddress[flow.From]
			if to == nil || flow.Attribute == "" || !to.values[0].Get(flow.Attribute).IsUnknown() {
				continue
			}
			held := textsIn(attr.List(d.was.Before().Get(flow.Argument[0]), object.Attributes().Get(flow.Argument[0])))
			for _, from := range byKind[to.kind].of(flow.Attribute, held) {
				// A move in the state drops the recorded dependencies, so they are required only for a short value.
				isChance := len(from.values[0].Get(flow.Attribute).Text()) < minGenerated &&
					!slices.Contains(object.Dependencies, storedAt(p.plan.Change(from.address)).Block().String())
				// If the dependent keeps its address and switches from one key to another, its value is being rotated.
				rotates := !d.hasMoved() && tradesKeys(from.address, to.address, attr.KindString)
				if from.agreesWith(to) && !isChance && !rotates {
					tie := settled(from, to, byDependent)
					tie.through = d.is
					ties = append(ties, tie)
				}
			}
		}
	}
	return undisputed(ties)
}

// generators are the deletes of one kind.
type generators struct {
	all     []*candidate
	byValue map[string]map[string][]*candidate // by an attribute's name and its text
}

// minGenerated is the shortest length at which two equal values are not a coincidence.
const minGenerated = 8

// of returns the deletes whose attribute equals one of the texts. If there are none, it
// returns the deletes whose attribute is a substring of one of the texts.
func (g *generators) of(attribute string, texts []string) (found []*candidate) {
	if g == nil {
		return nil
	}
	if g.byValue[attribute] == nil {
		g.byValue[attribute] = map[string][]*candidate{}
		for _, from := range g.all {
			text := from.values[0].Get(attribute).Text()
			g.byValue[attribute][text] = append(g.byValue[attribute][text], from)
		}
	}
	for _, text := range texts {
		found = append(found, g.byValue[attribute][text]...)
	}
	if len(found) > 0 {
		return found
	}
	return lists.Where(g.all, func(from *candidate) bool {
		value := from.values[0].Get(attribute).Text()
		holds := func(text string) bool { return strings.Contains(text, value) }
		return len(value) >= minGenerated && slices.ContainsFunc(texts, holds)
	})
}

// textsIn also looks inside JSON documents, where a value may be escaped.
func textsIn(v attr.Value) []string {
	var texts []string
	for _, part := range append(v.Items(),
		lists.Map(v.Keys(), func(name string) attr.Value { return v.Get(name) })...) {
		texts = append(texts, textsIn(part)...)
	}
	if strings.HasPrefix(v.Text(), "{") {
		texts = append(texts, textsIn(attr.OfJSON([]byte(v.Text())))...)
	}
	if v.Text() != "" {
		texts = append(texts, v.Text())
	}
	return texts
}

func (e *candidate) agreesWith(to *candidate) bool {
	return e.kind == to.kind &&
		slices.ContainsFunc(e.values, func(v attr.Value) bool { return detect.Satisfies(v, to.values[0]) })
}

// undisputed removes duplicate matches, and then every match whose delete or create is also in another match.
func undisputed(ties []match) []match {
	type ends struct{ from, to *candidate }
	distinct := lists.Map(lists.GroupBy(ties, func(m match) ends { return ends{m.from, m.to[0]} }),
		func(same []match) match { return same[0] })
	claims := map[*candidate]int{}
	for _, m := range distinct {
		claims[m.from]++
		claims[m.to[0]]++
	}
	return lists.Where(distinct, func(m match) bool { return claims[m.from] == 1 && claims[m.to[0]] == 1 })
}

// withTheirModules pairs the objects that have the same relative address in a module instance that has moved.
// Every object that is known to leave the old instance must go to the same new instance.
func (p *pairing) withTheirModules(deletes, creates []*candidate) []match {
	type movedInstance struct {
		addrs.Address
		module addrs.Module
	}
	former := p.formerAddresses()
	movedInstances, isSplit := map[addrs.Module]movedInstance{}, map[addrs.Module]bool{}
	for _, to := range slices.SortedFunc(maps.Keys(former), addrs.Address.Compare) {
		old, now := former[to].Module.Calls(), to.Module.Calls()
		for len(old) > 0 && len(now) > 0 && old[len(old)-1] == now[len(now)-1] {
			old, now = old[:len(old)-1], now[:len(now)-1]
		}
		left, entered := addrs.ModuleOf(old), addrs.ModuleOf(now)
		if first, seen := movedInstances[left]; seen {
			isSplit[left] = isSplit[left] || first.module != entered
		} else if left != "" && entered != "" {
			movedInstances[left] = movedInstance{to, entered}
		}
	}
	byAddress := map[addrs.Address]*candidate{}
	for _, to := range creates {
		byAddress[to.address] = to
	}
	var ties []match
	for _, from := range deletes {
		calls := from.address.Module.Calls()
		for depth := 1; depth <= len(calls); depth++ {
			left, moved := addrs.ModuleOf(calls[:depth]), from.address
			w, known := movedInstances[left]
			moved.Module = addrs.ModuleOf(slices.Concat(w.module.Calls(), calls[depth:]))
			if to := byAddress[moved]; known && !isSplit[left] && to != nil && from.agreesWith(to) {
				tie := settled(from, to, byModule)
				tie.through = w.Address
				ties = append(ties, tie)
			}
		}
	}
	return undisputed(ties)
}

// bySameKey pairs objects that exist only in the state, which often differ only in their keys. The two objects must
// agree in their values. No other object may have the same keys, or the same keys and name.
func bySameKey(deletes, creates []*candidate) []match {
	var matches []match
	taken := map[*candidate]bool{}
	for _, withName := range []bool{true, false} {
		originals := map[*candidate]*candidate{}
		keyed := func(candidates []*candidate) (copies []*candidate) {
			for _, c := range candidates {
				keys := lists.Map(keysIn(c.address), attr.Value.Text)
				if withName {
					keys = append(keys, c.address.Name)
				}
				if len(keys) > 0 && !taken[c] && detect.IsLogical(c.address.Type) {
					copies = append(copies, &candidate{c.address, fmt.Sprintf("%s %q", c.kind, keys), c.values})
					originals[copies[len(copies)-1]] = c
				}
			}
			return copies
		}
		for _, m := range new(matcher).pair(keyed(deletes), keyed(creates)) {
			if from, to := originals[m.from], originals[m.to[0]]; m.isOneToOne() {
				matches, taken[from], taken[to] = append(matches, settled(from, to, byKey)), true, true
			}
		}
	}
	return matches
}
