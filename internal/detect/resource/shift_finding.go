package resource

import (
	"fmt"
	"slices"

	"tfrepair/internal/detect"
	"tfrepair/internal/fix"
	"tfrepair/internal/lists"
	"tfrepair/internal/terraform/addrs"
	"tfrepair/internal/terraform/tfplan"
	"tfrepair/internal/words"
)

const (
	useForEach    = "Use for_each in place of count, so that a change to the list does not affect other instances."
	onlyThisState = "Only this state was changed. Run tfrepair in each other workspace or environment " +
		"before you apply there."
)

func (s *shift) finding(pass *detect.Pass) detect.Finding {
	c := s.leader()
	name, body := c.counted(pass.Config)
	f := detect.Finding{
		Title: "Shifted count", Severity: detect.Warning, Group: "the shift of " + name, Covers: s.covers(),
		Summary: fmt.Sprintf("the list used by the count of %s has shifted, so the next apply would give %s the "+
			"values of another index", name, words.Count(len(s.found.moved()), "object")),
		Evidence: s.evidence(pass), Advice: "Moved blocks cannot express this. " + useForEach,
	}
	if body != nil {
		f.Location = body.Location
	}
	if moved := s.found.moved(); len(moved) > 0 && s.canMove() {
		f.Address = c.at(moved[0])
		f.Sides = detect.Sides{Config: c.at(s.found[moved[0]]).String(), State: f.Address.String()}
	}
	holdsData := func(addr addrs.Address) bool {
		change := pass.Plan.Change(addr)
		return change != nil && change.Action != tfplan.Create && pass.HoldsData(change)
	}
	if slices.ContainsFunc(f.Covers, holdsData) {
		f.Severity = detect.Error
		f.Evidence = append(f.Evidence,
			"these objects hold data, which would be lost or end up under another object's name")
	}
	if s.failure != nil {
		s.describeFailure(&f, name)
	}
	// A run on HCP Terraform uses the stored configuration, and does not accept an override file.
	appliesHere := pass.Remote == nil || pass.Remote.RunsEndpoint == ""
	if s.canMove() {
		s.offer(pass, &f)
	} else if i, found := s.failure.misnamed(s); found && appliesHere && !s.awaitsMovedBlock(pass) {
		s.offerOwnName(i, &f)
	}
	return f
}

// canMove reports whether the values identify every object, and at least one object must move.
func (s *shift) canMove() bool {
	return s.failure == nil || s.failure.changedNothing(s) && len(s.moves.moved()) > 0
}

// offerOwnName offers to undo one rename of a failed apply. The names are restored before the moves, because after
// the moves the wrong names would look like a new shift. Each renamed object becomes the finding's address in turn.
func (s *shift) offerOwnName(i int, f *detect.Finding) {
	own := s.failure.earlier[i]
	f.Address = s.leader().at(i)
	f.Advice = "Do not apply this plan: it would leave objects with each other's names. tfrepair restores the name " +
		"of each renamed object, one at a time, and then moves all the objects in the state. " + useForEach
	f.Fixes = []fix.Fix{{
		Kind: fix.KindApply, Risk: fix.Review, Title: "Restore its original " + s.describe(own),
		Steps: []fix.Step{fix.Apply{
			Intents:  []fix.Intent{{Address: f.Address, Actions: []tfplan.Action{tfplan.Update}}},
			Override: fix.Override{Argument: s.id, Text: own.Get(s.id).Text()},
		}},
		Afterwards: "Do not apply while tfrepair still reports the shift. Run the next fix that it offers.",
	}}
}

// covers lists the instances that the shift touches. After a failed apply that may be any of them.
func (s *shift) covers() []addrs.Address {
	touched := map[int]bool{}
	for _, i := range s.moves.moved() {
		touched[i], touched[s.moves[i]] = true, true
	}
	var covered []addrs.Address
	for _, c := range s.columns {
		for _, change := range c.changes() {
			if s.failure != nil || touched[axesOf(change.Address)[c.axis]] {
				covered = append(covered, change.Address)
			}
		}
	}
	return covered
}

