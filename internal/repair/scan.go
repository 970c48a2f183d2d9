package repair

import (
	"context"
	"maps"
	"slices"

	"tfrepair/internal/detect"
	"tfrepair/internal/detect/adopt"
	"tfrepair/internal/lists"
	"tfrepair/internal/parallel"
	"tfrepair/internal/progress"
	"tfrepair/internal/terraform"
	"tfrepair/internal/terraform/addrs"
	"tfrepair/internal/terraform/runner"
	"tfrepair/internal/terraform/tfconfig"
	"tfrepair/internal/terraform/tfstate"
)

// Scan diagnoses the root, and changes nothing. If early is not nil, Scan calls it while the plan is still
// running, with the findings that need no plan.
func (s *Session) Scan(ctx context.Context, early func([]Finding)) (*Diagnosis, error) {
	if s.pass != nil {
		s.member.forgetPeers()
	}
	if err := s.scan(s.masked(ctx), early, nil); err != nil {
		return nil, s.masker.MaskError(err)
	}
	s.reopen()
	return s.diagnosis(), nil
}

func (s *Session) scan(ctx context.Context, early func([]Finding), reuse *terraform.EarlierRefresh) error {
	outdated, again := s.member.outdated.Swap(false), s.member.diagnosed.Swap(true)
	rules := s.member.project.rules
	found := make([][]originated, len(rules))
	opts := runner.ScanOptions{
		PlanFile: s.opts.PlanFile, Run: s.opts.Run, Logged: s.opts.Detect.LoggedErrors(), Reuse: reuse,
	}
	if !outdated && !again {
		opts.Recent = s.member.planned.Load // another root may have asked for this root's plan already
	}
	opts.Early = func(ctx context.Context, snapshot *terraform.Snapshot) error {
		s.member.remember(snapshot) // now, because the plan may fail
		pass := s.newPass(snapshot)
		if err := runStage(ctx, pass, rules, detect.Early, found); err != nil {
			return err
		}
		if soFar := merge(pass, found, hideNone); early != nil && len(soFar) > 0 {
			s.learn(snapshot)
			early(shown(s.presentAll(pass, soFar), pass))
		}
		return nil
	}
	snapshot, err := s.lookDespiteInit(ctx, opts)
	if err != nil {
		return err
	}

	progress.Say(ctx, progress.Phase, "Checking")
	pass := s.newPass(snapshot)
	if err := runStage(ctx, pass, rules, detect.Planned, found); err != nil {
		return err
	}
	for _, stage := range []detect.Stage{detect.Retrospective, detect.Late} {
		s.provideFindings(pass, found)
		if err := runStage(ctx, pass, rules, stage, found); err != nil {
			return err
		}
	}
	s.masker.Learn(pass.Tokens)
	s.conclude(pass, found)
	return nil
}

// provideFindings lets the rules of the next stage ask what has been found so far.
func (s *Session) provideFindings(pass *detect.Pass, found [][]originated) {
	s.provideLiveValues(found)
	covered, disputed, reported := map[addrs.Address]bool{}, map[addrs.Address]bool{}, map[addrs.Address]bool{}
	for _, finding := range merge(pass, found, hideNone) {
		if !s.hides(finding.Finding, pass) {
			maps.Copy(covered, lists.Set(finding.Covers))
		}
		if _, ignored := s.ignores(finding.Finding, pass); !ignored && finding.Severity >= detect.Warning {
			maps.Copy(disputed, lists.Set(finding.Covers))
			disputed[finding.Address] = true
		}
		if finding.Severity == detect.Error {
			reported[finding.Address] = true
		}
	}
	pass.Covered = func(addr addrs.Address) bool { return covered[addr] }
	pass.Disputed = func(addr addrs.Address) bool { return disputed[addr] }
	pass.Reported = func(addr addrs.Address) bool { return reported[addr] }
	pass.Hides = func(f detect.Finding) bool { return s.hides(f, pass) }
}

// conclude merges the findings of all the rules, and stores the result in the session.
func (s *Session) conclude(pass *detect.Pass, found [][]originated) {
	s.provideLiveValues(found)
	merged := merge(pass, found, func(f detect.Finding) bool { return s.hides(f, pass) })
	merged = slices.DeleteFunc(merged, func(f originated) bool { return f.ReportedIn != "" })
	s.pass, s.found = pass, found
	s.findings = s.presentAll(pass, append(merged, unexplainedErrors(pass, merged, s.repaired())...))
}

