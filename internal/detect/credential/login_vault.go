package credential

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"tfrepair/internal/detect"
	"tfrepair/internal/service/vaultapi"
	"tfrepair/internal/terraform/addrs"
	"tfrepair/internal/terraform/tfdiags"
	"tfrepair/internal/words"
)

var vaultSymptoms = regexp.MustCompile(`failed to lookup token|limited child token|no vault token|invalid token|` +
	`/v1/auth/(token/(lookup-self|create)|\S+/login)\b|` +
	`^Invalid provider configuration.*/vault"`)

// A vaultSource is where a provider gets its token.
type vaultSource struct {
	name   string
	advice string
	logsIn bool // the provider gets a new token for each run
}

func (s *credentialIndex) vaultSource(p *provider) vaultSource {
	const login = "Log in again with `vault login`"
	block := s.Provider(p.address)
	if len(p.credentials) > 0 {
		c := p.credentials[0]
		advice := fmt.Sprintf("Provider %s has just found it alive. Check that provider %s has the same address "+
			"and namespace, and that the token's policies allow what it does.", c.issuer.address, p.address)
		return vaultSource{"the secret of " + c.address.String(), advice, true}
	}
	for _, name := range block.Settings.Keys() {
		if strings.HasPrefix(name, "auth_login") && !block.Settings.Get(name).IsEmpty() {
			return vaultSource{
				fmt.Sprintf("the %s at %s", name, block.Location), "Give that block working credentials.", true,
			}
		}
	}
	switch supplied := s.suppliedTo(p); {
	case len(supplied) > 0:
		return vaultSource{
			name:   "the Vault token from " + supplied[0].From.String(),
			advice: fmt.Sprintf("Make %s give a working token.", supplied[0].From),
		}
	case !block.Settings.Get("token").IsEmpty():
		return vaultSource{
			name:   fmt.Sprintf("the Vault token set at %s", block.Location),
			advice: login + ", and give the provider's token argument the new token.",
		}
	case s.Getenv("VAULT_TOKEN") != "":
		return vaultSource{
			name: "the token in VAULT_TOKEN",
			advice: login + ", then unset VAULT_TOKEN or set it to the new token: it overrides the one that " +
				"`vault login` saves.",
		}
	}
	return vaultSource{name: "the token that `vault login` saved", advice: login + ", or set VAULT_TOKEN."}
}

// vaultLogin leaves a server that is sealed or out of reach, and a login that
// cannot be reproduced, to the Vault family's rules.
func (s *credentialIndex) vaultLogin(ctx context.Context, p *provider) loginFault {
	source, proved := s.vaultSource(p), s.provedByPlan(p)
	if source.logsIn && proved {
		return loginFault{} // one more login could spend the last use of a secret ID
	}
	fault := loginFault{severity: detect.Error, advice: source.advice, symptoms: vaultSymptoms}
	client, err := s.Vault(ctx, p.address)
	if refusal, ok := errors.AsType[*vaultapi.Error](err); ok {
		fault.said = fmt.Sprintf("%s says: %s", refusal.Address, refusal.Reason)
	}
	switch {
	case errors.Is(err, vaultapi.ErrInvalidToken):
		fault.problem = source.name + " is expired, revoked or mistyped"
	case errors.Is(err, vaultapi.ErrLoginRefused):
		fault.problem = "Vault refuses " + source.name
	case errors.Is(err, vaultapi.ErrNoToken) && !proved:
		fault.title = "Not logged in"
		fault.problem = "there is no Vault token"
		fault.said = "the provider sets no token, VAULT_TOKEN is not set, and `vault login` has saved none"
		fault.advice = "Log in with `vault login`, or set VAULT_TOKEN."
	case errors.Is(err, vaultapi.ErrDenied) && !proved:
		fault.problem = source.name + " is dead, or may not look itself up"
		fault.advice += " The provider needs read on auth/token/lookup-self, which the default policy grants."
	case err == nil:
		return s.workingVaultLogin(ctx, p, client, source)
	}
	return fault
}

