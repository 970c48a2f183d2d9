package runner

import (
	"context"
	"errors"
	"slices"

	"tfrepair/internal/terraform"
	"tfrepair/internal/terraform/addrs"
	"tfrepair/internal/terraform/tfdiags"
	"tfrepair/internal/terraform/tfplan"
)

// SpeculateImports is Speculate as if the objects had been imported. Each successful import has a Change with
// Importing set, and the diagnostics describe the imports that failed. An engine without import blocks imports
// into a private copy of the state.
func (p *Planner) SpeculateImports(
	ctx context.Context, request terraform.PlanRequest, imports []terraform.Import,
) (plan *tfplan.Plan, err error) {
	request.Overlay = request.Overlay.Clone()
	if p.snapshot.Engine.HasImportBlocks() || len(imports) == 0 || p.snapshot.Remote != nil {
		for _, object := range imports {
			if err := request.Overlay.Declare(object.Block()); err != nil {
				return nil, err
			}
		}
		return p.speculate(ctx, request)
	}
	if request.Overlay.State == nil {
		request.Overlay.State, err = p.root.PullState(ctx)
		if err != nil {
			return nil, err
		}
	}
	err = p.withOverlay(ctx, request.Overlay, func(c command) error {
		plan, err = p.root.planAfterImporting(ctx, c, request, imports)
		return err
	})
	return plan, err
}

func (r *Root) planAfterImporting(
	ctx context.Context, c command, request terraform.PlanRequest, imports []terraform.Import,
) (*tfplan.Plan, error) {
	var imported []addrs.Address
	var refusals tfdiags.Diagnostics
	for _, object := range imports {
		one := c
		one.args, one.env = r.importArgs(object.Address, object.ID, "-lock=false"), c.env.With(request.Env...)
		_, err := r.read(ctx, one)
		if failed, ok := errors.AsType[*tfdiags.CommandError](err); ok {
			failed.Diagnostics[0].Address = object.Address
			refusals = append(refusals, failed.Diagnostics[0])
		} else if err != nil {
			return nil, err
		} else {
			imported = append(imported, object.Address)
		}
	}
	plan, err := r.speculate(ctx, c, request)
	if err != nil {
		return nil, err
	}
	for _, change := range plan.Changes {
		change.Importing = slices.Contains(imported, change.Address)
	}
	plan.Diagnostics = append(refusals, plan.Diagnostics...)
	return plan, nil
}
