package adopt

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"tfrepair/internal/attr"
	"tfrepair/internal/detect"
	"tfrepair/internal/fix"
	"tfrepair/internal/lists"
	"tfrepair/internal/terraform"
	"tfrepair/internal/terraform/addrs"
	"tfrepair/internal/terraform/tfplan"
)

// A defaultVPC is the origin of the entry of an aws_default_vpc. Provider 6.46.0 crashes when it imports that type,
// and the objects in the VPC cannot be adopted while its ID is unknown.
type defaultVPC struct {
	create *plannedCreate
	id     string
}

// recoverDefaultVPCs takes the candidates for default VPCs out of the next plan, and recovers their entries instead.
func (x *search) recoverDefaultVPCs(ctx context.Context) {
	var found []defaultVPC
	for _, s := range x.creates {
		if s.addr.Type == "aws_default_vpc" && s.trial != nil {
			id, _, _ := strings.Cut(s.trial.ID, "@") // an import ID may end in a region
			found = append(found, defaultVPC{s, id})
		}
	}
	for _, claims := range lists.GroupBy(found, func(v defaultVPC) string { return v.id }) {
		for _, v := range claims {
			err := errors.New("several resources declare it")
			if len(claims) == 1 {
				err = x.recoverDefaultVPC(ctx, v)
			}
			if err != nil {
				v.create.fail(fmt.Errorf("the provider crashes on that import, and tfrepair writes no entry: %w", err))
			}
		}
	}
}

// recoverDefaultVPC lets the provider refresh a private entry that has only the ID and the planned values.
func (x *search) recoverDefaultVPC(ctx context.Context, v defaultVPC) error {
	s := v.create
	if !x.Recovers() {
		return errors.New("that needs --adopt, and plans that run on this machine")
	}
	if err := x.disproved[s.addr]; err != nil {
		return err
	}
	known := only(s.planned, func(name string) bool { return !s.planned.Get(name).HasUnknown() })
	entry, err := x.entryFor(ctx, s.change, known.With("id", attr.String(v.id)))
	if err != nil {
		return err
	}
	request := terraform.PlanRequest{Targets: []addrs.Address{s.addr}}
	if request.Overlay.State, err = x.stateWithRecovered(entry); err != nil {
		return err
	}
	plan, err := x.Speculate(ctx, request)
	if err != nil {
		return err
	}
	change := plan.Change(s.addr)
	switch {
	case change == nil || change.Action == tfplan.Create:
		return errors.New("the provider could not read the VPC")
	case !change.Action.Idle():
		return fmt.Errorf("the VPC differs in its %s", paths(change.Diff()))
	}
	if owner, owned := s.otherOwner(x.owners(), change.Before()); owned {
		return fmt.Errorf("%s already manages the VPC", owner)
	}
	entry.Attributes = change.Before()
	x.addRecovery(&recovery{Entry: entry, origin: v, parents: x.valueParents(s.change)})
	return nil
}

func (defaultVPC) contradiction(classifier) error { return nil }

func (v defaultVPC) describe(*recovery) (detect.Finding, fix.Fix) {
	f := v.create.describeRecovered(v.id,
		fmt.Sprintf("the provider reads %s, which agrees with the block; that ID %s", v.id, v.create.trial.source),
		"the provider crashes on an import of this type, so tfrepair writes the entry")
	return f, fix.Fix{Risk: fix.Review, Title: "Add it to the state", Basis: v.id}
}
