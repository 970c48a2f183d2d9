package backend

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"
)

// A History is what a backend keeps of a state's past.
type History interface {
	// Versions lists the stored versions, the current version first and then from newest to oldest. It requests
	// no further page once it has limit versions, so it may return more. A limit of 0 lists all. A backend that
	// keeps no earlier versions gives ErrNoHistory.
	Versions(ctx context.Context, limit int) ([]Version, error)
	// ReadVersion returns a version as it is stored, which may be encrypted. A backend that cannot list its
	// versions guesses their IDs. The error for a wrong guess is fs.ErrNotExist.
	ReadVersion(ctx context.Context, id string) ([]byte, error)
	// PastLocks lists the versions of the lock's object, newest first, with the same
	// limit. The release of a lock is a Deletion. It is empty where old locks are not kept.
	PastLocks(ctx context.Context, limit int) ([]Version, error)
	// ReadPastLock returns the record in one of the versions that PastLocks lists.
	ReadPastLock(ctx context.Context, id string) (*Lock, error)
	// SoftDeleted lists the copies that must be restored before they can be read, newest first.
	SoftDeleted(context.Context) ([]SoftDeletion, error)
	// PutBack returns the commands that make a version the current one without the
	// engine, for a state that the engine cannot read. It returns nil if the backend has no such commands.
	PutBack(id string) []Command
}

// MaxLockPages is the most calls that PastLocks makes, given a limit of one page.
const MaxLockPages = 5

// A Command is a program and its arguments, for a person to run.
type Command []string

// A Version is one stored copy of a state.
type Version struct {
	ID      string    // for ReadVersion
	Written time.Time // zero if the backend does not say
	Size    int64     // 0 if the backend does not say
	Current bool      // it is what the backend serves now
	// Deletion is set for a record that the state was deleted, which has no content.
	Deletion bool
	// Checksum, if it is set, is equal only for versions with the same content.
	Checksum string
	// Writer is who wrote the version and in which operation, if the backend's list gives that.
	Writer *Lock
	// Run is the remote run that wrote it, and Commit is the commit that the run applied.
	Run, Commit string
}

// Origin names the remote run that wrote the version, with its commit, or is "".
func (v Version) Origin() string {
	if v.Run == "" || v.Commit == "" {
		return v.Run
	}
	return v.Run + " (commit " + v.Commit + ")"
}

// A SoftDeletion is a deleted or overwritten state that the service keeps for a while.
type SoftDeletion struct {
	ID                string
	Deleted, Deadline time.Time // either is zero if the backend does not say
	Restore           Command
}

// ErrNoHistory means that earlier versions are not kept, as in a bucket without versioning.
var ErrNoHistory = errors.New("earlier versions are not kept")

// A DeniedError is a read that the login has no permission for.
type DeniedError struct {
	Permission string // as the service names it, such as s3:ListBucketVersions
	Cause      error
}

func (e *DeniedError) Error() string {
	return fmt.Sprintf("the permission %s is missing: %v", e.Permission, e.Cause)
}

func (e *DeniedError) Unwrap() error { return e.Cause }

// newestFirst sorts versions. Versions with the same time keep their order.
func newestFirst(versions []Version) []Version {
	slices.SortStableFunc(versions, func(a, b Version) int {
		switch {
		case a.Current == b.Current:
			return b.Written.Compare(a.Written)
		case a.Current:
			return -1
		default:
			return 1
		}
	})
	return versions
}
