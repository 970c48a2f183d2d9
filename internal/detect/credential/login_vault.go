package credential

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"strings"

	"tfrepair/internal/detect"
	"tfrepair/internal/service/vaultapi"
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
		advice := fmt.Sprintf("Provider %s has just confirmed that the token is valid. Check that provider %s has "+
			"the same address and namespace, and that the token's policies allow that provider's requests.",
			c.issuer.address, p.address)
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
			advice: fmt.Sprintf("Change %s so that it gives a working token.", supplied[0].From),
		}
	case !block.Settings.Get("token").IsEmpty():
		return vaultSource{
			name:   fmt.Sprintf("the Vault token set at %s", block.Location),
			advice: login + ", and give the provider's token argument the new token.",
		}
	case s.Getenv("VAULT_TOKEN") != "":
		return vaultSource{
			name: "the token in VAULT_TOKEN",
			advice: login + ", then unset VAULT_TOKEN or set it to the new token. That variable overrides the token " +
				"that `vault login` saves.",
		}
	}
	return vaultSource{name: "the token that `vault login` saved", advice: login + ", or set VAULT_TOKEN."}
}

// vaultLogin checks a Vault provider's login. The Vault family's rules report a server
// that is sealed or unreachable, and a login that tfrepair cannot repeat.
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
		fault.problem = source.name + " is invalid, or may not look itself up"
		fault.advice += " The provider needs read on auth/token/lookup-self, which the default policy grants."
	case err == nil:
		return s.workingVaultLogin(ctx, p, client, source)
	}
	return fault
}

// workingVaultLogin checks that a token which Vault accepts has the permissions and the time that an apply needs.
func (s *credentialIndex) workingVaultLogin(
	ctx context.Context, p *provider, client *vaultapi.Client, source vaultSource,
) loginFault {
	self, err := client.LookupSelf(ctx)
	if err != nil {
		return loginFault{severity: detect.Warning, couldNotBeAsked: err}
	}
	if !s.provedByPlan(p) && s.makesChildToken(p) {
		fault := loginFault{
			severity: detect.Error, title: "Login lacks a permission", symptoms: vaultSymptoms,
			problem: source.name + " cannot create the child token that the provider uses",
		}
		const skip = ", or set skip_child_token = true in the provider."
		if self.Batch {
			fault.said, fault.advice = "it is a batch token", "Log in with a service token"+skip
			return fault
		}
		// If the token may not read its capabilities, the provider's errors decide.
		may, err := client.MayCreateTokens(ctx)
		if err == nil && !may || len(p.errors.Mentioning("limited child token")) > 0 {
			fault.said = "its policies are " + words.And(self.Policies)
			fault.advice = "Grant the token update on auth/token/create" + skip
			return fault
		}
	}
	if source.logsIn || self.TTL == 0 {
		return loginFault{}
	}
	return endsSoon(source.name, self.TTL,
		"Renew it with `vault token renew`. "+strings.Replace(source.advice, "Log in", "Or log in", 1))
}
