package backend

import (
	"cmp"
	"context"
	"fmt"
	nethttp "net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"tfrepair/internal/lists"
	"tfrepair/internal/service/azureapi"
	"tfrepair/internal/service/httpapi"
)

// A version's ID is the service's version ID, which is a time. A snapshot's ID is snapshotMark followed by the
// snapshot's time. liveBlob is the ID of the blob itself, if the blob has no version.
const snapshotMark, liveBlob = "snapshot-", "current"

func azureID(blob azureapi.Blob) string {
	if blob.Snapshot != "" {
		return snapshotMark + blob.Snapshot
	}
	return cmp.Or(blob.VersionID, liveBlob)
}

func isLive(blob azureapi.Blob) bool {
	return blob.Snapshot == "" && (blob.VersionID == "" || blob.IsCurrentVersion)
}

// blobs lists the state's blob with its versions and snapshots, the oldest first and the live one last.
func (b azure) blobs(ctx context.Context, include string) ([]azureapi.Blob, error) {
	container, err := b.container(ctx)
	if err != nil {
		return nil, err
	}
	blobs, err := container.List(ctx, b.blob(), "versions,snapshots,"+include)
	if httpapi.HasStatus(err, nethttp.StatusBadRequest, nethttp.StatusConflict) {
		blobs, err = container.List(ctx, b.blob(), include) // a hierarchical namespace has no versions or snapshots
	}
	moment := func(blob azureapi.Blob) string {
		if isLive(blob) {
			return liveBlob // a letter sorts after any time
		}
		return cmp.Or(blob.Snapshot, blob.VersionID)
	}
	slices.SortStableFunc(blobs, func(a, b azureapi.Blob) int { return strings.Compare(moment(a), moment(b)) })
	return blobs, denial(err)
}

// Versions ignores the limit, since the service lists the oldest first. Taking the lock and
// releasing it each make a version with the same content. Consecutive versions with the same content are listed once.
func (b azure) Versions(ctx context.Context, _ int) ([]Version, error) {
	blobs, err := b.blobs(ctx, "metadata")
	if len(blobs) == 0 {
		return nil, err
	}
	if len(blobs) == 1 && azureID(blobs[0]) == liveBlob {
		return nil, fmt.Errorf("%w, since the blob has neither versions nor snapshots", ErrNoHistory)
	}
	var versions []Version
	var before azureapi.Blob
	for _, blob := range blobs {
		last := len(versions) - 1
		switch {
		case blob.Properties.Size == 0 && !isLive(blob):
			// The engine makes an empty blob to have something to lease.
		case last >= 0 && blob.Properties.MD5 != "" && blob.Properties.MD5 == before.Properties.MD5:
			versions[last].ID, versions[last].Current = azureID(blob), isLive(blob)
		default:
			versions = append(versions, azureVersion(blob, before))
		}
		before = blob
	}
	if !isLive(before) {
		versions = append(versions, Version{ID: "deleted", Current: true, Deletion: true})
	}
	slices.Reverse(versions)
	return versions, nil
}

// azureVersion describes the first blob that has a given content. A version's metadata has the lock of the run
// that wrote it. A snapshot is taken just before a write, so its time and its lock describe the next content.
func azureVersion(blob, before azureapi.Blob) Version {
	version := Version{
		ID: azureID(blob), Size: blob.Properties.Size, Current: isLive(blob), Checksum: blob.Properties.MD5,
	}
	version.Written, _ = nethttp.ParseTime(blob.Properties.Modified) // it stays zero if it is not given
	moment, record := before.Snapshot, before.LockRecord()
	if blob.Snapshot == "" && blob.VersionID != "" {
		moment, record = blob.VersionID, blob.LockRecord()
	}
	if written, err := time.Parse(time.RFC3339, moment); err == nil {
		version.Written = written
		if record != "" {
			version.Writer = azureLock(record)
		}
	}
	return version
}

// azureQuery selects a version, and reports whether the ID is valid.
func azureQuery(id string) (url.Values, bool) {
	if id == liveBlob {
		return nil, true
	}
	moment, isSnapshot := strings.CutPrefix(id, snapshotMark)
	_, err := time.Parse(time.RFC3339, moment)
	if isSnapshot {
		return url.Values{"snapshot": {moment}}, err == nil
	}
	return url.Values{"versionid": {moment}}, err == nil
}

func (b azure) ReadVersion(ctx context.Context, id string) ([]byte, error) {
	query, valid := azureQuery(id)
	if !valid {
		return nil, noVersion(id)
	}
	container, err := b.container(ctx)
	if err != nil {
		return nil, err
	}
	content, err := container.Read(ctx, b.blob(), query)
	return content, unreadVersion(id, err)
}

// PutBack downloads the version to a file and uploads it again. With a customer-provided key it gives no
// command, since the command would show the key.
func (b azure) PutBack(id string) []Command {
	if id == liveBlob || b.service().Text("customer_provided_key", "ARM_CUSTOMER_PROVIDED_KEY") != "" {
		return nil
	}
	const file = "restored.tfstate"
	moment, isSnapshot := strings.CutPrefix(id, snapshotMark)
	flag := "--version-id"
	if isSnapshot {
		flag = "--snapshot"
	}
	return []Command{
		b.az("download", "--name", b.blob(), flag, moment, "--file", file),
		b.az("upload", "--name", b.blob(), "--file", file, "--overwrite"),
		{"rm", file},
	}
}

// SoftDeleted rounds a deadline down, since the service gives only whole days. One command restores all the
// deleted blobs.
func (b azure) SoftDeleted(ctx context.Context) ([]SoftDeletion, error) {
	const day = 24 * time.Hour
	blobs, err := b.blobs(ctx, "deleted")
	blobs = lists.Where(blobs, func(blob azureapi.Blob) bool { return blob.Deleted && blob.Properties.Size > 0 })
	slices.Reverse(blobs)
	return lists.Map(blobs, func(blob azureapi.Blob) SoftDeletion {
		deleted, _ := nethttp.ParseTime(blob.Properties.DeletedTime) // it stays zero if it is not given
		return SoftDeletion{
			ID: azureID(blob), Deleted: deleted, Restore: b.az("undelete", "--name", b.blob()),
			Deadline: time.Now().UTC().Truncate(day).Add(time.Duration(blob.Properties.RemainingRetentionDays) * day),
		}
	}), err
}
