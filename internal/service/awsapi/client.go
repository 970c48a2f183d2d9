// Package awsapi reads from AWS as the identity that a provider block describes. A request made as any other
// identity gives false answers, so Connect refuses if it cannot use that identity. No method writes, and only
// the check of the account is cached.
package awsapi

import (
	"context"
	"errors"
	"fmt"
	"net"
	"sync"
	"time"

	sdk "github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/aws/ratelimit"
	"github.com/aws/aws-sdk-go-v2/aws/retry"
	"github.com/aws/aws-sdk-go-v2/config"

	"tfrepair/internal/attr"
)

// The provider retries for many minutes, so a blocked host looks like "Still creating". A diagnosis has to give
// up and say so. All the attempts fit within the call's timeout, because only an attempt's error names the host
// that does not answer.
const (
	maxAttempts    = 3
	maxBackoff     = 2 * time.Second
	attemptTimeout = 6 * time.Second
	callTimeout    = 25 * time.Second
)

// A Client reads from AWS. It is safe for concurrent use.
type Client struct {
	provider   provider
	config     sdk.Config
	timeout    time.Duration // for one call, with its retries
	lookupHost func(context.Context, string) ([]string, error)

	accountMu      sync.Mutex
	accountChecked bool
	accountErr     error
}

// Connect builds a client from an evaluated provider block and the environment
// in which Terraform runs; relative paths start from its PWD. Credentials are
// fetched on first use. It calls only the instance's metadata service, and only if
// both the credentials and the region must come from there.
//
// The error is an *UnreproducibleError if the provider's identity cannot be reproduced, and a *Refusal if its
// profile does not exist or that call fails.
func Connect(ctx context.Context, settings attr.Value, getenv func(string) string) (*Client, error) {
	p := provider{settings, getenv}
	if err := p.reproducible(); err != nil {
		return nil, err
	}
	options, err := p.networkOptions()
	if err != nil {
		return nil, err
	}
	options = append(options, p.loginOptions()...)
	options = append(options, config.WithRetryer(boundedRetryer))
	cfg, err := config.LoadDefaultConfig(ctx, options...)
	if missing, ok := errors.AsType[config.SharedConfigProfileNotExistError](err); ok {
		return nil, &Refusal{Reason: ErrNoCredentials, Message: fmt.Sprintf("there is no profile %q", missing.Profile)}
	}
	if err != nil {
		return nil, &UnreproducibleError{Setting: "the shared configuration", Why: "cannot be loaded: " + err.Error()}
	}
	cfg.RetryMaxAttempts = maxAttempts // whatever AWS_MAX_ATTEMPTS says
	cfg.Region, err = p.region(ctx, cfg)
	if err != nil {
		return nil, err
	}
	cfg.Credentials, err = p.assumeRoles(cfg)
	if err != nil {
		return nil, err
	}
	return &Client{provider: p, config: cfg, timeout: callTimeout, lookupHost: net.DefaultResolver.LookupHost}, nil
}

// Region returns the region that the provider works in, or "" if none is set.
func (c *Client) Region() string { return c.config.Region }

func boundedRetryer() sdk.Retryer {
	return retry.NewStandard(func(o *retry.StandardOptions) {
		o.MaxAttempts = maxAttempts
		o.Backoff = retry.BackoffDelayerFunc(func(attempt int, _ error) (time.Duration, error) {
			return min(100*time.Millisecond<<attempt, maxBackoff), nil
		})
		o.RateLimiter = ratelimit.None
	})
}

// call sends a request, unless the provider would refuse the account.
func call[T any](ctx context.Context, c *Client, action string, request func(context.Context) (T, error)) (T, error) {
	if err := c.checkAccount(ctx); err != nil {
		var none T
		return none, err
	}
	return send(ctx, c, action, request)
}

// send makes one request under the client's time limit. Unless the caller gave
// up, its error is a *Refusal of the IAM action named.
func send[T any](ctx context.Context, c *Client, action string, request func(context.Context) (T, error)) (T, error) {
	bounded, cancel := context.WithTimeout(ctx, c.timeout)
	defer cancel()
	// Logging in first keeps a refused AssumeRole apart from a refused action.
	var out T
	_, err := c.config.Credentials.Retrieve(bounded)
	classify := loginRefusal
	if err == nil {
		out, err = request(bounded)
		classify = func(err error) *Refusal { return refusal(action, err) }
	}
	switch {
	case err == nil:
		return out, nil
	case ctx.Err() != nil:
		return out, ctx.Err()
	}
	return out, classify(err)
}

// globalConfig is the configuration for a service that has no regions. The SDK still requires a region.
func globalConfig(cfg sdk.Config) sdk.Config {
	if cfg.Region == "" {
		cfg.Region = "us-east-1"
	}
	return cfg
}
