package vaultapi

import (
	"cmp"
	"context"
	"net/http"
	"slices"
	"strings"
)

// MayCreateTokens reports whether the client's token may make the child token
// with which the provider does its work.
func (c *Client) MayCreateTokens(ctx context.Context) (bool, error) {
	// The provider creates the child token in the parent token's namespace, whichever namespace it then works in.
	at := c.inNamespace(cmp.Or(c.tokenNamespace, c.ambientNamespace))
	granted, err := at.capabilities(ctx, "auth/token/create")
	return allows(granted, "update"), err // Vault requires "update" to create a token
}

// May reports whether the client's token may make a request, given as Vault's errors quote it.
func (c *Client) May(ctx context.Context, method, path string) (bool, error) {
	needs := []string{"create", "update"} // which of the two depends on the path and on what exists
	switch method {
	case http.MethodGet:
		needs = []string{"read"}
	case http.MethodDelete, http.MethodPatch, "LIST":
		needs = []string{strings.ToLower(method)}
	}
	if strings.HasPrefix(path, "sys/auth/") || strings.HasPrefix(path, "sys/audit") {
		needs = append(needs, "sudo")
	}
	granted, err := c.capabilities(ctx, path)
	return allows(granted, needs...), err
}

func (c *Client) capabilities(ctx context.Context, path string) ([]string, error) {
	body, err := c.send(ctx, request{lookUp, "sys/capabilities-self", field("paths", path)})
	return body.Get("data", "capabilities").Texts(), err
}

func allows(granted []string, needs ...string) bool {
	return slices.Contains(granted, "root") ||
		!slices.ContainsFunc(needs, func(need string) bool { return !slices.Contains(granted, need) })
}
