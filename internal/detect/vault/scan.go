package vault

import (
	"context"
	"slices"
	"strings"
	"sync"

	"tfrepair/internal/detect"
	"tfrepair/internal/fix"
	"tfrepair/internal/parallel"
	"tfrepair/internal/terraform/addrs"
	"tfrepair/internal/terraform/tfdiags"
	"tfrepair/internal/terraform/tfplan"
)

// mostAtOnce bounds the resources that one rule examines side by side.
const mostAtOnce = 8

// A scan is one run of one rule. What it learns from servers is kept in the
// pass, so the rules share it.
type scan struct {
	*detect.Pass

	mu        sync.Mutex
	findings  []detect.Finding
	unchecked map[string]bool // the subjects that have been reported as that
}

// run makes a rule's Run of a function that reports to a scan.
func run(find func(context.Context, *scan)) func(context.Context, *detect.Pass) ([]detect.Finding, error) {
	return func(ctx context.Context, pass *detect.Pass) ([]detect.Finding, error) {
		if pass.StateErr != nil && !pass.Plan.Saved || pass.Plan.Missing && !concernsVault(pass.Plan) {
			return nil, nil // another rule has the cause, and nothing here can be judged
		}
		s := &scan{Pass: pass, unchecked: map[string]bool{}}
		find(ctx, s)
		key := func(f detect.Finding) string { return f.Address.String() + f.Subject }
		slices.SortStableFunc(s.findings, func(a, b detect.Finding) int { return strings.Compare(key(a), key(b)) })
		return s.findings, ctx.Err()
	}
}

func concernsVault(plan *tfplan.Plan) bool {
	return plan.Crash != "" || slices.ContainsFunc(plan.Diagnostics.Errors(), func(d tfdiags.Diagnostic) bool {
		return isVault(d.Address) || d.Mentions("/v1/")
	})
}

func isVault(addr addrs.Address) bool { return strings.HasPrefix(addr.Type, "vault_") }

// eachMount is run for a rule that looks at one mount resource at a time.
func eachMount(find func(context.Context, *scan, *resource)) func(context.Context, *detect.Pass) ([]detect.Finding, error) {
	return run(func(ctx context.Context, s *scan) {
		each(s.resources(), func(r *resource) { find(ctx, s, r) })
	})
}

func each[T any](items []T, visit func(T)) {
	parallel.Map(items, mostAtOnce, func(item T) struct{} {
		visit(item)
		return struct{}{}
	})
}

func (s *scan) add(f detect.Finding) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if f.Rule == detect.Unchecked {
		if s.unchecked[f.Subject] {
			return
		}
		s.unchecked[f.Subject] = true
	}
	s.findings = append(s.findings, f)
}

// report adds a finding about something on a server. If that may well be the
// wrong server, none of its fixes may run unasked.
func (s *scan) report(ctx context.Context, site fix.Vault, f detect.Finding) {
	if len(f.Fixes) > 0 && s.recognise(ctx, site.Provider) == stranger {
		client, _ := s.client(ctx, site)
		distrust(&f, "no accessor in this state is on "+client.Address()+", so it may be the wrong server")
	}
	if !f.Address.IsZero() {
		f.Covers = append(f.Covers, f.Address)
	}
	s.add(f)
}

// distrust says why a finding may be about the wrong server, which makes all its fixes destructive.
func distrust(f *detect.Finding, why string) {
	f.Evidence = append(f.Evidence, why)
	for i := range f.Fixes {
		f.Fixes[i].Risk = fix.Destructive
	}
}
