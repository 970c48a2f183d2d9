package cli

import (
	"context"
	"errors"
	"strings"

	"tfrepair/internal/fix/executor"
	"tfrepair/internal/repair"
	"tfrepair/internal/report"
)

// inRoot runs a job in a session on the one root that the flags name.
func (p *program) inRoot(ctx context.Context, job func(*target, *repair.Session) error) error {
	targets, err := p.selectTargets()
	if err != nil {
		return err
	}
	session, err := p.project(targets).Open(ctx, 0)
	if err != nil {
		return err
	}
	defer session.Close() // what it cannot remove, the next run does
	return job(targets[0], session)
}

func (p *program) history(ctx context.Context) error {
	return p.inRoot(ctx, func(t *target, session *repair.Session) error {
		if p.init {
			// Until init has run, it is not known which backend's journal is meant.
			if err := session.Initialise(ctx); err != nil {
				return err
			}
		}
		repairs, unreadable := session.ReadHistory(ctx)
		if unreadable != nil && len(repairs) == 0 {
			return unreadable
		}
		history := report.History{Dir: shown(t.Dir), Workspace: session.Describe().Workspace}
		for _, r := range repairs {
			history.Repairs = append(history.Repairs, report.NewRepair(r.Entry, r.BackupPath))
		}
		p.progress.rest()
		return errors.Join(written(history.Write(p.stdout, p.format, p.style())), unreadable)
	})
}

func (p *program) undo(ctx context.Context, args []string) error {
	id := strings.Join(args, "")
	if len(args) > 0 && id == "" {
		return errors.New("the repair's ID is empty; leave it out to undo the last repair")
	}
	return p.inRoot(ctx, func(t *target, session *repair.Session) error {
		preview, err := session.PreviewUndo(ctx, id)
		if err != nil {
			return err
		}
		undo := report.Undo{Dir: shown(t.Dir), Workspace: session.Describe().Workspace, Undoes: preview.Undoes.ID}
		var exitErr error
		if p.policy.DryRun {
			// A dry run exits as check would, which takes a diagnosis.
			d, err := session.Scan(ctx, nil)
			if err != nil {
				return err
			}
			undo.Digest, undo.Serial = preview.Digest, &preview.Serial
			undo.Standing = p.report([]*target{t}, []repair.Result{{Diagnosis: d}}, "").Totals()
			exitErr = p.exitError([]*target{t}, []repair.Result{{Diagnosis: d}}, true)
		} else if err := session.Undo(ctx, preview); err != nil {
			return err
		}
		undo.Fixes, undo.JournalID = presentUndo(preview), preview.Jobs[0].JournalID
		p.progress.rest()
		if err := written(undo.Write(p.stdout, p.format, p.style())); err != nil {
			return err
		}
		return exitErr
	})
}

func presentUndo(preview *executor.Preview) []report.Reversal {
	var reversals []report.Reversal
	for _, job := range preview.Jobs {
		reversal := report.Reversal{Finding: job.Finding, Preview: presentJob(job)}
		reversal.Undo = nil
		reversals = append(reversals, reversal)
	}
	return reversals
}
