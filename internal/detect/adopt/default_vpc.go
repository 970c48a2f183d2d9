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
	"tfrepair/internal/terraform/tfstate"
)

// A defaultVPC is the origin of the entry of an aws_default_vpc. Provider 6.46.0 crashes when it imports that type,
// and the objects in the VPC cannot be adopted while its ID is unknown.
type defaultVPC struct {
	create *plannedCreate
	id     string
}

// recoverDefaultVPCs takes the candidates for default VPCs out of the next plan, and recovers their entries instead.
// It reports whether there were any.
func (x *search) recoverDefaultVPCs(ctx context.Context) bool {
	var vpcs []defaultVPC
	for _, s := range x.creates {
		if s.addr.Type == "aws_default_vpc" && s.trial != nil {
			id, _, _ := strings.Cut(s.trial.ID, "@") // an import ID may end in a region
			vpcs = append(vpcs, defaultVPC{s, id})
		}
	}
	for _, claims := range lists.GroupBy(vpcs, func(v defaultVPC) string { return v.id }) {
		for _, v := range claims {
			result := because(refused, "several resources declare the default VPC %s", v.id).
				advising("Keep one of those resources.")
			if len(claims) == 1 {
				result = x.recoverDefaultVPC(ctx, v)
			}
			if result.outcome != found {
				v.create.fail(result.reason)
				v.create.conclude(result)
			}
		}
	}
	return len(vpcs) > 0
}

func (x *search) recoverDefaultVPC(ctx context.Context, v defaultVPC) searchResult {
	s := v.create
	entry, err := x.refreshedEntry(ctx, s, v.id)
	if err != nil {
		return because(similar, "the provider crashes on an import of %s, and %w", v.id, err)
	}
	if owner, owned := s.otherOwner(x.owners(), entry.Attributes); owned {
		return x.managedAlready(owner)
	}
	x.addRecovery(&recovery{Entry: entry, origin: v, parents: x.valueParents(s.change)})
	return searchResult{outcome: found}
}

// refreshedEntry lets the provider refresh a private entry that has only the ID and the planned values.
func (x *search) refreshedEntry(ctx context.Context, s *plannedCreate, id string) (entry tfstate.Entry, err error) {
	if !x.Recovers() {
		return entry, errors.New("tfrepair writes its entry only with --adopt, and if the plans run on this machine")
	}
	if err := x.disproved[s.addr]; err != nil {
		return entry, err
	}
	known := only(s.planned, func(name string) bool { return !s.planned.Get(name).HasUnknown() })
	if entry, err = x.entryFor(ctx, s.change, known.With("id", attr.String(id))); err != nil {
		return entry, err
	}
	request := terraform.PlanRequest{Targets: []addrs.Address{s.addr}}
	if request.Overlay.State, err = x.stateWithRecovered(entry); err != nil {
		return entry, err
	}
	plan, err := x.Speculate(ctx, request)
	if err != nil {
		return entry, err
	}
	change := plan.Change(s.addr)
	switch {
	case change == nil || change.Action == tfplan.Create:
		return entry, errors.New("a refresh could not read it")
	case !change.Action.Idle():
		return entry, fmt.Errorf("tfrepair writes no entry, because it differs in its %s", paths(change.Diff()))
	}
	entry.Attributes = change.Before()
	return entry, nil
}

func (defaultVPC) contradiction(classifier) error { return nil }

func (v defaultVPC) describe(*recovery) (detect.Finding, fix.Fix) {
	f := v.create.describeRecovered(v.id,
		fmt.Sprintf("the provider reads %s, which agrees with the block; that ID %s", v.id, v.create.trial.source),
		"the provider crashes on an import of this type, so tfrepair writes the entry")
	return f, fix.Fix{Risk: fix.Review, Title: "Add it to the state", Basis: v.id}
}
