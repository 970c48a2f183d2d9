package backend

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"strconv"
	"strings"
	"time"

	"tfrepair/internal/lists"
	"tfrepair/internal/service/gcsapi"
	"tfrepair/internal/service/httpapi"
)

// gcs keeps a state in an object, and its lock in another. A version's ID is its generation.
type gcs struct {
	general
	bucket func(context.Context) (*gcsapi.Bucket, error)
}

func newGCS(base general) gcs {
	return gcs{base, httpapi.Lazy(func(ctx context.Context) (*gcsapi.Bucket, error) {
		return gcsapi.Connect(ctx, base.service())
	})}
}

const gcsState, gcsLock = ".tfstate", ".tflock"

func (b gcs) object(suffix string) string {
	return path.Join(strings.TrimLeft(b.Settings.Get("prefix").Text(), "/"), b.Workspace+suffix)
}

func (b gcs) url() string {
	return "gs://" + b.Settings.Get("bucket").Text() + "/" + b.object(gcsState)
}

func (gcs) Traits() Traits { return Traits{LockOutlivesHolder: true, ReadCreatesState: true} }

func (b gcs) live(ctx context.Context, suffix string) (*gcsapi.Object, error) {
	bucket, err := b.bucket(ctx)
	if err != nil {
		return nil, err
	}
	object, err := bucket.Live(ctx, b.object(suffix))
	return object, denial(err)
}

func (b gcs) Exists(ctx context.Context) (bool, error) {
	object, err := b.live(ctx, gcsState)
	return object != nil, err
}

func (b gcs) Workspaces(ctx context.Context) ([]string, error) {
	bucket, err := b.bucket(ctx)
	if err != nil {
		return nil, err
	}
	b.Workspace = ""
	prefix := strings.TrimSuffix(b.object(gcsState), gcsState)
	names, err := bucket.Names(ctx, prefix)
	return workspacesIn(names, prefix, gcsState), denial(err)
}

func (b gcs) ReadWorkspace(ctx context.Context, name string) ([]byte, error) {
	b.Workspace = name
	object, err := b.live(ctx, gcsState)
	if object == nil {
		return nil, err
	}
	return b.read(ctx, gcsState, object.ID())
}

func (b gcs) Lock(ctx context.Context) (*Lock, error) {
	object, err := b.live(ctx, gcsLock)
	if object == nil {
		return nil, err
	}
	lock, err := b.ReadPastLock(ctx, object.ID())
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil // it was released between the two calls
	}
	return lock, err
}

// ReadPastLock gives the generation as the ID, since force-unlock refuses the ID in the record.
func (b gcs) ReadPastLock(ctx context.Context, id string) (*Lock, error) {
	record, err := b.read(ctx, gcsLock, id)
	if err != nil {
		return nil, err
	}
	lock := parseLock(record)
	lock.ID = id
	return lock, nil
}

func (b gcs) ReadVersion(ctx context.Context, id string) ([]byte, error) {
	return b.read(ctx, gcsState, id)
}

func (b gcs) read(ctx context.Context, suffix, id string) ([]byte, error) {
	if generation, _ := strconv.ParseInt(id, 10, 64); generation <= 0 {
		return nil, noVersion(id) // the service would answer with the live generation
	}
	bucket, err := b.bucket(ctx)
	if err != nil {
		return nil, err
	}
	content, err := bucket.Read(ctx, b.object(suffix), id, suffix == gcsState)
	return content, unreadVersion(id, err)
}

// Versions ignores the limit, since the service lists the oldest first.
func (b gcs) Versions(ctx context.Context, _ int) ([]Version, error) {
	bucket, err := b.bucket(ctx)
	if err != nil {
		return nil, err
	}
	versions, err := gcsVersions(bucket.Generations(ctx, b.object(gcsState), 0))
	if err != nil || len(versions) > 1 {
		return versions, err
	}
	// The backend needs no permission to read the bucket's settings, so a refusal is not an error.
	if versioned, err := bucket.Versioned(ctx); err == nil && !versioned {
		return nil, fmt.Errorf("%w, since the bucket %s has no versioning",
			ErrNoHistory, b.Settings.Get("bucket").Text())
	}
	return versions, nil
}

// PastLocks fails if the list is long, since the newest locks come last and every plan adds a lock.
func (b gcs) PastLocks(ctx context.Context, _ int) ([]Version, error) {
	bucket, err := b.bucket(ctx)
	if err != nil {
		return nil, err
	}
	return gcsVersions(bucket.Generations(ctx, b.object(gcsLock), MaxLockPages))
}

// gcsVersions adds the deletions, for which the service has no marker. A generation
// that was overwritten ends when the next generation begins. A generation that was deleted ends earlier.
func gcsVersions(objects []gcsapi.Object, err error) ([]Version, error) {
	const sameMoment = 50 * time.Millisecond
	var versions []Version
	for i, object := range objects {
		live := object.TimeDeleted.IsZero()
		if !live && (i == 0 || objects[i-1].TimeCreated.Sub(object.TimeDeleted) > sameMoment) {
			versions = append(versions, Version{
				ID: object.ID() + "-deleted", Written: object.TimeDeleted, Current: i == 0, Deletion: true,
			})
		}
		versions = append(versions, Version{
			ID: object.ID(), Written: object.TimeCreated, Size: object.Size, Current: live, Checksum: object.MD5Hash,
		})
	}
	return versions, denial(err)
}

func (b gcs) SoftDeleted(ctx context.Context) ([]SoftDeletion, error) {
	bucket, err := b.bucket(ctx)
	if err != nil {
		return nil, err
	}
	objects, err := bucket.SoftDeleted(ctx, b.object(gcsState))
	return lists.Map(objects, func(o gcsapi.Object) SoftDeletion {
		return SoftDeletion{
			ID: o.ID(), Deleted: o.SoftDeleteTime, Deadline: o.HardDeleteTime,
			Restore: Command{"gcloud", "storage", "restore", b.url() + "#" + o.ID()},
		}
	}), denial(err)
}

// PutBack gives no command with a customer-supplied key, since the command would show the key.
func (b gcs) PutBack(id string) []Command {
	settings := b.service()
	if settings.Text("encryption_key", "GOOGLE_ENCRYPTION_KEY") != "" {
		return nil
	}
	command := Command{"gcloud", "storage", "cp", b.url() + "#" + id, b.url()}
	if key := settings.Text("kms_encryption_key", "GOOGLE_KMS_ENCRYPTION_KEY"); key != "" {
		command = append(command, "--encryption-key", key)
	}
	return []Command{command}
}
