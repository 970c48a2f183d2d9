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

// A shift is the instances of a count taking each other's values, because an item
// came into a list, left it or changed its place.
type shift struct {
	// columns begins with the one whose values show the shift. The others go with it.
	columns []*column
	identity
	// found holds the objects that are still declared, and moves also those that must make room for them.
	found, moves indexMap
	// vacant lists the new indexes of the objects that a failed apply has destroyed.
	vacant []int
	// dictated is set if --pair gave some of the moves.
	dictated bool
	// failure is set if an apply has already tried to carry the shift out.
	failure *failedApply
	// strangers lists the columns with the same count that nothing ties to these.
	strangers []*column
	// dissenters lists the columns that are tied to these, and whose own values do not allow the same moves.
	dissenters []*column
}

func (s *shift) leader() *column { return s.columns[0] }

// findShifts needs no further plan.
func findShifts(ctx context.Context, pass *detect.Pass, dictated *dictation) []*shift {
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

// weight puts first the shift that should lead the others which are tied to it.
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

// shiftIn returns the shift that a column's own values show, or that the user dictates.
func shiftIn(ctx context.Context, pass *detect.Pass, c *column, dictated *dictation) *shift {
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
	// Two sizes that change places are more likely an edit than two objects that do.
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

// withRoomMade sends each object that is no longer declared, and is in another's way,
// to an index beyond the count. The next plan deletes it there.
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
	spare := slices.Max(append(indexesOf(c.after), -1)) + 1
	for _, i := range inTheWay {
		for taken[spare] {
			spare++
		}
		moves[i], taken[spare] = spare, true
	}
	return moves
}

// isPlain reports whether the values that move are what the objects are, and no mere settings.
func (s *shift) isPlain() bool {
	c, moved := s.leader(), s.found.moved()
	replacesOne := slices.ContainsFunc(moved, func(i int) bool {
		return c.before[i].Action == tfplan.Replace || c.after[s.found[i]].Action == tfplan.Replace
	})
	return s.isName || replacesOne || len(moved) > 1 && len(c.before) != len(c.after)
}

// mayBeRenames reports whether an object that seems to leave may be one that seems to
// be new. The plan keeps such an object, so to take it for gone would destroy it.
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

// gather adds the columns that are tied to the shift, directly or by way of each other.
// A password has no values of its own, and only its role says where it belongs.
func (s *shift) gather(pass *detect.Pass, others []*column) {
	for next := 0; next < len(s.columns); next++ {
		others = slices.DeleteFunc(others, func(c *column) bool {
			if !c.isTiedTo(pass, s.columns[next]) {
				return false
			}
			if s.failure != nil || s.agreesWith(pass, c) {
				s.columns = append(s.columns, c)
			} else {
				s.dissenters = append(s.dissenters, c)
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
	s.strangers = lists.Where(others, func(c *column) bool {
		return c.hasIndexesOf(s.leader()) && count(c) == count(s.leader()) && len(identityOf(pass, c).paths) == 0
	})
}

// agreesWith reports whether a column's own values allow it the same moves.
func (s *shift) agreesWith(pass *detect.Pass, c *column) bool {
	for from, to := range identityOf(pass, c).follow(valuesOf(c.before, (*tfplan.Change).Before), c) {
		if s.moves.of(from) != to {
			return false
		}
	}
	return true
}
