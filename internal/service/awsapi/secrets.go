package awsapi

import (
	"cmp"
	"context"
	"errors"

	"github.com/aws/aws-sdk-go-v2/service/secretsmanager"
)

// SecretAwaitsDeletion reports whether a deleted secret still has the name. An empty region is the provider's.
func (c *Client) SecretAwaitsDeletion(ctx context.Context, region, name string) (bool, error) {
	api := secretsmanager.NewFromConfig(c.config, func(o *secretsmanager.Options) {
		o.Region = cmp.Or(region, o.Region)
		c.provider.route(secretsmanager.ServiceID, &o.BaseEndpoint,
			&o.EndpointOptions.UseFIPSEndpoint, &o.EndpointOptions.UseDualStackEndpoint)
	})
	out, err := call(ctx, c, "secretsmanager:DescribeSecret",
		func(ctx context.Context) (*secretsmanager.DescribeSecretOutput, error) {
			return api.DescribeSecret(ctx, &secretsmanager.DescribeSecretInput{SecretId: &name})
		})
	if errors.Is(err, ErrNotFound) {
		return false, nil
	}
	return err == nil && out.DeletedDate != nil, err
}
