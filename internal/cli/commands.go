package cli

import (
	"github.com/spf13/cobra"

	"tfrepair/internal/report"
)

const overview = `tfrepair finds why a Terraform or OpenTofu plan or apply is stuck, or is about to
do silent damage. It names the cause, shows the evidence, offers repairs, and
plans again to prove that the one it ran has worked.

With no command it opens the terminal app, or acts as check unless stdin and
stdout are both terminals. With --fix it repairs unattended, by default only
where nothing can be lost. State is backed up before the first write.

Every long flag also works with one dash. TFREPAIR_<FLAG> sets a flag too, except
--fix, --allow, --use, --attribute, --only, --pair, --adopt and --from.

Exit codes: 0 if nothing is open at or above --fail-on, 2 if something is, 1 if
tfrepair could not do its job or a repair failed, and 130 if it was interrupted.`

// Command returns the tree of commands, for the generators of documentation.
func Command() *cobra.Command { return new(program).command() }

func (p *program) command() *cobra.Command {
	root := &cobra.Command{
		Use:   "tfrepair",
		Short: "Diagnose and repair a stuck Terraform root module",
		Long:  overview,
		Example: `  tfrepair                       look, choose a fix, preview it, run it
  tfrepair check                 diagnose and change nothing
  tfrepair --fix --dry-run       show what --fix would do
  tfrepair --fix --allow review  also take the fixes that rest on a judgement`,
		Args:              atMost(0),
		ValidArgsFunction: cobra.NoFileCompletions,
		PersistentPreRunE: p.settle,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if p.interactive(cmd.Flags().Changed("format")) {
				return p.app(cmd.Context())
			}
			return p.diagnose(cmd.Context())
		},
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.SetFlagErrorFunc(explainFlagError)
	root.PersistentFlags().BoolVar(&p.noColor, "no-color", false, "use no colour, as NO_COLOR also asks")
	p.addFixFlags(root)
	p.addCheckFlags(root)
	root.AddCommand(p.checkCommand(), p.historyCommand(), p.undoCommand(), p.rulesCommand(),
		p.rootsCommand(), p.versionsCommand(), p.versionCommand(), p.completionCommand(), p.probeCommand())
	return root
}

func (p *program) checkCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "check",
		Short: "Diagnose and change nothing: for hooks and CI",
		Long: `Check plans the root module, looks at the services behind it, and reports what
would stop an apply or lose data in one. It takes no lock, writes nothing and
never prompts.`,
		Example: `  tfrepair check --plan plan.out          between plan and apply
  tfrepair check --log apply.log          after a run that failed
  tfrepair check --recursive --init       every root of a fresh checkout`,
		Args:              atMost(0),
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE:              func(cmd *cobra.Command, _ []string) error { return p.diagnose(cmd.Context()) },
	}
	p.addCheckFlags(cmd)
	return cmd
}

func (p *program) historyCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "history",
		Short: "List this root's past repairs",
		Long: `History lists the repairs of this root, backend and workspace, newest first, each
with the backup of the state from before it.`,
		Args:              atMost(0),
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE:              func(cmd *cobra.Command, _ []string) error { return p.history(cmd.Context()) },
	}
	p.addTerraformFlags(cmd)
	p.addFormatFlag(cmd, report.Text, report.JSON)
	return cmd
}

func (p *program) undoCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "undo [ID]",
		Short: "Reverse the last repair, or the one named",
		Long: `Undo runs the inverse of a repair's steps, so later applies survive. It refuses,
and says why, if the same objects have changed since or no step has an inverse.
It never prompts: look first with --dry-run.`,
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
