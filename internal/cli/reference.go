package cli

import (
	"cmp"
	"errors"
	"fmt"
	"runtime"
	"runtime/debug"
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
				return written(report.WriteRules(p.stdout, repair.Rules(), p.format, p.style()))
			}
			id, _, _ := strings.Cut(args[0], ":") // a finding's ID will do
			if i := slices.Index(repair.RuleIDs(), id); i >= 0 {
				return written(report.WriteRule(p.stdout, repair.Rules()[i], p.format, p.style()))
			}
			if near := nearest(id, repair.RuleIDs()); near != "" {
				return fmt.Errorf("unknown rule %q; did you mean %q?", id, near)
			}
			return fmt.Errorf("unknown rule %q; `tfrepair rules` lists them", id)
		},
	}
	p.addFormatFlag(cmd, report.Text, report.JSON, report.Markdown)
	return cmd
}

// A Build identifies the binary. What a release did not set is taken from what
// the Go toolchain recorded.
type Build struct{ Version, Commit, Date string }

func (b Build) completed() Build {
	if info, ok := debug.ReadBuildInfo(); ok {
		b.Version = cmp.Or(b.Version, strings.Trim(info.Main.Version, "()"))
		for _, setting := range info.Settings {
			switch setting.Key {
			case "vcs.revision":
				b.Commit = cmp.Or(b.Commit, setting.Value)
			case "vcs.time":
				b.Date = cmp.Or(b.Date, setting.Value)
			}
		}
	}
	b.Version = cmp.Or(b.Version, "devel")
	return b
}

func (b Build) String() string {
	details := []string{
		b.Commit[:min(len(b.Commit), 12)], b.Date, runtime.Version(), runtime.GOOS + "/" + runtime.GOARCH,
	}
	details = slices.DeleteFunc(details, func(s string) bool { return s == "" })
	return fmt.Sprintf("tfrepair %s (%s)", b.Version, strings.Join(details, ", "))
}

func (p *program) versionCommand() *cobra.Command {
	return &cobra.Command{
		Use:               "version",
		Short:             "Print the version and the build",
		Args:              atMost(0),
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(*cobra.Command, []string) error {
			_, err := fmt.Fprintln(p.stdout, p.build)
			return written(err)
		},
	}
}

func (p *program) completionCommand() *cobra.Command {
	shells := []string{"bash", "zsh", "fish", "powershell"}
	return &cobra.Command{
		Use:   "completion SHELL",
		Short: "Print the completion script for " + alternatives(shells),
		Example: `  source <(tfrepair completion bash)
  tfrepair completion zsh > "${fpath[1]}/_tfrepair"
  tfrepair completion fish > ~/.config/fish/completions/tfrepair.fish`,
		Args:      atMost(1),
		ValidArgs: shells,
		RunE: func(cmd *cobra.Command, args []string) error {
			switch root := cmd.Root(); strings.Join(args, "") {
			case "bash":
				return written(root.GenBashCompletionV2(p.stdout, true))
			case "zsh":
				return written(root.GenZshCompletion(p.stdout))
			case "fish":
				return written(root.GenFishCompletion(p.stdout, true))
			case "powershell":
				return written(root.GenPowerShellCompletionWithDesc(p.stdout))
			default:
				return errors.New("completion needs a shell: " + alternatives(shells))
			}
		},
	}
}