func (s *Session) newPass(snapshot *terraform.Snapshot) *detect.Pass {
	opts := s.opts.Detect
	opts.Released = slices.Collect(maps.Keys(s.released))
	opts.Others, opts.UnreadOthers = s.member.others(snapshot, s.peer)
	opts.ReadWorkspaces = func(ctx context.Context) detect.Rivals { return s.readWorkspaces(ctx, snapshot) }
	opts.ReadPastFixes, opts.InitErrors = s.pastFixes, s.initErrors
	if run := snapshot.PastRun(); run != nil {
		opts.Log = run.Log
	}
	pass := detect.NewPass(snapshot, s.root.Planner(snapshot), opts)
	pass.Backups = func() []*tfstate.State { return s.backups(snapshot.State) }
	s.providePast(pass)
	return pass
}

// runStage runs the rules of one stage in parallel, and stores the findings of rules[i] in found[i].
func runStage(
	ctx context.Context, pass *detect.Pass, rules []detect.Rule, stage detect.Stage, found [][]originated,
) error {
	defer pass.EndStage()
	return parallel.Each(ctx, len(rules), len(rules), func(_ context.Context, i int) (err error) {
		// The rule gets the outer context, because the stage's context ends with the stage and clients are used
		// later.
		rule := &rules[i]
		if rule.Stage == stage && rule.Run != nil && (rule.NeedsOnlyPlan || !pass.NoConfig) {
			found[i], err = runRule(ctx, pass, rule)
		}
		return err
	})
}

// runRule returns a rule's findings with their defaults filled in. A rule's error becomes a finding. runRule
// returns an error only if the context is cancelled.
func runRule(ctx context.Context, pass *detect.Pass, rule *detect.Rule) (found []originated, err error) {
	findings, err := rule.Run(ctx, pass)
	if err != nil {
		findings = append(findings, detect.NotChecked(rule.ID, "for "+rule.ID, err))
	}
	for _, finding := range findings {
		withoutApplies(&finding, pass.Snapshot)
		if rule.TakesOwnership {
			pass.WeighUnreadRivals(ctx, &finding)
		}
		pass.WeighOtherEnvironments(ctx, &finding)
		pass.AddCause(&finding)
		found = append(found, complete(finding, rule, pass.Snapshot))
	}
	return found, ctx.Err()
}

func (s *Session) presentAll(pass *detect.Pass, found []originated) []Finding {
	findings := make([]Finding, len(found))
	for i := range found {
		findings[i] = present(found[i], pass.Snapshot, &s.masker)
		s.applySelection(&findings[i], pass)
		s.markOutdated(&findings[i], pass)
	}
	if slices.ContainsFunc(findings, func(f Finding) bool { return len(f.Offers) > 0 }) {
		repairs, _ := s.repairs("") // an unreadable journal has nothing to resume
		s.resume(findings, repairs, pass.Now)
		markFailedOffers(findings, repairs, pass)
	}
	sortFindings(findings)
	return findings
}

// diagnosis combines the last scan with the outcomes of this session's repairs.
func (s *Session) diagnosis() *Diagnosis {
	d := s.Describe()
	d.Pending, d.Findings = s.pass.Pending(), s.withOutcomes(shown(s.findings, s.pass))
	d.Destroyed, d.Unsought = destroyed(s.pass), adopt.Unsought(s.pass)
	d.allIDs = lists.Map(s.findings, Finding.ID)
	if len(s.pass.Plan.Diagnostics.Mentioning("No value for required variable")) > 0 {
		for _, variable := range s.pass.MissingVariables() {
			d.MissingVariables = append(d.MissingVariables, &tfconfig.Variable{
				Name: variable.Name, Description: s.masker.Mask(variable.Description),
				Sensitive: variable.Sensitive,
			})
		}
	}
	s.markBlocked(d.Findings)
	sortFindings(d.Findings)
	return d
}

// shown drops the findings that --only does not select, unless they cause the plan to fail.
func shown(findings []Finding, pass *detect.Pass) []Finding {
	return slices.DeleteFunc(slices.Clone(findings), func(f Finding) bool {
		return f.Excluded && f.Status != StatusIgnored && !failsPlan(f.Finding, pass.Plan)
	})
}
