package vaultapi

import (
	"context"
	"fmt"
	"strings"
	"time"

	"tfrepair/internal/attr"
)

const (
	// A move revokes the mount's leases first, which can take long.
	remountDeadline = 10 * time.Minute
	remountPoll     = 100 * time.Millisecond
)

// A Writer changes a Vault server. Only the executor of fixes has one. Mount
// paths are full paths: an auth mount's begins with "auth/".
type Writer struct{ client *Client }

// NewWriter returns a writer with the client's server, namespace and identity.
func NewWriter(c *Client) *Writer { return &Writer{c} }

// Write writes an object to path, once: a write that fails may still have taken effect.
func (w *Writer) Write(ctx context.Context, path string, data attr.Value) error {
	if data.HasUnknown() {
		return w.client.failure(ErrUnknownData, "the data for "+path+" is known only after apply")
	}
	_, err := w.client.send(ctx, request{write, path, data})
	return err
}

// Disable deletes the mount at path with all that it holds, if it has that accessor.
func (w *Writer) Disable(ctx context.Context, path, accessor string) error {
	m, err := w.expect(ctx, path, accessor)
	if err != nil {
		return err
	}
	_, err = w.client.send(ctx, request{verb: remove, path: "sys/" + string(m.Table) + "/" + m.Path})
	return err
}

// Remount moves the mount at from, if it has that accessor, and waits until
// the move is complete. Vault revokes the mount's leases.
func (w *Writer) Remount(ctx context.Context, from, to, accessor string) error {
	if _, err := w.expect(ctx, from, accessor); err != nil {
		return err
	}
	started, err := w.client.send(ctx, request{write, "sys/remount", field("from", from).With("to", attr.String(to))})
	if err != nil {
		return err
	}
	migration := started.Get("data", "migration_id").Text()
	deadline := time.Now().Add(remountDeadline)
	for wait := remountPoll; time.Now().Before(deadline); wait = min(2*wait, longestRetryWait) {
		if done, err := w.moved(ctx, migration, to, accessor); done || err != nil {
			return err
		}
		if err := pause(ctx, wait); err != nil {
			return err
		}
	}
	return w.client.failure(nil,
		fmt.Sprintf("the move of %s to %s is still running after %s", from, to, remountDeadline))
}

// moved reports whether a migration has finished. If its status cannot be read, as on a server that moves
// mounts at once, moved checks the mount table.
func (w *Writer) moved(ctx context.Context, migration, to, accessor string) (bool, error) {
	report, _ := w.client.Read(ctx, "sys/remount/status/"+migration)
	switch report.Get("migration_info", "status").Text() {
	case "in-progress":
		return false, nil
	case "failure":
		return false, w.client.failure(nil, "the move to "+to+" failed; the server's log has the reason")
	}
	m, err := w.mountAt(ctx, to)
	return m.Accessor == accessor, err
}

// expect guards against the wrong server, and against a mount that was created again since it was examined.
func (w *Writer) expect(ctx context.Context, path, accessor string) (Mount, error) {
	m, err := w.mountAt(ctx, path)
	switch {
	case err != nil:
		return m, err
	case m.Accessor == "":
		return m, w.client.failure(ErrMountChanged, fmt.Sprintf("%s has no mount at %s", w.client.address, path))
	case m.Accessor != accessor:
		return m, w.client.failure(ErrMountChanged,
			fmt.Sprintf("the mount at %s is now %s, not %s", path, m.Accessor, accessor))
	}
	return m, nil
}

// mountAt returns the mount at exactly that path, or the zero Mount.
func (w *Writer) mountAt(ctx context.Context, path string) (Mount, error) {
	path = CleanPath(path)
	table := Engines
	if strings.HasPrefix(path, "auth/") {
		table = Auth
	}
	mounts, err := w.client.Mounts(ctx, table)
	for _, m := range mounts {
		if m.FullPath() == path {
			return m, nil
		}
	}
	return Mount{}, err
}
