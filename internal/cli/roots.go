package cli

import (
	"cmp"
	"path/filepath"

	"github.com/spf13/cobra"

	"tfrepair/internal/discover/roots"
	"tfrepair/internal/repair"
	"tfrepair/internal/report"
)

func (p *program) rootsCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "roots",
		Short: "List the root modules in and below this directory",
		Long: `Roots lists everything that --recursive would work on: root modules, Terragrunt
units, and the root blocks of .tfrepair.hcl. The JSON output can be used as a CI
matrix: the args of each entry are the flags that select only that root module.`,
		Args:              atMost(0),
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(*cobra.Command, []string) error {
			found, err := roots.Find(filepath.Clean(cmp.Or(p.chdir, ".")), repair.RuleIDs())
			if err != nil {
				return err
			}
			return outputError(report.WriteRoots(p.stdout, found, p.format, p.style()))
		},
	}
	p.addDirFlag(cmd)
	p.addFormatFlag(cmd, report.Text, report.JSON)
	return cmd
}
