package resource

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"tfrepair/internal/attr"
	"tfrepair/internal/detect"
	"tfrepair/internal/lists"
	"tfrepair/internal/terraform/tfhistory"
	"tfrepair/internal/terraform/tfplan"
	"tfrepair/internal/terraform/tfstate"
)

// A failedApply is what is known of an apply that stopped in the middle of a shift.
type failedApply struct {
	// refused lists the indexes whose updates failed.
	refused []int
	// earlier has the objects from before that apply. It is nil if no version of the state has them.
	earlier map[int]attr.Value
}

// failedApplyOf reports whether an apply failed to update some of a column's objects. It
// returns nil and true if an apply failed, but the objects are not shifted.
func failedApplyOf(ctx context.Context, pass *detect.Pass, s *shift) (failure *failedApply, failed bool) {
	c := s.leader()
	refused := lists.Where(indexesOf(c.before), func(i int) bool {
		outside := pass.Plan.Drifted(c.at(i))
		return outside != nil && s.wasRefused(outside, c.after[i])
	})
	if len(refused) == 0 {
		return nil, false
	}
	// The values of a failed update stay in the entry until the next apply, even after the moves are made.
	isMisplaced := func(i int) bool {
		to, isDeclared := s.found[i]
		return !isDeclared || to != i
	}
	if len(s.found.moved()) == 0 && !slices.ContainsFunc(refused, isMisplaced) {
		return nil, true
	}
	failure = &failedApply{refused, s.earlierObjects(ctx, pass)}
	if failure.earlier != nil && len(s.follow(failure.earlier, c).moved()) == 0 {
		return nil, true
	}
	// If the name is not the ID, names that were swapped outside Terraform look the same as a failed apply.
	if s.id == "" && (len(s.found.moved()) == 0 || len(s.found) == len(c.before) && len(s.found) == len(c.after)) {
		return nil, true
	}
	return failure, true
}

// wasRefused recognises the entry that a failed update leaves. Most providers store the planned values
// even when the update fails, so the next refresh shows the old values as drift.
func (s *shift) wasRefused(outside, planned *tfplan.Change) bool {
	stored, live := outside.Before(), outside.After()
	switch {
	case outside.Action != tfplan.Update, s.of(stored) == s.of(live):
		return false
	case s.id != "":
		return s.contradictsItself(stored) && stored.Get("id").Text() == live.Get("id").Text()
	}
	return planned != nil && s.of(stored) == s.of(planned.After())
}

func (s *shift) contradictsItself(entry attr.Value) bool {
	plain := func(name string) string { return strings.Trim(entry.Get(name).Text(), "/") }
	return s.id != "" && !strings.EqualFold(plain(s.id), plain("id"))
}

// These limit the search for the state from before the failed apply.
const (
	maxVersions  = 20
	longestApply = time.Hour
)

// earlierObjects returns the column's objects from before the failed apply, or nil if no version of the state has
// them. A version without a failed update may still be from the middle of that apply, or from a targeted apply just
// before it. Such a version is recognised by a renamed object that is now declared at another index.
func (s *shift) earlierObjects(ctx context.Context, pass *detect.Pass) (earlier map[int]attr.Value) {
	if s.id == "" {
		return nil
	}
	timeline, err := tfhistory.Open(ctx, pass.History(), maxVersions)
	if err != nil {
		return nil
	}
	failed, written := timeline.Versions[0].Written, time.Time{}
	for at := 1; at < min(len(timeline.Versions), maxVersions); at++ {
		state, err := timeline.Read(ctx, at)
		if err != nil || state.Lineage != pass.State.Lineage {
			break
		}
		objects := s.objectsIn(state)
		switch hasFailed := slices.ContainsFunc(slices.Collect(maps.Values(objects)), s.contradictsItself); {
		case hasFailed && earlier == nil:
			failed = timeline.Versions[at].Written
			continue
		case hasFailed, len(objects) == 0:
			return earlier
		case earlier != nil && (failed.Sub(written) > longestApply || !s.leadsTo(objects, earlier)):
			return earlier
		}
		earlier, written = objects, timeline.Versions[at].Written
	}
	return earlier
}

func (s *shift) objectsIn(state *tfstate.State) map[int]attr.Value {
	objects := map[int]attr.Value{}
	for _, object := range state.Current() {
		if index, inColumn := axesOf(object.Address)[s.leader().axis]; inColumn {
			objects[index] = object.Attributes()
		}
	}
	return objects
}

// leadsTo reports whether this shift explains every difference between two versions of the column.
func (s *shift) leadsTo(older, newer map[int]attr.Value) bool {
	c := s.leader()
	places, held := s.follow(older, c), s.indexes(older)
	for _, i := range slices.Concat(indexesOf(older), indexesOf(newer)) {
		_, isDeclared := places[i]
		was, is := s.of(older[i]), s.of(newer[i])
		switch _, wasHeld := held[is]; {
		case was == is:
		case is == "" && c.after[i] == nil && isDeclared: // it was destroyed at the end of the list
		case was != "" && c.after[i] != nil && is == s.of(c.after[i].After()) && (isDeclared || wasHeld):
		default:
			return false
		}
	}
	return true
}

// effects lists what the apply did to the objects before it failed.
func (f *failedApply) effects(s *shift) (renamed, destroyed []string) {
	c := s.leader()
	for _, i := range indexesOf(f.earlier) {
		switch now := c.before[i]; {
		case now == nil:
			destroyed = append(destroyed, fmt.Sprintf("that apply destroyed %s, which had %s",
				c.at(i), s.describe(f.earlier[i])))
		case s.of(now.Before()) != s.of(f.earlier[i]):
			renamed = append(renamed, fmt.Sprintf("%s now has %s, but it had %s before that apply",
				c.at(i), s.describe(now.Before()), s.describe(f.earlier[i])))
		}
	}
	return renamed, destroyed
}

// changedNothing reports whether every object is known to have the same values as before the
// failed apply. Only then do the values identify the objects.
func (f *failedApply) changedNothing(s *shift) bool {
	if f.earlier != nil {
		renamed, _ := f.effects(s)
		return len(renamed) == 0
	}
	// After a successful update, an instance has exactly the values that are declared for its index.
	return !slices.ContainsFunc(indexesOf(s.found), func(i int) bool { return s.found[i] == i })
}

// misnamed returns the index of an object that the apply renamed, and whose original name is not in use. It finds
// none if something else has also renamed an object, because the earlier state is then not reliable enough.
func (f *failedApply) misnamed(s *shift) (index int, found bool) {
	c := s.leader()
	held := s.indexes(valuesOf(c.before, (*tfplan.Change).Before))
	for _, i := range indexesOf(f.earlier) {
		if c.before[i] == nil || s.of(c.before[i].Before()) == s.of(f.earlier[i]) {
			continue
		}
		live, name := c.before[i].Before(), f.earlier[i].Get(s.id)
		if c.after[i] == nil || s.of(live) != s.of(c.after[i].After()) || live.Get(s.id).IsSensitive() ||
			s.of(live.With(s.id, name)) != s.of(f.earlier[i]) {
			return 0, false
		}
		if _, isTaken := held[s.of(f.earlier[i])]; !isTaken && !found {
			index, found = i, true
		}
	}
	return index, found
}
