package vaultapi

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"os"
	"strings"

	"github.com/hashicorp/vault/api"

	"tfrepair/internal/attr"
)

// A login turns one of the provider's auth_login blocks into the request that
// yields a token.
type login func(ctx context.Context, block provider) (request, error)

var logins = map[string]login{
	"auth_login":          genericLogin,
	"auth_login_aws":      awsLogin,
	"auth_login_cert":     certLogin,
	"auth_login_jwt":      jwtLogin,
	"auth_login_userpass": userpassLogin,
}

// obtainToken finds the token that the provider would start from.
func (c *Client) obtainToken(ctx context.Context, p provider) (string, error) {
	for _, name := range p.settings.Keys() {
		block, ok := p.block(name)
		if !ok || !strings.HasPrefix(name, "auth_login") {
			continue
		}
		switch {
		case block.settings.HasUnknown():
			return "", c.unknown(name)
		case name == "auth_login_token_file":
			return c.tokenFromFile(block.file("filename", "TERRAFORM_VAULT_TOKEN_FILENAME"))
		case logins[name] == nil:
			return c.borrowToken(ctx, p, name)
		}
		return c.logIn(ctx, logins[name], block)
	}
	token := p.settings.Get("token")
	if token.IsUnknown() {
		return "", c.unknown("token")
	}
	if token.Text() != "" {
		return token.Text(), nil
	}
	return c.callersToken(ctx, p)
}

// borrowToken uses the caller's token in place of a login that needs a browser or a cloud's own SDK.
// The caller's token belongs to the server that VAULT_ADDR names, and is sent to no other server.
func (c *Client) borrowToken(ctx context.Context, p provider, method string) (string, error) {
	unsupported := func(why string) error {
		return c.failure(ErrLoginUnsupported, fmt.Sprintf("tfrepair cannot log in with %s, and %s", method, why))
	}
	if canonicalAddress(p.getenv(api.EnvVaultAddress)) != c.address {
		return "", unsupported("VAULT_ADDR does not name " + c.address)
	}
	token, err := c.callersToken(ctx, p)
	if err != nil {
		return "", unsupported("you have no Vault token that it could use instead")
	}
	// The provider does not use this token, so an invalid token is not a fault of the root module.
	c.api.SetToken(token)
	if _, err := c.LookupSelf(ctx); errors.Is(err, ErrInvalidToken) || errors.Is(err, ErrDenied) {
		return "", unsupported("Vault refused your token")
	}
	return token, nil
}

func (c *Client) logIn(ctx context.Context, prepare login, block provider) (string, error) {
	r, err := prepare(ctx, block)
	if err != nil {
		return "", c.failure(ErrBadSetting, "preparing the provider's login: "+err.Error())
	}
	c.secrets = append(c.secrets, r.body.Secrets()...)
	at := c.inNamespace(cmp.Or(block.settings.Get("namespace").Text(), c.Namespace()))
	if block.settings.Get("use_root_namespace").True() {
		at = c.inNamespace("")
	}
	body, err := at.send(ctx, r)
	if e, ok := errors.AsType[*Error](err); ok {
		if e.Status >= http.StatusBadRequest && e.Status <= http.StatusForbidden {
			e.Kind = ErrLoginRefused
		}
		for _, secret := range r.body.Secrets() {
			if secret != "" {
				e.Reason = strings.ReplaceAll(e.Reason, secret, "(sensitive)")
			}
		}
	}
	if err != nil {
		return "", err
	}
	token := body.Get("auth", "client_token").Text()
	if token == "" {
		return "", c.failure(ErrLoginUnsupported, r.path+" gave no token; the login may require a second factor")
	}
	return token, nil
}

// loginAt returns a login request to the block's mount.
func loginAt(block provider, defaultMount string, fields map[string]attr.Value) request {
	mount := cmp.Or(block.settings.Get("mount").Text(), defaultMount)
	return request{verb: write, path: "auth/" + CleanPath(mount) + "/login", body: attr.Object(fields)}
}

func sensitive(text string) attr.Value { return attr.String(text).AsSensitive() }

func genericLogin(ctx context.Context, block provider) (request, error) {
	r := request{verb: write, path: block.settings.Get("path").Text(), body: attr.Object(nil)}
	parameters := block.settings.Get("parameters")
	for _, name := range parameters.Keys() {
		r.body = r.body.With(name, parameters.Get(name))
	}
	for _, name := range []string{"secret_id", "password", "jwt", "token"} {
		r.body = r.body.WithSensitivePath(name)
	}
	if block.settings.Get("method").Text() != "aws" {
		return r, nil
	}
	identity := parameters.With("aws_region", parameters.Get("sts_region"))
	if token := parameters.Get("aws_security_token"); !token.IsEmpty() {
		identity = identity.With("aws_session_token", token)
	}
	proof, err := genericAWSProof(ctx, provider{identity, block.getenv})
	r.body = proof.With("role", parameters.Get("role"))
	return r, err
}

func awsLogin(ctx context.Context, block provider) (request, error) {
	r := loginAt(block, "aws", nil)
	proof, err := awsProof(ctx, block)
	r.body = proof.With("role", block.settings.Get("role"))
	return r, err
}

// certLogin has little to send: its certificate is in the TLS handshake.
func certLogin(_ context.Context, block provider) (request, error) {
	return loginAt(block, "cert", map[string]attr.Value{"name": attr.String(block.settings.Get("name").Text())}), nil
}

func jwtLogin(_ context.Context, block provider) (request, error) {
	return loginAt(block, "jwt", map[string]attr.Value{
		"role": block.settings.Get("role"),
		"jwt":  sensitive(block.text("jwt", "TERRAFORM_VAULT_AUTH_JWT")),
		"distributed_claim_access_token": sensitive(
			block.text("distributed_claim_access_token", "TERRAFORM_VAULT_AUTH_DISTRIBUTED_CLAIM_ACCESS_TOKEN")),
	}), nil
}

func userpassLogin(_ context.Context, block provider) (request, error) {
	password := block.text("password", "TERRAFORM_VAULT_PASSWORD")
	if file := block.file("password_file", "TERRAFORM_VAULT_PASSWORD_FILE"); password == "" && file != "" {
		content, err := os.ReadFile(file)
		if err != nil {
			return request{}, err
		}
		password = string(content)
	}
	r := loginAt(block, "userpass", map[string]attr.Value{"password": sensitive(password)})
	r.path += "/" + block.text("username", "TERRAFORM_VAULT_USERNAME")
	return r, nil
}
