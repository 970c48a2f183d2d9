package repair

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"tfrepair/internal/attr"
	"tfrepair/internal/detect"
	"tfrepair/internal/lists"
	"tfrepair/internal/progress"
	"tfrepair/internal/secret"
	"tfrepair/internal/terraform/addrs"
	"tfrepair/internal/terraform/tfplan"
)

// A Plan is all that the next apply would do. All its text is masked and clean.
type Plan struct {
	Changes []PlannedChange // in the order of their addresses
	// Partial is set if the plan failed, and so lacks the resources that it did not reach.
	Partial bool
}

// A PlannedChange is what the plan does to one object.
type PlannedChange struct {
	Address   addrs.Address
	Location  addrs.Location
	Deposed   string
	Action    tfplan.Action // NoOp for an object that is only moved or imported
	MovedFrom addrs.Address
	Importing bool

	Attributes []PlannedAttribute // those that force a replacement first
	// Loses, Reasons and Cause are for a delete or a replacement: the data that goes with the
	// object, what each origin says, and the way from the first origin to the object.
	Loses   string
	Reasons []string
	Cause   []detect.Link
	// Findings holds the IDs of the findings about the change, the gravest first.
	Findings []string
}

// A PlannedAttribute is one changing value, rendered. A side that has no value is "".
type PlannedAttribute struct {
	Name, Before, After string
	Forces              bool // a replacement
}

// ErrNoPlan means that the last scan has no changes to show.
var ErrNoPlan = errors.New("the plan failed before it got to any resource, so it has no changes to show")

// Plan describes the plan of the last scan. It reads every value of every change, which
// a diagnosis does not, so it is only for a person who has asked to see them.
func (s *Session) Plan(ctx context.Context) (*Plan, error) {
	if s.pass == nil || s.pass.Plan.Missing {
		return nil, ErrNoPlan
	}
	progress.Say(ctx, progress.Phase, "Reading the plan")
	plan, index := &Plan{Partial: s.pass.Plan.Failed()}, indexFindings(shown(s.findings, s.pass))
	for _, change := range s.pass.Plan.Changes {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		if !change.Action.Idle() || !change.MovedFrom.IsZero() || change.Importing {
			plan.Changes = append(plan.Changes, s.describeChange(change, index))
		}
	}
	slices.SortStableFunc(plan.Changes, func(a, b PlannedChange) int { return a.Address.Compare(b.Address) })
	return plan, nil
}

// A findingIndex has the IDs of findings by the instances that they are about, and by their cause.
type findingIndex struct {
	at      map[addrs.Address][]string
	inGroup map[string][]string // only the first of each
}

func indexFindings(findings []Finding) findingIndex {
	index := findingIndex{map[addrs.Address][]string{}, map[string][]string{}}
	for _, f := range findings {
		for _, addr := range lists.Distinct(append([]addrs.Address{f.Address}, f.Covers...)) {
			index.at[addr] = append(index.at[addr], f.ID())
		}
		// One finding of a rule on request speaks for all that follows from its cause.
		if index.inGroup[f.Group] == nil || f.origin.OnRequest {
			index.inGroup[f.Group] = []string{f.ID()}
		}
	}
	return index
}

func (s *Session) describeChange(change *tfplan.Change, index findingIndex) PlannedChange {
	described := PlannedChange{
		Address: change.Address, Location: s.pass.Config.Location(change.Address), Deposed: change.Deposed,
		Action: change.Action, MovedFrom: change.MovedFrom, Importing: change.Importing,
		Attributes: s.changedAttributes(change), Findings: index.at[change.Address],
	}
	described.Location.File = secret.Clean(described.Location.File)
	if !change.Action.Destroys() {
		return described
	}
	destruction := s.pass.Destruction(change)
	described.Loses = s.masker.Mask(s.pass.LossOf(change.Address, change.Before()).Holds)
	described.Cause = maskLinks(destruction.Origins[0].Chain, &s.masker)
	described.Reasons = lists.Distinct(
		lists.Map(destruction.Origins, func(o detect.Origin) string { return s.masker.Mask(o.Says) }))
	if described.Findings == nil {
		described.Findings = index.inGroup[s.masker.Mask(destruction.Group())]
	}
	return described
}

func (s *Session) changedAttributes(change *tfplan.Change) []PlannedAttribute {
	drift := s.pass.Plan.Drifted(change.Address)
	var forcing, others []PlannedAttribute
	for _, d := range attr.Diff(secret.ConcealSuspected(change.Before()), secret.ConcealSuspected(change.After())) {
		// A live value that has replaced a secret is very likely a secret too.
		if drift != nil && drift.Before().Get(d.Path...).IsSensitive() && !d.Before.IsSensitive() {
			d.Before, d.After = d.Before.AsSensitive(), d.After.AsSensitive()
		}
		attribute := PlannedAttribute{
			Name: s.masker.Mask(cmp.Or(d.Path.String(), "(all)")), Before: s.render(d.Before), After: s.render(d.After),
			Forces: slices.ContainsFunc(change.ReplacePaths, d.Path.Overlaps),
		}
		if attribute.Forces {
			forcing = append(forcing, attribute)
		} else {
			others = append(others, attribute)
		}
	}
	return append(forcing, others...)
}

func (s *Session) render(value attr.Value) string {
	if value.IsNull() {
		return ""
	}
	return s.masker.Mask(value.String())
}

// destroyed lists the objects that a plan deletes or replaces, those that hold data first.
func destroyed(pass *detect.Pass) []string {
	var withData, others []string
	for _, change := range pass.Plan.Changes {
		switch {
		case !change.Action.Destroys():
		case pass.HoldsData(change):
			withData = append(withData, secret.Clean(change.Address.String()))
		default:
			others = append(others, secret.Clean(change.Address.String()))
		}
	}
	return append(withData, others...)
}
