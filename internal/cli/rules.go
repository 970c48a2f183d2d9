package cli

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"tfrepair/internal/repair"
	"tfrepair/internal/report"
)

func (p *program) rulesCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:       "rules [RULE]",
		Short:     "List the rules, or explain one",
		Args:      atMost(1),
		ValidArgs: repair.RuleIDs(),
		RunE: func(_ *cobra.Command, args []string) error {
			if len(args) == 0 {
				return outputError(report.WriteRules(p.stdout, repair.Rules(), p.format, p.style()))
			}
			id, _, _ := strings.Cut(args[0], ":") // a finding's ID is accepted too
			if i := slices.Index(repair.RuleIDs(), id); i >= 0 {
				return outputError(report.WriteRule(p.stdout, repair.Rules()[i], p.format, p.style()))
			}
			if near := nearest(id, repair.RuleIDs()); near != "" {
				return fmt.Errorf("unknown rule %q; did you mean %q?", id, near)
			}
			return fmt.Errorf("unknown rule %q; `tfrepair rules` lists the rules", id)
		},
	}
	p.addFormatFlag(cmd, report.Text, report.JSON, report.Markdown)
	return cmd
}