func (s *shift) evidence(pass *detect.Pass) []string {
	c := s.leader()
	having := func(i int) string {
		if len(s.paths) == 0 {
			return ""
		}
		return " (" + s.describe(c.before[i].Before()) + ")"
	}
	var evidence []string
	if s.canMove() {
		evidence = detect.Listed(s.found.moved(), func(i int) string {
			return fmt.Sprintf("%s is now %s%s", c.at(i), c.at(s.found[i]), having(i))
		})
		inTheWay := lists.Where(s.leaving(), func(i int) bool { return s.moves.of(i) != i })
		evidence = append(evidence, detect.Listed(inTheWay, func(i int) string {
			return fmt.Sprintf("%s%s is no longer declared: after the moves, the plan destroys it", c.at(i), having(i))
		})...)
	}
	named := func(columns []*column) string {
		names := lists.Map(columns, func(c *column) string { return c.first.Block().String() })
		return words.Few(slices.Compact(names), detect.MaxListed)
	}
	if len(s.columns) > 1 {
		evidence = append(evidence, "the same indexes of "+named(s.columns[1:])+" move with them")
	}
	if len(s.unrelated) > 0 {
		evidence = append(evidence, "nothing links "+named(s.unrelated)+" to these objects, although "+
			"the count is the same: if those instances shift too, give their moves with --pair")
	}
	if s.dictated {
		evidence = append(evidence, "--pair gives these moves")
	}
	if s.awaitsMovedBlock(pass) {
		evidence = append(evidence, "a moved block is pending for these objects: record it with `"+
			fix.Shell(pass.Engine.Command(), "apply", "-refresh-only")+"`, and run again")
	}
	return evidence
}

func (s *shift) awaitsMovedBlock(pass *detect.Pass) bool {
	return slices.ContainsFunc(s.covers(), func(addr addrs.Address) bool {
		return !pass.Plan.Change(addr).MovedFrom.IsZero()
	})
}

func (s *shift) describeFailure(f *detect.Finding, name string) {
	c := s.leader()
	f.Title, f.Severity, f.Address = "Half-applied shift", detect.Error, c.at(s.failure.refused[0])
	f.Summary = fmt.Sprintf("an apply failed while it gave the instances of %s each other's values, and the next "+
		"apply would continue to do so", name)
	renamed, destroyed := s.failure.effects(s)
	f.Evidence = slices.Concat(detect.Listed(s.failure.refused, func(i int) string {
		return fmt.Sprintf("the update of %s failed, and it still has %s", c.at(i), s.describe(c.before[i].Before()))
	}), words.Lines(slices.Concat(renamed, destroyed), detect.MaxListed), f.Evidence)
	if s.failure.earlier == nil {
		f.Evidence = append(f.Evidence,
			"no state from before that apply is available, so its other effects are unknown")
	}
	if s.canMove() {
		return
	}
	f.Advice = "Do not apply this plan: an object may already have another object's name. Put the list back as it " +
		"was, and apply until the plan is empty, without a tfrepair fix in between. That restores each object's " +
		"name, but does not restore data that was destroyed. Then change the list, and run tfrepair before you " +
		"apply. If you only meant to rename an item, apply again. " + useForEach
}

func (s *shift) offer(pass *detect.Pass, f *detect.Finding) {
	if s.awaitsMovedBlock(pass) {
		return
	}
	step, surplus := s.step(pass)
	f.Evidence = append(f.Evidence, detect.Listed(surplus, func(addr addrs.Address) string {
		return addr.String() + " has an index that an older object needs: after the moves, the plan destroys it"
	})...)
	offered := fix.Fix{
		Kind: fix.KindMove, Risk: fix.Review, Title: "Move them in the state, in one write", Steps: []fix.Step{step},
		Afterwards: onlyThisState + " " + useForEach,
	}
	if s.addsDeletes() || len(surplus) > 0 && s.failure == nil {
		offered.Risk = fix.Destructive
	}
	if doubt := s.doubt(); doubt != "" && !s.dictated {
		offered.Guess, f.Evidence = true, append(f.Evidence, doubt)
		f.Advice = "If these moves are right, choose the fix in the app, or confirm one of them with --pair. " +
			f.Advice
	}
	f.Fixes = []fix.Fix{offered}
}

// addsDeletes reports whether the plan would destroy more objects after the moves than it does now.
func (s *shift) addsDeletes() bool {
	c := s.leader()
	now := lists.Where(c.changes(), func(change *tfplan.Change) bool { return change.Action.Destroys() })
	return len(lists.Where(s.leaving(), func(i int) bool { return c.after[s.moves.of(i)] == nil })) > len(now)
}

// doubt returns the reason why the user must confirm that this is a shift, or "".
func (s *shift) doubt() string {
	switch {
	case s.mayBeRenames():
		return "one item is removed and another is added, " +
			"so you may mean to rename an object that the moves would destroy"
	case !s.isPlain():
		return "those values are not names, so you may only mean to change a setting"
	case len(s.disagreeing) > 0:
		return s.disagreeing[0].first.Block().String() + " is linked to these objects by index, but its values " +
			"do not shift with theirs, so the moves would link each of its instances to a different object"
	}
	return ""
}
