package credential

import (
	"context"
	"fmt"
	"slices"

	"tfrepair/internal/detect"
	"tfrepair/internal/terraform/addrs"
	"tfrepair/internal/terraform/tfdiags"
)

// findMisreadTokens reports the credentials that only look deleted, because of the
// current login of the provider that created them.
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
		f.Title = "Login lacks a permission"
		f.Summary = fmt.Sprintf(
			"%s may not look up accessors, so the plan treats %s as deleted and would create it again",
			s.vaultSource(p).name, listOf(addresses))
		f.Evidence = []string{
			"Vault denies auth/token/lookup-accessor, " +
				"and the provider treats any failure of that call as a deleted token",
		}
		f.Advice = "Do not apply this plan. Log in with a token that has this policy, and run tfrepair again:\n\n" +
			"path \"auth/token/lookup-accessor\" { capabilities = [\"update\"] }"
		f.Covers = addresses
	} else {
		server := "the server"
		if client, err := s.Vault(ctx, p.address); err == nil {
			server = client.Address()
		}
		f.Title = "Wrong Vault server"
		f.Summary = fmt.Sprintf("%s does not look like the Vault that this state describes, so the plan treats %s as "+
			"deleted and would create it again", server, listOf(addresses))
		f.Evidence = []string{
			fmt.Sprintf("the objects that provider %s manages are missing there, or have other accessors: %s",
				p.address, listOf(detect.AddressesOf(p.objects))),
		}
		f.Advice = "Do not apply this plan. Check VAULT_ADDR, VAULT_NAMESPACE and the provider's address, and log in " +
			"to the right server. If this server really was rebuilt, apply the token yourself with -target."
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
