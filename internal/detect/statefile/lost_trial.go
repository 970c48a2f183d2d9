package statefile

import (
	"context"
	"slices"

	"tfrepair/internal/detect"
	"tfrepair/internal/lists"
	"tfrepair/internal/progress"
	"tfrepair/internal/terraform"
	"tfrepair/internal/terraform/addrs"
	"tfrepair/internal/terraform/tfplan"
	"tfrepair/internal/terraform/tfstate"
)

// tryEntries makes a speculative plan with the entries restored, which shows whether their objects still
// exist. The plan cannot show that for a password or a key, whose refresh calls no server.
func (s *search) tryEntries(ctx context.Context) {
	tried := lists.Where(s.entries, func(e *entry) bool { return e.leftOut == "" && e.status != disputed })
	plan := &tfplan.Plan{Missing: true}
	if s.needsPlan(tried) {
		progress.Say(ctx, progress.Phase, "Trying the entries of an earlier version")
		// If this plan fails, no entry is confirmed or excluded. The executor still proves the fix.
		if made, err := s.planWith(ctx, tried); err == nil {
			plan = made
		}
	}
	for _, entries := range lists.GroupBy(tried, lossOf) {
		s.judge(entries, plan)
	}
	s.keepSecretsInUse(plan)
	s.findConsumers(plan)
}

// needsPlan reports whether a plan could change what is reported as an error, or could show why entries were lost.
func (s *search) needsPlan(entries []*entry) bool {
	mayShowSomething := func(e *entry) bool {
		return e.status == rolledBack || !detect.IsLogical(e.Address.Type) || s.Plan.Change(e.Address) == nil
	}
	mayMatter := func(e *entry) bool { return s.needsError(e) || e.loss.cause == unknownCause }
	return slices.ContainsFunc(entries, mayShowSomething) && slices.ContainsFunc(entries, mayMatter)
}

func (s *search) planWith(ctx context.Context, entries []*entry) (*tfplan.Plan, error) {
	editor, err := s.State.Edit()
	if err != nil {
		return nil, err
	}
	for _, e := range entries {
		if err := editor.Copy(e.loss.Before, e.Address); err != nil {
			return nil, err
		}
	}
	state, err := editor.State()
	if err != nil {
		return nil, err
	}
	overlay := terraform.Overlay{State: state}
	// The rule reads only the entries' changes and the objects' refreshed values. An object that need not be
	// read again has its stored values, so a plan of the other objects says as much as a whole plan.
	if targets := s.outdatedIn(state); len(targets) > 0 {
		plan, err := s.Speculate(ctx, terraform.PlanRequest{Overlay: overlay, Targets: targets})
		isUnplanned := func(e *entry) bool { return plan.Change(e.Address) == nil }
		if err != nil || !plan.Failed() && !slices.ContainsFunc(entries, isUnplanned) {
			return plan, err
		}
	}
	return s.Speculate(ctx, terraform.PlanRequest{Overlay: overlay, Reuse: s.Refresh()})
}

// outdatedIn returns the objects of a state that the diagnosis has not found unchanged, and their dependents. It
// returns nil if a plan with those targets would save little.
func (s *search) outdatedIn(state *tfstate.State) []addrs.Address {
	if rereads := s.Refresh().Rereads(state); rereads != nil {
		if targets, worthwhile := rereads.Targets(); worthwhile {
			return targets
		}
	}
	return nil
}

// judge excludes the entries of one loss that the speculative plan shows should not be restored.
func (s *search) judge(entries []*entry, plan *tfplan.Plan) {
	var alive, gone bool
	renamed := lists.Set(s.formerNames())
	for _, e := range entries {
		change, now := plan.Change(e.Address), s.Plan.Change(e.Address)
		switch {
		case change == nil:
		case change.Action == tfplan.Create:
			e.leftOut, gone = "its object no longer exists", true
		case change.Action == tfplan.Delete && renamed[e.Address]:
			// The entry must be restored before resource-renamed can move it to its new address.
		case change.Action == tfplan.Delete || change.Action == tfplan.Forget:
			e.leftOut = "it is no longer declared"
		case isReplacedOutside(plan.Drifted(e.Address)):
			e.leftOut, gone = "another object has replaced it", true
		case e.status == rolledBack && change.Action.Destroys() && now != nil && now.Action.Idle():
			e.leftOut = "the configuration was rolled back too"
		case plan.Drifted(e.Address) != nil && !change.Action.Idle():
			// The object may be only the remains of a destroy, such as a deleted KV v2 secret's metadata.
		case !detect.IsLogical(e.Address.Type):
			alive = true
		}
	}
	switch l := entries[0].loss; {
	case s.Past.From != "":
	case gone && !alive && (l.cause == unknownCause || l.cause == deleted):
		l.cause = applied // the objects that exist only in the state were destroyed with the others
	case alive && !gone && l.cause == unknownCause && !l.looksDestroyed():
		l.cause = objectsRemain
	}
}

// isReplacedOutside reports whether a refresh found an object with other IDs at the entry's path or name.
func isReplacedOutside(drift *tfplan.Change) bool {
	if drift == nil || drift.Action != tfplan.Update {
		return false
	}
	differs := func(name string) bool {
		before, after := drift.Before().Get(name).Text(), drift.After().Get(name).Text()
		return before != "" && after != "" && before != after
	}
	return differs("arn") || slices.ContainsFunc(serverIDs, differs)
}
