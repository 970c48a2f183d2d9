package executor

import (
	"context"
	"slices"

	"tfrepair/internal/attr"
	"tfrepair/internal/fix"
	"tfrepair/internal/fix/journal"
	"tfrepair/internal/terraform"
	"tfrepair/internal/terraform/tfplan"
)

type refresh struct{ fix.Refresh }

func (s refresh) effect() effect {
	if len(s.Outputs) > 0 {
		return effect{
			objects: s.Targets, state: true, irreversible: "a saved output stays, since other roots may have read it",
		}
	}
	return onState(journal.Reinstate, s.Targets...)
}

func (s refresh) preview(ctx context.Context, k *task) error {
	if s.Place != "" && s.Place != k.target.Snapshot.Place() {
		return ErrUnknownRoot.About(string(s.In()),
			"the root %s no longer uses the state that this root reads",
			s.In())
	}
	saved, err := s.plan(ctx, k.target)
	if err == nil {
		k.willApply(saved)
	}
	return err
}

func (s refresh) run(ctx context.Context, k *task) error {
	return k.applyAsPreviewed(ctx, func() (*savedPlan, error) { return s.plan(ctx, k.target) })
}

func (s refresh) plan(ctx context.Context, t *target) (*savedPlan, error) {
	plan, err := t.speculate(ctx, terraform.PlanRequest{Targets: s.Targets, RefreshOnly: true})
	if err != nil {
		return nil, err
	}
	saved := t.savedPlan(plan, true)
	for _, drift := range plan.Drift {
		if !drift.MovedFrom.IsZero() {
			saved.changes = append(saved.changes, describeMove(drift))
		}
		if diff := drift.Diff(); len(diff) > 0 {
			saved.changes = append(saved.changes, t.round.describe(drift.Address.String(), "refresh", diff))
		}
	}
	saved.changes = append(saved.changes, t.round.describeAll(plan.Changes)...)
	saved.reviewReasons, err = guardRefresh(plan, s.Refresh)
	if err != nil || len(s.Outputs) == 0 && !s.Moves {
		return saved, err
	}
	for _, output := range plan.Outputs {
		if value := attr.Diff(outputValue(output.Before()), outputValue(output.After())); len(value) > 0 {
			saved.changes = append(saved.changes, t.round.describe("output."+output.Name, "save", value))
		}
	}
	return saved, guardOutputs(plan, s.Outputs)
}

func outputValue(value attr.Value) attr.Value {
	return attr.Object(map[string]attr.Value{"value": value})
}

// guardOutputs passes a plan that removes no output, since other roots may read it. If any outputs are wanted,
// the plan must give each a value and must change no other output. Such a change may come from a variable that
// this run does not have.
func guardOutputs(plan *tfplan.Plan, wanted []string) error {
	for _, output := range plan.Outputs {
		if output.Removes() || len(wanted) > 0 && !output.Action.Idle() && !output.Before().IsNull() {
			return ErrUndeclared.About("output."+output.Name,
				"the refresh would also change or remove the output %s; apply that root yourself", output.Name)
		}
	}
	for _, name := range wanted {
		if !slices.ContainsFunc(plan.Outputs, func(output tfplan.OutputChange) bool {
			return output.Name == name && !output.After().IsNull() && !output.After().HasUnknown()
		}) {
			return ErrIneffective.About("output."+name,
				"a refresh gives the output %s no value; apply that root yourself", name)
		}
	}
	return nil
}
