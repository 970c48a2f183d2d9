package awsapi

import (
	"context"

	sdk "github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/credentials/ec2rolecreds"
	"github.com/aws/aws-sdk-go-v2/feature/ec2/imds"
)

// region returns the region that is set. If none is, and the first credentials are
// an EC2 instance's, the provider works in that instance's region.
func (p provider) region(ctx context.Context, cfg sdk.Config) (string, error) {
	onInstance := sdk.IsCredentialsProvider(cfg.Credentials, (*ec2rolecreds.Provider)(nil)) &&
		len(p.blocks("assume_role_with_web_identity")) == 0
	if cfg.Region != "" || !onInstance {
		return cfg.Region, nil
	}
	// The SDK's search also ends with the instance's provider when it has found no credentials.
	instance := &Client{config: cfg, timeout: callTimeout}
	region, err := send(ctx, instance, "the instance's region", func(ctx context.Context) (string, error) {
		out, err := imds.NewFromConfig(cfg).GetRegion(ctx, nil)
		if err != nil {
			return "", err
		}
		return out.Region, nil
	})
	return region, asPrecondition(err)
}
