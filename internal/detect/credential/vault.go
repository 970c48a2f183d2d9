package credential

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"tfrepair/internal/attr"
	"tfrepair/internal/detect"
	"tfrepair/internal/service/vaultapi"
	"tfrepair/internal/terraform/addrs"
)

func (c *credential) isVaultToken() bool {
	return c.issuer.address.Type == "vault" && slices.Contains(c.kind.Secrets, "client_token")
}

// vaultIdentifier returns the identifier that Vault generated for an object, or "".
func vaultIdentifier(addr addrs.Address, values attr.Value) string {
	switch {
	case addr.Type == "vault_token":
		return values.Get("id").Text() // its accessor
	case strings.HasPrefix(addr.Type, "vault_"):
		return values.Get("accessor").Text()
	}
	return ""
}

// statusIfAbsentInVault asks Vault about a token that the refresh did not find,
// because the provider treats any failed lookup as a deleted token.
func (s *credentialIndex) statusIfAbsentInVault(ctx context.Context, c *credential) tokenStatus {
	server := c.issuer.serverEvidence()
	if c.isVaultToken() {
		live, err := s.lookUp(ctx, c)
		switch {
		case errors.Is(err, errMayNotLook):
			return tokenStatus{status: lookupDenied}
		case err != nil && server != detect.ServerContradicted:
			why := "the refresh no longer finds the token, " +
				"and Vault could not be asked whether it is valid: " + err.Error()
			return tokenStatus{status: gone, evidence: []string{why}}
		case live:
			return tokenStatus{
				status: droppedButAlive,
				evidence: []string{"the refresh removed the token because its lease in the state has expired, but " +
					"Vault says that the token is valid"},
			}
		}
	}
	if server == detect.ServerContradicted {
		return tokenStatus{status: onAnotherServer}
	}
	// Two servers often have objects with the same names. So matching names count only
	// if the credential would be gone from the right server too.
	byName := server == detect.ServerMatchedByName && s.overdue(c) && !s.mayBeRenewed(c)
	return s.statusIfAbsent(c, server == detect.ServerIdentified || byName)
}

// mayBeRenewed reports whether something could have extended the lease that the state
// shows. A plan that renews a token does not save the new lease.
func (s *credentialIndex) mayBeRenewed(c *credential) bool {
	switch {
	case !c.isVaultToken() || c.values.Get("renewable").Text() == "false":
		return false
	case c.address.Type != "vault_token":
		return true // the provider renews a login when it refreshes it
	}
	asksFor := func(name string) bool { return s.Config.Resource(c.address).Argument(name) != nil }
	renewal := []string{"renewable", "renew_min_lease", "renew_increment", "period", "role_name"}
	return slices.ContainsFunc(renewal, asksFor) || s.consumers()[c] != nil
}

var errMayNotLook = errors.New("the caller may not look up accessors")

func (s *credentialIndex) lookUp(ctx context.Context, c *credential) (live bool, err error) {
	client, err := s.Vault(ctx, c.issuer.address)
	if err != nil {
		return false, err
	}
	accessor := cmp.Or(vaultIdentifier(c.address, c.values), c.values.Get("id").Text())
	_, live, err = client.In(c.values.Get("namespace").Text()).LookupAccessor(ctx, accessor)
	if errors.Is(err, vaultapi.ErrDenied) {
		return false, errMayNotLook
	}
	return live, err
}

// diesWithParent reports whether the token is a child of the short-lived token
// that the provider makes for each run.
func (s *credentialIndex) diesWithParent(c *credential) bool {
	return c.address.Type == "vault_token" && !c.values.Get("no_parent").True() && s.makesChildToken(c.issuer)
}

func (s *credentialIndex) makesChildToken(p *provider) bool {
	skip := cmp.Or(s.Provider(p.address).Settings.Get("skip_child_token").Text(),
		s.Getenv("TERRAFORM_VAULT_SKIP_CHILD_TOKEN"))
	return !strings.EqualFold(skip, "true") && skip != "1"
}
