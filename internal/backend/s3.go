package backend

import (
	"context"

	"tfrepair/internal/lists"
	"tfrepair/internal/service/awsapi"
)

// s3 keeps a state in an object, which has versions if its bucket does. Its lock
// is an object beside it or an item in DynamoDB.
type s3 struct{ general }

func (b s3) api() awsapi.Backend {
	return awsapi.NewBackend(b.Settings, b.Workspace, b.Engine, b.Getenv)
}

func (s3) Traits() Traits { return Traits{LockOutlivesHolder: true, LogsInToAWS: true} }

func (b s3) Exists(ctx context.Context) (bool, error) { return b.api().Exists(ctx) }

func (b s3) Lock(ctx context.Context) (*Lock, error) {
	record, err := b.api().Lock(ctx)
	if record == nil {
		return nil, err
	}
	return parseLock(record), nil
}

func (b s3) Versions(ctx context.Context) ([]Version, error) {
	versions, err := b.api().Versions(ctx)
	if err != nil {
		return nil, err
	}
	return newestFirst(lists.Map(versions, func(v awsapi.ObjectVersion) Version {
		return Version{ID: v.ID, Written: v.Modified, Size: v.Size, Current: v.Latest, Deletion: v.DeleteMarker}
	})), nil
}

func (b s3) ReadVersion(ctx context.Context, id string) ([]byte, error) {
	return b.api().ReadVersion(ctx, id)
}
