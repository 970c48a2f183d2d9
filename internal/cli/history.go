package cli

import (
	"context"
	"errors"

	"github.com/spf13/cobra"

	"tfrepair/internal/repair"
	"tfrepair/internal/report"
)

func (p *program) historyCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "history",
		Short: "List the past repairs of this root module",
		Long: `History lists the repairs that were made to this root module, with this backend
and workspace, newest first. For each repair, it gives the path of the state
backup that was made before the repair.`,
		Args:              atMost(0),
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE:              func(cmd *cobra.Command, _ []string) error { return p.history(cmd.Context()) },
	}
	p.addTerraformFlags(cmd)
	p.addFormatFlag(cmd, report.Text, report.JSON)
	return cmd
}

func (p *program) history(ctx context.Context) error {
	return p.inRoot(ctx, func(t *target, session *repair.Session) error {
		if p.init {
			// Each backend has its own journal, and the backend is not known until init has run.
			if err := session.Initialise(ctx); err != nil {
				return err
			}
		}
		repairs, unreadable := session.ReadHistory(ctx)
		if unreadable != nil && len(repairs) == 0 {
			return unreadable
		}
		history := report.History{Dir: displayPath(t.Dir), Workspace: session.Describe().Workspace}
		for _, r := range repairs {
			history.Repairs = append(history.Repairs, report.NewRepair(r.Entry, r.BackupPath))
		}
		p.progress.pause()
		return errors.Join(outputError(history.Write(p.stdout, p.format, p.style())), unreadable)
	})
}
