package detect

import (
	"context"
	"sync"

	"tfrepair/internal/aws"
	"tfrepair/internal/terraform"
	"tfrepair/internal/vault"
)

// Clients builds read-only clients as the providers would build theirs: each at
// its first use, and once.
type Clients struct {
	snapshot *terraform.Snapshot
	built    sync.Map

	mu     sync.Mutex
	vaults []*vault.Client
}

type built[C any] struct {
	client C
	err    error
}

// Vault returns the client of a vault provider configuration, logged in.
func (c *Clients) Vault(ctx context.Context, provider terraform.ProviderAddress) (*vault.Client, error) {
	b := once(&c.built, provider, func() (b built[*vault.Client]) {
		settings, err := c.snapshot.Settings(ctx, provider)
		if err != nil {
			return built[*vault.Client]{err: err}
		}
		if b.client, b.err = vault.Connect(ctx, settings, c.snapshot.Getenv); b.err == nil {
			c.mu.Lock()
			defer c.mu.Unlock()
			c.vaults = append(c.vaults, b.client)
		}
		return b
	})
	return b.client, b.err
}

// AWS returns the client of an aws provider configuration.
func (c *Clients) AWS(ctx context.Context, provider terraform.ProviderAddress) (*aws.Client, error) {
	b := once(&c.built, provider, func() (b built[*aws.Client]) {
		settings, err := c.snapshot.Settings(ctx, provider)
		if err != nil {
			return built[*aws.Client]{err: err}
		}
		b.client, b.err = aws.Connect(ctx, settings, c.snapshot.Getenv)
		return b
	})
	return b.client, b.err
}

// Tokens returns the tokens that the clients have obtained, for masking.
func (c *Clients) Tokens() []string {
	c.mu.Lock()
	defer c.mu.Unlock()
	var tokens []string
	for _, client := range c.vaults {
		tokens = append(tokens, client.Secrets()...)
	}
	return tokens
}
