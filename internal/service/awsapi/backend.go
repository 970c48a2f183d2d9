package awsapi

import (
	"cmp"
	"context"
	"errors"
	"path"

	sdk "github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/dynamodb"
	dynamotypes "github.com/aws/aws-sdk-go-v2/service/dynamodb/types"
	"github.com/aws/aws-sdk-go-v2/service/s3"

	"tfrepair/internal/attr"
)

// maxLockSize is far above any real lock, which is a few hundred bytes.
const maxLockSize = 64 << 10

// A Backend is where the s3 backend keeps one workspace's state and its locks.
type Backend struct {
	Bucket, Key string
	Table       string // the DynamoDB table for locks and digests, if any
	Lockfile    bool   // whether a lock is an object beside the state

	provider provider
}

// NewBackend reads the settings of an s3 backend, in the spelling of any
// version of Terraform or OpenTofu.
func NewBackend(settings attr.Value, workspace string, getenv func(string) string) Backend {
	key := settings.Get("key").Text()
	if workspace != "default" {
		prefix := "env:"
		if configured := settings.Get("workspace_key_prefix"); !configured.IsNull() {
			prefix = configured.Text()
		}
		key = path.Join(prefix, workspace, key)
	}
	return Backend{
		Bucket: settings.Get("bucket").Text(), Key: key,
		Table: settings.Get("dynamodb_table").Text(), Lockfile: settings.Get("use_lockfile").True(),
		provider: provider{asProviderSettings(settings), getenv},
	}
}

// asProviderSettings moves the backend's older, flat settings to where the
// provider has them.
func asProviderSettings(settings attr.Value) attr.Value {
	for flat, to := range map[string]attr.Path{
		"endpoint": {"endpoints", "s3"}, "dynamodb_endpoint": {"endpoints", "dynamodb"},
		"sts_endpoint": {"endpoints", "sts"},
		"role_arn":     {"assume_role", "role_arn"}, "session_name": {"assume_role", "session_name"},
		"external_id": {"assume_role", "external_id"}, "assume_role_policy": {"assume_role", "policy"},
		"assume_role_policy_arns": {"assume_role", "policy_arns"}, "assume_role_tags": {"assume_role", "tags"},
		"assume_role_transitive_tag_keys": {"assume_role", "transitive_tag_keys"},
	} {
		if value := settings.Get(flat); !value.IsEmpty() && settings.Get(to...).IsEmpty() {
			settings = settings.With(to[0], settings.Get(to[0]).With(to[1], value))
		}
	}
	if file := settings.Get("shared_credentials_file"); !file.IsEmpty() {
		settings = settings.With("shared_credentials_files", attr.List(file))
	}
	return settings
}

// LockID is the key of the state's lock in the table.
func (b Backend) LockID() string { return b.Bucket + "/" + b.Key }

// DigestID is the key of the state's checksum in the table.
func (b Backend) DigestID() string { return b.LockID() + "-md5" }

// CLIFlags returns the flags that point the aws command at the backend's
// region, profile and endpoint for a service: "s3" or "dynamodb".
func (b Backend) CLIFlags(service string) []string {
	var flags []string
	for _, flag := range [][2]string{
		{"--region", b.provider.text("region")}, {"--profile", b.provider.text("profile")},
		{"--endpoint-url", b.provider.configuredEndpoint(service)},
	} {
		if flag[1] != "" {
			flags = append(flags, flag[:]...)
		}
	}
	return flags
}

// Lock returns Terraform's record of who holds the lock, or nil if nobody does.
// It only reads. A backend that does not lock costs no call.
func (b Backend) Lock(ctx context.Context) ([]byte, error) {
	if !b.Lockfile && b.Table == "" {
		return nil, nil
	}
	c, err := b.connect(ctx)
	if err != nil {
		return nil, err
	}
	var record []byte
	if b.Lockfile {
		record, err = b.lockObject(ctx, c)
	}
	if record != nil || b.Table == "" {
		return record, err
	}
	// A lock in the table is an answer even if the lock file could not be read.
	item, tableErr := b.lockItem(ctx, c)
	if item != nil {
		return item, nil
	}
	return nil, errors.Join(err, tableErr)
}

func (b Backend) lockObject(ctx context.Context, c *Client) ([]byte, error) {
	input := &s3.GetObjectInput{Bucket: &b.Bucket, Key: new(b.Key + ".tflock")}
	record, err := b.getObject(ctx, c, "s3:GetObject", input, maxLockSize)
	if refused, ok := errors.AsType[*Refusal](err); ok && refused.Code == "NoSuchKey" {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	return record, nil
}

func (b Backend) lockItem(ctx context.Context, c *Client) ([]byte, error) {
	api := dynamodb.NewFromConfig(c.config, func(o *dynamodb.Options) {
		o.BaseEndpoint = c.provider.endpoint(dynamodb.ServiceID, o.BaseEndpoint)
	})
	id := &dynamotypes.AttributeValueMemberS{Value: b.LockID()}
	out, err := call(ctx, c, "dynamodb:GetItem", func(ctx context.Context) (*dynamodb.GetItemOutput, error) {
		return api.GetItem(ctx, &dynamodb.GetItemInput{
			TableName: &b.Table, ConsistentRead: sdk.Bool(true),
			Key: map[string]dynamotypes.AttributeValue{"LockID": id},
		})
	})
	if err != nil || len(out.Item) == 0 {
		return nil, err
	}
	info, _ := out.Item["Info"].(*dynamotypes.AttributeValueMemberS)
	return []byte(cmp.Or(info, &dynamotypes.AttributeValueMemberS{}).Value), nil
}
