package awsapi

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path"
	"regexp"
	"strings"

	sdk "github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/dynamodb"
	dynamotypes "github.com/aws/aws-sdk-go-v2/service/dynamodb/types"
	"github.com/aws/aws-sdk-go-v2/service/s3"

	"tfrepair/internal/attr"
)

// maxLockSize is far above any real lock, which is a few hundred bytes.
const maxLockSize = 64 << 10

// ErrLockFileHidden means that S3 refused to say whether the lock file exists. S3 reports a missing object only
// to an identity that may list the bucket. The state is probably not locked.
var ErrLockFileHidden = errors.New("S3 does not say whether the lock file exists")

// A Backend is where the s3 backend keeps one workspace's state and its locks.
type Backend struct {
	Bucket, Key string
	// WorkspacePrefix begins the key of each named workspace. It is empty, or ends in a slash.
	WorkspacePrefix string
	Table           string // the DynamoDB table for locks and digests, if any
	Lockfile        bool   // whether a lock is an object beside the state

	engine   Engine
	provider provider
}

// NewBackend reads the settings of an s3 backend, with the argument names of any
// version of Terraform or OpenTofu.
func NewBackend(settings attr.Value, workspace string, engine Engine, getenv func(string) string) Backend {
	key, prefix := settings.Get("key").Text(), "env:/"
	if configured := settings.Get("workspace_key_prefix"); !configured.IsNull() {
		prefix = strings.TrimPrefix(configured.Text()+"/", "/")
	}
	if workspace != "default" {
		key = path.Join(prefix, workspace, key)
	}
	return Backend{
		Bucket: settings.Get("bucket").Text(), Key: key, WorkspacePrefix: prefix,
		Table: settings.Get("dynamodb_table").Text(), Lockfile: settings.Get("use_lockfile").True(),
		engine: engine, provider: engine.asProvider(settings, getenv),
	}
}

// LockID is the key of the state's lock in the table.
func (b Backend) LockID() string { return b.Bucket + "/" + b.Key }

// LockKey is the key of the lock file in the bucket.
func (b Backend) LockKey() string { return b.Key + ".tflock" }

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
// It only reads. A backend that does not lock needs no request.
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
	return nil, cmp.Or(tableErr, err)
}

func (b Backend) lockObject(ctx context.Context, c *Client) ([]byte, error) {
	input := &s3.GetObjectInput{Bucket: &b.Bucket, Key: new(b.LockKey())}
	record, err := b.getObject(ctx, c, "s3:GetObject", input, maxLockSize)
	refused, ok := errors.AsType[*Refusal](err)
	switch {
	case !ok:
		return record, err
	case refused.Code == "NoSuchKey":
		return nil, nil
	case refused.mayHideAbsence():
		return nil, fmt.Errorf("%w: %s", ErrLockFileHidden, refused.Said())
	}
	return nil, err
}

var deniedAction = regexp.MustCompile(`not authorized to perform: ([\w:-]+)`)

// mayHideAbsence reports whether S3 could give this refusal for a missing object. If the refusal names a
// permission other than listing, an existing object is unreadable too.
func (r *Refusal) mayHideAbsence() bool {
	named := deniedAction.FindStringSubmatch(r.Message)
	return errors.Is(r, ErrDenied) && (named == nil || named[1] == "s3:ListBucket")
}

func (b Backend) lockItem(ctx context.Context, c *Client) ([]byte, error) {
	api := dynamodb.NewFromConfig(c.config, func(o *dynamodb.Options) {
		c.provider.route(dynamodb.ServiceID, &o.BaseEndpoint,
			&o.EndpointOptions.UseFIPSEndpoint, &o.EndpointOptions.UseDualStackEndpoint)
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
