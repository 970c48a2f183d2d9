package resource

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"tfrepair/internal/attr"
	"tfrepair/internal/detect"
	"tfrepair/internal/lists"
	"tfrepair/internal/terraform"
	"tfrepair/internal/terraform/addrs"
	"tfrepair/internal/terraform/hcledit"
	"tfrepair/internal/terraform/tfplan"
)

// maxChain limits how many plans are made to follow renames from a resource to its dependents.
const maxChain = 8

// A rename is a match with the plan in which it was found.
type rename struct {
	match
	plan  *tfplan.Plan
	texts *planTexts
}

func (r rename) deletion() *tfplan.Change { return r.plan.Change(r.from.address) }

// A renameSearch is the data that the pairings of one root's plans share.
type renameSearch struct {
	pass     *detect.Pass
	dictated *userPairs
	// shifted holds the instances that a shift accounts for.
	shifted map[addrs.Address]bool
}

// run pairs the candidates of the plan, and then plans as if those moves were made. It repeats
// this with the creates whose attributes the new plan has made known.
func (s *renameSearch) run(ctx context.Context) (renames []rename, unfollowed error) {
	var overlay terraform.Overlay
	for plan, depth := s.pass.Plan, 1; ; depth++ {
		p := s.pair(plan)
		var unsure []rename
		before := len(renames)
		for _, m := range p.matches {
			if m.isOneToOne() {
				renames = append(renames, rename{m, plan, p.texts})
			} else {
				unsure = append(unsure, rename{m, plan, p.texts})
			}
		}
		switch {
		case !p.waits || len(renames) == before:
		case s.pass.Plan.Saved:
			unfollowed = errNeedsNewPlan
		case !s.pass.Engine.HasMovedBlocks() || depth == maxChain:
			unfollowed = errors.New("those renames can be found only after these moves are made")
		default:
			plan, unfollowed = s.planWith(ctx, &overlay, renames[before:])
			if unfollowed == nil {
				continue
			}
		}
		return append(renames, unsure...), unfollowed
	}
}

func (s *renameSearch) planWith(ctx context.Context, overlay *terraform.Overlay, more []rename) (*tfplan.Plan, error) {
	if err := overlay.Declare(lists.Map(more, func(r rename) hcledit.Block { return r.block() })...); err != nil {
		return nil, err
	}
	plan, err := s.pass.Speculate(ctx, terraform.PlanRequest{Overlay: *overlay, Reuse: s.pass.Refresh()})
	if err == nil && plan.Missing {
		err = fmt.Errorf("a plan with these moves fails: %s", plan.Diagnostics.Errors())
	}
	return plan, err
}

// A pairing is the matches within one plan.
type pairing struct {
	*renameSearch
	plan    *tfplan.Plan
	texts   *planTexts
	deletes []*candidate
	taken   map[addrs.Address]bool
	matches []match
	// waits is set if a delete could yet be paired with a create whose attributes are unknown.
	waits bool
}

func (s *renameSearch) pair(plan *tfplan.Plan) *pairing {
	p := &pairing{
		renameSearch: s, plan: plan, texts: newPlanTexts(s.pass, plan), deletes: deletesOf(s.pass, plan),
		taken: map[addrs.Address]bool{},
	}
	if len(p.deletes) == 0 {
		return p
	}
	maps.Copy(p.taken, s.shifted)
	ready, waiting := createsOf(s.pass, plan, p.deletes)
	p.add(lists.Where(s.dictated.settle(p.free(p.deletes), p.free(slices.Concat(ready, waiting))),
		match.keepsType))
	for from, to := range s.dictated.moves {
		p.taken[from], p.taken[to] = true, true
	}
	p.add(new(matcher).pair(p.free(p.deletes), p.free(ready)))
	p.add(new(matcher).pair(p.free(p.deletes), byName(p.free(slices.Concat(ready, waiting)), p.deletes)))
	p.weighKeys()
	p.settleLookAlikes(ready, waiting)

	kinds := lists.Set(lists.Map(p.free(p.deletes), func(from *candidate) string { return from.kind }))
	p.waits = slices.ContainsFunc(p.free(waiting), func(to *candidate) bool { return kinds[to.kind] })
	return p
}

func (p *pairing) free(candidates []*candidate) []*candidate {
	return lists.Where(candidates, func(c *candidate) bool { return !p.taken[c.address] })
}

func (p *pairing) add(matches []match) {
	for _, m := range matches {
		p.matches, p.taken[m.from.address] = append(p.matches, m), true
		if m.isOneToOne() {
			p.taken[m.to[0].address] = true
		}
	}
}

// settleLookAlikes looks for other evidence for the matches that equal values alone do not decide.
func (p *pairing) settleLookAlikes(ready, waiting []*candidate) {
	open := lists.Where(p.matches, func(m match) bool { return !m.isOneToOne() })
	if len(open) == 0 {
		return
	}
	deletes := lists.Map(open, func(m match) *candidate { return m.from })
	dependents := p.dependents(waiting)
	for _, m := range open {
		p.taken[m.from.address] = false
		if m.basis == byLikeness {
			p.taken[m.to[0].address] = false
		}
	}
	p.matches = lists.Where(p.matches, match.isOneToOne)
	ties := p.throughDependents(deletes, p.free(ready), dependents)
	p.add(ties)
	inModules := p.withTheirModules(p.free(deletes), p.free(ready))
	p.add(inModules)
	// If other instances of the block have changed their keys, an unchanged key is a coincidence.
	rekeyed := map[addrs.Address]bool{}
	for _, m := range slices.Concat(ties, inModules) {
		if lost, _ := changedKeys(m.from.address, m.to[0].address); len(lost) > 0 {
			rekeyed[m.from.address.Block()] = true
		}
	}
	p.add(lists.Where(bySameKey(p.free(deletes), p.free(ready)), func(m match) bool {
		return !rekeyed[m.from.address.Block()]
	}))

	left := map[candidateList][]*candidate{}
	for _, m := range open {
		same := m.list()
		if _, known := left[same]; !known {
			left[same] = p.free(m.to)
		}
		if !p.taken[m.from.address] && len(left[same]) > 0 && !m.replacesKey() {
			m.to, m.basis = left[same], byLikeness // being the last unpaired create is not evidence
			p.add([]match{m})
		}
	}
}

// replacesKey reports whether one key is replaced by another key of the same kind, with no
// evidence of a rename. That is how users replace an object on purpose.
func (m match) replacesKey() bool {
	from, to := m.from.address, m.to[0].address
	return m.basis == byLikeness && (tradesKeys(from, to, attr.KindString) || tradesKeys(from, to, attr.KindNumber))
}

func (m match) block() hcledit.Moved {
	return hcledit.Moved{From: m.from.address.String(), To: m.to[0].address.String()}
}
