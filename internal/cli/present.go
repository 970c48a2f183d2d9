package cli

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"tfrepair/internal/disk"
	"tfrepair/internal/fix/executor"
	"tfrepair/internal/lists"
	"tfrepair/internal/repair"
	"tfrepair/internal/report"
	"tfrepair/internal/secret"
	"tfrepair/internal/terraform/tfconfig"
)

// report puts the results into the form that every format is written from.
func (p *program) report(targets []*target, results []repair.Result, digest string) report.Report {
	r := report.Report{Digest: digest}
	for i, t := range targets {
		r.Roots = append(r.Roots, p.presentRoot(t, results[i], results))
	}
	if slices.ContainsFunc(results, repair.Result.WouldWrite) {
		r.Approve = p.approveCommand(targets[0], r.Digest)
	}
	if !p.fix {
		r.Adopt = p.adoptCommand(targets[0])
	}
	return r
}

func (p *program) presentRoot(t *target, o repair.Result, all []repair.Result) report.Root {
	root := report.Root{
		Name: secret.Clean(t.Name), Dir: displayPath(t.Dir), Workspace: secret.Clean(t.Workspace),
		Source: sourceOf(t.sourceDir),
	}
	if o.Err != nil {
		root.Error = errorText(o.Err)
	}
	d := o.Diagnosis
	if d == nil {
		return root
	}
	root.Workspace, root.Engine, root.Pending = d.Workspace, d.Engine, d.Pending
	root.Destroyed, root.Unsought = d.Destroyed, d.Unsought
	previews := map[string]*report.Preview{}
	if d.Preview != nil {
		root.Serial, root.LockID = &d.Preview.Serial, d.Preview.LockID
		for _, job := range d.Preview.Runnable() {
			previews[job.Finding] = new(presentJob(job))
		}
	}
	for _, f := range d.Findings {
		finding := p.presentFinding(t, f)
		finding.Preview = previews[f.ID()]
		root.Findings = append(root.Findings, finding)
	}
	for _, group := range d.Groups() {
		if len(group) > 1 {
			root.Groups = append(root.Groups, p.presentGroup(t, d, group, all))
		}
	}
	return root
}

func (p *program) presentGroup(t *target, d *repair.Diagnosis, group repair.Group, all []repair.Result) report.Group {
	presented := report.Group{Members: lists.Map(group, (*repair.Finding).ID)}
	for _, offer := range group.Offers() {
		if offer = group.LimitToShown(offer); len(offer.Takers) > 0 {
			presented.Fixes = append(presented.Fixes, report.Fix{
				Kind: offer.Kind, Risk: offer.Risk, Title: offer.Title, Steps: offer.Steps,
				Command: p.groupCommand(t, offer, d.Patterns(offer, all)), Scope: group.Scope(offer),
				NeedsRun: offer.NeedsRun,
			})
		}
	}
	return presented
}

func (p *program) presentFinding(t *target, f repair.Finding) report.Finding {
	finding := report.Finding{
		ID: f.ID(), Rule: f.Rule, Severity: f.Severity, Status: report.Status(f.Status),
		Address:  secret.Clean(f.Address.String()),
		Location: f.Location, Summary: f.Summary, Evidence: f.Evidence, Advice: f.Advice, Reason: f.Reason,
		Group: f.Group, Cause: f.Cause,
	}
	var unrecommended []string
	for i, offer := range f.Offers {
		// The first of Fixes is taken as the recommended fix. After a fix has failed, the next fix may be far
		// riskier, so it is only mentioned in the advice.
		if offer.Failed || f.Offers[0].Failed {
			unrecommended = append(unrecommended, p.unrecommended(t, f, i))
			continue
		}
		finding.Fixes = append(finding.Fixes, report.Fix{
			Kind: offer.Kind, Risk: offer.Risk, Title: offer.Title, Steps: offer.Steps,
			Command: p.fixCommand(t, f, i), NeedsRun: offer.NeedsRun,
		})
	}
	if a := f.Applied; a != nil {
		finding.Applied = &report.Applied{
			Kind: a.Kind, JournalID: a.JournalID, Undo: a.Undo, Title: a.Title,
			Command:         p.undoCommandLine(t, a.JournalID),
			NextPlanChanges: presentChanges(a.NextPlanChanges), Irreversible: a.Irreversible,
		}
		if f.Status == repair.StatusFixed {
			finding.Advice = "" // the advice was about the fault that is now fixed
		}
		finding.Advice = strings.TrimSpace(finding.Advice + "\n" + a.Afterwards)
	}
	finding.Advice = strings.TrimSpace(finding.Advice + "\n" + strings.Join(unrecommended, "\n"))
	return finding
}

// unrecommended says how to run a fix that has failed, or an alternative to that fix.
func (p *program) unrecommended(t *target, f repair.Finding, i int) string {
	offer := f.Offers[i]
	how := cmp.Or(p.fixCommand(t, f, i), strings.Join(offer.Steps, "; "))
	if offer.Failed {
		return fmt.Sprintf("After you remove the cause of the failure, run `%s` to try the %s "+
			"fix again.", how, offer.Kind)
	}
	return fmt.Sprintf("Another fix (%s): %s, with `%s`.", offer.Risk, offer.Title, how)
}

func presentJob(job *executor.Job) report.Preview {
	return report.Preview{
		Fix:     report.Fix{Kind: job.Fix.Kind, Risk: job.Risk, Title: job.Fix.Title, Steps: job.Commands},
		Changes: presentChanges(job.Changes), NextPlanChanges: presentChanges(job.NextPlanChanges),
		Diffs: job.Diffs, Notes: job.Notes, Undo: job.Undo, Irreversible: job.Irreversible,
	}
}

func presentChanges(changes []executor.Change) []report.Change {
	var presented []report.Change
	for _, change := range changes {
		c := report.Change{Subject: secret.Clean(change.Subject), Action: secret.Clean(change.Action)}
		for _, attribute := range change.Attributes {
			c.Attributes = append(c.Attributes, report.Attribute(attribute))
		}
		presented = append(presented, c)
	}
	return presented
}

// displayPath returns a path as reports show it on every platform.
func displayPath(path string) string { return secret.Clean(filepath.ToSlash(path)) }

func errorText(err error) string { return strings.TrimSpace(secret.Clean(err.Error())) }

func sourceOf(dir string) report.Source {
	source := report.Source{Local: displayPath(dir), Repository: displayPath(dir), Anchor: "terragrunt.hcl"}
	if rel, err := filepath.Rel(repositoryTop(absolute(dir)), absolute(dir)); err == nil && filepath.IsLocal(rel) {
		source.Repository = displayPath(rel)
	}
	if files := tfconfig.Files(dir, true); slices.Contains(files, "main.tf") {
		source.Anchor = "main.tf"
	} else if len(files) > 0 {
		source.Anchor = displayPath(files[0])
	}
	return source
}

func repositoryTop(dir string) string {
	if top, found := disk.RepositoryTop(dir); found {
		return top
	}
	return cmp.Or(os.Getenv("GITHUB_WORKSPACE"), absolute("."))
}
