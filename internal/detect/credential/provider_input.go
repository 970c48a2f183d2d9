package credential

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"tfrepair/internal/detect"
	"tfrepair/internal/lists"
	"tfrepair/internal/terraform/addrs"
	"tfrepair/internal/terraform/eval"
	"tfrepair/internal/terraform/tfdiags"
)

// A providerInput is one use of a credential's secret in a provider configuration.
type providerInput struct {
	to       *provider
	argument string
	via      []string // the values that the secret passes through, starting at the credential
	// intermediates are the managed resources in via. They keep a copy of the secret,
	// so they must be applied together with the credential.
	intermediates []addrs.Address
}

func (s *credentialIndex) traceInputs() {
	if len(s.credentials) == 0 {
		return
	}
	untilCredential := func(_ addrs.Address, flow eval.Flow) eval.TraceStep {
		if s.byAddress[flow.From] != nil {
			return eval.StopAtFlow
		}
		return eval.FollowFlow
	}
	tracer := s.NewTracer()
	for _, addr := range s.Providers() {
		for _, origin := range tracer.Trace(s.Provider(addr).Flows, untilCredential) {
			c := s.byAddress[origin.From]
			if c == nil || !c.isSecret(origin.Attribute) {
				continue
			}
			if p := s.provider(addr); !slices.Contains(p.credentials, c) {
				managed := lists.Where(origin.Intermediates, func(addr addrs.Address) bool { return !addr.Data })
				c.inputs = append(c.inputs, providerInput{p, origin.Argument.String(), origin.Via, managed})
				p.credentials = append(p.credentials, c)
			}
		}
	}
}

// isSecret reports whether an attribute holds the secret. "" stands for a whole
// resource whose attributes are not known.
func (c *credential) isSecret(attribute string) bool {
	return attribute == "" || slices.ContainsFunc(c.kind.Secrets, func(path string) bool {
		top, _, _ := strings.Cut(path, ".")
		return top == attribute
	})
}

var (
	// deadSecret matches words that can describe a login, but can also describe a resource's arguments.
	deadSecret = regexp.MustCompile(`(?i)(invalid|expired|revoked|bad)[ _-](\w+ )?(certificate|secret)|` +
		`(key|certificate|secret) (has |is |was )?(expired|revoked)|unauthori[sz]edException`)
	// denial matches vaguer errors, which can also mean a missing permission.
	denial = regexp.MustCompile(`(?i)\b403\b|forbidden|denied|authenticat|credential`)
)

// isRejection reports whether a service says that it does not accept a catalogued credential.
func isRejection(d tfdiags.Diagnostic) bool {
	return detect.RefusesLogin(d) || deadSecret.MatchString(d.Text())
}

// causes reports whether the credential causes an error of a provider that it configures.
func (s *credentialIndex) causes(c *credential, d tfdiags.Diagnostic) bool {
	return isRejection(d) || denial.MatchString(d.Text()) || c.unknown() && s.FailsUnconfigured(d)
}

// explains returns the test for the errors, of the plan or of a log, that the credential causes.
func (s *credentialIndex) explains(c *credential) func(tfdiags.Diagnostic) bool {
	return func(d tfdiags.Diagnostic) bool {
		if d.Summary == "Instance cannot be destroyed" {
			return d.Mentions("Resource " + c.address.String() + " has")
		}
		if s.Plan.Saved && slices.Contains(s.Plan.Diagnostics, d) {
			return s.blocks(c) // the file says only that the plan failed
		}
		blamed := s.blamed(d)
		configures := slices.ContainsFunc(c.inputs, func(f providerInput) bool { return f.to.address == blamed })
		return configures && s.causes(c, d)
	}
}

// failures returns the errors that the credential causes in one provider.
func (s *credentialIndex) failures(c *credential, p *provider) tfdiags.Diagnostics {
	return p.errors.Where(func(d tfdiags.Diagnostic) bool { return s.causes(c, d) })
}

