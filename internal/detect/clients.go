package detect

import (
	"context"
	"sync"

	"tfrepair/internal/service/awsapi"
	"tfrepair/internal/service/httpapi"
	"tfrepair/internal/service/kubeapi"
	"tfrepair/internal/service/vaultapi"
	"tfrepair/internal/terraform"
	"tfrepair/internal/terraform/addrs"
)

// Clients builds read-only clients with the same settings as the providers. Each client is built once, at first use.
type Clients struct {
	snapshot *terraform.Snapshot
	planner  Planner
	built    sync.Map

	mu     sync.Mutex
	logins []interface{ Secrets() []string }
}

type built[C any] struct {
	client C
	err    error
}

// Vault returns the client of a vault provider configuration, logged in.
func (c *Clients) Vault(ctx context.Context, provider addrs.ProviderConfig) (*vaultapi.Client, error) {
	b := once(&c.built, provider, func() (b built[*vaultapi.Client]) {
		settings, err := c.planner.Settings(ctx, provider)
		if err != nil {
			return built[*vaultapi.Client]{err: err}
		}
		b.client, b.err = vaultapi.Connect(ctx, settings, c.snapshot.Getenv)
		if b.err == nil {
			b.client = b.client.AsProvider(c.snapshot.Config.ProviderVersion(provider.Type))
			c.remember(b.client)
		}
		return b
	})
	return b.client, b.err
}

// AWS returns the client of an aws provider configuration.
func (c *Clients) AWS(ctx context.Context, provider addrs.ProviderConfig) (*awsapi.Client, error) {
	b := once(&c.built, provider, func() (b built[*awsapi.Client]) {
		settings, err := c.planner.Settings(ctx, provider)
		if err != nil {
			return built[*awsapi.Client]{err: err}
		}
		b.client, b.err = awsapi.Connect(ctx, settings, c.snapshot.Getenv)
		return b
	})
	return b.client, b.err
}

// Kube returns the client of a kubernetes or helm provider configuration. Rules should call Pass.Cluster instead.
func (c *Clients) Kube(ctx context.Context, provider addrs.ProviderConfig) (*kubeapi.Cluster, error) {
	b := once(&c.built, provider, func() (b built[*kubeapi.Cluster]) {
		settings, err := c.planner.Settings(ctx, provider)
		if err != nil {
			return built[*kubeapi.Cluster]{err: err}
		}
		flavour := kubeapi.Kubernetes
		if provider.Type == "helm" {
			flavour = kubeapi.Helm3
			if version := c.snapshot.Config.ProviderVersion("helm"); version != nil && version.Segments()[0] < 3 {
				flavour = kubeapi.Helm2
			}
		}
		b.client, b.err = kubeapi.ConnectProvider(ctx, flavour, httpapi.Settings{
			Block: settings, Dir: c.snapshot.Dir, Getenv: c.snapshot.Getenv, Environ: c.snapshot.Env,
		})
		if b.err == nil {
			c.remember(b.client)
		}
		return b
	})
	return b.client, b.err
}

func (c *Clients) remember(login interface{ Secrets() []string }) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.logins = append(c.logins, login)
}

// Tokens returns the tokens that the clients have obtained, for masking.
func (c *Clients) Tokens() []string {
	c.mu.Lock()
	defer c.mu.Unlock()
	var tokens []string
	for _, client := range c.logins {
		tokens = append(tokens, client.Secrets()...)
	}
	return tokens
}
