package resource

import (
	"context"
	"maps"
	"slices"

	"tfrepair/internal/detect"
	"tfrepair/internal/lists"
	"tfrepair/internal/terraform/addrs"
	"tfrepair/internal/terraform/tfplan"
)

// A shift is a change in which the instances of a count get each other's values, because an
// item was added to a list, removed from it or moved within it.
type shift struct {
	// columns starts with the column whose values show the shift. The other columns move with it.
	columns []*column
	identity
	// found has the objects that are still declared. moves also has the objects that must make room for them.
	found, moves indexMap
	// vacant lists the new indexes of the objects that a failed apply has destroyed.
	vacant []int
	// dictated is set if --pair gave some of the moves.
	dictated bool
	// failure is set if an apply has already tried to carry the shift out.
	failure *failedApply
	// unrelated lists the columns that have the same count, but no link to these columns.
	unrelated []*column
	// disagreeing lists the columns that are linked to these columns, but whose values contradict the moves.
	disagreeing []*column
}

func (s *shift) leader() *column { return s.columns[0] }

// findShifts finds the shifts in the plan. It makes no further plan.
func findShifts(ctx context.Context, pass *detect.Pass, dictated *userPairs) []*shift {
	changesInPlace := func(change *tfplan.Change) bool {
		return (change.Action == tfplan.Update || change.Action == tfplan.Replace) && len(axesOf(change.Address)) > 0
	}
	if len(dictated.moves) == 0 && !slices.ContainsFunc(pass.Plan.Changes, changesInPlace) {
		return nil
	}
	columns, claimed := columnsOf(pass.Plan), map[addrs.Address]bool{}
	isFree := func(c *column) bool {
		return !slices.ContainsFunc(c.changes(), func(change *tfplan.Change) bool { return claimed[change.Address] })
	}
	var candidates, shifts []*shift
	for _, c := range columns {
		if s := shiftIn(ctx, pass, c, dictated); s != nil {
			candidates = append(candidates, s)
		}
	}
	slices.SortStableFunc(candidates, func(a, b *shift) int { return b.weight() - a.weight() })
	for _, s := range candidates {
		if !isFree(s.leader()) {
			continue
		}
		s.gather(pass, lists.Where(columns, func(c *column) bool { return c != s.leader() && isFree(c) }))
		for _, c := range s.columns {
			for _, change := range c.changes() {
				claimed[change.Address] = true
			}
		}
		shifts = append(shifts, s)
	}
	return shifts
}

// weight is highest for the shift that should lead the shifts that are linked to it.
func (s *shift) weight() int {
	const depths = 100
	weight := -s.leader().depth
	for _, holds := range []bool{s.dictated, s.failure != nil, s.id != ""} {
		if holds {
			weight += depths
		}
	}
	return weight
}

// shiftIn returns the shift that a column's values show, or that the user gave with --pair.
func shiftIn(ctx context.Context, pass *detect.Pass, c *column, dictated *userPairs) *shift {
	told := dictated.within(pass, c)
	_, body := c.counted(pass.Config)
	if len(told) == 0 && (!looksUpByIndex(body) || !c.has(tfplan.Update, tfplan.Replace)) {
		return nil
	}
	s := &shift{columns: []*column{c}, identity: identityOf(pass, c), dictated: len(told) > 0}
	s.found = s.follow(valuesOf(c.before, (*tfplan.Change).Before), c)
	if s.dictated {
		taken := lists.Set(slices.Collect(maps.Values(told)))
		maps.DeleteFunc(s.found, func(_, to int) bool { return taken[to] })
		maps.Copy(s.found, told)
	}
	s.moves = withRoomMade(s.found, c)
	if s.dictated {
		return s
	}
	if failure, failed := failedApplyOf(ctx, pass, s); failed {
		s.failure = failure
		if failure == nil {
			return nil
		}
		if failure.earlier != nil && failure.changedNothing(s) {
			s.makeRoomForDestroyed()
		}
		return s
	}
	// If two settings, such as sizes, swap places, that is more likely an edit than a swap of two objects.
	if len(s.found.moved()) == 0 || !s.isPlain() && len(c.before) == len(c.after) {
		return nil
	}
	return s
}

