package executor

import (
	"bytes"
	"context"
	"fmt"
	"net/http"
	"os"
	"slices"

	"tfrepair/internal/fix"
	"tfrepair/internal/fix/journal"
	"tfrepair/internal/parallel"
	"tfrepair/internal/service/httpapi"
	"tfrepair/internal/service/kubeapi"
	"tfrepair/internal/terraform/runner"
)

// revisions returns the cluster, and the current revisions of a record's release, newest first.
func (t *target) revisions(
	ctx context.Context, at fix.Cluster, r kubeapi.Record,
) (*kubeapi.Cluster, []kubeapi.Revision, error) {
	cluster, err := t.Kube(ctx, at.Provider)
	if err != nil {
		return nil, nil, err
	}
	if cluster.Server() != at.Server {
		return nil, nil, ErrChanged.About(r.Release, "provider %s now connects to the cluster at %s, and not to %s",
			at.Provider, cluster.Server(), at.Server)
	}
	releases, err := cluster.Releases(ctx, r.Namespace)
	return cluster, releases[r.Release], err
}

func writeCluster(ctx context.Context, c *kubeapi.Cluster, write func(context.Context, *kubeapi.Writer) error) error {
	// If a request is cancelled, nobody knows whether it took effect.
	ctx, cancel := parallel.WithGrace(ctx, runner.WriteGrace)
	defer cancel()
	err := write(ctx, kubeapi.NewWriter(c))
	if httpapi.HasStatus(err, http.StatusUnauthorized, http.StatusForbidden, http.StatusNotFound, http.StatusConflict) {
		return untouchedError{err}
	}
	return err
}

func subjectOf(r kubeapi.Record) string {
	return fmt.Sprintf("revision %d of Helm release %s/%s", r.Revision, r.Namespace, r.Release)
}

type dropRevision struct{ fix.DropRevision }

func (s dropRevision) saved() string { return s.Record.Name() + "-" + s.Record.UID + ".json" }

func (s dropRevision) effect() effect {
	return effect{remote: true, inverse: &journal.Inverse{
		Action: journal.RestoreRevision, Provider: s.Provider, Server: s.Server, Record: s.Record, Saved: s.saved(),
		Follows: s.Follows,
	}}
}

// unchanged returns the cluster, if the record is still as the rule saw it.
func (s dropRevision) unchanged(ctx context.Context, t *target) (*kubeapi.Cluster, error) {
	cluster, revisions, err := t.revisions(ctx, s.Cluster, s.Record)
	if err == nil && !slices.ContainsFunc(revisions, func(r kubeapi.Revision) bool {
		return r.Record == s.Record && r.ResourceVersion == s.ResourceVersion && kubeapi.IsPending(r.Status)
	}) {
		err = ErrChanged.About(s.Record.Release,
			"%s has changed, so Helm may still be running; the revision was not deleted", subjectOf(s.Record))
	}
	return cluster, err
}

func (s dropRevision) preview(ctx context.Context, k *task) error {
	if k.target.Snapshot.Backend.Encrypted && !k.target.round.PlaintextBackup {
		return ErrNeedsPlaintext.Errorf("the state is encrypted, and the saved copy of the release's values " +
			"would not be; pass --plaintext-backup to allow that")
	}
	k.job.Changes = append(k.job.Changes, Change{Subject: subjectOf(s.Record), Action: "delete"})
	k.job.Risk = fix.Destructive
	_, err := s.unchanged(ctx, k.target)
	return err
}

func (s dropRevision) run(ctx context.Context, k *task) error {
	cluster, err := s.unchanged(ctx, k.target)
	if err != nil {
		return untouchedError{err}
	}
	whole, err := cluster.CopyOf(ctx, s.Record)
	if err != nil {
		return untouchedError{err}
	} else if whole == nil {
		return untouchedError{ErrChanged.About(s.Record.Release, "%s has already been deleted", subjectOf(s.Record))}
	}
	if err := k.target.round.Own.Journal.Keep(k.job.entry, s.saved(), whole.JSON()); err != nil {
		return untouchedError{err}
	}
	return writeCluster(ctx, cluster, func(ctx context.Context, w *kubeapi.Writer) error {
		return w.Delete(ctx, s.Record, s.ResourceVersion)
	})
}

type restoreRevision struct{ fix.RestoreRevision }

func (restoreRevision) effect() effect {
	return effect{remote: true, irreversible: "run the fix again to clear the revision"}
}

// arrived reports whether the record was never deleted, or has already been restored.
func (s restoreRevision) arrived(ctx context.Context, t *target) bool {
	cluster, revisions, err := t.revisions(ctx, s.Cluster, s.Record)
	if err != nil {
		return false
	}
	if slices.ContainsFunc(revisions, func(r kubeapi.Revision) bool { return r.Record == s.Record }) {
		return true
	}
	live, _ := cluster.CopyOf(ctx, s.Record)
	saved, _ := os.ReadFile(s.Saved)
	return live != nil && bytes.Equal(live.JSON(), saved)
}

// prepare refuses if the release has changed since the repair. The record would then block the release, or
// describe it wrongly.
func (s restoreRevision) prepare(ctx context.Context, t *target) (*kubeapi.Cluster, []byte, error) {
	saved, err := os.ReadFile(s.Saved)
	if err != nil {
		return nil, nil, ErrUnreadableRecord.Errorf("reading the copy of %s: %w", subjectOf(s.Record), err)
	}
	cluster, revisions, err := t.revisions(ctx, s.Cluster, s.Record)
	switch name := s.Record.Release; {
	case err != nil:
		err = fmt.Errorf("%w; to put the record back by hand: %s", err, s.Commands(t.Snapshot.Engine)[0])
	case len(revisions) > 0 && revisions[0].Revision >= s.Record.Revision:
		err = ErrBuiltOn.About(name,
			"Helm release %s has had a new revision %d since the repair", name, revisions[0].Revision)
	case newestSettled(revisions) != s.Follows:
		err = ErrChanged.About(name, "Helm release %s has been uninstalled or installed again since the repair", name)
	}
	return cluster, saved, err
}

// newestSettled returns the UID of the newest record that is not pending, or "".
func newestSettled(revisions []kubeapi.Revision) string {
	for _, r := range revisions {
		if !kubeapi.IsPending(r.Status) {
			return r.UID
		}
	}
	return ""
}

func (s restoreRevision) preview(ctx context.Context, k *task) error {
	k.job.Changes = append(k.job.Changes, Change{Subject: subjectOf(s.Record), Action: "create"})
	k.job.note("The release will be pending again, and no upgrade can start.")
	_, _, err := s.prepare(ctx, k.target)
	return err
}

func (s restoreRevision) run(ctx context.Context, k *task) error {
	cluster, saved, err := s.prepare(ctx, k.target)
	if err != nil {
		return untouchedError{err}
	}
	return writeCluster(ctx, cluster, func(ctx context.Context, w *kubeapi.Writer) error {
		return w.Create(ctx, s.Record, saved)
	})
}
