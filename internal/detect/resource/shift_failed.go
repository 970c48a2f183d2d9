package resource

import (
	"fmt"
	"slices"
	"strings"

	"tfrepair/internal/attr"
	"tfrepair/internal/detect"
	"tfrepair/internal/lists"
	"tfrepair/internal/terraform/tfplan"
	"tfrepair/internal/terraform/tfstate"
)

// A failedApply is what is known of an apply that stopped in the middle of a shift.
type failedApply struct {
	// refused lists the indexes whose updates failed.
	refused []int
	// earlier holds the objects from before that apply, or is nil if no state has them.
	earlier map[int]attr.Value
}

// failedApplyOf reports whether an apply has failed to update some of a column's
// objects. It returns nil with that if the earlier state shows that they do not shift.
func failedApplyOf(pass *detect.Pass, s *shift) (failure *failedApply, failed bool) {
	c := s.leader()
	refused := lists.Where(indexesOf(c.before), func(i int) bool {
		outside := pass.Plan.Drifted(c.at(i))
		return outside != nil && s.wasRefused(outside, c.after[i])
	})
	if len(refused) == 0 {
		return nil, false
	}
	failure = &failedApply{refused, s.earlierObjects(pass)}
	if failure.earlier != nil && len(s.follow(failure.earlier, c).moved()) == 0 {
		return nil, true
	}
	// Names that changed places outside Terraform look the same, where the ID does not tell.
	if s.id == "" && (len(s.found.moved()) == 0 || len(s.found) == len(c.before) && len(s.found) == len(c.after)) {
		return nil, true
	}
	return failure, true
}

// wasRefused recognises the entry that a failed update leaves. Most providers store
// what was planned even then, so the next refresh shows the old values as drift.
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

// earlierObjects reads the engine's own backup, which is from just before the last apply.
// A stored version of a remote state may be from the middle of one, and is not used.
func (s *shift) earlierObjects(pass *detect.Pass) map[int]attr.Value {
	raw, err := pass.OpenBackend().Backup()
	if err != nil {
		return nil
	}
	backup, err := tfstate.Parse(raw)
	if err != nil || backup.Lineage != pass.State.Lineage || s.id == "" {
		return nil
	}
	var objects map[int]attr.Value
	for _, object := range backup.Current() {
		index, inColumn := axesOf(object.Address)[s.leader().axis]
		switch {
		case !inColumn:
			continue
		case s.contradictsItself(object.Attributes()):
			return nil // the last apply was not the first to fail
		case objects == nil:
			objects = map[int]attr.Value{}
		}
		objects[index] = object.Attributes()
	}
	return objects
}

// harm lists what the apply did to the objects before it failed.
func (f *failedApply) harm(s *shift) (renamed, destroyed []string) {
	c := s.leader()
	for _, i := range indexesOf(f.earlier) {
		switch now := c.before[i]; {
		case now == nil:
			destroyed = append(destroyed, fmt.Sprintf("that apply destroyed %s, which had %s",
				c.at(i), s.describe(f.earlier[i])))
		case s.of(now.Before()) != s.of(f.earlier[i]):
			renamed = append(renamed, fmt.Sprintf("%s has %s now, but is the object that had %s",
				c.at(i), s.describe(now.Before()), s.describe(f.earlier[i])))
		}
	}
	return renamed, destroyed
}

// changedNothing reports whether every object is known to have the values that it had.
// Only then do those values say which object it is.
func (f *failedApply) changedNothing(s *shift) bool {
	if f.earlier != nil {
		renamed, _ := f.harm(s)
		return len(renamed) == 0
	}
	// An update that worked leaves an instance that has just what is declared for it.
	return !slices.ContainsFunc(indexesOf(s.found), func(i int) bool { return s.found[i] == i })
}
