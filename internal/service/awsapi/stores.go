package awsapi

import (
	"context"
	"errors"
	"net"

	sdk "github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/cloudfront"
	smithyendpoints "github.com/aws/smithy-go/endpoints"
)

// ActionDescribeStore is the IAM action behind Store.
const ActionDescribeStore = "cloudfront:DescribeKeyValueStore"

// A ControlETag versions a store's name and comment. It is the etag that
// Terraform keeps in state, and has nothing to do with a DataETag.
type ControlETag string

// A Store is a CloudFront KeyValueStore as the control plane sees it.
type Store struct {
	Name    string
	ARN     string
	Comment string
	Status  string // PROVISIONING, READY or FAILED
	ETag    ControlETag
}

// Store looks a store up by name. If there is none the error is ErrNotFound.
func (c *Client) Store(ctx context.Context, name string) (Store, error) {
	api := cloudfront.NewFromConfig(globalConfig(c.config), func(o *cloudfront.Options) {
		c.provider.route(cloudfront.ServiceID, &o.BaseEndpoint,
			&o.EndpointOptions.UseFIPSEndpoint, &o.EndpointOptions.UseDualStackEndpoint)
		o.EndpointResolverV2 = fipsIfServed{o.EndpointResolverV2, c.lookupHost}
	})
	out, err := call(ctx, c, ActionDescribeStore,
		func(ctx context.Context) (*cloudfront.DescribeKeyValueStoreOutput, error) {
			return api.DescribeKeyValueStore(ctx, &cloudfront.DescribeKeyValueStoreInput{Name: &name})
		})
	if err != nil {
		return Store{}, err
	}
	if out.KeyValueStore == nil || out.KeyValueStore.ARN == nil {
		return Store{}, &Refusal{
			Reason: ErrFailed, Action: ActionDescribeStore, Message: "the response does not describe a store",
		}
	}
	return Store{
		Name:    name,
		ARN:     *out.KeyValueStore.ARN,
		Comment: sdk.ToString(out.KeyValueStore.Comment),
		Status:  sdk.ToString(out.KeyValueStore.Status),
		ETag:    ControlETag(sdk.ToString(out.ETag)),
	}, nil
}

// fipsIfServed behaves like the provider's service clients: if the FIPS host has no DNS record, they call the
// ordinary host. Logins and backends have no such rule.
type fipsIfServed struct {
	cloudfront.EndpointResolverV2
	lookupHost func(context.Context, string) ([]string, error)
}

func (r fipsIfServed) ResolveEndpoint(
	ctx context.Context, params cloudfront.EndpointParameters,
) (smithyendpoints.Endpoint, error) {
	endpoint, err := r.EndpointResolverV2.ResolveEndpoint(ctx, params)
	if err != nil || !sdk.ToBool(params.UseFIPS) {
		return endpoint, err
	}
	_, err = r.lookupHost(ctx, endpoint.URI.Hostname())
	if failed, ok := errors.AsType[*net.DNSError](err); !ok || !failed.IsNotFound {
		return endpoint, err
	}
	params.UseFIPS = new(false)
	return r.EndpointResolverV2.ResolveEndpoint(ctx, params)
}