// makeRoomForDestroyed keeps free the new index of each object that the failed apply has destroyed.
// Otherwise the next apply would give its name to the object that is there now.
func (s *shift) makeRoomForDestroyed() {
	c := s.leader()
	for from, to := range s.follow(s.failure.earlier, c) {
		if c.before[from] == nil {
			s.vacant = append(s.vacant, to)
		}
	}
	s.moves = withRoomMade(s.found, c, s.vacant...)
}

// withRoomMade adds a move for each object that is no longer declared and whose index another object
// needs. The object moves to an index beyond the count, where the next plan deletes it.
func withRoomMade(found indexMap, c *column, vacant ...int) indexMap {
	moves, taken := maps.Clone(found), lists.Set(slices.AppendSeq(slices.Clone(vacant), maps.Values(found)))
	var inTheWay []int
	for _, i := range indexesOf(c.before) {
		if _, declared := found[i]; !declared && taken[i] {
			inTheWay = append(inTheWay, i)
		} else if !declared {
			taken[i] = true
		}
	}
	unused := slices.Max(append(indexesOf(c.after), -1)) + 1
	for _, i := range inTheWay {
		for taken[unused] {
			unused++
		}
		moves[i], taken[unused] = unused, true
	}
	return moves
}

// isPlain reports whether the values that move identify the objects, and are not only settings.
func (s *shift) isPlain() bool {
	c, moved := s.leader(), s.found.moved()
	replacesOne := slices.ContainsFunc(moved, func(i int) bool {
		return c.before[i].Action == tfplan.Replace || c.after[s.found[i]].Action == tfplan.Replace
	})
	return s.isName || replacesOne || len(moved) > 1 && len(c.before) != len(c.after)
}

// mayBeRenames reports whether an object that seems to be removed may only get a new name. The plan
// updates such an object in place, so treating it as removed would destroy it.
func (s *shift) mayBeRenames() bool {
	c := s.leader()
	return len(s.found)+len(s.vacant) < len(c.after) && slices.ContainsFunc(s.leaving(), func(i int) bool {
		return c.before[i].Action == tfplan.Update
	})
}

// leaving lists the old indexes of the objects whose values are no longer declared.
func (s *shift) leaving() []int {
	return lists.Where(indexesOf(s.leader().before), func(i int) bool {
		_, declared := s.found[i]
		return !declared
	})
}

// gather adds the columns that are linked to the shift, directly or through each other. For example, a
// password has no identifying values, and only its role shows which index it belongs at.
func (s *shift) gather(pass *detect.Pass, others []*column) {
	for next := 0; next < len(s.columns); next++ {
		others = slices.DeleteFunc(others, func(c *column) bool {
			if !c.isTiedTo(pass, s.columns[next]) {
				return false
			}
			if s.failure != nil || s.agreesWith(pass, c) {
				s.columns = append(s.columns, c)
			} else {
				s.disagreeing = append(s.disagreeing, c)
			}
			return true
		})
	}
	count := func(c *column) string {
		if _, body := c.counted(pass.Config); body != nil && body.Arguments["count"] != nil {
			return body.Arguments["count"].Source()
		}
		return ""
	}
	s.unrelated = lists.Where(others, func(c *column) bool {
		return c.hasIndexesOf(s.leader()) && count(c) == count(s.leader()) && len(identityOf(pass, c).paths) == 0
	})
}

// agreesWith reports whether a column's values are consistent with the shift's moves.
func (s *shift) agreesWith(pass *detect.Pass, c *column) bool {
	for from, to := range identityOf(pass, c).follow(valuesOf(c.before, (*tfplan.Change).Before), c) {
		if s.moves.of(from) != to {
			return false
		}
	}
	return true
}
