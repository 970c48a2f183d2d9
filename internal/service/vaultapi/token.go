package vaultapi

import (
	"context"
	"errors"
	"time"

	"tfrepair/internal/attr"
)

// A Token is what Vault says about a live token.
type Token struct {
	Policies []string
	TTL      time.Duration // the remaining time, by the server's clock; 0 if it never expires
	Batch    bool          // it cannot make the child token that the provider wants

	namespace string
}

// LookupSelf describes the client's own token.
func (c *Client) LookupSelf(ctx context.Context) (Token, error) {
	// The provider looks up its token in the same way, because its configured namespace may not exist until the apply.
	at := c.inNamespace(c.ambientNamespace)
	body, err := at.send(ctx, request{verb: read, path: "auth/token/lookup-self"})
	return parseToken(body.Get("data")), err
}

// LookupAccessor describes the token with that accessor, or reports that Vault
// no longer has it. A caller that may not look gets ErrDenied, which says
// nothing about the token.
func (c *Client) LookupAccessor(ctx context.Context, accessor string) (token Token, alive bool, err error) {
	body, err := c.send(ctx, request{lookUp, "auth/token/lookup-accessor", field("accessor", accessor)})
	if !errors.Is(err, ErrInvalidToken) && (says(err, "invalid accessor") || says(err, "bad token")) {
		return Token{}, false, nil
	}
	return parseToken(body.Get("data")), err == nil, err
}

func parseToken(data attr.Value) Token {
	seconds, _ := data.Get("ttl").Int()
	return Token{
		Policies:  data.Get("policies").Texts(),
		TTL:       time.Duration(seconds) * time.Second,
		Batch:     data.Get("type").Text() == "batch",
		namespace: data.Get("namespace_path").Text(),
	}
}

func field(name, value string) attr.Value { return attr.Object(nil).With(name, attr.String(value)) }
