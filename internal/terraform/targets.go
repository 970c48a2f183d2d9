package terraform

import (
	"slices"
	"strings"

	"tfrepair/internal/lists"
	"tfrepair/internal/terraform/addrs"
	"tfrepair/internal/terraform/tfstate"
)

// UnmatchedTargets lists the user's targets that select nothing. Terraform gives no warning for such a target,
// and reports no changes.
func (s *Snapshot) UnmatchedTargets() []string {
	if s.Plan.Missing || s.Plan.Failed() || s.Plan.Saved || len(s.Targets) == 0 {
		return nil
	}
	present := slices.AppendSeq(tfstate.Addresses(s.State.Objects), s.Plan.RefreshedAddresses())
	for _, change := range s.Plan.Changes {
		present = append(present, change.Address)
	}
	return lists.Where(s.Targets, func(target string) bool {
		if addr, err := addrs.ParseAddress(target); err == nil {
			target = addr.String()
		}
		return !slices.ContainsFunc(present, func(addr addrs.Address) bool {
			return isWithin(addr.String(), target) || isWithin(addr.Block().String(), target)
		})
	})
}

func isWithin(address, target string) bool {
	rest, ok := strings.CutPrefix(address, target)
	return ok && (rest == "" || rest[0] == '.' || rest[0] == '[')
}
