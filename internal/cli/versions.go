package cli

import (
	"context"
	"errors"
	"strings"

	"github.com/spf13/cobra"

	"tfrepair/internal/fix/executor"
	"tfrepair/internal/lists"
	"tfrepair/internal/repair"
	"tfrepair/internal/report"
	"tfrepair/internal/terraform/addrs"
)

func (p *program) versionsCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "versions [ADDRESS]",
		Short: "List the stored versions of the state, and what each version changed",
		Long: `Versions lists the versions of the state that the backend stores, newest first.
It shows when each version was written, by whom and in which operation, and
which resources it added, changed or removed. With an address, it lists only the
versions that changed that resource or module. It changes nothing, and masks
secrets.`,
		Example: `  tfrepair versions
  tfrepair versions random_password.db
  tfrepair --fix --allow review --from VERSION`,
		Args:              atMost(1),
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE:              func(cmd *cobra.Command, args []string) error { return p.versions(cmd.Context(), args) },
	}
	p.addTerraformFlags(cmd)
	p.addFormatFlag(cmd, report.Text, report.JSON)
	return cmd
}

func (p *program) versions(ctx context.Context, args []string) error {
	address := strings.Join(args, "")
	if len(args) > 0 {
		// The argument is a module's address if a resource's name can be added to it.
		if parsed, err := addrs.ParseAddress(address + ".t.n"); err == nil {
			address = strings.TrimSuffix(parsed.String(), ".t.n")
		} else if parsed, err := addrs.ParseAddress(address); err == nil {
			address = parsed.String()
		} else {
			return errors.New("the argument is not the address of a resource or a module")
		}
	}
	return p.inRoot(ctx, func(t *target, session *repair.Session) error {
		found, err := session.Versions(ctx, address)
		if err != nil {
			return err
		}
		versions := report.Versions{
			Dir: displayPath(t.Dir), Workspace: session.Describe().Workspace, Address: address,
			Stored: found.Stored, Read: found.Read, Notes: found.Notes, Versions: lists.Map(found.List, presentVersion),
		}
		p.progress.pause()
		return outputError(versions.Write(p.stdout, p.format, p.style()))
	})
}

func presentVersion(v repair.Version) report.StateVersion {
	return report.StateVersion{
		ID: v.ID, Time: v.Written, Size: v.Size, Current: v.Current, Deletion: v.Deletion, Read: v.WasRead,
		Serial: v.Serial, Lineage: v.Lineage, Who: v.Who, Operation: v.Operation, Error: v.Problem,
		Run: v.Run, Commit: v.Commit,
		Changes: presentChanges(lists.Map(v.Changes, func(c repair.EntryChange) executor.Change {
			return executor.Change{Subject: c.Address.String(), Action: string(c.Action), Attributes: c.Attributes}
		})),
	}
}
