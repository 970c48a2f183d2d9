package statefile

import (
	"context"

	"tfrepair/internal/detect"
	"tfrepair/internal/fix"
	"tfrepair/internal/refusal"
	"tfrepair/internal/terraform/addrs"
	"tfrepair/internal/terraform/tfstate"
)

// These are the reasons for which an entry that the user has picked is not restored.
const (
	ErrNotInVersion refusal.Reason = "the version does not have the entry"
	ErrOwned        refusal.Reason = "another address, workspace or root manages the object"
)

// RestoreOf returns the finding, and its rule, for entries that a person has picked from a version.
func RestoreOf(
	ctx context.Context, pass *detect.Pass, version string, from *tfstate.State, picked []addrs.Address,
) (detect.Finding, *detect.Rule, error) {
	owners := indexOwners(ctx, pass)
	for _, addr := range picked {
		object := from.Object(addr)
		if object == nil {
			return detect.Finding{}, nil,
				ErrNotInVersion.About(addr.String(), "version %s does not have %s", version, addr)
		}
		if owner, ok := newOwner(owners, from, object); ok {
			return detect.Finding{}, nil, ErrOwned.About(addr.String(), "%s now manages the object of %s", owner, addr)
		}
	}
	step := fix.Restore{Version: version, From: from, Addresses: picked}
	return detect.Finding{
		Subject: version, Severity: detect.Info, Title: "Earlier version",
		Summary: "entries were picked from version " + version, Fixes: []fix.Fix{restoreFix(step)},
	}, new(detect.FamilyStateFile.Of(lostRule)[0]), nil
}
