package terraform

import (
	"context"
	"errors"
	"slices"

	"tfrepair/internal/attr"
	"tfrepair/internal/hcledit"
)

// An Import names a remote object and the address that is to hold it.
type Import struct {
	Address Address
	// ID is what `terraform import` takes. Identity is the alternative for
	// providers that have one, and is used if ID is "".
	ID       string
	Identity attr.Value
}

// Block returns the import block.
func (i Import) Block() hcledit.Import {
	if i.ID != "" {
		return hcledit.Import{To: i.Address.String(), ID: i.ID}
	}
	return hcledit.Import{To: i.Address.String(), Identity: i.Identity}
}

// SpeculateImports is Speculate as if the objects had been imported. Those that
// could be have a Change with Importing set, and the diagnostics tell of the
// rest. Engines without import blocks import into a private copy of the state.
func (s *Snapshot) SpeculateImports(ctx context.Context, request PlanRequest, imports []Import) (plan *Plan, err error) {
	request.Shadow = request.Shadow.Clone()
	if s.Engine.HasImportBlocks() || len(imports) == 0 {
		for _, object := range imports {
			if err := request.Shadow.Declare(object.Block()); err != nil {
				return nil, err
			}
		}
		return s.Speculate(ctx, request)
	}
	if request.Shadow.State == nil {
		if request.Shadow.State, err = s.root.PullState(ctx); err != nil {
			return nil, err
		}
	}
	err = s.inShadow(ctx, request.Shadow, func(c command) error {
		plan, err = s.root.rehearse(ctx, c, request, imports)
		return err
	})
	return plan, err
}

func (r *Root) rehearse(ctx context.Context, c command, request PlanRequest, imports []Import) (*Plan, error) {
	var imported []Address
	var refusals Diagnostics
	for _, object := range imports {
		one := command{args: r.importArgs(object.Address, object.ID, "-lock=false"), chdir: c.chdir, env: c.env.with(request.Env...)}
		var failed *CommandError
		if _, err := r.read(ctx, one); errors.As(err, &failed) {
			failed.Diagnostics[0].Address = object.Address
			refusals = append(refusals, failed.Diagnostics[0])
		} else if err != nil {
			return nil, err
		} else {
			imported = append(imported, object.Address)
		}
	}
	plan, err := r.plan(ctx, c, request, nil)
	if err != nil {
		return nil, err
	}
	for _, change := range plan.Changes {
		change.Importing = slices.Contains(imported, change.Address)
	}
	plan.Diagnostics = append(refusals, plan.Diagnostics...)
	return plan, nil
}
