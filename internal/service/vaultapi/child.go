package vaultapi

import (
	"context"
	"slices"
)

// MayCreateTokens reports whether the client's token may make the child token
// with which the provider does its work.
func (c *Client) MayCreateTokens(ctx context.Context) (bool, error) {
	body, err := c.send(ctx, request{lookUp, "sys/capabilities-self", field("paths", "auth/token/create")})
	return slices.ContainsFunc(texts(body.Get("data", "capabilities")), func(granted string) bool {
		return granted == "root" || granted == "create" || granted == "update"
	}), err
}
