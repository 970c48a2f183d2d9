package hcpapi

import (
	"bytes"
	"context"
	"errors"
	"io/fs"
	"net/url"
	"strings"
	"time"

	tfe "github.com/hashicorp/go-tfe"

	"tfrepair/internal/refusal"
)

// ErrStateDenied means that the token may not read the state, which is therefore unknown.
const ErrStateDenied refusal.Reason = "the token may not read the state"

// A StateVersion is one stored copy of the state. Run and Commit are set if a run wrote it.
type StateVersion struct {
	ID               string
	Created          time.Time
	Size             int64
	Who, Run, Commit string
}

// versionDocument has the writer, which go-tfe's state version lacks.
type versionDocument struct {
	ID           string    `jsonapi:"primary,state-versions"`
	Created      time.Time `jsonapi:"attr,created-at,iso8601"`
	Size         int64     `jsonapi:"attr,size"`
	Status       string    `jsonapi:"attr,status"`
	Intermediate bool      `jsonapi:"attr,intermediate"`
	Commit       string    `jsonapi:"attr,vcs-commit-sha"`
	Download     string    `jsonapi:"attr,hosted-state-download-url"`
	Run          *tfe.Run  `jsonapi:"relation,run"`
	By           *tfe.User `jsonapi:"relation,created-by"`
}

// unreadState distinguishes a denied read from a missing state. The service answers 404 to both.
func (w *Workspace) unreadState(err error) error {
	switch {
	case !errors.Is(err, tfe.ErrResourceNotFound):
		return w.client.failed("reading the state of "+w.String(), err)
	case w.mayReadState:
		return fs.ErrNotExist
	}
	return ErrStateDenied.About(w.Name, "the token may not read the state of %s, so its content is unknown; "+
		"ask for the permission to read state versions", w)
}

func (w *Workspace) currentPath() string {
	return "workspaces/" + url.PathEscape(w.ID) + "/current-state-version"
}

// HasState reports whether a state is stored.
func (w *Workspace) HasState(ctx context.Context) (bool, error) {
	err := w.unreadState(w.client.get(ctx, w.currentPath(), nil, &versionDocument{}))
	if errors.Is(err, fs.ErrNotExist) {
		return false, nil
	}
	return err == nil, err
}

// WrittenSince reports whether the state is no longer the one that a run has planned with.
func (w *Workspace) WrittenSince(ctx context.Context, run *Run) (bool, error) {
	if run.Apply.Began() {
		return true, nil
	}
	var current versionDocument
	err := w.unreadState(w.client.get(ctx, w.currentPath(), nil, &current))
	if errors.Is(err, fs.ErrNotExist) {
		return false, nil
	}
	// The times of a plan have no fraction of a second.
	return current.Created.Truncate(time.Second).After(run.planned), err
}

// State returns the current state. If there is none, the error is fs.ErrNotExist.
func (w *Workspace) State(ctx context.Context) ([]byte, error) {
	return w.download(ctx, w.currentPath())
}

// StateVersion returns one of StateVersions. If it is gone, the error is fs.ErrNotExist.
func (w *Workspace) StateVersion(ctx context.Context, id string) ([]byte, error) {
	if !strings.HasPrefix(id, "sv-") {
		return nil, fs.ErrNotExist
	}
	return w.download(ctx, "state-versions/"+url.PathEscape(id))
}

func (w *Workspace) download(ctx context.Context, path string) ([]byte, error) {
	var version versionDocument
	if err := w.client.get(ctx, path, nil, &version); err != nil {
		return nil, w.unreadState(err)
	}
	if version.Download == "" {
		return nil, w.client.failed("reading "+version.ID, errors.New("the service has no content for this state "+
			"version"))
	}
	var content bytes.Buffer
	err := w.client.get(ctx, version.Download, nil, &content)
	return content.Bytes(), w.client.failed("downloading "+version.ID, err)
}

// StateVersions lists the current version and the earlier versions, newest first. It requests no further page
// once it has limit versions. A limit of 0 lists all.
func (w *Workspace) StateVersions(ctx context.Context, limit int) (versions []StateVersion, _ error) {
	filter := url.Values{"filter[organization][name]": {w.Organization}, "filter[workspace][name]": {w.Name}}
	seen := map[string]bool{} // a write between two pages shifts the second page
	add := func(page []*versionDocument) bool {
		for _, v := range page {
			// A running apply's snapshots become current only when it ends.
			ahead := v.Intermediate && len(versions) == 0
			if (v.Status == "" || v.Status == string(tfe.StateVersionFinalized)) && !ahead && !seen[v.ID] {
				versions, seen[v.ID] = append(versions, v.version()), true
			}
		}
		return limit == 0 || len(versions) < limit
	}
	writers := url.Values{"include": {"created_by,run,run.created_by"}}
	err := eachPage(ctx, w.client, "state-versions", filter, writers, add)
	return versions, w.unreadState(err)
}

func (v *versionDocument) version() StateVersion {
	version := StateVersion{ID: v.ID, Created: v.Created, Size: v.Size, Commit: v.Commit}
	writer := v.By
	if v.Run != nil {
		version.Run, writer = v.Run.ID, v.Run.CreatedBy // a run stores its state as an internal user
	}
	if writer != nil {
		version.Who = writer.Username
	}
	return version
}
