package vaultapi

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/hashicorp/hcl/v2/hclsimple"
	"github.com/hashicorp/vault/api"
)

// callersToken finds a token where the vault command would: in VAULT_TOKEN,
// else from the configured token helper, else in ~/.vault-token. The api
// package's own helper reads the process's environment and cannot be cancelled.
func (c *Client) callersToken(ctx context.Context, p provider) (string, error) {
	if token := p.getenv(api.EnvVaultToken); token != "" {
		return token, nil
	}
	helper, err := configuredHelper(cmp.Or(p.resolve(p.getenv("VAULT_CONFIG_PATH")), p.inHome(".vault")))
	if err != nil {
		return "", c.failure(ErrBadSetting, "reading the vault command's configuration: "+err.Error())
	}
	if helper != "" {
		return c.tokenFromHelper(ctx, p, p.resolve(helper))
	}
	token, err := c.tokenFromFile(p.inHome(".vault-token"))
	if errors.Is(err, ErrNoToken) {
		return "", c.failure(ErrNoToken,
			"the provider has no token, VAULT_TOKEN is not set, and ~/.vault-token has no token")
	}
	return token, err
}

// inHome returns the path of a file in the user's home, or "" if there is no home.
func (p provider) inHome(name string) string {
	if home := cmp.Or(p.getenv("HOME"), p.getenv("USERPROFILE")); home != "" {
		return filepath.Join(home, name)
	}
	return ""
}

func configuredHelper(file string) (string, error) {
	content, err := os.ReadFile(file)
	if errors.Is(err, fs.ErrNotExist) {
		return "", nil
	} else if err != nil {
		return "", err
	}
	syntax := ".hcl"
	if strings.HasPrefix(strings.TrimSpace(string(content)), "{") {
		syntax = ".json"
	}
	var config struct {
		TokenHelper string `hcl:"token_helper,optional"`
	}
	if hclsimple.Decode(file+syntax, content, nil, &config) != nil {
		// The diagnostic could quote the file, and Ansible keeps a password in a file of the same name.
		return "", fmt.Errorf("%s must contain token_helper and nothing else", file)
	}
	return config.TokenHelper, nil
}

func (c *Client) tokenFromHelper(ctx context.Context, p provider, helper string) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, c.timeout)
	defer cancel()
	// A helper keeps one token for each server, and gets the server from VAULT_ADDR.
	address := p.getenv(api.EnvVaultAddress)
	if p.settings.Get("add_address_to_env").True() {
		address = p.text("address", api.EnvVaultAddress)
	}
	cmd := exec.CommandContext(ctx, helper, "get")
	cmd.Env = append(cmd.Environ(), api.EnvVaultAddress+"="+address)
	cmd.WaitDelay = time.Second
	out, err := cmd.Output()
	if err != nil {
		return "", c.failure(ErrNoToken, fmt.Sprintf("the token helper %s failed: %v", helper, err))
	}
	return c.nonEmpty(out, "the token helper "+helper)
}

func (c *Client) tokenFromFile(file string) (string, error) {
	content, err := os.ReadFile(file)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return "", c.failure(ErrBadSetting, "reading the token: "+err.Error())
	}
	return c.nonEmpty(content, file)
}

func (c *Client) nonEmpty(content []byte, source string) (string, error) {
	token := strings.TrimSpace(string(content))
	if token == "" {
		return "", c.failure(ErrNoToken, source+" has no token")
	}
	return token, nil
}
