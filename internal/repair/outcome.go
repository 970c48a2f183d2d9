package repair

import (
	"cmp"
	"maps"
	"slices"

	"tfrepair/internal/detect"
	"tfrepair/internal/fix"
	"tfrepair/internal/fix/executor"
	"tfrepair/internal/terraform/addrs"
)

// An outcome is the result of an attempt to fix a finding. It keeps a copy of the finding, because later scans do
// not have the finding if the attempt worked.
type outcome struct {
	finding Finding
	chosen  choice
	status  Status
	reason  string
	applied *Applied
	// tried is the fix that ran. blameless is set if it failed for a reason outside the fix.
	tried     fix.Fix
	blameless bool
}

// record stores and returns the outcomes of the jobs that ran. The finding of a successful job stays open until a
// new diagnosis confirms the fix.
func (s *Session) record(preview *executor.Preview) (ran []*outcome) {
	for _, job := range preview.Jobs {
		chosen, ok := s.previewed[job]
		if !ok || !job.Ran {
			continue
		}
		o := &outcome{
			finding: *chosen.finding, status: StatusOpen, reason: "its fix ran, but no new diagnosis has confirmed it",
			chosen: chosen, tried: job.Fix, blameless: job.Err != nil && !job.FailedItself(),
		}
		if job.Err != nil {
			o.status, o.reason = StatusFailed, job.Err.Error()
		}
		if job.ReleasesLock != "" && job.Err == nil {
			s.released[job.ReleasesLock] = true
		}
		if job.Wrote() {
			o.applied = &Applied{
				Kind: job.Fix.Kind, Title: chosen.offer.Title, JournalID: job.JournalID,
				Undo: job.Undo, Irreversible: job.Irreversible,
			}
		}
		if job.Err == nil && o.applied != nil {
			o.applied.NextPlanChanges, o.applied.Afterwards = job.NextPlanChanges, s.masker.Mask(job.Fix.Afterwards)
		}
		s.outcomes[job.Finding] = o
		ran = append(ran, o)
	}
	return ran
}

// confirm checks the successful jobs against the new diagnosis. A finding does not count as fixed if it is absent
// only because its rule could not run its checks.
func (s *Session) confirm(ran []*outcome, before []Finding) {
	gaps := s.newGaps(before)
	present := idsOf(s.findings)
	for _, o := range ran {
		if o.status == StatusFailed {
			continue
		}
		o.status = StatusFailed
		rule := o.finding.origin
		unchecked := cmp.Or(gaps[gap{family: rule.Family}], gaps[gap{rule.Family, o.finding.Address}])
		switch {
		case present[o.finding.ID()] && o.chosen.leftAlone(s.finding(o.finding.ID())):
			o.status, o.reason = StatusOpen,
				"the chosen attributes are fixed, and these other attributes were not changed"
		case present[o.finding.ID()]:
			o.reason = "its fix ran, but a new diagnosis still finds the problem"
		case unchecked != "":
			o.reason = "its fix ran, but the new diagnosis cannot confirm it: " + unchecked
		case s.pass.StateErr != nil && !rule.BlocksRepairs:
			o.reason = "its fix ran, but the new diagnosis cannot read the state"
		case rule.Stage != detect.Early && !o.finding.Address.IsZero() && s.unplanned(o.finding):
			o.reason = "its fix ran, but the new plan fails before it reaches " + o.finding.Address.String()
		default:
			o.status, o.reason = StatusFixed, ""
		}
	}
}

// A gap is what a family could not check: one resource, or everything if the address is zero.
type gap struct {
	family  detect.Family
	address addrs.Address
}

// newGaps describes the gaps of the last diagnosis that the diagnosis before the fixes did not have.
func (s *Session) newGaps(before []Finding) map[gap]string {
	known, gaps := idsOf(before), map[gap]string{}
	for _, f := range s.findings {
		if known[f.ID()] {
			continue
		}
		for _, family := range f.origin.Obscured(f.Finding) {
			g := gap{family: family}
			if f.origin.ChecksEachResource {
				g.address = f.Address
			}
			gaps[g] = cmp.Or(f.Summary, f.ID())
		}
	}
	return gaps
}

// unplanned reports whether a finding's resource is still declared, and the last plan failed before it reached
// that resource.
func (s *Session) unplanned(f Finding) bool {
	plan := s.pass.Plan
	return plan.Failed() && plan.Change(f.Address) == nil && s.pass.Config.Resource(f.Address) != nil
}

// repaired lists the findings for which a fix of this session has written something.
func (s *Session) repaired() []detect.Finding {
	var findings []detect.Finding
	for _, o := range s.outcomes {
		if o.applied != nil {
			findings = append(findings, o.finding.Finding)
		}
	}
	return findings
}

// reopen forgets all outcomes except those of findings that are still fixed. It runs when the user asks for a
// scan.
func (s *Session) reopen() {
	present := idsOf(s.findings)
	maps.DeleteFunc(s.outcomes, func(id string, o *outcome) bool { return o.status != StatusFixed || present[id] })
}

func (s *Session) withOutcomes(findings []Finding) []Finding {
	present := idsOf(findings)
	for _, id := range slices.Sorted(maps.Keys(s.outcomes)) {
		if !present[id] {
			gone := s.outcomes[id].finding
			gone.Excluded = true
			findings = append(findings, gone)
		}
	}
	for i, f := range findings {
		if o := s.outcomes[f.ID()]; o != nil {
			findings[i].Status, findings[i].Reason, findings[i].Applied = o.status, o.reason, o.applied
			if o.status == StatusFailed && !o.blameless {
				findings[i].Offers = withFailed(f.Offers, o.tried)
			}
			if o.status == StatusFixed && present[f.ID()] {
				findings[i].Status, findings[i].Reason = StatusFailed, "the problem was fixed, but has come back"
			}
		}
	}
	return findings
}

func idsOf(findings []Finding) map[string]bool {
	ids := make(map[string]bool, len(findings))
	for _, f := range findings {
		ids[f.ID()] = true
	}
	return ids
}
