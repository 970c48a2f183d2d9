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

// A Plan lists everything that the next apply would do. Its text has no secrets and no control characters.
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

	Attributes []PlannedAttribute // attributes that force a replacement come first
	// Loses, Reasons and Cause are set for a delete or a replacement. Loses is the data that is destroyed with the
	// object. Reasons describes each origin. Cause is the chain from the first origin to the object.
	Loses   string
	Reasons []string
	Cause   []detect.Link
	// Findings has the IDs of the findings about the change, highest severity first.
	Findings []string
}

// A PlannedAttribute is one attribute that changes, as text. Before or After is "" if the value is null.
type PlannedAttribute struct {
	Name, Before, After string
	Forces              bool // the change forces a replacement
}

// ErrNoPlan means that the last scan has no changes to show.
var ErrNoPlan = errors.New("the plan failed before it reached any resource, so it has no changes to show")

// Plan describes the plan of the last scan. Unlike a diagnosis, it decodes every value of every change, so call it
// only when the user asks to see the plan.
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
	inGroup map[string][]string // only one finding for each group
}

func indexFindings(findings []Finding) findingIndex {
	index := findingIndex{map[addrs.Address][]string{}, map[string][]string{}}
	for _, f := range findings {
		for _, addr := range lists.Distinct(append([]addrs.Address{f.Address}, f.Covers...)) {
			index.at[addr] = append(index.at[addr], f.ID())
		}
		// An OnRequest rule has one finding for all the changes that have the same cause, so prefer that finding.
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

// destroyed lists the objects that a plan deletes or replaces. Objects that store data come first.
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
