package awsapi

import (
	"context"

	sdk "github.com/aws/aws-sdk-go-v2/aws"
	kvs "github.com/aws/aws-sdk-go-v2/service/cloudfrontkeyvaluestore"

	"tfrepair/internal/attr"
)

// The IAM actions of the data plane. A grant of cloudfront:* covers none of them.
const (
	ActionDescribeContents = "cloudfront-keyvaluestore:DescribeKeyValueStore"
	ActionListKeys         = "cloudfront-keyvaluestore:ListKeys"
	ActionGetKey           = "cloudfront-keyvaluestore:GetKey"
	ActionPutKey           = "cloudfront-keyvaluestore:PutKey"
	ActionDeleteKey        = "cloudfront-keyvaluestore:DeleteKey"
	ActionUpdateKeys       = "cloudfront-keyvaluestore:UpdateKeys"
)

// PageSize is the most keys that one ListKeys call returns.
const PageSize = 50

// A DataETag versions all the keys of a store at once. It is never in state:
// the provider reads it again before each write.
type DataETag string

// Contents is a store as the data plane sees it.
type Contents struct {
	Keys  int
	Bytes int64
	ETag  DataETag
}

// Contents makes the call with which the provider begins every key write. A
// store that is gone gives ErrNotReady or ErrNotFound.
func (c *Client) Contents(ctx context.Context, storeARN string) (Contents, error) {
	out, err := call(ctx, c, ActionDescribeContents,
		func(ctx context.Context) (*kvs.DescribeKeyValueStoreOutput, error) {
			return c.dataPlane().DescribeKeyValueStore(ctx, &kvs.DescribeKeyValueStoreInput{KvsARN: &storeARN})
		})
	if err != nil {
		return Contents{}, err
	}
	return Contents{
		Keys:  int(sdk.ToInt32(out.ItemCount)),
		Bytes: sdk.ToInt64(out.TotalSizeInBytes),
		ETag:  DataETag(sdk.ToString(out.ETag)),
	}, nil
}

// Keys returns every key of a store with its value, which is marked sensitive.
func (c *Client) Keys(ctx context.Context, storeARN string) (map[string]attr.Value, error) {
	api, values := c.dataPlane(), map[string]attr.Value{}
	seen := map[string]bool{}
	for token := ""; !seen[token]; {
		seen[token] = true
		page, err := call(ctx, c, ActionListKeys, func(ctx context.Context) (*kvs.ListKeysOutput, error) {
			return api.ListKeys(ctx, &kvs.ListKeysInput{
				KvsARN: &storeARN, MaxResults: sdk.Int32(PageSize), NextToken: optional(token),
			})
		})
		if err != nil {
			return nil, err
		}
		for _, item := range page.Items {
			values[sdk.ToString(item.Key)] = attr.String(sdk.ToString(item.Value)).AsSensitive()
		}
		token = sdk.ToString(page.NextToken)
		if token == "" {
			return values, nil
		}
	}
	return nil, &Refusal{Reason: ErrFailed, Action: ActionListKeys, Message: "the service returned the same page twice"}
}

// Key returns one value, marked sensitive. ErrNotFound means that the key, or
// the whole store, does not exist.
func (c *Client) Key(ctx context.Context, storeARN, key string) (attr.Value, error) {
	out, err := call(ctx, c, ActionGetKey, func(ctx context.Context) (*kvs.GetKeyOutput, error) {
		return c.dataPlane().GetKey(ctx, &kvs.GetKeyInput{KvsARN: &storeARN, Key: &key})
	})
	if err != nil {
		return attr.Value{}, err
	}
	return attr.String(sdk.ToString(out.Value)).AsSensitive(), nil
}

func (c *Client) dataPlane() *kvs.Client {
	return kvs.NewFromConfig(globalConfig(c.config), func(o *kvs.Options) {
		c.provider.route(kvs.ServiceID, &o.BaseEndpoint,
			&o.EndpointOptions.UseFIPSEndpoint, &o.EndpointOptions.UseDualStackEndpoint)
	})
}