// workingVaultLogin checks that a token which Vault accepts will see an apply through.
func (s *credentialIndex) workingVaultLogin(
	ctx context.Context, p *provider, client *vaultapi.Client, source vaultSource,
) loginFault {
	self, err := client.LookupSelf(ctx)
	if err != nil {
		return loginFault{severity: detect.Warning, couldNotBeAsked: err}
	}
	if !s.provedByPlan(p) && s.makesChildToken(p) {
		fault := loginFault{
			severity: detect.Error, title: "Login too weak", symptoms: vaultSymptoms,
			problem: source.name + " cannot make the child token that the provider works with",
		}
		const skip = ", or set skip_child_token = true in the provider."
		if self.Batch {
			fault.said, fault.advice = "it is a batch token", "Log in for a service token"+skip
			return fault
		}
		// A token that may not even ask is left to the provider to judge.
		may, err := client.MayCreateTokens(ctx)
		if err == nil && !may || len(p.errors.Mentioning("limited child token")) > 0 {
			fault.said = "its policies are " + words.And(self.Policies)
			fault.advice = "Grant it update on auth/token/create" + skip
			return fault
		}
	}
	if source.logsIn || self.TTL == 0 {
		return loginFault{}
	}
	return endsSoon(source.name, self.TTL,
		"Renew it with `vault token renew`. "+strings.Replace(source.advice, "Log in", "Or log in", 1))
}

// findMisreadTokens reports the credentials that only look deleted because of how the
// provider that made them is logged in now.
func (s *credentialIndex) findMisreadTokens(ctx context.Context, p *provider) []detect.Finding {
	var misread []*credential
	var addresses []addrs.Address
	for _, o := range p.objects {
		if c := s.byAddress[o.address]; c != nil && (c.status == lookupDenied || c.status == onAnotherServer) {
			misread, addresses = append(misread, c), append(addresses, c.address)
		}
	}
	if len(misread) == 0 {
		return nil
	}
	f := detect.Finding{
		Subject: p.address.String(), Location: s.Provider(p.address).Location,
		Severity: detect.Error, Chain: s.chain(misread[0]),
	}
	if misread[0].status == lookupDenied {
		f.Title = "Login too weak"
		f.Summary = fmt.Sprintf(
			"%s may not look up accessors, so the plan takes %s for deleted and would make it again",
			s.vaultSource(p).name, listOf(addresses))
		f.Evidence = []string{
			"Vault denies auth/token/lookup-accessor, and the provider takes any failure there for a " +
				"token that is gone",
		}
		f.Advice = "Do not apply this plan. Log in with a token that has this policy, and run again:\n\n" +
			"path \"auth/token/lookup-accessor\" { capabilities = [\"update\"] }"
		f.Covers = addresses
	} else {
		server := "the server"
		if client, err := s.Vault(ctx, p.address); err == nil {
			server = client.Address()
		}
		f.Title = "Wrong Vault server"
		f.Summary = fmt.Sprintf("%s does not look like the Vault that this state describes, so the plan takes %s "+
			"for deleted and would make it again", server, listOf(addresses))
		f.Evidence = []string{
			fmt.Sprintf("what provider %s manages is missing there, or has other accessors: %s",
				p.address, listOf(detect.AddressesOf(p.objects))),
		}
		f.Advice = "Do not apply this plan. Check VAULT_ADDR, VAULT_NAMESPACE and the provider's address, and log " +
			"in to the right server. If this one really was rebuilt, apply the token yourself with -target."
		f.Covers = detect.AddressesOf(p.objects)
	}
	for _, c := range misread {
		f.Covers = append(f.Covers, c.downstream()...)
	}
	f.Evidence = append(f.Evidence, s.inputEvidence(misread[0])...)
	f.Explains = func(d tfdiags.Diagnostic) bool {
		return slices.ContainsFunc(misread, func(c *credential) bool { return s.explains(c)(d) })
	}
	return []detect.Finding{f}
}
