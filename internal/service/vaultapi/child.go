package vaultapi

import (
	"cmp"
	"context"
	"slices"
)

// MayCreateTokens reports whether the client's token may make the child token
// with which the provider does its work.
func (c *Client) MayCreateTokens(ctx context.Context) (bool, error) {
	// The provider makes it beside its parent, whatever namespace it then works in.
	at := c.inNamespace(cmp.Or(c.tokenNamespace, c.ambientNamespace))
	body, err := at.send(ctx, request{lookUp, "sys/capabilities-self", field("paths", "auth/token/create")})
	return slices.ContainsFunc(texts(body.Get("data", "capabilities")), func(granted string) bool {
		return granted == "root" || granted == "update" // Vault asks for that, although it creates
	}), err
}
