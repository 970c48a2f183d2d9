package credential

import (
	"context"
	"fmt"
	"slices"

	"tfrepair/internal/detect"
	"tfrepair/internal/terraform/addrs"
	"tfrepair/internal/terraform/tfdiags"
)

// findOutlivedCredentials traces the refusals that only the log shows. Even a failed apply stores
// the values that its plan read, so the state shows which value was refused.
func findOutlivedCredentials(ctx context.Context, pass *detect.Pass, errs tfdiags.Diagnostics) []detect.Finding {
	s := loadCredentials(ctx, pass)
	var findings []detect.Finding
	for _, u := range s.suppliers(s.refusals(ctx, errs.Where(detect.RefusesLogin))) {
		from, providers := u.flow.From, providersOf(u.providers())
		f := s.supplierFinding(u, "the run failed")
		f.Subject, f.Severity = "credential:"+from.String(), detect.Warning
		f.Title = "Credential expired before the apply"
		f.Summary = fmt.Sprintf("the credential that %s gave %s was no longer accepted at the apply", from, providers)
		f.Advice = "Plan again and apply at once: a plan keeps the credential that it read, and the apply does not " +
			"read it again. To prevent this in future, let the provider log in by itself, or take the credential " +
			"from an ephemeral resource."

		switch unchanged := s.hasStoredValue(u); {
		case !unchanged:
		case !slices.ContainsFunc(u.refusals, s.mayRecur):
			continue // the stored value has worked since, so it is not the value that was refused
		case s.Plan.Stale:
			f.Severity = detect.Error
			f.Summary += ", and the saved plan still contains it"
		default:
			f.Title, f.Advice = "Credential refused", s.renewalAdvice(u)
			f.Summary = fmt.Sprintf("the credential that %s gave %s was refused", from, providers)
			f.Evidence = append(f.Evidence, "the plan has the same value as the state")
			// A targeted apply of a resource may have renewed its value since.
			if from.Data && !s.Plan.Saved {
				f.Severity = detect.Error
				f.Summary += ", and the data source still gives the same value, so apply will fail again"
			}
		}
		findings = append(findings, f)
	}
	return findings
}

// hasStoredValue reports whether the plan has the same credential as the state.
func (s *credentialIndex) hasStoredValue(u supplier) bool {
	stored, planned := s.State.Object(u.flow.From), s.plannedValue(u.flow)
	if stored == nil || planned.IsEmpty() || planned.HasUnknown() {
		return false
	}
	// The state wraps an attribute that may have any type, and the plan does not.
	value := stored.Attributes().Get(u.flow.Attribute)
	return detect.Identical(value, planned) || detect.Identical(value.Get("value"), planned)
}

// mayRecur reports whether the provider has pending changes, and has not logged in successfully since the refusal.
func (s *credentialIndex) mayRecur(r refusal) bool {
	pending := func(addr addrs.Address) bool {
		change := s.Plan.Change(addr)
		return change != nil && !change.Action.Idle()
	}
	return !s.provedByPlan(r.provider) && slices.ContainsFunc(r.planned, pending)
}