// blocks reports whether the plan fails because the credential is invalid or unknown.
func (s *credentialIndex) blocks(c *credential) bool {
	return slices.ContainsFunc(c.inputs, func(f providerInput) bool {
		// The file of a failed plan has no errors. It shows only which instances the plan did not reach.
		unreached := s.Plan.Saved && s.Plan.Failed() && len(f.to.objects) > 0 && len(f.to.planned) == 0
		return unreached || len(s.failures(c, f.to)) > 0
	})
}

// fallsBack reports whether the provider was given no secret and logged in with other credentials.
func (s *credentialIndex) fallsBack(c *credential, p *provider) bool {
	return c.unknown() && len(p.errors) == 0 && len(s.read(p)) > 0
}

// fallbackVariables are where providers look when their block gives no secret.
var fallbackVariables = map[string]string{
	"consul": "CONSUL_HTTP_TOKEN", "gitlab": "GITLAB_TOKEN", "grafana": "GRAFANA_AUTH",
	"nomad": "NOMAD_TOKEN", "tfe": "TFE_TOKEN", "vault": "VAULT_TOKEN",
}

func (s *credentialIndex) fallback(p *provider) string {
	if name := fallbackVariables[p.address.Type]; name != "" && s.Getenv(name) != "" {
		return name
	}
	return "any credentials that it finds on this machine"
}

// inputEvidence is the evidence that leads from the credential to the resources that it blocks.
func (s *credentialIndex) inputEvidence(c *credential) []string {
	if len(c.inputs) == 0 {
		return []string{"the token configures no provider"}
	}
	var evidence []string
	for _, f := range c.inputs {
		line := fmt.Sprintf("provider %s uses the token's secret as %s", f.to.address, f.argument)
		if len(f.via) > 0 {
			line += ", through " + strings.Join(f.via, " → ")
		}
		evidence = append(evidence, line)
		if failures := s.failures(c, f.to); len(failures) > 0 {
			evidence = append(evidence, "the plan fails at "+quote(f.to, failures))
		} else if s.fallsBack(c, f.to) {
			evidence = append(evidence, s.fallbackEvidence(f.to)...)
		}
		for _, o := range f.to.objects {
			if next := s.byAddress[o.address]; next != nil && next.dead() {
				evidence = append(evidence, fmt.Sprintf("%s, which that provider manages, "+
					"also looks invalid and must be repaired next", next.address))
			}
		}
	}
	return evidence
}

func (s *credentialIndex) fallbackEvidence(p *provider) []string {
	evidence := []string{
		fmt.Sprintf("because the secret is unknown, provider %s falls back to %s, "+
			"so the plan is made under the wrong identity", p.address, s.fallback(p)),
	}
	if unseen := slices.DeleteFunc(s.read(p), func(o object) bool { return !s.dropped(o) }); len(unseen) > 0 {
		evidence = append(evidence, fmt.Sprintf("that identity does not see %s, which the plan would create again",
			listOf(detect.AddressesOf(unseen))))
	}
	return evidence
}

// chain returns the path from the credential to a provider, for the app to draw. It prefers a provider that fails.
func (s *credentialIndex) chain(c *credential) []string {
	if len(c.inputs) == 0 {
		return nil
	}
	f := c.inputs[max(0, slices.IndexFunc(c.inputs, func(f providerInput) bool { return len(f.to.errors) > 0 }))]
	chain := slices.Concat([]string{c.address.String()}, f.via, []string{"provider " + f.to.address.String()})
	if len(f.to.objects) > 0 {
		chain = append(chain, listOf(detect.AddressesOf(f.to.objects)))
	}
	return chain
}

// downstream lists the credential and the resources of the providers that it configures.
func (c *credential) downstream() []addrs.Address {
	addresses := []addrs.Address{c.address}
	for _, f := range c.inputs {
		addresses = append(addresses, detect.AddressesOf(f.to.objects)...)
	}
	return addresses
}

func (c *credential) consumerNames() string {
	addresses := make([]addrs.ProviderConfig, len(c.inputs))
	for i, f := range c.inputs {
		addresses[i] = f.to.address
	}
	return providersOf(addresses)
}
