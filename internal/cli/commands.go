package cli

import (
	"github.com/spf13/cobra"
)

const overview = `tfrepair finds out why a Terraform or OpenTofu plan or apply is stuck, or is
about to cause damage without a warning. It names the cause, shows the evidence
and offers fixes. After a fix, it plans again to prove that the fix worked.

With no command, tfrepair opens the terminal app. If stdin or stdout is not a
terminal, it runs check instead. With --fix, it repairs without asking, and by
default runs only the safe fixes, which lose nothing. The state is backed up
before the first write.

Every long flag also works with one dash. The environment variable
TFREPAIR_<FLAG> sets a flag too, except for --fix, --allow, --use, --attribute,
--only, --pair, --adopt and --from.

Exit codes: 0 if no finding at or above the --fail-on severity remains, 2 if
such a finding remains, 1 if tfrepair could not finish or a repair failed, and
130 if tfrepair was interrupted.`

// Command returns the tree of commands, from which gendoc writes the manual pages.
func Command() *cobra.Command { return new(program).command() }

func (p *program) command() *cobra.Command {
	root := &cobra.Command{
		Use:   "tfrepair",
		Short: "Diagnose and repair a stuck Terraform root module",
		Long:  overview,
		Example: `  tfrepair                       open the app to choose, preview and run fixes
  tfrepair check                 diagnose and change nothing
  tfrepair --fix --dry-run       show what --fix would do
  tfrepair --fix --allow review  also run the fixes that need your review`,
		Args:              atMost(0),
		ValidArgsFunction: cobra.NoFileCompletions,
		PersistentPreRunE: p.resolveOptions,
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
	root.PersistentFlags().BoolVar(&p.noColor, "no-color", false, "turn colour off; the NO_COLOR variable does "+
		"the same")
	p.addFixFlags(root)
	p.addCheckFlags(root)
	root.AddCommand(p.checkCommand(), p.historyCommand(), p.undoCommand(), p.rulesCommand(),
		p.rootsCommand(), p.versionsCommand(), p.versionCommand(), p.completionCommand(), p.probeCommand())
	return root
}

func (p *program) checkCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "check",
		Short: "Diagnose and change nothing, for use in hooks and CI",
		Long: `Check plans the root module, reads from the services that its providers use, and
reports the problems that would make an apply fail or lose data. It does not
lock the state, changes nothing and never prompts.`,
		Example: `  tfrepair check --plan plan.out     check a saved plan before you apply it
  tfrepair check --log apply.log     find out why a run failed
  tfrepair check --recursive --init  check every root module of a new checkout`,
		Args:              atMost(0),
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE:              func(cmd *cobra.Command, _ []string) error { return p.diagnose(cmd.Context()) },
	}
	p.addCheckFlags(cmd)
	return cmd
}
