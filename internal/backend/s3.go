package backend

import (
	"context"
	"errors"
	"fmt"

	"tfrepair/internal/lists"
	"tfrepair/internal/service/awsapi"
)

// s3 keeps a state in an object, which has versions if its bucket has versioning. Its lock
// is an object beside it or an item in DynamoDB.
type s3 struct{ general }

func (b s3) api() awsapi.Backend {
	return awsapi.NewBackend(b.Settings, b.Workspace, b.Engine, b.Getenv)
}

func (b s3) Traits() Traits {
	return Traits{LockOutlivesHolder: true, LogsInToAWS: true, ReadCreatesState: b.named()}
}

func (b s3) Exists(ctx context.Context) (bool, error) { return b.api().Exists(ctx) }

func (b s3) Workspaces(ctx context.Context) ([]string, error) {
	api := b.api()
	keys, err := api.Keys(ctx, api.WorkspacePrefix)
	return workspacesIn(keys, api.WorkspacePrefix, "/"+b.Settings.Get("key").Text()), s3Denial(err)
}

func (b s3) ReadWorkspace(ctx context.Context, name string) ([]byte, error) {
	b.Workspace = name
	content, err := b.api().Read(ctx)
	return content, s3Denial(err)
}

func (b s3) Lock(ctx context.Context) (*Lock, error) {
	record, err := b.api().Lock(ctx)
	if record == nil {
		return nil, err
	}
	return parseLock(record), nil
}

func (b s3) Versions(ctx context.Context, limit int) ([]Version, error) {
	api := b.api()
	versions, err := s3Versions(api.Versions(ctx, api.Key, limit))
	if len(versions) == 1 && versions[0].ID == "null" {
		return nil, fmt.Errorf("%w, since the bucket %s had no versioning at the last write", ErrNoHistory, api.Bucket)
	}
	return versions, err
}

func (b s3) ReadVersion(ctx context.Context, id string) ([]byte, error) {
	api := b.api()
	content, err := api.ReadVersion(ctx, api.Key, id)
	return content, s3Denial(err)
}

// PastLocks finds only lock files, since DynamoDB keeps no earlier versions of an item.
func (b s3) PastLocks(ctx context.Context, limit int) ([]Version, error) {
	api := b.api()
	if !api.Lockfile {
		return nil, nil
	}
	return s3Versions(api.Versions(ctx, api.LockKey(), limit))
}

func (b s3) ReadPastLock(ctx context.Context, id string) (*Lock, error) {
	api := b.api()
	record, err := api.ReadVersion(ctx, api.LockKey(), id)
	if err != nil {
		return nil, s3Denial(err)
	}
	return parseLock(record), nil
}

// PutBack copies the version over the current object, so that the damaged version stays in the history.
func (b s3) PutBack(id string) []Command {
	api := b.api()
	command := Command{
		"aws", "s3api", "copy-object", "--bucket", api.Bucket, "--key", api.Key,
		"--copy-source", api.Bucket + "/" + api.Key + "?versionId=" + id,
	}
	if key := b.Settings.Get("kms_key_id").Text(); key != "" {
		command = append(command, "--server-side-encryption", "aws:kms", "--ssekms-key-id", key)
	}
	return []Command{append(command, api.CLIFlags("s3")...)}
}

func s3Versions(versions []awsapi.ObjectVersion, err error) ([]Version, error) {
	if err != nil {
		return nil, s3Denial(err)
	}
	return newestFirst(lists.Map(versions, func(v awsapi.ObjectVersion) Version {
		return Version{
			ID: v.ID, Written: v.Modified, Size: v.Size, Current: v.Latest, Deletion: v.DeleteMarker, Checksum: v.ETag,
		}
	})), nil
}

func s3Denial(err error) error {
	if refused, ok := errors.AsType[*awsapi.Refusal](err); ok && errors.Is(err, awsapi.ErrDenied) {
		return &DeniedError{Permission: refused.Action, Cause: err}
	}
	return err
}
