package awsapi

import (
	"context"
	"time"

	sdk "github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/aws/arn"
	"github.com/aws/aws-sdk-go-v2/service/sts"
)

// An Identity is the AWS identity that the provider uses.
type Identity struct {
	ARN       string
	Account   string
	Partition string
	Region    string
	// Expires is the end of a session that was exported to the environment. It
	// is zero where that is not known, and for credentials that renew themselves.
	Expires time.Time
}

// Identity asks STS who the caller is, which needs no permission. Unusable credentials give ErrNoCredentials,
// ErrCredentialsExpired, ErrCredentialsInvalid or ErrRoleRefused, and the credentials of an account that the
// provider refuses give ErrAccountForbidden.
func (c *Client) Identity(ctx context.Context) (Identity, error) {
	if err := c.withoutSTS(); err != nil {
		return Identity{}, err
	}
	out, err := send(ctx, c, "sts:GetCallerIdentity", func(ctx context.Context) (*sts.GetCallerIdentityOutput, error) {
		return c.provider.sts(c.config).GetCallerIdentity(ctx, nil)
	})
	if err != nil {
		return Identity{}, err
	}
	caller, err := arn.Parse(sdk.ToString(out.Arn))
	if err != nil {
		return Identity{}, &Refusal{
			Reason: ErrFailed, Action: "sts:GetCallerIdentity", Message: "the response has no caller ARN",
		}
	}
	if err := c.provider.admit(sdk.ToString(out.Account)); err != nil {
		return Identity{}, err
	}
	keys, _ := c.provider.staticKeys()
	return Identity{
		ARN:       caller.String(),
		Account:   sdk.ToString(out.Account),
		Partition: caller.Partition,
		Region:    c.Region(),
		Expires:   keys.Expires,
	}, nil
}
