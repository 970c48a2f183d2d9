package cli

import (
	"context"
	"errors"
	"strings"

	"github.com/spf13/cobra"

	"tfrepair/internal/fix/executor"
	"tfrepair/internal/repair"
	"tfrepair/internal/report"
)

func (p *program) undoCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "undo [ID]",
		Short: "Reverse the last repair, or the repair with the given ID",
		Long: `Undo reverses the steps of a repair one by one, so it keeps the changes that
later applies made to other objects. It refuses, and says why, if the repaired
objects have changed since the repair, or if no step can be reversed. Undo never
prompts, so preview it first with --dry-run.`,
		Args:              atMost(1),
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE:              func(cmd *cobra.Command, args []string) error { return p.undo(cmd.Context(), args) },
	}
	p.addTerraformFlags(cmd)
	p.addWriteFlags(cmd)
	p.addFailOnFlag(cmd)
	p.addFormatFlag(cmd, report.Text, report.JSON)
	return cmd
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
		undo := report.Undo{Dir: displayPath(t.Dir), Workspace: session.Describe().Workspace, Undoes: preview.Undoes.ID}
		var exitErr error
		if p.policy.DryRun {
			// A dry run has the exit code that check would have, so it needs a diagnosis.
			d, err := session.Scan(ctx, nil)
			if err != nil {
				return err
			}
			undo.Digest, undo.Serial = preview.Digest, &preview.Serial
			undo.Current = p.report([]*target{t}, []repair.Result{{Diagnosis: d}}, "").Totals()
			exitErr = p.exitError([]*target{t}, []repair.Result{{Diagnosis: d}}, true)
		} else if err := session.Undo(ctx, preview); err != nil {
			return err
		}
		undo.Fixes, undo.JournalID = presentUndo(preview), preview.Jobs[0].JournalID
		p.progress.pause()
		if err := outputError(undo.Write(p.stdout, p.format, p.style())); err != nil {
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
