package cli

import (
	"errors"
	"strings"

	"github.com/spf13/cobra"
)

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
				return outputError(root.GenBashCompletionV2(p.stdout, true))
			case "zsh":
				return outputError(root.GenZshCompletion(p.stdout))
			case "fish":
				return outputError(root.GenFishCompletion(p.stdout, true))
			case "powershell":
				return outputError(root.GenPowerShellCompletionWithDesc(p.stdout))
			default:
				return errors.New("completion needs a shell: " + alternatives(shells))
			}
		},
	}
}
