package vault

import (
	"context"
	"slices"
	"strings"

	"tfrepair/internal/detect"
	"tfrepair/internal/fix"
	"tfrepair/internal/terraform/addrs"
	"tfrepair/internal/terraform/tfdiags"
	"tfrepair/internal/terraform/tfplan"
)

// A scan gathers the findings of one check, including the reads that failed. The
// servers' answers are kept in the pass, so that all checks share them.
type scan struct {
	*detect.Pass
	findings []detect.Finding
}

// scanning turns a function that reports to a scan into a check.
func scanning[T any](find func(context.Context, *scan, T)) detect.Check[T] {
	return func(ctx context.Context, pass *detect.Pass, item T) []detect.Finding {
		s := &scan{Pass: pass}
		find(ctx, s, item)
		return s.findings
	}
}

// canJudge is false if the state or the plan is missing for a reason that another
// rule reports. Every list of items is then empty.
func canJudge(pass *detect.Pass) bool {
	return (pass.StateErr == nil || pass.Plan.Saved) && (!pass.Plan.Missing || concernsVault(pass.Plan))
}

// allMounts lists the mount resources, as the items of a rule.
func allMounts(_ context.Context, pass *detect.Pass) []*resource {
	if !canJudge(pass) {
		return nil
	}
	return (&scan{Pass: pass}).resources()
}

func concernsVault(plan *tfplan.Plan) bool {
	return plan.Crash != "" || slices.ContainsFunc(plan.Diagnostics.Errors(), func(d tfdiags.Diagnostic) bool {
		return isVault(d.Address) || d.Mentions("/v1/")
	})
}

func isVault(addr addrs.Address) bool { return strings.HasPrefix(addr.Type, "vault_") }

func (s *scan) add(f detect.Finding) { s.findings = append(s.findings, f) }

// report adds a finding about an object on a server. If that is probably the wrong server, the
// finding's fixes become destructive, so that none runs without a confirmation.
func (s *scan) report(ctx context.Context, scope fix.Vault, f detect.Finding) {
	if len(f.Fixes) > 0 && s.serverEvidence(ctx, scope.Provider) == detect.ServerContradicted {
		client, _ := s.client(ctx, scope)
		markWrongServer(&f, "none of this state's accessors exists on "+client.Address()+", so it may be the wrong "+
			"server")
	}
	if !f.Address.IsZero() {
		f.Covers = append(f.Covers, f.Address)
	}
	s.add(f)
}

// markWrongServer says why a finding may be about the wrong server, which makes all its fixes destructive.
func markWrongServer(f *detect.Finding, why string) {
	f.Evidence = append(f.Evidence, why)
	for i := range f.Fixes {
		f.Fixes[i].Risk = fix.Destructive
	}
}
