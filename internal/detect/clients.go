package detect

import (
	"context"
	"sync"

	"tfrepair/internal/attr"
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

// Vault returns the client of a vault provider configuration, logged in.
func (c *Clients) Vault(ctx context.Context, provider addrs.ProviderConfig) (*vaultapi.Client, error) {
	return connectOnce(ctx, c, provider, func(settings attr.Value) (*vaultapi.Client, error) {
		client, err := vaultapi.Connect(ctx, settings, c.snapshot.Getenv)
		if err != nil {
			return nil, err
		}
		client = client.AsProvider(c.snapshot.Config.ProviderVersion(provider.Type))
		c.remember(client)
		return client, nil
	})
}

// AWS returns the client of an aws provider configuration.
func (c *Clients) AWS(ctx context.Context, provider addrs.ProviderConfig) (*awsapi.Client, error) {
	return connectOnce(ctx, c, provider, func(settings attr.Value) (*awsapi.Client, error) {
		return awsapi.Connect(ctx, settings, c.snapshot.Getenv)
	})
}

// Kube returns the client of a kubernetes or helm provider configuration. Rules should call Pass.Cluster instead.
func (c *Clients) Kube(ctx context.Context, provider addrs.ProviderConfig) (*kubeapi.Cluster, error) {
	return connectOnce(ctx, c, provider, func(settings attr.Value) (*kubeapi.Cluster, error) {
		flavour := kubeapi.Kubernetes
		if provider.Type == "helm" {
			flavour = kubeapi.Helm3
			if version := c.snapshot.Config.ProviderVersion("helm"); version != nil && version.Segments()[0] < 3 {
				flavour = kubeapi.Helm2
			}
		}
		cluster, err := kubeapi.ConnectProvider(ctx, flavour, httpapi.Settings{
			Block: settings, Dir: c.snapshot.Dir, Getenv: c.snapshot.Getenv, Environ: c.snapshot.Env,
		})
		if err == nil {
			c.remember(cluster)
		}
		return cluster, err
	})
}

// connectOnce builds a provider configuration's client from its settings, at the first call only.
func connectOnce[C any](
	ctx context.Context, c *Clients, provider addrs.ProviderConfig, connect func(settings attr.Value) (C, error),
) (C, error) {
	return onceOrError(&c.built, provider, func() (none C, _ error) {
		settings, err := c.planner.Settings(ctx, provider)
		if err != nil {
			return none, err
		}
		return connect(settings)
	})
}

func (c *Clients) remember(login interface{ Secrets() []string }) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.logins = append(c.logins, login)
}

// Conceal adds the sensitive parts of a value that a rule has read from a server to Tokens.
func (c *Clients) Conceal(value attr.Value) { c.remember(value) }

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
