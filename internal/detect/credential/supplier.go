package credential

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"tfrepair/internal/attr"
	"tfrepair/internal/detect"
	"tfrepair/internal/fix"
	"tfrepair/internal/lists"
	"tfrepair/internal/secret"
	"tfrepair/internal/terraform/addrs"
	"tfrepair/internal/terraform/eval"
	"tfrepair/internal/terraform/tfdiags"
)

// A supplier is a data source, or a resource of a type that is not catalogued, from which refused providers
// take their credentials. The resource may be a whole cluster, so no fix ever replaces it.
type supplier struct {
	flow     eval.Flow // into the first of the providers
	refusals []refusal
}

// suppliedTo returns the flows that give a provider its credentials. It returns
// nil if the provider uses a catalogued credential.
func (s *credentialIndex) suppliedTo(p *provider) []eval.Flow {
	if len(p.credentials) > 0 {
		return nil
	}
	return lists.Where(s.Provider(p.address).Flows, func(flow eval.Flow) bool {
		argument := flow.Argument[len(flow.Argument)-1]
		isCredential := secret.IsCredentialName(argument) || secret.IsCredentialName(flow.Attribute)
		return isCredential && s.byAddress[flow.From] == nil
	})
}

// suppliers groups the refusals by the source of the credentials, and skips the refusals that have no supplier.
func (s *credentialIndex) suppliers(refusals []refusal) []supplier {
	refusals = lists.Where(refusals, func(r refusal) bool { return len(s.suppliedTo(r.provider)) > 0 })
	source := func(r refusal) addrs.Address { return s.suppliedTo(r.provider)[0].From }
	return lists.Map(lists.GroupBy(refusals, source), func(group []refusal) supplier {
		return supplier{s.suppliedTo(group[0].provider)[0], group}
	})
}

func (u supplier) providers() []addrs.ProviderConfig {
	return lists.Map(u.refusals, func(r refusal) addrs.ProviderConfig { return r.address })
}

// plannedValue returns the attribute as the plan gives it to the provider.
func (s *credentialIndex) plannedValue(flow eval.Flow) attr.Value {
	object, _ := s.Plan.Refreshed(flow.From)
	if change := s.Plan.Change(flow.From); change != nil {
		object = change.After()
	}
	return object.Get(flow.Attribute)
}

func (s *credentialIndex) supplyEvidence(p *provider) []string {
	lines := lists.Map(s.suppliedTo(p), func(flow eval.Flow) string {
		line := fmt.Sprintf("provider %s takes its %s from %s", p.address, flow.Argument, flow.From)
		if len(flow.Via) > 0 {
			line += ", through " + strings.Join(flow.Via, " → ")
		}
		return line
	})
	return slices.Compact(lines)
}

// supplierFinding returns the fields that all findings about a supplier share.
// whatFailed is a clause such as "the plan fails".
func (s *credentialIndex) supplierFinding(u supplier, whatFailed string) detect.Finding {
	f := detect.Finding{
		Address: u.flow.From,
		Chain:   slices.Concat([]string{u.flow.From.String()}, u.flow.Via, []string{providersOf(u.providers())}),
		Explains: func(d tfdiags.Diagnostic) bool {
			return detect.RefusesLogin(d) && slices.Contains(u.providers(), s.blamed(d))
		},
	}
	for _, r := range u.refusals {
		f.Evidence = append(f.Evidence, s.supplyEvidence(r.provider)...)
		f.Evidence = append(f.Evidence, whatFailed+" at "+quote(r.provider, r.refused))
	}
	return f
}

// renewalAdvice says how to get a working credential out of a supplier.
func (s *credentialIndex) renewalAdvice(u supplier) string {
	advice := fmt.Sprintf("Renew the credential in the place that %s reads it from.", u.flow.From)
	if !u.flow.From.Data {
		apply := fix.Shell(s.Engine.Command(), "apply", "-target="+u.flow.From.String())
		advice = fmt.Sprintf("tfrepair does not replace %s, which may be much more than a credential. Renew the "+
			"credential on its service or in that block, then run `%s`.", u.flow.From, apply)
	}
	return advice + " A service also refuses a valid credential that is meant for another service, " +
		"so check the address of " + providersOf(u.providers()) + " first."
}

// findRefusedSuppliers traces the refusals that fail the plan.
func findRefusedSuppliers(ctx context.Context, pass *detect.Pass) ([]detect.Finding, error) {
	s := loadCredentials(ctx, pass)
	var refusals []refusal
	for _, p := range s.sortedProviders() {
		// A credential with which the provider has just read other objects is valid.
		if refused := p.errors.Where(detect.RefusesLogin); len(refused) > 0 && len(s.read(p)) == 0 {
			refusals = append(refusals, refusal{p, refused})
		}
	}
	var findings []detect.Finding
	for _, u := range s.suppliers(refusals) {
		if s.plannedValue(u.flow).IsUnknown() {
			continue // the provider got no value from the supplier, so the service refused another credential
		}
		f := s.supplierFinding(u, "the plan fails")
		f.Severity, f.Title, f.Advice = detect.Error, "Token refused", s.renewalAdvice(u)
		f.Summary = fmt.Sprintf("the credential from %s is refused, so %s cannot log in and no plan can run",
			u.flow.From, providersOf(u.providers()))
		f.Sides = detect.Sides{Config: "configures " + providersOf(u.providers()), Live: "refused"}
		for _, r := range u.refusals {
			f.Covers = append(f.Covers, detect.AddressesOf(r.objects)...)
		}
		findings = append(findings, f)
	}
	return findings, nil
}
